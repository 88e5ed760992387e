package schema

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
)

func (f *Field) depends() bool {
	return f.AtLeast != "" || f.AtMost != "" || f.Is != "" || f.Check != ""
}

// hasDependencies is asked of every case, and is five times as quick as a look through [Schema.Types].
func (s *Schema) hasDependencies() bool {
	const usualCount = 32
	seen := make(map[*Type]bool, usualCount)
	var has func(*Type) bool
	has = func(t *Type) bool {
		if t == nil || t.isLeaf() {
			return false
		}
		if t.Name != "" || t.Elem == nil { // every cycle passes through one such
			if seen[t] {
				return false
			}
			seen[t] = true
		}
		return t.In != "" || (t.Kind == KindStruct && len(t.ContentIDs) > 0) || has(t.Key) || has(t.Elem) ||
			slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.depends() || has(f.Type) }) ||
			slices.ContainsFunc(t.Choices, func(c Choice) bool { return has(c.Type) })
	}
	return has(s.Root)
}

// A Breach is a field that does not keep what the schema says of it and the rest of the save.
type Breach struct {
	Difference
	// Promise says what does not hold, as in `at most self.maxHealth, which is 10`.
	Promise string
}

// Breaches returns the first breach for each pattern.
func (s *Schema) Breaches(v Value) []Breach {
	if !s.hasDependencies() {
		return nil
	}
	var breaches []Breach
	note := func(w *rewriter, f *Field, actual Value, promise string) {
		if pattern := w.at.pattern(); !slices.ContainsFunc(breaches, func(b Breach) bool { return b.Pattern == pattern }) {
			breaches = append(breaches, Breach{Difference{Path: w.at.pointer(), Pattern: pattern, At: w.at.keyed(), Actual: actual, Field: f}, promise})
		}
	}
	scopes := refScopes{}
	s.rewrite(v, func(w *rewriter, t *Type, v Value) Value {
		if t.In != "" && !v.Equal(t.None) && !scopes.of(w, t).has(v) {
			note(w, w.field, v, "the id of something in "+t.In)
		}
		for _, f := range t.Fields {
			if _, promise := w.mend(f, located{t, v}); promise != "" {
				w.at.field(f.Name)
				note(w, f, v.Get(f.Name), promise)
				w.at.back()
			}
		}
		return v
	})
	return breaches
}

// Settle returns v with each dependent field brought into line. A list item or map
// entry that cannot be is removed; anywhere else the value stays invalid.
func (s *Schema) Settle(v Value) Value {
	const mostPasses = 6
	if !s.hasDependencies() {
		return v
	}
	for range mostPasses {
		changed, scopes := false, refScopes{}
		settled := s.rewrite(v, func(w *rewriter, t *Type, part Value) Value {
			mended := part
			if t.In != "" && !part.Equal(t.None) {
				mended = scopes.of(w, t).nearest(part, t.None)
			} else if t.Kind == KindStruct {
				mended = w.settleStruct(t, t.withContent(part))
			}
			if !mended.Exists() && !w.removable {
				return part
			}
			changed = changed || !mended.Equal(part)
			return mended
		})
		if !changed {
			break
		}
		v = settled
	}
	return v
}

func (w *rewriter) settleStruct(t *Type, v Value) Value {
	// A condition is judged last, when the values that it reads are final.
	for _, conditions := range []bool{false, true} {
		for _, f := range t.Fields {
			mended, promise := w.mend(f, located{t, v})
			switch other := t.Field(strings.TrimPrefix(w.brokenBound, "self.")); {
			case promise == "":
			case mended.Exists():
				v = v.With(f.Name, mended)
			case other != nil && other.Type.validate(v.Get(f.Name)) == nil:
				v = v.With(other.Name, v.Get(f.Name)) // the bound gives way, as the field cannot
			case conditions:
				return Value{}
			}
		}
	}
	return v
}

// mend returns the promise that a field breaks, or "", and the nearest value that keeps it if there is one.
func (w *rewriter) mend(f *Field, self located) (mended Value, promise string) {
	w.brokenBound = ""
	if !f.depends() {
		return Value{}, ""
	}
	v, t := firstThatExists(self.value.Get(f.Name), f.Absent), f.Type.withoutOptional()
	if isUnknown(v) || (v.Kind() == NullValue && t != f.Type && f.Is == "") {
		return Value{}, ""
	}
	if !v.Exists() && f.Omittable {
		return Value{}, w.checkLeftOut(f, self)
	}
	for _, rule := range []struct {
		source, words string
		side          int
	}{{f.Is, "", 0}, {f.AtLeast, "at least ", -1}, {f.AtMost, "at most ", 1}, {f.Check, "such that ", 2}} {
		if rule.source == "" {
			continue
		}
		result, err := w.evaluate(rule.source, dependencyVariables, self, located{f.Type, v}, Value{})
		switch {
		case err != nil && (self.value.hasUnknown() || w.root.value.hasUnknown()):
		case err != nil:
			return Value{}, fmt.Sprintf("%s%s, which fails: %v", rule.words, rule.source, err)
		case rule.side == 2:
			if !result.Bool() {
				return Value{}, rule.words + rule.source
			}
		case rule.side == 0 && sameResult(f.Type, result, v):
		case rule.side != 0 && (!result.isNumber() || (v.isNumber() && t.order(v, result) != rule.side)):
		default:
			w.brokenBound = rule.source
			mended, err = f.Type.resultFor(roundInwards(t, result, rule.side), nil)
			if err != nil || isUnknown(mended) {
				mended = Value{}
			}
			mended.head &^= computed
			return mended, fmt.Sprintf("%s%s, which is %s", rule.words, rule.source, result.Brief())
		}
	}
	return Value{}, ""
}

func sameResult(t *Type, result, v Value) bool {
	c := &comparer{}
	c.compare(t, t.coerce(t.cut(result)), v)
	return len(c.found) == 0
}

// order compares a value with a bound, at the type's own precision.
func (t *Type) order(v, bound Value) int {
	if t.Kind == KindFloat32 {
		return cmp.Compare(asFloat32(v), asFloat32(bound))
	}
	return compareNumbers(v, bound)
}

func roundInwards(t *Type, bound Value, side int) Value {
	f, _ := bound.Float()
	switch {
	case !t.Kind.IsInteger() || bound.Kind() != FloatValue || side == 0:
		return bound
	case side < 0:
		return Float(math.Ceil(f))
	}
	return Float(math.Floor(f))
}

// A refScope holds the ids that a ref with "in" may name.
type refScope struct {
	ids     []Value
	known   map[string]bool
	unknown bool
	start   Value // where they were looked for
}

// refScopes keeps each scope for as long as it stands: for one pass, or while one struct is in hand.
type refScopes map[*Type]*refScope

func (scopes refScopes) of(w *rewriter, ref *Type) *refScope {
	start := w.self.value
	if strings.HasPrefix(ref.In, "/") {
		start = w.root.value
	}
	if kept := scopes[ref]; kept != nil && kept.start.data == start.data {
		return kept
	}
	scope, id := &refScope{known: map[string]bool{}, unknown: start.hasUnknown(), start: start}, ref.Elem.IDField()
	var add func(trail, Value)
	add = func(_ trail, v Value) {
		if own := firstThatExists(v.Get(id.Name), id.Absent); v.Kind() == ObjectValue && own.Exists() && own.Kind() != ObjectValue {
			scope.ids, scope.known[id.Type.Identity(own)] = append(scope.ids, own), true
			return
		}
		v.find([]string{"*"}, new(trail), add)
	}
	start.find(segments("/"+strings.TrimPrefix(ref.In, "/")), new(trail), add)
	scopes[ref] = scope
	return scope
}

func (s *refScope) has(id Value) bool { return s.known[anything.Identity(id)] || s.unknown }

// nearest returns the id if it is in the scope, else one that is, else none.
func (s *refScope) nearest(id, none Value) Value {
	switch {
	case s.has(id):
		return id
	case len(s.ids) == 0:
		return none
	}
	return s.ids[crc32.ChecksumIEEE([]byte(id.Key()))%uint32(len(s.ids))]
}

// ids returns the ids in a value, each with its struct's id field.
func (s *Schema) ids(v Value) map[identity]bool {
	found := map[identity]bool{}
	s.rewrite(v, func(_ *rewriter, t *Type, part Value) Value {
		if f := t.IDField(); f != nil {
			found[identity{f, anything.Identity(firstThatExists(part.Get(f.Name), f.Absent))}] = true
		}
		return part
	})
	return found
}

// withoutRefsToRemoved clears each reference of v to a struct that was there before
// and is gone: to its "none", or to null, or by removing the item that holds it.
func (s *Schema) withoutRefsToRemoved(v Value, earlier *Schema, before Value) Value {
	if !slices.ContainsFunc(s.Types(), func(t *Type) bool { return t.Kind == KindRef }) {
		return v
	}
	existed := map[string]bool{}
	for id := range earlier.ids(before) {
		existed[id.id] = true
	}
	// Removing what holds a reference can take further ids with it.
	for cleared := true; cleared; {
		cleared = false
		ids, hidden := s.ids(v), s.hidesIDs(v)
		v = s.rewrite(v, func(w *rewriter, t *Type, ref Value) Value {
			if t.Kind != KindRef || ref.Equal(t.None) {
				return ref
			}
			if id := anything.Identity(ref); ids[identity{t.Elem.IDField(), id}] || !existed[id] {
				return ref
			}
			cleared = true
			switch {
			case w.inKey:
				return Value{}
			case hidden:
				return unknown()
			}
			return t.None
		})
	}
	return v
}

// hidesIDs reports whether an unknown part of v could hold a struct with an id.
func (s *Schema) hidesIDs(v Value) (hides bool) {
	holdsIDs := func(t *Type, part Value) bool {
		return isUnknown(part) && t.Kind != KindRef && slices.ContainsFunc((&Schema{Root: t}).Types(), func(inner *Type) bool { return inner.IDField() != nil })
	}
	s.rewrite(v, func(_ *rewriter, t *Type, part Value) Value {
		t.mapParts(part, func(inner *Type, v Value) Value {
			hides = hides || holdsIDs(inner, v)
			return v
		})
		hides = hides || (t.IDField() != nil && isUnknown(part.Get(t.IDField().Name)))
		return part
	})
	return hides
}

// checkLeftOut returns the promise that is broken by leaving a field out, or "". Its value is then nil, and
// a condition that cannot be worked out for that says nothing of it.
func (w *rewriter) checkLeftOut(f *Field, self located) string {
	if f.Check == "" {
		return ""
	}
	if holds, err := w.evaluate(f.Check, dependencyVariables, self, located{f.Type, Value{}}, Value{}); err != nil || holds.Kind() != BoolValue || holds.Bool() {
		return ""
	}
	return "such that " + f.Check
}
