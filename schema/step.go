package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// A step is the plan for going from one version to the next. Planning it yields
// the static rules' verdicts, and running it yields expected values, so the two cannot disagree.
type step struct {
	from, to Version
	notation Notation
	root     *conversion
	changes  []Change
	mistakes []error

	planned    map[[2]*Type]*conversion
	carried    map[*Field]reach // old fields that a formula reads
	heirs      map[*Field]fieldPlan
	givenUp    map[*Field]bool
	leftovers  map[*Field]leftover
	structs    []*conversion
	gone       []goneField
	statements []*statement
	keyReads   int // how many formulas read an entry's key
	// carryAlong would give the new schema what it lacks of the old one; see planHotfix.
	carryAlong []func()
}

// A conversion turns values of an old type into values of a new one.
type conversion struct {
	old, new *Type
	at       place
	// unchecked means that some old values do not fit, so each must be looked at.
	unchecked bool
	broken    bool
	keeps     bool // see markKept

	elem, key *conversion
	fields    []fieldPlan
	gone      []*Field // of the old struct, which the new one neither keeps nor drops
	arms      map[string]armPlan
	newSlot   Value
	// successors, if any constant has changed, gives the new value for the key of each old one.
	successors map[string]Value
}

// A place is where in a save a type is first met, for messages.
type place struct {
	path string
	pos  Position
}

func (p place) in(key string) place { return place{Join(p.path, key), p.pos} }

// name returns what to call the place in a sentence.
func (p place) name() string {
	for _, segment := range slices.Backward(segments(p.path)) {
		if segment != "*" {
			return fmt.Sprintf("%q", segment)
		}
	}
	return "the save"
}

func planStep(from, to Version, notation Notation) *step {
	s := &step{
		from: from, to: to, notation: notation, planned: map[[2]*Type]*conversion{}, carried: map[*Field]reach{},
		heirs: map[*Field]fieldPlan{}, givenUp: map[*Field]bool{}, leftovers: map[*Field]leftover{},
	}
	s.root = s.plan(from.Schema.Root, to.Schema.Root, place{"", to.Schema.Root.Pos})
	s.reportGoneFields()
	s.markKept()
	return s
}

func (s *step) inferred() bool { return s.from.Schema.Inferred || s.to.Schema.Inferred }

func (s *step) plan(old, new *Type, at place) *conversion {
	if c := s.planned[[2]*Type{old, new}]; c != nil {
		return c
	}
	c := &conversion{old: old, new: new, at: at}
	s.planned[[2]*Type{old, new}] = c
	switch {
	case new.Const.Exists():
	case old.Kind == KindAny || new.Kind == KindAny:
		c.unchecked = new.Kind != KindAny
		if c.unchecked && !s.inferred() {
			s.narrowed(c, at, "any value", new.String())
		}
	case old.Kind == KindOptional || new.Kind == KindOptional:
		s.planOptional(c, at)
	case old.Kind == KindRef || new.Kind == KindRef:
		s.planRef(c, at)
	case old.Kind == KindStruct && new.Kind == KindStruct:
		s.planStruct(c, at)
	case old.Kind == new.Kind && (old.Kind == KindEnum || old.Kind == KindUnion):
		s.planChoices(c, at)
	case old.Kind.isSequence() && new.Kind.isSequence():
		s.planSequence(c, at)
	case old.Kind == KindMap && new.Kind == KindMap:
		c.key, c.elem = s.plan(old.Key, new.Key, at), s.plan(old.Elem, new.Elem, at.in("*"))
		s.planLength(c, at)
	default:
		s.planLeaf(c, at)
		s.planConstants(c, at)
	}
	return c
}

func (t *Type) withoutOptional() *Type {
	if t.Kind == KindOptional {
		return t.Elem
	}
	return t
}

func (s *step) planOptional(c *conversion, at place) {
	c.elem = s.plan(c.old.withoutOptional(), c.new.withoutOptional(), at)
	switch {
	case c.new.None.Exists():
	case c.new.Kind != KindOptional && !s.to.Schema.Inferred:
		s.narrowed(c, at, c.old.String(), c.new.String())
	case c.old.Kind != KindOptional:
		s.report(Harmless, finding.SchemaTypeWidened, at, s.newVersion("lets %s be null", at.name()), "")
	}
}

func (s *step) planRef(c *conversion, at place) {
	held := func(t *Type) *Type {
		if t.Kind == KindRef {
			return t.Elem.IDField().Type
		}
		return t
	}
	// Where ids are computed anew, references follow them.
	if c.new.Kind != KindRef || c.new.Elem.IDField().From == "" {
		c.elem = s.plan(held(c.old), held(c.new), at)
	}
}

func (s *step) fromFix() string {
	return fmt.Sprintf("say what old values become with `from`, such as `%s`, and convert them in the loader", s.notation.Attribute("from", "old.NAME"))
}

func (s *step) narrowed(c *conversion, at place, was, is string) {
	c.unchecked = true
	s.report(Breaking, finding.SchemaTypeNarrowed, at,
		fact("A version %s save can hold a value of %s that version %s cannot: it went from %s to %s", s.from.Label, at.name(), s.to.Label, was, is), s.fromFix())
}

func (s *step) retyped(c *conversion, at place) {
	c.broken = true
	was, is := c.old.String(), c.new.String()
	if was == is {
		was, is = string(c.old.Kind), string(c.new.Kind)
	}
	s.report(Breaking, finding.SchemaTypeChanged, at,
		s.newVersion("changes %s from %s to %s", at.name(), was, is).then("and nothing says what a version %s value becomes", s.from.Label), s.fromFix())
}

// markKept finds the conversions that give back each value as it came. Most steps
// change little of a save, and an old one passes through all of them.
func (s *step) markKept() {
	for _, c := range s.planned {
		c.keeps = c.changesNothingItself()
	}
	for changed := true; changed; {
		changed = false
		for _, c := range s.planned {
			if c.keeps && c.changesAPart() {
				c.keeps, changed = false, true
			}
		}
	}
}

func (c *conversion) changesNothingItself() bool {
	old, new := c.old, c.new
	switch {
	case c.broken || c.unchecked || c.newSlot.Exists() || c.successors != nil || old.Kind != new.Kind || !old.Const.Equal(new.Const) || !old.None.Equal(new.None):
		return false
	case len(new.Dropped) > 0 || len(new.Replaced) > 0:
		return false // these may speak of a leftover
	case old.Kind == KindRef:
		return c.elem != nil
	case old.Kind == KindStruct:
		return slices.EqualFunc(c.fields, old.Fields, func(plan fieldPlan, f *Field) bool {
			return plan.conversion != nil && plan.source == f && plan.field.Name == f.Name && plan.field.Was == "" && plan.field.Absent.Equal(f.Absent)
		})
	case c.arms != nil:
		return old.Tag == new.Tag && !slices.ContainsFunc(old.Choices, func(choice Choice) bool {
			successor := c.arms[choice.Name].successor
			return successor == nil || successor.Name != choice.Name || !new.Stored(successor).Equal(old.Stored(&choice))
		})
	default:
		return slices.Equal(old.ItemKey, new.ItemKey)
	}
}

func (c *conversion) changesAPart() bool {
	changes := func(part *conversion) bool { return part != nil && !part.keeps }
	for _, arm := range c.arms {
		if changes(arm.content) {
			return true
		}
	}
	return changes(c.elem) || changes(c.key) || slices.ContainsFunc(c.fields, func(plan fieldPlan) bool { return changes(plan.conversion) })
}

// A statement is a was, from, dropped or replaced that names something in the
// version before. A type can succeed several old ones, so it need fit only one of them.
type statement struct {
	owner         any
	keyword, name string
	pos           Position
	known         []string
	fits          bool
}

// statement records one use of a statement, and reports whether its name is among the known ones.
func (s *step) statement(owner any, keyword, name string, pos Position, known []string) bool {
	i := slices.IndexFunc(s.statements, func(st *statement) bool {
		return st.owner == owner && st.keyword == keyword && st.name == name
	})
	if i < 0 {
		i, s.statements = len(s.statements), append(s.statements, &statement{owner, keyword, name, pos, known, false})
	}
	fits := slices.Contains(known, name)
	s.statements[i].fits = s.statements[i].fits || fits
	return fits
}

// reportIdleStatements passes over a statement that is there for a hotfix's saves, or for a field that an earlier step left over.
func (s *step) reportIdleStatements(forHotfixes []*statement, earlier []*step) {
	for _, st := range s.statements {
		st.fits = st.fits || slices.ContainsFunc(forHotfixes, func(other *statement) bool {
			return other.fits && other.pos == st.pos && other.keyword == st.keyword && other.name == st.name
		})
		st.fits = st.fits || slices.ContainsFunc(earlier, func(e *step) bool { return e.leavesUnseen(st.name) })
		// Samples may not show what a person knows that a version had.
		if st.fits || (s.from.Schema.Inferred && (st.keyword == "dropped" || st.keyword == "replaced")) {
			continue
		}
		hint := fmt.Sprintf("; `%s` describes one step, so remove it if it was copied from an earlier version", st.keyword)
		if nearest, ok := suggest.Nearest(st.name, st.known); ok {
			hint = fmt.Sprintf("; did you mean %q?", nearest)
		}
		s.mistakes = append(s.mistakes, fmt.Errorf("%s: `%s` names %q, which version %s does not have here%s", st.pos, st.keyword, st.name, s.from.Label, hint))
	}
	slices.SortFunc(s.mistakes, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
}

func (s *step) leavesUnseen(name string) bool {
	for f, why := range s.leftovers {
		if f.Name == name && why == unseen {
			return true
		}
	}
	return false
}
