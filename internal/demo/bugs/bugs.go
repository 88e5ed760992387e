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
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/savekit"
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
	wire    func(*game.Session, *worker.Live)
	declare func(*worker.Game)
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
func Game(bugs ...Bug) (worker.Game, error) {
	build := game.New()
	for _, bug := range bugs {
		if bug.plant != nil {
			bug.plant(build)
		}
	}
	described, err := build.Describe(func() worker.Live { return start(build, bugs) })
	for _, bug := range bugs {
		if bug.declare != nil {
			bug.declare(&described)
		}
	}
	return described, err
}

func start(build *game.Build, bugs []Bug) worker.Live {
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

type archive = savekit.Archive

// onWake adds to what the game does once a save has loaded.
func onWake(more func(*game.Session)) func(*game.Build) {
	return func(b *game.Build) {
		wake := b.Wake
		b.Wake = func(s *game.Session) {
			wake(s)
			more(s)
		}
	}
}

// declares changes what the game tells savekit.
func declares(change func(*savekit.Game)) func(*game.Build) {
	return func(b *game.Build) {
		declare := b.Declare
		b.Declare = func(s *game.Session) savekit.Game {
			declared := declare(s)
			change(&declared)
			return declared
		}
	}
}

// heroStep and dungeonStep replace one step of an object's Serialize method.
func heroStep(name string, run func(*game.Hero, *archive)) func(*game.Build) {
	return func(b *game.Build) { b.Hero.Step(name).Run = run }
}

func dungeonStep(name string, run func(*game.Dungeon, *archive)) func(*game.Build) {
	return func(b *game.Build) { b.Dungeon.Step(name).Run = run }
}

// heroByHand and dungeonByHand take flagged fields over from savekit.
func heroByHand(when func(*archive) bool, run func(*game.Hero, *archive)) func(*game.Build) {
	return func(b *game.Build) { b.Hero.Prepend(when, run) }
}

func dungeonByHand(when func(*archive) bool, run func(*game.Dungeon, *archive)) func(*game.Build) {
	return func(b *game.Build) { b.Dungeon.Prepend(when, run) }
}

// forget is a step that nobody wrote.
func forget[T any](*T, *archive) {}
