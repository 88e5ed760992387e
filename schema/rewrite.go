package schema

import (
	"slices"
	"strings"
)

// A rewriter rebuilds a value from the inside out, passing each part through change.
// If that returns the zero Value, the nearest list item, map entry or optional around the part goes.
type rewriter struct {
	change func(w *rewriter, t *Type, v Value) Value

	root      located
	self      located // the innermost struct around the part
	field     *Field
	at        trail
	removable bool
	inKey     bool

	brokenBound string // the source of the bound that mend last found broken

	rootInputs map[*formula]any
	rootValues map[string][]any
}

type located struct {
	typ   *Type
	value Value
}

func (s *Schema) rewriterOf(v Value) *rewriter {
	return &rewriter{root: located{s.Root, v}, self: located{s.Root, v}, rootInputs: map[*formula]any{}, rootValues: map[string][]any{}}
}

func (s *Schema) rewrite(v Value, change func(w *rewriter, t *Type, v Value) Value) Value {
	w := s.rewriterOf(v)
	w.change = change
	return w.rewrite(s.Root, v)
}

func (w *rewriter) rewrite(t *Type, v Value) Value {
	if isUnknown(v) || !v.Exists() {
		return v
	}
	if t.Kind == KindOptional && v.Kind() != NullValue {
		return firstThatExists(w.within(true, t.Elem, v), Null())
	}
	v = w.rewriteParts(t, v)
	if v.Exists() && !isUnknown(v) {
		v = w.change(w, t, v)
	}
	if !v.Exists() && !w.removable {
		return unknown()
	}
	return v
}

func (w *rewriter) within(removable bool, t *Type, v Value) Value {
	defer func(outer bool) { w.removable = outer }(w.removable)
	w.removable = removable
	return w.rewrite(t, v)
}

func (w *rewriter) rewriteParts(t *Type, v Value) Value {
	switch {
	case t.Kind == KindStruct && v.Kind() == ObjectValue:
		return w.rewriteStruct(t, v)
	case t.Kind == KindUnion && t.ChoiceOf(v) != nil:
		arm, content := t.Unwrap(v)
		w.at.arm(t, arm)
		if arm.Type.Kind != KindStruct {
			w.at.field(armContent)
			defer w.at.back()
		}
		content = w.rewrite(arm.Type, content)
		if !content.Exists() {
			return content
		}
		return t.Wrap(arm, content)
	case t.Kind == KindMap && v.Kind() == ObjectValue:
		return w.rewriteMap(t, v)
	case t.Kind.isSequence() && v.Kind() == ListValue:
		return w.rewriteItems(t, v)
	}
	return v
}

func (w *rewriter) rewriteStruct(t *Type, v Value) Value {
	defer func(self located, field *Field) { w.self, w.field = self, field }(w.self, w.field)
	w.self = located{t, v}
	members := slices.Clone(v.Members())
	for _, f := range t.Fields {
		i := v.indexOf(f.Name)
		old := f.Absent
		if i >= 0 {
			old = members[i].Value
		}
		if !old.Exists() {
			continue
		}
		w.field = f
		w.at.field(f.Name)
		member := w.within(w.removable || f.Omittable, f.Type, old)
		w.at.back()
		switch {
		case !member.Exists() && !f.Omittable:
			return member
		case i >= 0:
			members[i].Value = member
		case member.Exists() && !member.Equal(old):
			members = append(members, Member{f.Name, member})
		}
	}
	return Object(slices.DeleteFunc(members, func(m Member) bool { return !m.Value.Exists() })...)
}

func (w *rewriter) rewriteMap(t *Type, v Value) Value {
	members, rekeyed := make([]Member, 0, v.length()), false
	for _, m := range v.Members() {
		w.at.entry(m.Key)
		w.inKey = true
		key := w.within(true, t.Key, t.Key.KeyValue(m.Key))
		w.inKey = false
		value := w.within(true, t.Elem, m.Value)
		w.at.back()
		if key.Exists() && value.Exists() {
			members, rekeyed = append(members, Member{key.Key(), value}), rekeyed || key.Key() != m.Key
		}
	}
	if rekeyed {
		return mergeMembers(members, func(_, _ Value) Value { return unknown() })
	}
	return Object(members...)
}

// mergeMembers joins the values of members that have one key.
func mergeMembers(members []Member, merge func(a, b Value) Value) Value {
	merged, indexes := make([]Member, 0, len(members)), make(map[string]int, len(members))
	for _, m := range members {
		if i, taken := indexes[m.Key]; taken {
			merged[i].Value = merge(merged[i].Value, m.Value)
		} else {
			indexes[m.Key], merged = len(merged), append(merged, m)
		}
	}
	return Object(merged...)
}

func (w *rewriter) rewriteItems(t *Type, v Value) Value {
	items, taken := make([]Value, 0, v.length()), map[string]bool{}
	length := t.lengthRange()
	for i, item := range v.Items() {
		w.at.itemOf(t, i, item)
		item = w.within(length.Min < length.Max, t.Elem, item)
		w.at.back()
		key, keyed := t.KeyOf(item)
		switch {
		case !item.Exists():
		case !keyed || !taken[key] || (item.hasUnknown() && t.Kind == KindSet) || isUnknown(item):
			taken[key], items = true, append(items, item)
		case t.Kind == KindList && t.repeatsAKey(v):
			items = append(items, item) // the save came so
		case t.Kind == KindList && !hasUnknownKey(t, List(item)):
			return unknown() // two items took one key, and nothing says which stays
		}
	}
	list := List(items...)
	list.head |= v.head & allFlags
	return list
}

// evaluate runs a formula over a struct, with value as the part in hand.
func (w *rewriter) evaluate(source string, variables []string, self, value located, loaded Value) (Value, error) {
	f, err := compileFormula(source, variables)
	if err != nil {
		return Value{}, err
	}
	all := func(path string) []any { return w.valuesAt(path, self.value) }
	return f.evaluate(formulaScope{
		Root: cached(w.rootInputs, f, func() any { return f.input("root", w.root) }),
		Self: f.input("self", self), Value: f.input("value", value), Loaded: f.input("loaded", located{value.typ, loaded}),
		All: all, Highest: func(path string) any { return highest(all(path)) },
	})
}

// valuesAt returns what a pattern matches: from the root, or without a leading slash from self.
func (w *rewriter) valuesAt(pattern string, self Value) []any {
	if strings.HasPrefix(pattern, "/") {
		return cached(w.rootValues, pattern, func() []any { return w.root.value.nativesAt(pattern) })
	}
	return self.nativesAt("/" + pattern)
}

func (v Value) nativesAt(pattern string) []any {
	values := []any{}
	v.find(segments(pattern), new(trail), func(_ trail, part Value) { values = append(values, anything.native(part)) })
	return values
}

// highest returns the largest number, or 0 if there is none.
func highest(values []any) any {
	var best Value
	for _, native := range values {
		v, _ := fromNative(native)
		if isUnknown(v) {
			return unpredictable{}
		}
		if v.isNumber() && (!best.Exists() || compareNumbers(v, best) > 0) {
			best = v
		}
	}
	return anything.native(firstThatExists(best, Int(0)))
}
