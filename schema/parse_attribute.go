package schema

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// attributeKeys are applied in this order, so that values are checked against all the rest.
var attributeKeys = []string{
	"min", "max", "nonfinite", "length", "seenLength", "keys", "items", "key", "always", "wire", "in", "none", "content", "values", "const", "seen",
}

// withAttributes returns t narrowed by the attributes in n. It changes a copy, as t may be shared.
func (p *parser) withAttributes(t *Type, n *yamlfile.Node) *Type {
	for _, key := range attributeKeys {
		if n.Get(key) != nil && p.err == nil {
			t = p.withAttribute(t, n, key, nil)
		}
	}
	return t
}

// withAttribute hands an attribute that does not fit a container to what it contains.
func (p *parser) withAttribute(original *Type, n *yamlfile.Node, key string, outer []*Type) *Type {
	p.resolve(original)
	t := new(*original)
	t.Name = ""
	p.valueChecks = append(p.valueChecks, func() { copyValues(t, original) })
	switch {
	case p.err != nil:
	case takesAttribute(t, key, n.Get(key)):
		p.setAttribute(t, n, key)
	case t.Elem != nil && t.Kind != KindRef && !slices.Contains(outer, original):
		t.Elem = p.withAttribute(t.Elem, n, key, append(outer, original))
	default:
		p.failAt(n.Get(key), "%s does not apply to %s", key, original)
	}
	return t
}

// copyValues gives a copy the values that were read for its original after it was made.
func copyValues(t, original *Type) {
	t.Const, t.Values, t.Seen, t.SlotDefault = original.Const, original.Values, original.Seen, original.SlotDefault
	t.None = original.None
}

func takesAttribute(t *Type, key string, given *yamlfile.Node) bool {
	switch key {
	case "min", "max":
		return t.Kind.isNumber()
	case "nonfinite":
		return t.Kind.IsFloat()
	case "length", "seenLength":
		return slices.Contains([]Kind{KindString, KindBytes, KindList, KindSet, KindMap}, t.Kind)
	case "keys":
		return t.Kind == KindMap
	case "items":
		return t.Elem != nil && t.Kind != KindRef
	case "key", "always":
		return t.Kind == KindList
	case "in", "none":
		return t.Kind == KindRef
	case "content":
		return t.Kind == KindString || t.Kind == KindStruct || t.Kind.IsInteger()
	case "const":
		return takesValues(t, given)
	case "values", "seen":
		return takesValues(t, given.Items...)
	}
	return true
}

// takesValues tells values of a container from values of what it contains.
func takesValues(t *Type, given ...*yamlfile.Node) bool {
	has := func(kind yamlfile.Kind) bool {
		return slices.ContainsFunc(given, func(n *yamlfile.Node) bool { return n.Kind == kind })
	}
	switch {
	case t.Kind == KindOptional:
		return has(yamlfile.Null)
	case t.Kind == KindMap:
		return has(yamlfile.Mapping)
	case t.Kind.isSequence():
		return has(yamlfile.Sequence)
	}
	return true
}

func (p *parser) setAttribute(t *Type, n *yamlfile.Node, key string) {
	given := n.Get(key)
	switch key {
	case "min", "max":
		p.setBound(t, given, key)
	case "nonfinite":
		t.NonFinite = p.flag(n, key)
	case "in":
		t.In = p.word(n, key)
	case "none":
		p.valueChecks = append(p.valueChecks, func() { t.None = t.coerce(valueOf(given)) })
	case "content":
		t.Content = p.word(n, key)
	case "wire":
		t.Wire = p.word(n, key)
	case "length":
		t.Length = p.lengthRange(given, key)
	case "seenLength":
		t.SeenLength = p.lengthRange(given, key)
	case "keys":
		p.fail(given.Only(key, attributeKeys...))
		t.Key = p.withAttributes(t.Key, given)
	case "items":
		p.fail(given.Only(key, attributeKeys...))
		t.Elem = p.withAttributes(t.Elem, given)
	case "key":
		t.ItemKey = p.words(n, key)
		p.shapeChecks = append(p.shapeChecks, func() { p.checkNames(given, key, t.ItemKey, memberNames(t.Elem)) })
	case "always":
		t.Always = p.words(n, key)
		p.shapeChecks = append(p.shapeChecks, func() { p.checkNames(given, key, t.Always, t.Elem.choiceNames()) })
	case "const":
		p.valueChecks = append(p.valueChecks, func() { t.Const = p.validValue(given, t, key) })
	case "values":
		p.valueChecks = append(p.valueChecks, func() { t.Values = p.validValues(given, t, key) })
	case "seen":
		p.valueChecks = append(p.valueChecks, func() { t.Seen = p.validValues(given, t, key) })
	}
}

func (p *parser) setBound(t *Type, given *yamlfile.Node, key string) {
	bound := p.validValue(given, &Type{Kind: t.Kind}, key)
	if p.err != nil {
		return
	}
	if key == "min" {
		t.Min = bound
	} else {
		t.Max = bound
	}
	if low, high := t.Bounds(); compareNumbers(low, high) > 0 {
		p.failAt(given, "min %s is above max %s", low, high)
	}
}

func (p *parser) lengthRange(given *yamlfile.Node, key string) *Range {
	ends := valueOf(given).Items()
	if given.Kind == yamlfile.Scalar {
		ends = []Value{valueOf(given), valueOf(given)}
	}
	if len(ends) == 2 {
		low, lowOK := ends[0].Int()
		high, highOK := ends[1].Int()
		if ends[1].Kind() == NullValue {
			high, highOK = NoMaxLength, true
		}
		if lowOK && highOK && 0 <= low && low <= high && low <= longestMinimum {
			return &Range{int(low), int(min(high, NoMaxLength))}
		}
	}
	p.failAt(given, "%s must be a count up to %d, or a range such as [1, 8] or [1, null]", key, longestMinimum)
	return nil
}

const longestMinimum = 1 << 24

func (p *parser) checkNames(given *yamlfile.Node, key string, names, known []string) {
	for _, name := range names {
		if !slices.Contains(known, name) {
			p.failAt(given, "%s names %q, which the list's items lack%s", key, name, suggest.Hint(name, known))
		}
	}
}

// memberNames returns the keys that a struct's or a union's values can have.
func memberNames(t *Type) []string {
	names := t.fieldNames()
	if t.Kind == KindUnion {
		names = append(names, t.Tag, armContent)
		for _, arm := range t.Choices {
			names = append(names, arm.Type.fieldNames()...)
		}
	}
	return names
}
