// Package bugs holds mistakes that real games have shipped, each as a change to
// one part of the demo game.
package bugs

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/suggest"
)

// A Bug is one mistake, and the finding that it must give.
type Bug struct {
	Name string `json:"name"`
	Rule string `json:"rule"`
	Kind string `json:"kind"`
	// Path is empty if no value in the save is to blame.
	Path    string `json:"path"`
	Mistake string `json:"mistake"`

	plant func(*game.Build)
}

// All returns every bug, kind by kind.
func All() []Bug {
	return slices.Concat(
		ofKind("wrong migration step", wrongSteps),
		ofKind("renamed or redefined", redefinitions),
		ofKind("new field absent", absentFields),
		ofKind("ordinal shift", ordinalShifts),
		ofKind("stored id gone", goneIDs),
		ofKind("round-trip loss", losses),
		ofKind("same version, new meaning", newMeanings),
		ofKind("non-finite number", nonFinite),
		ofKind("coercion", coercions),
		ofKind("drift", drifts),
		ofKind("state leak", leaks),
		ofKind("size", overflows),
		ofKind("wrong save accepted", laxChecks),
		ofKind("two fields coincide", coincidences),
		ofKind("outright failure", failures),
	)
}

func ofKind(kind string, bugs []Bug) []Bug {
	bugs = slices.Clone(bugs)
	for i := range bugs {
		bugs[i].Kind = kind
	}
	return bugs
}

// Named returns a bug, or an error that gives the nearest name.
func Named(name string) (Bug, error) {
	var names []string
	for _, bug := range All() {
		if bug.Name == name {
			return bug, nil
		}
		names = append(names, bug.Name)
	}
	return Bug{}, fmt.Errorf("the demo has no bug %q%s", name, suggest.Hint(name, names))
}

// Build returns the game with these bugs in it. Two that replace the same part do not combine.
func Build(bugs ...Bug) *game.Build {
	build := game.New()
	for _, bug := range bugs {
		bug.plant(build)
	}
	return build
}

// onWake adds to what the game does once a save has loaded.
func onWake(more func(*game.World)) func(*game.Build) {
	return func(b *game.Build) {
		wake := b.Wake
		b.Wake = func(w *game.World) {
			wake(w)
			more(w)
		}
	}
}

// forget is a step that nobody wrote.
func forget(*game.World) {}
