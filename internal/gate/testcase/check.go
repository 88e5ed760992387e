// Package testcase makes test cases, runs one against its oracle, and stores and restores it.
package testcase

import (
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
)

// A Check is an oracle, under the name that stored findings know it by.
type Check struct {
	Name string
	// Family switches it on.
	Family finding.Family
	Oracle oracles.Oracle
	// Plays means that its cases are moves, and InOtherBuild that their Detail only names another build to run.
	Plays, InOtherBuild bool
}

var checks = map[string]*Check{}

// Declare makes a check known by its name, so that its findings can be replayed. It is for the initialiser of a package's variable.
func Declare(c Check) *Check {
	checks[c.Name] = &c
	return &c
}

// The checks of valid saves. Each family declares its others.
var (
	RoundTrip = Declare(Check{Name: "roundtrip", Family: finding.RoundTrip, Oracle: oracles.RoundTrip})
	Forward   = Declare(Check{Name: "forward", Family: finding.Forward, Oracle: oracles.Forward})
	Retired   = Declare(Check{Name: "retired", Family: finding.Forward, Oracle: oracles.Retired})
	Leak      = Declare(Check{Name: "leak", Family: finding.RoundTrip, Oracle: oracles.Leak})
)

// The checks of the counts family whose failures explain others'.
var (
	FewerSlots    = Declare(Check{Name: "fewer-slots", Family: finding.Counts, Oracle: oracles.FewerSlots})
	ShortSave     = Declare(Check{Name: "short-save", Family: finding.Counts, Oracle: oracles.ShortSave})
	NamedOrder    = Declare(Check{Name: "named-order", Family: finding.Counts, Oracle: oracles.NamedOrder})
	RunningSlots  = Declare(Check{Name: "running-slots", Family: finding.Counts, Oracle: oracles.RunningSlots})
	MissingPlugin = Declare(Check{Name: "missing-plugin", Family: finding.Counts, Oracle: oracles.MissingPlugin})
)

// CheckFor returns the check that a version's ordinary saves are put to.
func CheckFor(v *project.Version) *Check {
	switch {
	case v.Retired:
		return Retired
	case v.IsCurrent:
		return RoundTrip
	}
	return Forward
}

// IsOrdinary reports whether the check only loads a valid save.
func (c *Check) IsOrdinary() bool { return c == RoundTrip || c == Forward || c == Retired }
