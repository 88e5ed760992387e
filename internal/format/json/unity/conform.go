package unity

import "github.com/compatcheck/compatcheck/schema"

// Conform respells what a serializer has several spellings for as the type has
// it: a class's name, the shape of a dictionary, and floats that are written as text.
func (d Dialect) Conform(v schema.Value, t *schema.Type) schema.Value {
	if t == nil {
		return v
	}
	v = withArmName(v, t)
	t = typeOf(t, v)
	switch {
	case t.Kind.IsFloat() && d == Newtonsoft:
		v, _ = nonFinite(v)
	case t.Kind == schema.KindMap && isPairs(v):
		v = asDictionary(v)
	case isPairsType(t) && v.Kind() == schema.ObjectValue:
		v = asPairs(v, t.Elem.Field("Key").Type)
	}
	return mapParts(v, func(key string, part schema.Value) schema.Value { return d.Conform(part, partOf(t, key)) })
}

func withArmName(v schema.Value, t *schema.Type) schema.Value {
	for t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if t.Kind != schema.KindUnion || !isTypeKey(t.Tag) || t.ChoiceOf(v) != nil {
		return v
	}
	for _, arm := range t.Choices {
		if name := schema.String(arm.Name); sameType(name, v.Get(t.Tag)) {
			return v.With(t.Tag, name)
		}
	}
	return v
}

// A speller gives the saves of several versions one spelling for each thing,
// so that a new runtime or assembly version is not taken for a change of format.
type speller map[string]schema.Value

// respellSave uses the spelling of a class's name that it met first.
func (s speller) respellSave(save schema.Value) schema.Value {
	if d := Detect(save); d != Plain {
		return s.respell(d, "", save)
	}
	return save
}

func (s speller) respell(d Dialect, key string, v schema.Value) schema.Value {
	if isTypeKey(key) && v.Text() != "" {
		bare := bareTypeName(v.Text())
		if !s[bare].Exists() {
			s[bare] = v
		}
		return s[bare]
	}
	if number, is := nonFinite(v); is && d == Newtonsoft {
		return number
	}
	return mapParts(v, func(key string, part schema.Value) schema.Value { return s.respell(d, key, part) })
}
