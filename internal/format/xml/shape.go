package xml

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// The conversions here choose among values that are all written as the same XML.

func asObject(v schema.Value) schema.Value {
	switch {
	case v.Kind() == schema.NullValue:
		return schema.Object(schema.Member{Key: nilKey, Value: schema.Bool(true)})
	case v.Equal(schema.String("")):
		return schema.Object()
	case isScalar(v):
		return schema.Object(schema.Member{Key: textKey, Value: v})
	}
	return v
}

// tagged returns an element as an object that names it.
func tagged(name string, v schema.Value) schema.Value {
	return schema.Object(slices.Concat([]schema.Member{{Key: tagKey, Value: schema.String(name)}}, asObject(v).Members())...)
}

// occurrences returns the elements that a member stands for.
func occurrences(v schema.Value) []schema.Value {
	if v.Kind() == schema.ListValue || !v.Exists() {
		return v.Items()
	}
	return []schema.Value{v}
}

func asList(v schema.Value) schema.Value { return schema.List(occurrences(v)...) }

func asOne(v schema.Value) schema.Value {
	if items := v.Items(); len(items) == 1 {
		return items[0]
	}
	return v
}

func inOrder(parts []schema.Member) schema.Member {
	var items []schema.Value
	for _, part := range parts {
		if part.Key == textKey {
			items = append(items, schema.Object(schema.Member{Key: textKey, Value: asText(part.Value)}))
			continue
		}
		for _, element := range occurrences(part.Value) {
			items = append(items, tagged(part.Key, element))
		}
	}
	return schema.Member{Key: childrenKey, Value: schema.List(items...)}
}

// asSequence puts an object's text and elements under childrenKey.
func asSequence(object schema.Value) schema.Value {
	if object.Get(childrenKey).Exists() || !hasContent(object) {
		return object
	}
	var attributes, parts []schema.Member
	for _, m := range object.Members() {
		if isElement(m.Key) || m.Key == textKey {
			parts = append(parts, m)
		} else {
			attributes = append(attributes, m)
		}
	}
	return schema.Object(append(attributes, inOrder(parts))...)
}

// hasContent is false for an element that only stands for another, or for null.
func hasContent(v schema.Value) bool {
	return v.Kind() == schema.ObjectValue && !isLink(v) && !v.Get(nilKey).Bool()
}

func hasChildren(v schema.Value) bool {
	return slices.ContainsFunc(v.Members(), func(m schema.Member) bool { return isElement(m.Key) || m.Key == childrenKey })
}

// withBlank gives an object a member of which the file shows no sign: a list of no elements, or empty text.
func withBlank(object schema.Value, key string, blank schema.Value) schema.Value {
	if object.Get(key).Exists() || !hasContent(object) || object.Get(childrenKey).Exists() || (key == textKey && hasChildren(object)) {
		return object
	}
	return object.With(key, blank)
}
