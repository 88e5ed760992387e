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

// Changes applies the static rules to every step. An error is a mistake in a
// schema, such as a "was" that names no field.
func (h History) Changes() ([]Change, error) {
	upgrader, err := h.Upgrader()
	if err != nil {
		return nil, err
	}
	return slices.Concat(upgrader.Changes(), upgrader.IdentityChanges()), nil
}

// An Upgrader works out what old saves must become. It is safe for concurrent use.
type Upgrader struct {
	routes  map[string][]*step // from each version that has a schema to the newest
	changes []Change
	history History
}

// Upgrader plans every step. A version with no schema is stepped over.
func (h History) Upgrader() (*Upgrader, error) {
	if last := len(h) - 1; last >= 0 && h[last].Parent != "" {
		if last == 0 || h[last].Parent != h[last-1].Label {
			return nil, fmt.Errorf("version %s is the current one, so it cannot branch from the older version %s", h[last].Label, h[last].Parent)
		}
		h = append(slices.Clone(h[:last]), Version{Label: h[last].Label, Schema: h[last].Schema})
	}
	u := &Upgrader{routes: map[string][]*step{}, history: h}
	line := slices.DeleteFunc(slices.Clone(h), func(v Version) bool { return v.Schema == nil || v.Parent != "" })
	var steps []*step
	for i := 1; i < len(line); i++ {
		steps = append(steps, planStep(line[i-1], line[i], h.notation()))
		u.changes = append(u.changes, steps[i-1].changes...)
	}
	u.changes = append(u.changes, reusedNames(steps)...)
	for i, v := range slices.Backward(line) {
		u.routes[v.Label] = steps[i:]
	}
	forHotfixes, err := u.addHotfixes(h)
	mistakes := []error{err}
	for i, s := range steps {
		s.reportIdleStatements(forHotfixes, steps[:i])
		mistakes = append(mistakes, s.mistakes...)
	}
	return u, errors.Join(mistakes...)
}

// notation is that of the current version, which is the one that the user edits.
func (h History) notation() Notation {
	if len(h) == 0 {
		return yamlNotation{}
	}
	return h[len(h)-1].Schema.Notation()
}

// addHotfixes returns the statements that the hotfixes' routes use.
func (u *Upgrader) addHotfixes(h History) (used []*statement, err error) {
	onMainLine := slices.Clone(u.changes)
	for _, v := range h {
		if v.Parent == "" || v.Schema == nil {
			continue
		}
		later, err := h.after(v)
		if err != nil {
			return nil, err
		}
		u.routes[v.Label] = planHotfix(v, later, h.notation())
		for _, s := range u.routes[v.Label] {
			used = append(used, s.statements...)
			for _, change := range s.changes {
				if change.Level == Breaking && !slices.ContainsFunc(onMainLine, func(c Change) bool { return c.Rule == change.Rule && c.Path == change.Path }) {
					u.changes = append(u.changes, change)
				}
			}
		}
	}
	return used, nil
}

// Changes returns what the static rules make of each step, oldest first, and then of each hotfix.
func (u *Upgrader) Changes() []Change { return u.changes }

func (u *Upgrader) stepsFrom(label string) ([]*step, error) {
	if !slices.ContainsFunc(u.history, func(v Version) bool { return v.Label == label }) {
		return nil, fmt.Errorf("version %s is not in the history", label)
	}
	return u.routes[u.Describing(label).Label], nil
}

// An Expectation is what an old save must be once the newest version has loaded it.
type Expectation struct {
	// Value is unknown in the parts that the history cannot predict.
	Value Value
	// Stranded lists the values for which a step has no valid result. The game
	// cannot be blamed for refusing such a save.
	Stranded []Stranded
}

// MostStranded is how many stranded values of one step are listed.
const MostStranded = 16

// Stranded is an old value with nowhere to go.
type Stranded struct {
	// Path is a pattern in the version that has no place for the value.
	Version, Path string
	// Cause is set if a formula failed. Otherwise the static rules have named the cause.
	Cause string
	Pos   Position
}

// Describing returns the version whose schema stands for a version's saves: itself, or if it has none the next that has.
// The schema is nil if there is no such version.
func (u *Upgrader) Describing(label string) Version {
	for _, v := range u.history[max(0, slices.IndexFunc(u.history, func(v Version) bool { return v.Label == label })):] {
		if v.Schema != nil && (v.Label == label || v.Parent == "") {
			return v
		}
	}
	return Version{Label: label}
}

// Upgrade takes a value of one version through every later step. What no step has a place for stays as it is.
func (u *Upgrader) Upgrade(label string, v Value) (Expectation, error) {
	steps, err := u.stepsFrom(label)
	if describing := u.Describing(label); describing.Label != label {
		v = restamped(describing.Schema.Root, v)
	}
	expected := Expectation{Value: v}
	for i, s := range steps {
		run := s.apply(expected.Value, i == 0)
		expected = Expectation{run.result, append(expected.Stranded, run.stranded...)}
	}
	return expected, err
}

// ForgetSteps removes each was, from, entries, dropped and replaced that an earlier
// version already states. They describe one step, but in Go source they outlive it.
func (s *Schema) ForgetSteps(earlier ...*Schema) {
	stated := map[[3]string]bool{}
	const anyType = "\x00"
	types := s.Types()
	for _, other := range earlier {
		other.filterSteps(func(statement [3]string) bool {
			if !slices.ContainsFunc(types, func(t *Type) bool { return t.Name == statement[0] }) {
				statement[0] = anyType // its type has been renamed since
			}
			stated[statement] = true
			return true
		})
	}
	s.filterSteps(func(statement [3]string) bool {
		return !stated[statement] && !stated[[3]string{anyType, statement[1], statement[2]}]
	})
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
			if f.Entries != nil && !keep([3]string{t.Name, f.Name, fmt.Sprint("entries ", *f.Entries)}) {
				f.Entries = nil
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

// planHotfix returns the steps that take a hotfix's saves through the versions
// that came after the one it branched from. What only the hotfix has rides along
// until a version takes it up, so only the newest can be said to lose it.
func planHotfix(hotfix Version, later History, notation Notation) []*step {
	var steps []*step
	from := hotfix
	for i, to := range later {
		if i < len(later)-1 {
			to.Schema = to.Schema.clone()
			for _, carry := range planStep(from, to, notation).carryAlong {
				carry()
			}
		}
		steps = append(steps, planStep(from, to, notation))
		from = Version{Label: hotfix.Label, Schema: to.Schema}
	}
	return steps
}

// after returns the versions of the main line that do not lead up to a hotfix.
func (h History) after(hotfix Version) (History, error) {
	for range h {
		i := slices.IndexFunc(h, func(v Version) bool { return v.Label == hotfix.Parent })
		if i < 0 || h[i].Parent == "" {
			// A parent that is not here is older than all that are.
			return slices.DeleteFunc(slices.Clone(h[i+1:]), func(v Version) bool { return v.Parent != "" || v.Schema == nil }), nil
		}
		hotfix.Parent = h[i].Parent
	}
	return nil, fmt.Errorf("version %s is its own ancestor", hotfix.Label)
}

func (s *step) carryField(owner *Type, f *Field) {
	s.carryAlong = append(s.carryAlong, func() {
		if owner != nil && owner.Field(f.Name) == nil {
			rider := *f
			rider.Was, rider.From, rider.Entries = "", "", nil
			owner.Fields = append(owner.Fields, &rider)
		}
	})
}

func (s *step) carryChoice(owner *Type, rider Choice) {
	s.carryAlong = append(s.carryAlong, func() {
		for owner.findChoice(func(c *Choice) bool { return c.Number == rider.Number }) != nil {
			rider.Number++
		}
		if owner.Choice(rider.Name) == nil {
			owner.Choices = append(owner.Choices, rider)
		}
	})
}

// Uncompared returns the fields of a version whose values are never compared with a loaded
// save: they are volatile, a later version gives them up, or no step says what they become.
// A constant holds nothing of the player's, and is not among them.
func (u *Upgrader) Uncompared(label string) map[*Field]bool {
	steps, _ := u.stepsFrom(label)
	fields := map[*Field]bool{}
	s := u.Describing(label).Schema
	if s == nil {
		return fields
	}
	for _, t := range s.Types() {
		for _, f := range t.Fields {
			if !f.Type.Const.Exists() && !isCompared(f, steps) {
				fields[f] = true
			}
		}
	}
	return fields
}

func isCompared(f *Field, steps []*step) bool {
	for _, s := range steps {
		plan, isKept := s.heirs[f]
		switch {
		case !isKept:
			return !s.givenUp[f] || s.carried[f] != 0
		case plan.conversion == nil:
			return plan.reshape != nil || plan.field.Is != ""
		case plan.conversion.broken:
			return false
		}
		f = plan.field
	}
	return !f.Volatile
}

// WithoutVolatile returns a value less the fields that change on every save.
func (t *Type) WithoutVolatile(v Value) Value {
	switch {
	case t.Kind == KindOptional:
		return t.Elem.WithoutVolatile(v)
	case t.Kind == KindUnion && t.ChoiceOf(v) != nil:
		arm, content := t.Unwrap(v)
		return t.Wrap(arm, arm.Type.WithoutVolatile(content))
	}
	for _, f := range t.Fields {
		if f.Volatile && v.Get(f.Name).Exists() {
			v = v.With(f.Name, Value{})
		}
	}
	return t.mapParts(v, (*Type).WithoutVolatile)
}
