package finding

import "slices"

// A Status says what comes of a save, or of a version's saves.
type Status string

// The statuses.
const (
	StatusLoads       Status = "loads"
	StatusLosesData   Status = "loses-data"
	StatusRefused     Status = "refused"
	StatusCrashes     Status = "crashes"
	StatusUntested    Status = "untested"
	StatusUnsupported Status = "unsupported" // older than the oldest supported version
)

// Statuses lists every status, the best first. A save that was tested says more than one that was not.
var Statuses = []Status{StatusUntested, StatusUnsupported, StatusLoads, StatusLosesData, StatusRefused, StatusCrashes}

// Worse returns whichever of the two comes later in [Statuses].
func (s Status) Worse(other Status) Status {
	if slices.Index(Statuses, other) > slices.Index(Statuses, s) {
		return other
	}
	return s
}

// Status says what a finding makes of its version's saves, whether or not it is waived.
func (f Finding) Status() Status {
	cannotBePlayed := f.Rule == Play.Rule(Crash) || f.Rule == Play.Rule(Hang)
	isOfValidSave := f.Family() == RoundTrip || f.Family() == Forward || cannotBePlayed
	if f.Severity != Error || !isOfValidSave || f.Rule.Fault() == Changed {
		return StatusLoads
	}
	return f.Rule.Fault().Status()
}

// Status says what an error with this fault makes of a valid save.
func (f Fault) Status() Status {
	switch f {
	case Crash, Hang:
		return StatusCrashes
	case Refused:
		return StatusRefused
	default:
		return StatusLosesData
	}
}
