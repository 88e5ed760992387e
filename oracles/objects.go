package oracles

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A census is a game's objects at one moment.
type census []target.Object

func (c census) find(id string) (target.Object, bool) {
	i := slices.IndexFunc(c, func(o target.Object) bool { return o.ID == id })
	if i < 0 {
		return target.Object{}, false
	}
	return c[i], true
}

func (c census) has(id string) bool {
	_, found := c.find(id)
	return found
}

// anyOwner reports whether one of the objects that o is a part of meets the test.
func (c census) anyOwner(o target.Object, test func(target.Object) bool) bool {
	for range c {
		var found bool
		o, found = c.find(o.Owner)
		if !found || test(o) {
			return found
		}
	}
	return false
}

func isUnsaved(o target.Object) bool { return o.Unsaved }

// saved returns the objects that a save has to keep.
func (c census) saved() census {
	return slices.DeleteFunc(slices.Clone(c), func(o target.Object) bool { return o.Unsaved || c.anyOwner(o, isUnsaved) })
}

// differingFields returns the members in which two states differ, or "" if they differ and are not objects.
func differingFields(a, b schema.Value) []string {
	switch {
	case a.Equal(b):
		return nil
	case a.Kind() != schema.ObjectValue || b.Kind() != schema.ObjectValue:
		return []string{""}
	}
	var names []string
	for _, m := range slices.Concat(a.Members(), b.Members()) {
		if !a.Get(m.Key).Equal(b.Get(m.Key)) && !slices.Contains(names, m.Key) {
			names = append(names, m.Key)
		}
	}
	return names
}

func fieldOf(state schema.Value, name string) schema.Value {
	if name == "" {
		return state
	}
	return state.Get(name)
}

func showField(id string, state schema.Value, name string) string {
	if name != "" {
		id += "." + name
	}
	return id + ": " + fieldOf(state, name).Brief()
}

// A mismatch is the first place where two games that should be the same are not.
type mismatch struct {
	expected, actual string
	// object is the one that differs, or else pattern is the place in the state.
	object  target.Object
	pattern string
}

// mismatchOf compares two looks at a game, or returns nil if they agree.
func (g *Game) mismatchOf(expected, actual target.Result) *mismatch {
	wanted, got := census(expected.Objects).saved(), census(actual.Objects).saved()
	for _, o := range slices.Concat(wanted, got) {
		a, isWanted := wanted.find(o.ID)
		b, isThere := got.find(o.ID)
		if isWanted != isThere {
			presence := map[bool]string{true: o.ID + " is there", false: o.ID + " is gone"}
			return &mismatch{object: o, expected: presence[isWanted], actual: presence[isThere]}
		}
		if fields := differingFields(a.State, b.State); fields != nil {
			return &mismatch{object: o, expected: showField(o.ID, a.State, fields[0]), actual: showField(o.ID, b.State, fields[0])}
		}
	}
	if differences, _ := g.compare(expected.State, actual.State); len(differences) > 0 {
		d := differences[0]
		return &mismatch{pattern: d.Pattern, expected: show(d.Path, d.Expected), actual: show(d.Path, d.Actual)}
	}
	return nil
}

// inPlay starts a failure that a case's moves lead to.
func inPlay(c Case, rule finding.Rule, path, message, fix string) Failure {
	return Failure{Finding: Finding{Rule: rule, Severity: Error, Version: c.Version, Path: path, Message: message, Fix: fix, Steps: told(c.Moves)}}
}

func (f Failure) showing(m *mismatch) Failure {
	f.Expected, f.Loaded = m.expected, m.actual
	return f
}

// firstRefusal returns the first of these steps that the game refused, or nil.
func firstRefusal(results []target.Result, steps ...int) *target.Result {
	for _, i := range steps {
		if results[i].Refused {
			return &results[i]
		}
	}
	return nil
}

// verdictOf is for a script that did not run to its end.
func verdictOf(failure *Failure, err error) (Verdict, error) {
	if failure == nil {
		return Verdict{}, err
	}
	return Verdict{}.with(*failure), err
}
