package unity

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/schema"
)

var anything = &schema.Type{Kind: schema.KindAny}

// typeOf returns the type that describes v itself: inside any optional, and for a union that of v's arm.
func typeOf(t *schema.Type, v schema.Value) *schema.Type {
	for t != nil && t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if t == nil {
		return anything
	}
	if t.Kind != schema.KindUnion {
		return t
	}
	switch arm := t.ChoiceOf(v); {
	case arm == nil:
		return anything
	case arm.Type.Kind == schema.KindStruct:
		return arm.Type
	default:
		return &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{{Name: "value", Type: arm.Type}}}
	}
}

// partOf returns the type of an item, an entry or the field with that key, or nil.
func partOf(t *schema.Type, key string) *schema.Type {
	if f := t.Field(key); f != nil {
		return f.Type
	}
	if t.Kind == schema.KindRef {
		return nil
	}
	return t.Elem
}

// mapParts returns v with each item or member passed through change. An item's key is "".
func mapParts(v schema.Value, change func(key string, part schema.Value) schema.Value) schema.Value {
	switch v.Kind() {
	case schema.ListValue:
		items := slices.Clone(v.Items())
		for i, item := range items {
			items[i] = change("", item)
		}
		return schema.List(items...).WithStyle(v.Style())
	case schema.ObjectValue:
		members := slices.Clone(v.Members())
		for i, m := range members {
			members[i].Value = change(m.Key, m.Value)
		}
		return schema.Object(members...).WithStyle(v.Style())
	default:
		return v
	}
}

func isEmpty(v schema.Value) bool {
	return (v.Kind() == schema.ListValue || v.Kind() == schema.ObjectValue) && len(v.Items())+len(v.Members()) == 0
}

// isPairs reports whether v is a dictionary that is written as a list of keys with their values.
func isPairs(v schema.Value) bool {
	return len(v.Items()) > 0 && !slices.ContainsFunc(v.Items(), func(item schema.Value) bool {
		return len(item.Members()) != 2 || !item.Get("Key").Exists() || !item.Get("Value").Exists()
	})
}

func isPairsType(t *schema.Type) bool {
	return (t.Kind == schema.KindList || t.Kind == schema.KindSet) && len(t.Elem.Fields) == 2 && t.Elem.Field("Key") != nil && t.Elem.Field("Value") != nil
}

func asPairs(dictionary schema.Value, key *schema.Type) schema.Value {
	pairs := make([]schema.Value, len(dictionary.Members()))
	for i, m := range dictionary.Members() {
		pairs[i] = schema.Object(schema.Member{Key: "Key", Value: key.KeyValue(m.Key)}, schema.Member{Key: "Value", Value: m.Value})
	}
	return schema.List(pairs...)
}

func asDictionary(pairs schema.Value) schema.Value {
	members := make([]schema.Member, len(pairs.Items()))
	for i, pair := range pairs.Items() {
		members[i] = schema.Member{Key: pair.Get("Key").Key(), Value: pair.Get("Value")}
	}
	return schema.Object(members...)
}

// nonFinite reads the text that Newtonsoft writes for a float that JSON lacks.
func nonFinite(v schema.Value) (schema.Value, bool) {
	if text := v.Text(); text == "NaN" || text == "Infinity" || text == "-Infinity" {
		return schema.Number(text)
	}
	return v, false
}

// eachFile passes the content of each of a save's files through change, as ids mean something only within one.
func eachFile(save schema.Value, root *schema.Type, change func(pointer string, t *schema.Type, content schema.Value) schema.Value) schema.Value {
	if !slices.ContainsFunc(root.Fields, func(f *schema.Field) bool { return f.File != "" }) {
		return change("", root, save)
	}
	return mapParts(save, func(name string, part schema.Value) schema.Value {
		field, pointer := root.Field(name), schema.Join("", name)
		switch {
		case field == nil:
			return part
		case !filefield.IsMap(field):
			return change(pointer, field.Type, part)
		}
		return mapParts(part, func(key string, content schema.Value) schema.Value {
			return change(schema.Join(pointer, key), filefield.Content(field), content)
		})
	})
}
