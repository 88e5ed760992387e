package testcase

import (
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// LargeSave is the size past which a save is slow to handle.
const LargeSave = 128 << 10

// A Case is what an oracle is given, with the check to put it to and where it came from.
type Case struct {
	oracles.Case
	// Check is nil for a case that is not to be run.
	Check *Check
	// File names the stored save that the case is, if it is one.
	File   string
	Frozen bool
	// Unread says why that save's values could not be read.
	Unread error
	// LoadsUnmarked means that the game fails that save only with its byte-order mark.
	LoadsUnmarked bool
	// IsReference means that every run has this case. It has an ID if a baseline is read or written.
	IsReference bool
	ID          accept.CaseID
	// BeforeValue is what today's save in Before holds, if that is generated.
	BeforeValue schema.Value
	// Writer, if set, is the old build that writes the case's save.
	Writer *project.Build
	// Brief lets a round trip end with the load, where the game can do both in one call.
	Brief bool
	// Listener, if set, hears each answer of the game.
	Listener func(target.Request, target.Outcome)
	// Cover has those answers say which of the game's code ran.
	Cover bool
	// Minimal means that the case was shrunk by an earlier run.
	Minimal bool
	// Turn is its place among the cases that were listed with it.
	Turn int
}

// Of returns the case of a value.
func Of(check *Check, v *project.Version, value schema.Value) Case {
	return Case{Check: check, Case: oracles.Case{Version: v.Label, Value: value}}
}

// As returns the case for another check.
func (c Case) As(check *Check) Case {
	c.Check = check
	return c
}

// WithValue returns the case with a save made from another value.
func (c Case) WithValue(v schema.Value) Case {
	c.Value, c.Save = v, nil
	c.File, c.Real, c.Traced, c.Unread, c.LoadsUnmarked = "", false, false, nil, false
	c.ID, c.Minimal = "", false
	return c
}

// IsScripted reports whether there is more to the case than a save, which is then not shrunk as a value.
func (c Case) IsScripted() bool {
	return c.Check.Plays || c.Moves != nil || (c.Detail.Exists() && !c.Check.InOtherBuild)
}

// A Job makes its case when its turn comes, so that a long run holds few saves at once.
type Job func() (Case, error)

// Ready returns jobs for cases that are already made.
func Ready(cases ...Case) []Job {
	jobs := make([]Job, len(cases))
	for i, c := range cases {
		jobs[i] = func() (Case, error) { return c, nil }
	}
	return jobs
}

// A Result is a case with its verdict.
type Result struct {
	Case
	Verdict oracles.Verdict
	// Applied is false if the oracle had nothing to say about the case.
	Applied bool
	// Cost is set if the run is for a report, and the save loaded.
	Cost *Cost
}

// A Cost is what one save took to load and save again.
type Cost struct{ Micros, Bytes int64 }

// Fatal returns the failure in which the game failed as a whole, if there is one.
func (r Result) Fatal() (oracles.Failure, bool) {
	for _, f := range r.Verdict.Failures {
		if f.Fatal {
			return f, true
		}
	}
	return oracles.Failure{}, false
}

// FailedOutright reports whether the game failed the case's own save as a whole.
func (r Result) FailedOutright() bool {
	_, isFatal := r.Fatal()
	return isFatal && r.Check != Leak
}

// A Failure is an oracle's, with the case and the file that show it.
type Failure struct {
	oracles.Failure
	Test  Case
	Input formats.Save
}

// Failure joins one of the result's failures to its case.
func (r Result) Failure(f oracles.Failure) Failure {
	failure := Failure{Failure: f, Test: r.Case, Input: r.Verdict.Save}
	if f.Case != nil {
		failure.Test = Case{Check: r.Check, Case: *f.Case, Minimal: r.Minimal}
		failure.Test.Fresh = r.Fresh
	}
	if f.Shown != nil {
		failure.Input = f.Shown
	}
	return failure
}

// Size is that of the save that shows the failure.
func (f Failure) Size() int {
	if f.Input == nil {
		return f.Test.Value.Size()
	}
	return f.Input.Size()
}
