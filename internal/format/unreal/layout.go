package unreal

import (
	"iter"
	"slices"
)

// The layouts that are not those of a native struct.
const (
	LayoutFields = "fields" // a struct that is a property list
	LayoutName   = "name"   // a byte or enum that is stored as its enumerator
	LayoutNumber = "number"
	layoutOwn    = "-" // of a type that has only one
)

// unnamedLayouts are tried, in this order, for a struct that an old tag does not name.
var unnamedLayouts = []string{
	LayoutFields, "Guid", "Vector", "IntPoint", "IntVector", "Vector64", "Quat", "SoftObjectPath", "GameplayTagContainer", "Color",
}

var delegate = Record(Field{"object", Str}, Field{"function", Str})

var plainCodecs = map[string]Codec{
	"Int8": I8, "Int16": I16, "Int": I32, "Int64": I64, "UInt16": U16, "UInt32": U32, "UInt64": U64,
	"Float": F32, "Double": F64, "Bool": Bool8, "Str": Str, "Name": Str, "Text": Text,
	"Delegate": delegate, "MulticastDelegate": ListOf(delegate),
	"MulticastInlineDelegate": ListOf(delegate), "MulticastSparseDelegate": ListOf(delegate),
	"FieldPath": Record(Field{"path", ListOf(Str)}, Field{"owner", Str}),
}

// A Part is a property's value, or for a container its items, keys or values.
type Part struct {
	Type   Type
	Layout string
	// Scope is where the table of types has the members, if the layout is [LayoutFields].
	Scope string
	Codec Codec
}

func partTypes(t Type) []Type {
	switch {
	case t.Name == "Map":
		return []Type{t.Arg(0), t.Arg(1)}
	case t.IsContainer():
		return []Type{t.Arg(0)}
	}
	return []Type{t}
}

func (t Tag) partName(i int) string {
	if t.Type.Name == "Map" {
		return t.Name + []string{".key", ".value"}[i]
	}
	return t.Name + ".item"
}

// Parts returns the one or two parts of a tag in a scope.
func (d *Dialect) Parts(scope string, tag Tag) []Part {
	var parts []Part
	for i, t := range partTypes(tag.Type) {
		p := Part{Type: t, Layout: d.layouts(tag, i)[0]}
		if i < len(tag.As) {
			p.Layout = tag.As[i]
		}
		if p.Layout == LayoutFields {
			p.Scope = t.Arg(0).Name
			if p.Scope == "" {
				p.Scope = unnamedScope(scope, tag.partName(i))
			}
		}
		p.Codec = d.partCodec(p)
		parts = append(parts, p)
	}
	return parts
}

// unnamedScope keeps the end of a long name, so that a struct which holds itself does not make ever longer ones.
func unnamedScope(owner, part string) string {
	const longestOwner = 200
	return owner[max(0, len(owner)-longestOwner):] + "." + part
}

// layouts lists how a part may be stored, the likeliest first.
func (d *Dialect) layouts(tag Tag, part int) []string {
	t := partTypes(tag.Type)[part]
	switch name := t.Arg(0).Name; {
	case t.Name == "Enum" || (t.Name == "Byte" && name != ""):
		return []string{LayoutName, LayoutNumber}
	case t.Name == "Byte":
		return []string{LayoutNumber, LayoutName}
	case t.Name != "Struct":
		return []string{layoutOwn}
	case name == "":
		if hint, ok := d.Hints[tag.partName(part)]; ok {
			return append([]string{hint}, unnamedLayouts...)
		}
		return unnamedLayouts
	case d.native(name).Read == nil:
		return []string{LayoutFields}
	case natives[name+"32"].Read != nil:
		return []string{name, name + "32", name + "64", LayoutFields}
	default:
		return []string{name, LayoutFields}
	}
}

// hinted returns the layouts to start with if a hint chose any, so that writing needs no hints.
func (d *Dialect) hinted(tag Tag) []string {
	var layouts []string
	isHinted := false
	for i := range partTypes(tag.Type) {
		layouts = append(layouts, d.layouts(tag, i)[0])
		isHinted = isHinted || layouts[i] == d.Hints[tag.partName(i)]
	}
	if !isHinted {
		return nil
	}
	return layouts
}

// guesses gives the tag with each choice of layouts but the first.
func (d *Dialect) guesses(tag Tag) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		seconds := []string{""}
		if tag.Type.Name == "Map" {
			seconds = d.layouts(tag, 1)
		}
		for j, second := range seconds {
			for i, first := range d.layouts(tag, 0) {
				tag.As = slices.DeleteFunc([]string{first, second}, func(layout string) bool { return layout == "" })
				if i+j > 0 && !yield(tag) {
					return
				}
			}
		}
	}
}

func (d *Dialect) native(name string) Codec {
	if IsSoftPath(name) {
		return firstSet(d.Natives[name], d.SoftPath, SoftPath)
	}
	return firstSet(d.Natives[name], natives[name])
}

func firstSet(codecs ...Codec) Codec {
	for _, c := range codecs {
		if c.Read != nil {
			return c
		}
	}
	return Codec{}
}

func (d *Dialect) partCodec(p Part) Codec {
	switch p.Type.Name {
	case "Byte", "Enum":
		if p.Layout == LayoutNumber {
			return U8
		}
		return Str
	case "Struct":
		if p.Layout == LayoutFields {
			return Properties(p.Scope)
		}
		return firstSet(d.native(p.Layout), undecodable)
	case "Object", "Class", "WeakObject", "Interface", "AssetObject", "AssetClass", "ObjectPtr":
		return firstSet(d.Object, Str)
	case "SoftObject", "SoftClass":
		return firstSet(d.SoftPath, SoftPath)
	}
	return firstSet(plainCodecs[p.Type.Name], undecodable)
}

// codecOf returns the layout of a property's whole value.
func (d *Dialect) codecOf(scope string, tag Tag) Codec {
	parts := d.Parts(scope, tag)
	switch first := parts[0]; {
	case tag.skipped:
		return undecodable
	case d.hasInnerTag(tag.Type):
		return d.taggedArray(tag.innerTag(), first.Codec)
	case tag.Type.Name == "Array" && first.Layout == LayoutNumber:
		return ByteList
	case tag.Type.Name == "Array":
		return ListOf(first.Codec)
	case tag.Type.Name == "Set":
		return withRemovals(first.Codec, ListOf(first.Codec))
	case tag.Type.Name == "Map":
		return withRemovals(first.Codec, MapOf(first.Codec, parts[1].Codec))
	case tag.Type.Name == "Optional":
		return OptionalOf(first.Codec)
	default:
		return first.Codec
	}
}
