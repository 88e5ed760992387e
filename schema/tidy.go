package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Tidy states a change that the loader makes on purpose, to saves of every
// version. Its expressions are over "value", "self" and "root" in the current schema.
type Tidy struct {
	// Path is a pattern, as for [Value.Find].
	Path    string
	Becomes string // the value after a load
	Drop    string // when the item or entry is removed
	Holds   string // all that is asked of the value after a load, which is "loaded"
	Within  float64
	Pos     Position
}

// An Alias says what a load makes of a content id. With the zero To it is
// retired, and the nearest list item, map entry or optional around it goes.
type Alias struct {
	Catalogue string
	From, To  Value
}

// A Normalizer applies tidy rules and aliases to expected values.
type Normalizer struct {
	schema  *Schema
	rules   []tidyRule
	aliases []Alias
}

type tidyRule struct {
	Tidy
	pattern []string
}

// Normalizer checks the rules against s, which is the current schema.
func (s *Schema) Normalizer(tidies []Tidy, aliases []Alias) (*Normalizer, error) {
	n := &Normalizer{schema: s, aliases: aliases}
	for _, tidy := range tidies {
		rule := tidyRule{tidy, segments(tidy.Path)}
		if len(s.Root.typesAt(rule.pattern)) == 0 {
			return nil, fmt.Errorf("%s: the current schema has nothing at %s", tidy.Pos, tidy.Path)
		}
		for i, source := range []string{tidy.Becomes, tidy.Drop, tidy.Holds} {
			if source == "" {
				continue
			}
			if _, err := compileFormula(source, [][]string{dependencyVariables, dependencyVariables, holdsVariables}[i]); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", tidy.Pos, source, err)
			}
		}
		n.rules = append(n.rules, rule)
	}
	return n, nil
}

// Then returns a normalizer that also has another's rules, after its own. The other may be nil.
func (n *Normalizer) Then(other *Normalizer) *Normalizer {
	if other == nil {
		return n
	}
	return &Normalizer{n.schema, slices.Concat(n.rules, other.rules), n.aliases}
}

// Normalize returns what a load makes of v: aliases first, then each rule in turn.
// It fails if a rule cannot be worked out, since passing over it would leave the value unchecked.
func (n *Normalizer) Normalize(v Value) (Value, error) {
	before, removed := v, false
	noting := func(part Value) Value {
		removed = removed || !part.Exists()
		return part
	}
	if len(n.aliases) > 0 {
		v = n.schema.rewrite(v, func(_ *rewriter, t *Type, part Value) Value { return noting(n.alias(t, part)) })
	}
	var failed error
	for _, rule := range n.rules {
		if rule.Becomes+rule.Drop == "" {
			continue
		}
		v = n.schema.rewrite(v, func(w *rewriter, t *Type, part Value) Value {
			if w.inKey || (t.Kind == KindUnion && t.ChoiceOf(part) != nil && t.ChoiceOf(part).Type.Kind == KindStruct) || !w.at.matches(rule.pattern) {
				return part // a union's struct has had its turn
			}
			tidied, err := rule.apply(w, t, part)
			isMistake := err != nil && !errors.Is(err, errUnpredictable) && !errors.Is(err, errOverflow)
			if isMistake && failed == nil && !w.root.value.hasUnknown() {
				failed = fmt.Errorf("%s: the tidy rule for %s fails on %s: %w", rule.Pos, rule.Path, part.Brief(), err)
			}
			removed = removed || (tidied.length() < part.length() && tidied.Kind() != StringValue && !tidied.isNumber())
			return noting(tidied)
		})
	}
	if removed {
		v = n.schema.withoutRefsToRemoved(v, n.schema, before)
	}
	return v, failed
}

// Aliases reports whether v holds, as a value or a key, an id of the catalogue that has an alias or is retired.
func (n *Normalizer) Aliases(catalogue string, v Value) bool {
	return n != nil && slices.ContainsFunc(n.aliases, func(a Alias) bool { return a.Catalogue == catalogue && v.contains(a.isFor) })
}

// isFor reports whether v is the alias's old id, has it as a key, or has all its members.
func (a Alias) isFor(v Value) bool {
	differs := func(m Member) bool { return !v.Get(m.Key).Equal(m.Value) }
	return v.Equal(a.From) || v.Get(a.From.Key()).Exists() || (len(a.From.Members()) > 0 && !slices.ContainsFunc(a.From.Members(), differs))
}

func (n *Normalizer) alias(t *Type, v Value) Value {
	if t.Content == "" {
		return v
	}
	// An alias can lead to another, but not for ever.
	for range n.aliases {
		i := slices.IndexFunc(n.aliases, func(a Alias) bool { return a.Catalogue == t.Content && t.HasID(v, t.coerce(a.From)) })
		if i < 0 {
			break
		}
		if !n.aliases[i].To.Exists() {
			return Value{}
		}
		v = t.WithID(v, t.coerce(n.aliases[i].To))
	}
	return v
}

func (r tidyRule) apply(w *rewriter, t *Type, v Value) (Value, error) {
	evaluate := func(source string) (Value, error) {
		return w.evaluate(source, dependencyVariables, w.self, located{t, v}, Value{})
	}
	if r.Drop != "" {
		switch drop, err := evaluate(r.Drop); {
		case err != nil:
			return unknown(), err
		case drop.Kind() != BoolValue:
			return unknown(), fmt.Errorf("drop gives %s, which is not true or false", drop.Brief())
		case drop.Bool():
			return Value{}, nil
		}
	}
	if r.Becomes == "" || (v.Kind() == NullValue && t.Kind == KindOptional && r.readsValue()) {
		return v, nil
	}
	result, err := evaluate(r.Becomes)
	if err != nil {
		return unknown(), err
	}
	return t.complete(t.coerce(t.cut(result))), nil
}

func (r tidyRule) readsValue() bool {
	f, _ := compileFormula(r.Becomes, dependencyVariables)
	return slices.ContainsFunc(f.reads, func(chain []string) bool { return chain[0] == "value" })
}

// Compare is [Schema.Compare] with the rules' tolerances and conditions.
func (n *Normalizer) Compare(expected, actual Value) []Difference {
	c := &comparer{scope: n.schema.rewriterOf(expected)}
	for _, rule := range n.rules {
		if rule.Holds != "" || rule.Within > 0 {
			c.rules = append(c.rules, rule)
		}
		if rule.Becomes != "" {
			c.adding = append(c.adding, rule)
		}
	}
	c.compare(n.schema.Root, expected, actual)
	return c.found
}

// compareAdded judges an entry of a map that was not saved. To a rule, its value is nil.
func (c *comparer) compareAdded(t *Type, actual Value) {
	for _, rule := range c.adding {
		if !c.at.matches(rule.pattern) {
			continue
		}
		if start, err := c.scope.evaluate(rule.Becomes, dependencyVariables, c.scope.self, located{t, Value{}}, Value{}); err == nil && t.same(t.coerce(start), actual) {
			return
		}
	}
	if !c.judgedByRule(t, Value{}, actual) {
		c.report(Value{}, actual)
	}
}

// judgedByRule reports whether a rule has had the last word on the value in hand.
func (c *comparer) judgedByRule(t *Type, expected, actual Value) bool {
	for _, rule := range c.rules {
		if rule.Holds != "" && c.at.matches(rule.pattern) {
			holds, err := c.scope.evaluate(rule.Holds, holdsVariables, c.scope.self, located{t, expected}, actual)
			if !holds.Bool() && !errors.Is(err, errUnpredictable) && (err == nil || !expected.Equal(actual)) {
				c.report(expected, actual)
			}
			return true
		}
		x, wasNumber := expected.Float()
		if y, isNumber := actual.Float(); wasNumber && isNumber && rule.Within > 0 && math.Abs(x-y) <= rule.Within*(1+1e-9)+math.Abs(x)*1e-15*slackOf(t) &&
			c.at.matches(append(slices.Clip(rule.pattern), "**")) {
			return true
		}
	}
	return false
}

// slackOf is how many times a float64's own rounding a type needs beside a tolerance.
func slackOf(t *Type) float64 {
	switch t.withoutOptional().Kind {
	case KindFloat32:
		return 1e8
	case KindFloat64:
		return 1
	}
	return 0
}

// Covers reports whether a rule speaks of the part of v at a pointer, of one around it, or of the items that it has. A nil normalizer has none.
func (n *Normalizer) Covers(v Value, pointer string) bool {
	if n == nil {
		return false
	}
	var at trail
	isMatched := func(rule tidyRule) bool { return at.matches(rule.pattern) }
	for _, segment := range segments(pointer) {
		if i := v.itemIndex(segment); v.Kind() == ListValue {
			at.itemOf(nil, i, v.child(segment))
		} else {
			at.field(segment)
		}
		v = v.child(segment)
		if slices.ContainsFunc(n.rules, isMatched) {
			return true
		}
	}
	at.entry("*")
	return v.IsContainer() && slices.ContainsFunc(n.rules, func(rule tidyRule) bool { return rule.Drop != "" && isMatched(rule) })
}
