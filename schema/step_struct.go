package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// A fieldPlan says where a new struct's field gets its value: from one of
// source, formula, parts and initial.
type fieldPlan struct {
	field      *Field
	source     *Field
	conversion *conversion
	formula    *formula
	reshape    *reshape
	parts      []fieldPlan // of a new struct whose own fields say where theirs come from
	initial    Value
}

// reach is how much of an old field a formula reads.
type reach int

const (
	inPart reach = iota + 1
	inWhole
)

type goneField struct {
	field      *Field
	at         place
	owner      *Type // the new struct
	inEntries  bool
	successors []*Field // the new fields with no source, one of which may be it under another name
}

func (s *step) planStruct(c *conversion, at place) {
	s.structs = append(s.structs, c)
	for _, name := range c.new.Dropped {
		s.statement(c.new, "dropped", name, c.new.Pos, c.old.fieldNames())
	}
	sources := s.matchFields(c.old, c.new)
	sourceless := slices.DeleteFunc(slices.Clone(c.new.Fields), func(f *Field) bool { return sources[f] != nil || f.From != "" })
	kept := map[*Field]bool{}
	for _, f := range c.new.Fields {
		plan := s.planField(c.old, f, sources[f], place{Join(at.path, f.Name), f.Pos})
		c.fields, kept[plan.source] = append(c.fields, plan), true
		s.heirs[plan.source] = plan
	}
	for _, f := range c.old.Fields {
		here := place{Join(at.path, f.Name), cmp.Or(c.new.Pos, at.pos)}
		switch {
		case kept[f]:
		case slices.Contains(c.new.Dropped, f.Name):
			s.givenUp[f] = true
			s.report(Harmless, finding.SchemaFieldDropped, here, s.newVersion("gives up %q on purpose", f.Name), "")
		default:
			c.gone = append(c.gone, f)
			s.gone = append(s.gone, goneField{field: f, at: here, owner: c.new, successors: sourceless})
		}
	}
}

// matchFields finds each new field's old one. A name that a rename took, or that is dropped, is free for a new field.
func (s *step) matchFields(old, new *Type) map[*Field]*Field {
	sources, taken := map[*Field]*Field{}, slices.Clone(new.Dropped)
	for _, f := range new.Fields {
		if f.Was != "" && s.statement(f, "was", f.Was, f.Pos, old.fieldNames()) {
			sources[f], taken = old.Field(f.Was), append(taken, f.Was)
		}
	}
	free := make(map[string]*Field, len(old.Fields))
	for _, f := range old.Fields {
		free[f.Name] = f
	}
	for _, name := range taken {
		delete(free, name)
	}
	for _, f := range new.Fields {
		if sources[f] == nil {
			sources[f] = free[f.Name]
		}
	}
	return sources
}

func (s *step) planField(old *Type, f, source *Field, at place) fieldPlan {
	if f.Is != "" {
		return fieldPlan{field: f, source: source, initial: unknown()}
	}
	if formula := s.planExpression(f, f.From, old, true); formula != nil {
		s.report(Risky, finding.SchemaConverted, at, s.newVersion("works out %q as %s", f.Name, f.From).then("so the loader must too"), "")
		return fieldPlan{field: f, formula: formula}
	}
	if source == nil {
		return s.planNewField(old, f, at)
	}
	if source.Name != f.Name {
		s.reportNewName(finding.SchemaRenamed, at, source.Name, s.newVersion("renames %q to %q", source.Name, f.Name).then("so the loader must read the old name"))
	}
	if source.Absent.Exists() && f.Absent.Exists() && f.Type.Kind != KindEnum && !source.Absent.Equal(f.Absent) {
		s.report(Risky, finding.SchemaAbsenceChanged, at,
			fact("Leaving %q out meant %s in version %s and means %s in version %s", f.Name, source.Absent.Brief(), s.from.Label, f.Absent.Brief(), s.to.Label).
				then("so the loader must tell them apart"), "")
	}
	if f.Entries != nil {
		return fieldPlan{field: f, source: source, reshape: s.planEntries(source, f, at)}
	}
	if f.Volatile {
		return fieldPlan{field: f, source: source, initial: unknown()}
	}
	return fieldPlan{field: f, source: source, conversion: s.plan(source.Type, f.Type, at)}
}

// initial returns what the field itself says a save from before it ends up with.
func (f *Field) initial() Value {
	switch {
	case f.Volatile:
		return unknown()
	case f.Default.Exists():
		return f.Type.complete(f.Default)
	case f.Type.Const.Exists():
		return f.Type.Const
	case f.Omittable:
		return firstThatExists(f.Absent, unknown())
	case f.Is != "" || f.AtLeast != "":
		return unknown() // as for a next id, any value that keeps the dependency will do
	}
	return Value{}
}

func (s *step) planNewField(old *Type, f *Field, at place) fieldPlan {
	plan := fieldPlan{field: f, initial: f.initial()}
	switch {
	case explainsItself(f.Type) && !f.Default.Exists() && !f.Omittable && !f.Volatile:
		for _, inner := range f.Type.Fields {
			plan.parts = append(plan.parts, s.planField(old, inner, nil, place{Join(at.path, inner.Name), inner.Pos}))
		}
	case plan.initial.Exists():
		s.report(Harmless, finding.SchemaFieldAdded, at, s.newVersion("adds %q", f.Name), "")
	default:
		plan.initial = unknown()
		s.reportNoDefault(f, at, "the field")
		if last := &s.changes[len(s.changes)-1]; old.Field(f.Name) != nil && last.Path == at.path {
			last.Fix = "if it is there only to read old saves, " + s.notation.LeaveOut() + "; else " + last.Fix
		}
	}
	return plan
}

// explainsItself reports whether a struct's own fields say what they start as.
func explainsItself(t *Type) bool {
	return slices.ContainsFunc(t.Fields, func(f *Field) bool {
		return f.From != "" || f.Default.Exists() || (!f.Omittable && explainsItself(f.Type))
	})
}

func (s *step) reportNoDefault(f *Field, at place, what string) {
	level := Breaking
	if s.inferred() {
		level = Risky
	}
	s.report(level, finding.SchemaNoDefault, at,
		s.newVersion("adds %s %q", what, f.Name).then("and nothing says what it is in a version %s save", s.from.Label),
		fmt.Sprintf("say what old saves get, such as `%s`", s.notation.Attribute("default", yamlValue(f.Type.blank()))))
}

// reportGoneFields runs last, as a formula anywhere in the save may carry a field over.
func (s *step) reportGoneFields() {
	opened := map[*Field]bool{}
	for i := 0; i < len(s.gone); i++ {
		switch gone := s.gone[i]; {
		case s.carried[gone.field] == inWhole || opened[gone.field]:
		case s.carried[gone.field] == inPart:
			opened[gone.field] = true
			s.leftovers[gone.field] = partlyRead
			for _, inner := range gone.field.Type.withoutOptional().Fields {
				s.gone = append(s.gone, goneField{field: inner, at: gone.at.in(inner.Name)})
			}
		case gone.field.Volatile || gone.field.Is != "" || gone.field.Type.Const.Exists():
			s.givenUp[gone.field] = true
			s.report(Harmless, finding.SchemaFieldDropped, gone.at, s.newVersion("no longer has %q, which held nothing of the player's", gone.field.Name).noNews(), "")
		case gone.field.Omittable && s.to.Schema.Inferred && !gone.inEntries:
			s.leftovers[gone.field] = unseen
			s.report(Harmless, finding.SchemaFieldUnseen, gone.at,
				fact("The samples of version %s do not show %q", s.to.Label, gone.field.Name).then("which version %s sometimes had", s.from.Label).noNews(), "")
		default:
			s.leftovers[gone.field] = removed
			s.reportRemoved(gone)
			s.carryField(gone.owner, gone.field)
		}
	}
}

func (s *step) reportRemoved(gone goneField) {
	name := gone.field.Name
	was, dropped := s.notation.Attribute("was", quote(name)), s.notation.Dropped(quote(name))
	w := fact("A version %s save loses %q: version %s has no such field", s.from.Label, name, s.to.Label)
	fix := fmt.Sprintf("if it was renamed, add `%s` to the new field; if it is given up, add %s to its struct", was, dropped)
	if gone.inEntries {
		fix = fmt.Sprintf("use it in the entry's `key` or `value`, or add %s inside `entries`", dropped)
	}
	if successor := gone.likelySuccessor(); successor != nil {
		w = w.then("and may have renamed it to %q", successor.Name)
		fix = fmt.Sprintf("add `%s` to %q and read the old name in the loader; or, if it is given up, add %s to its struct", was, successor.Name, dropped)
		gone.at.pos = successor.Pos
		// One rename is one finding.
		path := Join(gone.at.path[:strings.LastIndex(gone.at.path, "/")], successor.Name)
		s.changes = slices.DeleteFunc(s.changes, func(c Change) bool { return c.Rule == finding.SchemaNoDefault && c.Path == path })
	}
	s.report(Breaking, finding.SchemaFieldRemoved, gone.at, w, fix)
}

func (g goneField) likelySuccessor() *Field {
	const mostTried = 1000 // so many are data, and trying each for each would take hours
	if len(g.successors) > mostTried {
		return nil
	}
	alike := &Type{Fields: slices.DeleteFunc(slices.Clone(g.successors), func(f *Field) bool { return f.Type.Kind != g.field.Type.Kind })}
	if nearest, ok := suggest.Nearest(g.field.Name, alike.fieldNames()); ok {
		return alike.Field(nearest)
	}
	if sameSamples := slices.DeleteFunc(slices.Clone(alike.Fields), func(f *Field) bool {
		return !slices.ContainsFunc(f.Type.Seen, func(v Value) bool { return slices.ContainsFunc(g.field.Type.Seen, v.Equal) })
	}); len(sameSamples) == 1 {
		return sameSamples[0]
	}
	if len(alike.Fields) == 1 && !alike.Fields[0].Default.Exists() {
		return alike.Fields[0]
	}
	return nil
}

// A formerField is one whose name a later version gave up.
type formerField struct {
	*Field
	lastIn string
}

// reusedNames finds the new fields that take a name which old saves hold for something else.
// A loader that matches by name would pour the old value into them.
func reusedNames(steps []*step) []Change {
	var changes []Change
	former := map[*Type]map[string]formerField{}
	for _, s := range steps {
		if s.inferred() {
			continue // samples let a field come and go
		}
		for _, c := range s.structs {
			names := map[string]formerField{}
			maps.Copy(names, former[c.old])
			for _, f := range c.old.Fields {
				if !slices.ContainsFunc(c.fields, func(plan fieldPlan) bool { return plan.field.Name == f.Name && !plan.startsAnew() }) {
					names[f.Name] = formerField{f, s.from.Label}
				}
			}
			for _, plan := range c.fields {
				if old, reused := names[plan.field.Name]; reused && plan.startsAnew() && (!isUnknown(plan.initial) || plan.field.Omittable) {
					changes = append(changes, s.reuse(old, plan.field, c.at))
				}
				delete(names, plan.field.Name)
			}
			maps.Copy(names, former[c.new])
			former[c.new] = names
		}
	}
	return changes
}

func (p fieldPlan) startsAnew() bool {
	return p.source == nil && p.formula == nil && p.field.Is == "" && !p.field.Volatile && !p.field.Type.Const.Exists()
}

func (s *step) reuse(old formerField, f *Field, owner place) Change {
	w := fact("A version %s save holds %q (%s), and version %s uses that name for a new field (%s)", old.lastIn, f.Name, old.Type, s.to.Label, f.Type).
		then("so the loader must not read the one as the other")
	return Change{
		Rule: finding.SchemaNameReused, Level: Risky, Version: old.lastIn, Path: Join(owner.path, f.Name), Pos: f.Pos,
		Message: w.message(), gist: w.gist,
		Fix: fmt.Sprintf("give the new field a name that no version has had, or skip the old value when the save is from before version %s", s.to.Label),
	}
}
