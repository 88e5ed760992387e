package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// planExpression compiles one of a field's formulas over an old type. It returns nil if the formula names what that type lacks.
func (s *step) planExpression(f *Field, source string, old *Type, carries bool) *formula {
	if source == "" {
		return nil
	}
	compiled, err := compileFormula(source, stepVariables)
	if err != nil {
		s.mistakes = append(s.mistakes, fmt.Errorf("%s: %s: %w", f.Pos, source, err))
		return nil
	}
	if !carries {
		defer func(before map[*Field]reach) { s.carried = before }(maps.Clone(s.carried))
	}
	for _, chain := range compiled.reads {
		start := map[string]*Type{"old": old, "root": s.from.Schema.Root}[chain[0]]
		if start == nil {
			s.keyReads++
		} else if !s.noteRead(f, start, chain[1:]) {
			return nil
		}
	}
	return compiled
}

// noteRead counts the fields along a chain of names as carried over, if they all exist.
func (s *step) noteRead(reader *Field, t *Type, names []string) bool {
	if len(names) == 0 {
		for _, f := range t.Fields {
			s.carried[f] = inWhole
		}
	}
	for i, name := range names {
		if !s.statement(reader, "from", name, reader.Pos, t.fieldNames()) && t.Kind == KindStruct {
			return false
		}
		f := t.Field(name)
		if f == nil {
			s.statement(reader, "from", name, reader.Pos, []string{name}) // a map's key, or a union's member
			break
		}
		t = f.Type.withoutOptional()
		if i == len(names)-1 || t.Kind != KindStruct {
			s.carried[f] = inWhole
			break
		}
		s.carried[f] = max(s.carried[f], inPart)
	}
	return true
}

// A reshape is the plan for a field's "entries".
type reshape struct {
	old, new                 *Type
	where, key, value, merge *formula
	keys, elem               *conversion // where no formula gives the key or the value
	field                    *Field
}

var merges = map[string]string{"first": "a", "last": "b", "sum": "a + b", "min": "min(a, b)", "max": "max(a, b)"}

func mergeSource(merge string) string { return cmp.Or(merges[merge], merge) }

func hasEntries(t *Type) bool { return t.Kind == KindMap || t.Kind.isSequence() }

func (s *step) planEntries(source, f *Field, at place) *reshape {
	r := &reshape{old: source.Type.withoutOptional(), new: f.Type.withoutOptional(), field: f}
	mistake := func(format string, args ...any) *reshape {
		s.mistakes = append(s.mistakes, fmt.Errorf("%s: entries: %s", f.Pos, fmt.Sprintf(format, args...)))
		return nil
	}
	switch {
	case !hasEntries(r.old) || !hasEntries(r.new):
		return mistake("%q goes from %s to %s, and both must be lists or maps", f.Name, source.Type, f.Type)
	case r.new.Kind == KindMap && r.old.Kind != KindMap && f.Entries.Key == "":
		return mistake("a list that becomes a map needs a `key`")
	}
	keyReads, old := s.keyReads, r.old.Elem.withoutOptional()
	r.where = s.planExpression(f, f.Entries.Where, old, false)
	s.keyReads = keyReads
	r.key, r.value = s.planExpression(f, f.Entries.Key, old, true), s.planExpression(f, f.Entries.Value, old, true)
	if f.Entries.Merge != "" {
		var err error
		if r.merge, err = compileFormula(mergeSource(f.Entries.Merge), mergeVariables); err != nil {
			return mistake("merge: %v", err)
		}
	}
	if r.new.Kind == KindMap && r.old.Kind == KindMap && f.Entries.Key == "" {
		r.keys = s.plan(r.old.Key, r.new.Key, at)
	}
	if f.Entries.Value == "" {
		r.elem = s.plan(r.old.Elem, r.new.Elem, at.in("*"))
	}
	for _, name := range f.Entries.Dropped {
		s.statement(f, "dropped", name, f.Pos, append(old.fieldNames(), "key"))
	}
	for _, inner := range old.Fields {
		if slices.Contains(f.Entries.Dropped, inner.Name) {
			s.carried[inner] = inWhole
		} else if r.elem == nil {
			s.gone = append(s.gone, goneField{field: inner, at: at.in("*").in(inner.Name), inEntries: true})
		}
	}
	if r.old.Kind == KindMap && r.keys == nil && s.keyReads == keyReads && !slices.Contains(f.Entries.Dropped, "key") {
		s.report(Breaking, finding.SchemaFieldRemoved, at.in("*"),
			fact("A version %s save loses the keys of %s", s.from.Label, at.name()),
			fmt.Sprintf("use `key` in the new entry, or add %s to `entries`", s.notation.Dropped("key")))
	}
	s.report(Risky, finding.SchemaConverted, at, s.newVersion("reshapes the entries of %q", f.Name).then("so the loader must too"), "")
	return r
}

type reshapedEntry struct{ key, value Value }

func (r *stepRun) reshape(plan *reshape, old Value) Value {
	if old.Kind() == NullValue && plan.field.Type.Kind == KindOptional {
		return old
	}
	if !plan.old.hasShape(old) {
		return unknown()
	}
	entries := make([]reshapedEntry, 0, old.length())
	for i, item := range old.Items() {
		entries = append(entries, reshapedEntry{Int(int64(i)), item})
	}
	for _, m := range old.Members() {
		entries = append(entries, reshapedEntry{plan.old.Key.KeyValue(m.Key), m.Value})
	}
	defer func(outer located) { r.key = outer }(r.key)
	var members []Member
	for _, entry := range entries {
		r.at.entry("")
		member, err := r.reshapeEntry(plan, entry)
		r.at.back()
		if err != nil {
			return r.failed(plan.field, "entries", entry.value, err)
		}
		if member.Value.Exists() {
			members = append(members, member)
		}
	}
	gathered := r.gather(plan, members, old)
	r.removed = r.removed || gathered.length() < old.length()
	return gathered
}

// reshapeEntry returns no value for an entry that is not kept.
func (r *stepRun) reshapeEntry(plan *reshape, entry reshapedEntry) (Member, error) {
	r.key = located{cmp.Or(plan.old.Key, anything), entry.key}
	old := located{plan.old.Elem, entry.value}
	if plan.where != nil {
		if keep, err := r.evaluate(plan.where, old); err != nil || !keep.Bool() {
			return Member{}, err
		}
	}
	var key, value Value
	var err error
	switch {
	case plan.keys != nil:
		key = r.convert(plan.keys, entry.key)
		if isUnknown(key) {
			err = errUnpredictable
		}
	case plan.key != nil && plan.new.Key != nil:
		key, err = plan.new.Key.resultFor(r.evaluate(plan.key, old))
	case plan.key != nil:
		key, err = r.evaluate(plan.key, old)
	}
	if err != nil {
		return Member{}, err
	}
	if plan.elem != nil {
		value = r.convert(plan.elem, entry.value)
	} else if plan.value != nil {
		value, err = plan.new.Elem.resultFor(r.evaluate(plan.value, old))
	}
	return Member{key.Key(), value}, err
}

// gather merges the entries that share a key. A list merges by `key` too, or else by its own.
func (r *stepRun) gather(plan *reshape, members []Member, old Value) Value {
	_, keyed := plan.new.KeyOf(Null())
	for i := 0; keyed && plan.key == nil && i < len(members); i++ {
		members[i].Key, _ = plan.new.KeyOf(members[i].Value)
	}
	gathered := Object(members...)
	if keyed || plan.key != nil || plan.keys != nil {
		gathered = mergeMembers(members, func(a, b Value) Value { return r.merge(plan, a, b) })
	}
	if plan.new.Kind == KindMap {
		return gathered
	}
	list := List(mapped(gathered.Members(), func(m Member) Value { return m.Value })...)
	list.head |= old.head & allFlags
	if plan.old.Kind == KindMap || plan.old.Kind == KindSet {
		list.head |= unordered
	}
	return list
}

func (r *stepRun) merge(plan *reshape, a, b Value) Value {
	elem := plan.new.Elem
	if plan.new.Kind == KindSet {
		return a
	}
	if plan.merge == nil {
		return r.failed(plan.field, "entries", List(a, b), errors.New("both have one key, and there is no `merge`"))
	}
	merged, err := elem.resultFor(plan.merge.evaluate(formulaScope{A: elem.native(a), B: elem.native(b)}))
	if err != nil {
		return r.failed(plan.field, "merge", List(a, b), err)
	}
	return merged
}
