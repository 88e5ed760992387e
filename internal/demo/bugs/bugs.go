// Package bugs holds mistakes that real games have shipped, each as a change to
// one part of the demo game.
package bugs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
)

// A Bug is one mistake, and the finding that it must give.
type Bug struct {
	Name string       `json:"name"`
	Rule finding.Rule `json:"rule"`
	// Kind is the sort of mistake, or the promise that it breaks, in plain words.
	Kind string `json:"kind"`
	// Path is empty if no value in the save is to blame.
	Path    string `json:"path"`
	Mistake string `json:"mistake"`

	// plant changes the game's code, wire what one running game offers, and
	// declare the game's types and declarations. A bug sets those that it needs.
	plant   func(*game.Build)
	wire    func(*game.Session, *gotarget.Live)
	declare func(*gotarget.Game)
}

// Family returns the first part of the bug's rule.
func (b Bug) Family() finding.Family { return b.Rule.Family() }

var catalogue []Bug

func add(kind string, bugs ...Bug) {
	for _, bug := range bugs {
		bug.Kind = kind
		catalogue = append(catalogue, bug)
	}
}

// All returns every bug, kind by kind. A kind comes where the family of its first bug does.
func All() []Bug {
	families, rank := finding.Families(), map[string]int{}
	for _, bug := range slices.Backward(catalogue) {
		rank[bug.Kind] = slices.IndexFunc(families, func(f finding.FamilyDescription) bool { return f.Name == bug.Family() })
	}
	return slices.SortedStableFunc(slices.Values(catalogue), func(a, b Bug) int {
		return cmp.Or(cmp.Compare(rank[a.Kind], rank[b.Kind]), cmp.Compare(a.Kind, b.Kind))
	})
}

// Named returns a bug, or an error that gives the nearest name.
func Named(name string) (Bug, error) {
	var names []string
	for _, bug := range catalogue {
		if bug.Name == name {
			return bug, nil
		}
		names = append(names, bug.Name)
	}
	return Bug{}, fmt.Errorf("the demo has no bug %q%s", name, suggest.Hint(name, names))
}

// Game returns the game with these bugs in it. Two that replace the same part do not combine.
func Game(bugs ...Bug) (gotarget.Game, error) {
	build := game.New()
	for _, bug := range bugs {
		if bug.plant != nil {
			bug.plant(build)
		}
	}
	described, err := build.Describe(func() gotarget.Live { return start(build, bugs) })
	for _, bug := range bugs {
		if bug.declare != nil {
			bug.declare(&described)
		}
	}
	return described, err
}

func start(build *game.Build, bugs []Bug) gotarget.Live {
	s, err := build.Start()
	if err != nil {
		panic(err) // Describe has started the same build
	}
	live := s.Live()
	for _, bug := range bugs {
		if bug.wire != nil {
			bug.wire(s, &live)
		}
	}
	return live
}
