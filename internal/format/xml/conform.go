package xml

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// conform settles one part of a value by its type.
func conform(v schema.Value, t *schema.Type) schema.Value {
	switch kind := t.Kind; {
	case kind == schema.KindRef && t.Elem.IDField() != nil:
		return conform(v, t.Elem.IDField().Type)
	case isText(t):
		return asText(v)
	case kind.IsInteger() || kind.IsFloat():
		return asNumber(v)
	case kind == schema.KindBool:
		return asBool(v)
	case kind == schema.KindUnion:
		return conformUnion(v, t)
	case kind == schema.KindStruct || kind == schema.KindMap:
		return conformObject(v, t)
	}
	return v
}

func conformUnion(v schema.Value, t *schema.Type) schema.Value {
	if tag := v.Get(t.Tag); isScalar(tag) && !t.Numbered {
		return v.With(t.Tag, asText(tag))
	}
	if arm := t.Choice(""); arm != nil && takesText(arm.Type) {
		return asObject(v)
	}
	return v
}

func takesText(t *schema.Type) bool { return t.Field(textKey) != nil || t.Field(childrenKey) != nil }

func conformObject(v schema.Value, t *schema.Type) schema.Value {
	if takesText(t) {
		v = asObject(v)
	}
	if v.Kind() != schema.ObjectValue {
		return v
	}
	if t.Field(childrenKey) != nil {
		return asSequence(v)
	}
	members := slices.Clone(v.Members())
	for i, m := range members {
		part := t.Elem
		if field := t.Field(m.Key); field != nil {
			part = field.Type
		}
		switch {
		case part == nil || !isElement(m.Key) || part.Kind == schema.KindAny:
		case isList(part):
			members[i].Value = asList(m.Value)
		default:
			members[i].Value = asOne(m.Value)
		}
	}
	v = schema.Object(members...)
	for _, field := range t.Fields {
		if isElement(field.Name) && isList(field.Type) {
			v = withBlank(v, field.Name, schema.List())
		} else if field.Name == textKey && field.Type.Kind == schema.KindString {
			v = withBlank(v, textKey, schema.String(""))
		}
	}
	return v
}

func isText(t *schema.Type) bool {
	return t.Kind == schema.KindString || t.Kind == schema.KindTime || t.Kind == schema.KindBytes || (t.Kind == schema.KindEnum && !t.Numbered)
}

func isList(t *schema.Type) bool {
	for t.Kind == schema.KindOptional {
		t = t.Elem
	}
	return t.Kind == schema.KindList || t.Kind == schema.KindSet || t.Kind == schema.KindSlots
}
