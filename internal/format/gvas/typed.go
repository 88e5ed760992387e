package gvas

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

func describesWholeSave(root *schema.Type) bool {
	return root == nil || root.Kind != schema.KindStruct || root.Field("properties") != nil
}

// inTermsOf gives a decoded save the shape that a schema expects.
func inTermsOf(root *schema.Type, save schema.Value) schema.Value {
	if !describesWholeSave(root) {
		save = save.Get("properties").With(unreal.FileKey, save.With("properties", schema.Value{}))
	}
	v, _ := fitted(root, save)
	return v
}

// wholeSave undoes inTermsOf, and returns the type of the properties too, or nil.
func wholeSave(v schema.Value, root *schema.Type) (schema.Value, *schema.Type) {
	switch {
	case !describesWholeSave(root):
		return v.Get(unreal.FileKey).With("properties", v.With(unreal.FileKey, schema.Value{})), root
	case root == nil || root.Kind != schema.KindStruct:
		return v, nil
	}
	return v, root.Field("properties").Type
}

func classOf(properties *schema.Type) string {
	if properties == nil {
		return "/Script/Engine.SaveGame"
	}
	return cmp.Or(properties.Wire, "/Script/Game."+cmp.Or(properties.Name, "SaveGame"))
}

func hintsIn(root *schema.Type) map[string]string {
	if root == nil {
		return nil
	}
	return unreal.HintsIn(root)
}

// fitted settles by the schema what the file leaves open: the kind of an empty
// container, and whether bytes are a list. It copies only what it changes.
func fitted(t *schema.Type, v schema.Value) (_ schema.Value, changed bool) {
	if t == nil {
		return v, false
	}
	switch t.Kind {
	case schema.KindOptional:
		return fitted(t.Elem, v)
	case schema.KindBytes:
		if v.Kind() != schema.StringValue && unreal.IsEmpty(v) {
			return schema.String(""), true
		}
	case schema.KindStruct, schema.KindMap:
		if v.Kind() == schema.ListValue && unreal.IsEmpty(v) {
			return schema.Object(), true
		}
		return fittedMembers(t, v)
	case schema.KindList, schema.KindSet, schema.KindSlots:
		return fittedItems(t, v)
	default:
	}
	return v, false
}

func fittedMembers(t *schema.Type, v schema.Value) (_ schema.Value, changed bool) {
	members := v.Members()
	for i, m := range members {
		of := t.Elem
		if f := t.Field(m.Key); f != nil {
			of = f.Type
		}
		if part, differs := fitted(of, m.Value); differs {
			if !changed {
				members, changed = slices.Clone(members), true
			}
			members[i].Value, v = part, schema.Object(members...)
		}
	}
	return v, changed
}

func fittedItems(t *schema.Type, v schema.Value) (_ schema.Value, changed bool) {
	items := v.Items()
	if data, isBytes := v.Bytes(); v.Kind() != schema.ListValue && (unreal.IsEmpty(v) || (isBytes && (t.Elem.Kind == schema.KindUint8 || t.Elem.Numbered))) {
		for _, b := range data {
			items = append(items, schema.Int(int64(b)))
		}
		return schema.List(items...), true
	}
	for i, item := range items {
		if part, differs := fitted(t.Elem, item); differs {
			if !changed {
				items, changed = slices.Clone(items), true
			}
			items[i], v = part, schema.List(items...)
		}
	}
	return v, changed
}
