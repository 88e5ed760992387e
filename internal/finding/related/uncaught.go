package related

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// Answers counts what a game did with damaged saves.
type Answers struct {
	Crashes  int `json:"crashes"`
	Refusals int `json:"refusals"`
	// CrashesOnEmpty means that one of the crashes was on an empty save.
	CrashesOnEmpty bool `json:"crashesOnEmpty,omitempty"`
}

// Add takes in the answers to more saves.
func (a *Answers) Add(more Answers) {
	a.Crashes += more.Crashes
	a.Refusals += more.Refusals
	a.CrashesOnEmpty = a.CrashesOnEmpty || more.CrashesOnEmpty
}

// CatchesNothing reports whether a crash is the game's usual answer to damage, which one handler would mend.
func (a Answers) CatchesNothing() bool {
	const fewest, many = 4, 64
	isCommon := (a.CrashesOnEmpty || a.Crashes >= many) && 2*a.Crashes > a.Refusals
	return a.Crashes >= fewest && (a.Crashes > 3*a.Refusals || isCommon)
}

// Uncaught is the one cause of all the crashes of a game that catches nothing.
var Uncaught = finding.Cause{Rule: finding.HostileCrash, Name: "crashes on all"}

// SayUncaught makes the finding of one crash that of them all.
func (a Answers) SayUncaught(f *finding.Finding, howToRefuse string) {
	f.Message = fmt.Sprintf("The game crashes on %d damaged saves of many kinds, where it should refuse them. %s", a.Crashes, f.Message)
	f.Fix = howToRefuse
}
