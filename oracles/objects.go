package oracles

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// An objectList is a game's objects at one moment.
type objectList []target.Object

func (c objectList) find(id string) (target.Object, bool) {
	i := slices.IndexFunc(c, func(o target.Object) bool { return o.ID == id })
	if i < 0 {
		return target.Object{}, false
	}
	return c[i], true
}

func (c objectList) has(id string) bool {
	_, found := c.find(id)
	return found
}

// hasOwnerThat reports whether one of the objects that o is a part of meets the test. It ends even if the owners form a circle.
func (c objectList) hasOwnerThat(o target.Object, test func(target.Object) bool) bool {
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

// mentions reports whether a text holds an object's ID or GUID.
func mentions(text string, o target.Object) bool {
	return strings.Contains(text, o.ID) || (o.GUID != "" && strings.Contains(text, o.GUID))
}

// saved returns the objects that a save has to keep.
func (c objectList) saved() objectList {
	return slices.DeleteFunc(slices.Clone(c), func(o target.Object) bool { return o.Unsaved || c.hasOwnerThat(o, isUnsaved) })
}

// mods returns the mods that the objects come from, in order.
func (c objectList) mods() (mods []string) {
	for _, o := range c {
		if o.Mod != "" && !slices.Contains(mods, o.Mod) {
			mods = append(mods, o.Mod)
		}
	}
	return mods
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

func fieldMismatch(id, field string, expected, actual schema.Value) *mismatch {
	return &mismatch{expected: showField(id, expected, field), actual: showField(id, actual, field)}
}

func valueMismatch(d schema.Difference) *mismatch {
	return &mismatch{pattern: d.Pattern, expected: show(d.Path, d.Expected), actual: show(d.Path, d.Actual)}
}

// refusalOf is the mismatch of a save or a slot that should have loaded.
func refusalOf(what string, refusal *target.Result) *mismatch {
	return &mismatch{expected: what + " that loads", actual: "refused" + because(refusal.Reason)}
}

// mismatchOf compares two looks at a game, or returns nil if they agree.
func (g *Game) mismatchOf(expected, actual target.Result) *mismatch {
	wanted, got := objectList(expected.Objects).saved(), objectList(actual.Objects).saved()
	for _, o := range slices.Concat(wanted, got) {
		a, isWanted := wanted.find(o.ID)
		b, isThere := got.find(o.ID)
		if isWanted != isThere {
			m := &mismatch{object: o, expected: o.ID + " is there", actual: o.ID + " is gone"}
			if isThere {
				m.expected, m.actual = m.actual, m.expected
			}
			return m
		}
		if fields := differingFields(a.State, b.State); fields != nil {
			return &mismatch{object: o, expected: showField(o.ID, a.State, fields[0]), actual: showField(o.ID, b.State, fields[0])}
		}
	}
	if differences := g.compare(expected.State, actual.State); len(differences) > 0 {
		return valueMismatch(differences[0])
	}
	return nil
}

// playFailure starts a failure that a case's moves lead to.
func playFailure(c Case, rule finding.Rule, path, message, fix string) Failure {
	return Failure{Finding: Finding{Rule: rule, Severity: Error, Version: c.Version, Path: path, Message: message, Fix: fix, Steps: describeMoves(c.Moves)}}
}

// ruleFailure is a [playFailure] that has the same cause as all others of its rule.
func ruleFailure(c Case, rule finding.Rule, path, message, fix string) Failure {
	f := playFailure(c, rule, path, message, fix)
	f.CauseName = string(rule)
	return f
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
