package schema

import (
	"errors"
	"fmt"
	"slices"
)

// A Version is one release of a save format. Its schema may be nil.
type Version struct {
	Label  string
	Schema *Schema
	// Parent is set for a hotfix that branches from an older version. The next
	// version in the history does not follow from a hotfix, but from what came before it.
	Parent string
}

// A History holds a game's save versions, oldest first. The last is the current one.
type History []Version

// Level says how much a [Change] matters to old saves.
type Level int

// The levels of change.
const (
	Harmless Level = iota
	Risky          // sound only if the loader does its part
	Breaking       // an old value has nowhere to go
)

// A Change is one difference between a version and the next.
type Change struct {
	Rule  string
	Level Level
	// Version is the older of the two.
	Version            string
	Path, Message, Fix string
	Pos                Position
}

// Changes applies the static rules to every step. An error is a mistake in a
// schema, such as a "was" that names no field.
func (h History) Changes() ([]Change, error) {
	upgrader, err := h.Upgrader()
	if err != nil {
		return nil, err
	}
	return upgrader.Changes(), nil
}

// An Upgrader works out what old saves must become. It is safe for concurrent use.
type Upgrader struct {
	described History // the versions that have a schema
	steps     []*step // steps[i] leads from described[i]
}

// Upgrader plans every step. A version with no schema is stepped over.
func (h History) Upgrader() (*Upgrader, error) {
	u := &Upgrader{described: slices.DeleteFunc(slices.Clone(h), func(v Version) bool { return v.Schema == nil })}
	var mistakes []error
	for i := 1; i < len(u.described); i++ {
		s := planStep(u.described[i-1], u.described[i])
		u.steps, mistakes = append(u.steps, s), append(mistakes, s.mistakes...)
	}
	return u, errors.Join(mistakes...)
}

// Changes returns what the static rules make of each step, oldest first.
func (u *Upgrader) Changes() []Change {
	var changes []Change
	for _, s := range u.steps {
		changes = append(changes, s.changes...)
	}
	return changes
}

func (u *Upgrader) stepsFrom(label string) ([]*step, error) {
	i := slices.IndexFunc(u.described, func(v Version) bool { return v.Label == label })
	if i < 0 {
		return nil, fmt.Errorf("version %s has no schema", label)
	}
	return u.steps[i:], nil
}

// An Expectation is what an old save must be once the newest version has loaded it.
type Expectation struct {
	// Value is unknown in the parts that the history cannot predict.
	Value Value
	// Stranded lists the values for which a step has no valid result. The game
	// cannot be blamed for refusing such a save.
	Stranded []Stranded
}

// Stranded is an old value with nowhere to go.
type Stranded struct {
	// Path is a pattern in the version that has no place for the value.
	Version, Path string
	// Cause is set if a formula failed. Otherwise the static rules have named the cause.
	Cause string
	Pos   Position
}

// Upgrade takes a value of one version through every later step.
func (u *Upgrader) Upgrade(label string, v Value) (Expectation, error) {
	steps, err := u.stepsFrom(label)
	expected := Expectation{Value: v}
	for _, s := range steps {
		run := s.apply(expected.Value)
		expected = Expectation{run.result, append(expected.Stranded, run.stranded...)}
	}
	return expected, err
}

// ForgetSteps removes each was, from, dropped and replaced that an earlier
// version already states. They describe one step, but in Go source they outlive it.
func (s *Schema) ForgetSteps(earlier ...*Schema) {
	stated := map[[3]string]bool{}
	for _, other := range earlier {
		other.filterSteps(func(statement [3]string) bool {
			stated[statement] = true
			return true
		})
	}
	s.filterSteps(func(statement [3]string) bool { return !stated[statement] })
}

func (s *Schema) filterSteps(keep func([3]string) bool) {
	for _, t := range s.Types() {
		for _, f := range t.Fields {
			if f.Was != "" && !keep([3]string{t.Name, f.Name, "was " + f.Was}) {
				f.Was = ""
			}
			if f.From != "" && !keep([3]string{t.Name, f.Name, "from " + f.From}) {
				f.From = ""
			}
		}
		t.Dropped = slices.DeleteFunc(t.Dropped, func(name string) bool { return !keep([3]string{t.Name, name, "dropped"}) })
		for name, successor := range t.Replaced {
			if !keep([3]string{t.Name, name, "replaced " + successor}) {
				delete(t.Replaced, name)
			}
		}
	}
}
