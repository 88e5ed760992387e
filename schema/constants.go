package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// A Constant is a name that the game's source has for a number or a text. Unlike an enum's members, constants rule no value out.
type Constant struct {
	Name  string
	Value Value
}

// A Meaning says what a type's constants stand for.
type Meaning string

// The meanings.
const (
	Members Meaning = ""        // one thing each, as of an enum
	Flags   Meaning = "flags"   // one bit each
	Amounts Meaning = "amounts" // units and limits of a quantity, which old saves do not depend on
)

// Constant returns the constant of that name, or nil.
func (t *Type) Constant(name string) *Constant {
	return t.findConstant(func(c Constant) bool { return c.Name == name })
}

func (t *Type) findConstant(match func(Constant) bool) *Constant {
	if i := slices.IndexFunc(t.Constants, match); i >= 0 {
		return &t.Constants[i]
	}
	return nil
}

func (t *Type) constantNames() []string {
	return mapped(t.Constants, func(c Constant) string { return c.Name })
}

// Usual returns the values to generate, for a type that allows others too: those that were seen, or else those that its constants make.
func (t *Type) Usual() []Value {
	if len(t.Seen) > 0 || len(t.Values) > 0 || len(t.ContentIDs) > 0 || t.Meaning == Amounts {
		return t.Seen
	}
	var usual []Value
	add := func(v Value) {
		if t.admits(v) == nil && !slices.ContainsFunc(usual, v.Equal) {
			usual = append(usual, v)
		}
	}
	var all uint64
	for _, c := range t.Constants {
		add(c.Value)
		bit, _ := c.Value.Uint()
		all |= bit
	}
	if t.Meaning == Flags {
		const everyOther = 0x5555555555555555
		for _, mask := range []uint64{0, all, all & everyOther, all &^ everyOther} {
			add(Uint(mask))
		}
	}
	if len(usual) < 2 {
		return nil // one value would hide a field that is lost
	}
	return usual
}

func (p *parser) setConstants(t *Type, n *yamlfile.Node) {
	t.Constants = nil
	for _, entry := range p.entries(n.Get("constants"), "constants") {
		t.Constants = append(t.Constants, Constant{entry.Key.Text, p.validValue(entry.Value, &Type{Kind: t.Kind}, "a constant")})
	}
	t.Replaced = nil
	p.fillReplaced(t, n, t.constantNames())
}

func (p *parser) setMeaning(t *Type, n *yamlfile.Node) {
	t.Meaning = Meaning(p.word(n, "constantsAre"))
	switch t.Meaning {
	case Members, Flags, Amounts:
	default:
		p.failAt(n.Get("constantsAre"), "constantsAre cannot be %q%s", t.Meaning, suggest.Hint(string(t.Meaning), []string{string(Flags), string(Amounts)}))
	}
}

func (t *Type) constantPairs() (all pairs) {
	var constants pairs
	for _, c := range t.Constants {
		constants.value(quote(c.Name), c.Value)
	}
	all.nested("constants", constants)
	all.word("constantsAre", string(t.Meaning))
	if t.Constants != nil {
		all.nested("replaced", t.replacedPairs())
	}
	return all
}

// planConstants has an old value follow its name. One more constant changes nothing for old saves, and is no change.
func (s *step) planConstants(c *conversion, at place) {
	old, new := c.old, c.new
	if old.Constants == nil || new.Constants == nil || old.Meaning == Amounts {
		return
	}
	for name := range new.Replaced {
		s.statement(new, "replaced", name, new.Pos, old.constantNames())
	}
	at.pos = cmp.Or(new.Pos, at.pos)
	successors := map[string]Value{}
	var shifted, removed []string
	for _, was := range old.Constants {
		successor := new.Constant(cmp.Or(new.Replaced[was.Name], was.Name))
		namesake := new.findConstant(func(is Constant) bool { return is.Value.Equal(was.Value) && old.Constant(is.Name) == nil })
		switch {
		case successor == nil && namesake != nil:
			successor = namesake
			s.report(Risky, finding.SchemaConstantRenamed, at,
				fact("What a version %s save holds for %q in %s now means %q", s.from.Label, was.Name, at.name(), namesake.Name),
				"if it is the same thing under a new name, run `compatcheck freeze`; else give the new constant a value of its own")
		case successor == nil:
			removed = append(removed, was.Name)
			continue
		case successor.Name != was.Name:
			s.reportNewName(finding.SchemaMemberReplaced, at, was.Name, s.newVersion("replaces %q with %q", was.Name, successor.Name).then("so the loader must convert it"))
		case !successor.Value.Equal(was.Value):
			shifted = append(shifted, was.Name)
		}
		successors[was.Value.Key()] = successor.Value
		if !successor.Value.Equal(was.Value) {
			c.successors = successors
		}
	}
	if removed != nil {
		c.successors = successors
		s.report(Breaking, finding.SchemaMemberRemoved, at,
			fact("A version %s save can hold %s in %s", s.from.Label, listed(removed), at.name()).then("and there is no such constant any more"),
			fmt.Sprintf("bring it back, or say what it becomes with `%s` and convert it in the loader", s.notation.Replaced(quote(removed[0]), "NEW_NAME")))
	}
	if shifted != nil {
		s.report(Risky, finding.SchemaOrdinalShift, at,
			fact("Version %s saves hold another value for %s in %s than the source now has", s.from.Label, listed(shifted), at.name()).then("so they load as something else unless the loader converts them"),
			"add constants at the end, or map the old values in the loader")
	}
}

// convertConstant does not know what becomes of a value that no constant names.
func (c *conversion) convertConstant(v Value) Value {
	if c.old.Meaning != Flags {
		return firstThatExists(c.successors[v.Key()], unknown())
	}
	old, _ := v.Uint()
	var flags uint64
	for ; old != 0; old &= old - 1 {
		bit, isKnown := c.successors[Uint(old&-old).Key()].Uint()
		if !isKnown {
			return unknown()
		}
		flags |= bit
	}
	return Uint(flags)
}

// TakeConstants gives a schema the constants of another that has the same saves.
func (s *Schema) TakeConstants(from *Schema) {
	seen := map[[2]*Type]bool{}
	var take func(into **Type, from *Type)
	take = func(into **Type, from *Type) {
		t := *into
		if t == nil || from == nil || t.Kind != from.Kind {
			return
		}
		if from.Constants != nil && t.Constants == nil {
			*into = from // a plain type may be shared by fields that have other constants
			return
		}
		if seen[[2]*Type{t, from}] {
			return
		}
		seen[[2]*Type{t, from}] = true
		if from.Constants != nil {
			t.Constants, t.Meaning = from.Constants, from.Meaning
		}
		if t.Name == "" {
			t = new(*t) // so may a container
			*into = t
		}
		take(&t.Key, from.Key)
		take(&t.Elem, from.Elem)
		for _, f := range t.Fields {
			if other := from.Field(f.Name); other != nil {
				take(&f.Type, other.Type)
			}
		}
		for i, choice := range t.Choices {
			if other := from.Choice(choice.Name); other != nil {
				take(&t.Choices[i].Type, other.Type)
			}
		}
	}
	take(&s.Root, from.Root)
}
