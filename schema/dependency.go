package schema

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

func (f *Field) depends() bool {
	return f.AtLeast != "" || f.AtMost != "" || f.Is != "" || f.Check != ""
}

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
	if isUnknown(v) || (!v.Exists() && f.Omittable) || (v.Kind() == NullValue && t != f.Type && f.Is == "") {
		return Value{}, ""
	}
	for _, rule := range []struct {
		source, words string
		side          int
	}{{f.Is, "", 0}, {f.AtLeast, "at least ", -1}, {f.AtMost, "at most ", 1}, {f.Check, "such that ", 2}} {
		if rule.source == "" {
			continue
		}
		result, err := w.evaluate(rule.source, dependencyVariables, self, located{f.Type, v}, located{anything, Value{}})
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
	result = t.coerce(t.cut(result))
	c := &comparer{}
	c.compare(t, result, v)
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
