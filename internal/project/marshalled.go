package project

import (
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// decodeMarshalled reads what a Go game's generic encoder wrote, if that is a known format which spells the values as the schema does.
func (v *Version) decodeMarshalled(s *schema.Schema, save formats.Save) (formats.Format, schema.Value) {
	wrappers := strings.TrimSuffix(v.SaveFormat.Name(), registry.Custom.Name)
	for _, d := range registry.Formats {
		format, err := formats.ParseWithin(wrappers+d.Name, limit.Of(v.SaveFormat))
		if err != nil || !formats.SelfDescribing(format) {
			continue
		}
		value, err := formats.DecodeSave(format, save, s.Root)
		value = withEmptyStructs(s.Root, value)
		if err == nil && s.Validate(value) == nil {
			return format, value
		}
	}
	return v.SaveFormat, schema.Value{}
}

// withEmptyStructs puts back the structs that omitempty has left out. Unlike JSON's encoder, most others omit one that holds only zeros.
func withEmptyStructs(t *schema.Type, v schema.Value) schema.Value {
	switch {
	case !v.Exists() || v.Kind() == schema.NullValue:
	case t.Kind == schema.KindOptional:
		return withEmptyStructs(t.Elem, v)
	case t.Kind == schema.KindStruct && v.Kind() == schema.ObjectValue:
		for _, f := range t.Fields {
			if member := v.Get(f.Name); member.IsContainer() {
				v = v.With(f.Name, withEmptyStructs(f.Type, member))
			} else if !member.Exists() && f.Type.Kind == schema.KindStruct {
				v = v.With(f.Name, f.Type.Zero())
			}
		}
	case t.Kind == schema.KindMap:
		for _, m := range v.Members() {
			v = v.With(m.Key, withEmptyStructs(t.Elem, m.Value))
		}
	case t.Elem != nil && v.Kind() == schema.ListValue:
		items := make([]schema.Value, v.Len())
		for i, item := range v.Items() {
			items[i] = withEmptyStructs(t.Elem, item)
		}
		return schema.List(items...)
	}
	return v
}
