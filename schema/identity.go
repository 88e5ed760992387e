package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// KeyOf returns what tells an item of a set, or of a list with a key, from the others.
func (t *Type) KeyOf(item Value) (key string, keyed bool) {
	if t.Kind == KindSet {
		return t.Elem.Identity(item), true
	}
	for _, name := range t.ItemKey {
		key += anything.Identity(item.Get(name)) + ","
	}
	return key, len(t.ItemKey) > 0
}

var anything = &Type{Kind: KindAny}

// Identity returns a text that is the same for two values of t just when they
// mean the same, however they are spelt or ordered.
func (t *Type) Identity(v Value) string {
	switch {
	case t.Kind == KindOptional:
		return t.Elem.Identity(v)
	case t.Kind == KindUnion && t.ChoiceOf(v) != nil:
		arm, content := t.Unwrap(v)
		return strconv.Quote(arm.Name) + arm.Type.Identity(content)
	case t.Kind == KindFloat32 && v.isNumber():
		return anything.Identity(Float(float64(asFloat32(v))))
	case t.Kind == KindFloat64 && v.isNumber():
		f, _ := v.Float()
		return anything.Identity(Float(f))
	case v.isNumber():
		v, _ = wholeNumber(v)
		return v.withText("").String()
	case t.Kind == KindTime:
		if instant, err := time.Parse(time.RFC3339Nano, v.Text()); err == nil {
			return instant.UTC().Format(time.RFC3339Nano)
		}
	case v.Kind() == ListValue:
		parts := mapped(v.Items(), t.elemOrAnything().Identity)
		if t.Kind == KindSet || len(t.ItemKey) > 0 {
			slices.Sort(parts)
		}
		return "[" + strings.Join(parts, ",") + "]"
	case v.Kind() == ObjectValue:
		return t.objectIdentity(v)
	}
	return v.String()
}

func (t *Type) elemOrAnything() *Type { return cmp.Or(t.Elem, anything) }

func (t *Type) objectIdentity(v Value) string {
	var parts []string
	for _, f := range t.Fields {
		if !f.Volatile && f.Is == "" {
			parts = append(parts, f.Type.Identity(firstThatExists(v.Get(f.Name), f.Absent)))
		}
	}
	named := len(parts)
	for _, m := range unnamedMembers(t, v) {
		parts = append(parts, strconv.Quote(m.Key)+":"+t.elemOrAnything().Identity(m.Value))
	}
	slices.Sort(parts[named:])
	return "{" + strings.Join(parts, ",") + "}"
}

func (t *Type) same(a, b Value) bool { return a.Equal(b) || t.Identity(a) == t.Identity(b) }

func (v Value) hasUnknown() bool { return v.contains(isUnknown) }

// contains reports whether v, or a part of it at any depth, matches.
func (v Value) contains(matches func(Value) bool) bool {
	return matches(v) ||
		slices.ContainsFunc(v.Items(), func(item Value) bool { return item.contains(matches) }) ||
		slices.ContainsFunc(v.Members(), func(m Member) bool { return m.Value.contains(matches) })
}

func (t *Type) repeatsAKey(list Value) bool {
	seen := map[string]bool{}
	for _, item := range list.Items() {
		if key, keyed := t.KeyOf(item); keyed && !isUnknown(item) && !hasUnknownKey(t, List(item)) {
			if seen[key] {
				return true
			}
			seen[key] = true
		}
	}
	return false
}
