// Package unreal reads and writes Unreal Engine's tagged properties, without loss.
//
// A property list becomes a plain object. Its tags go into a table of types, once
// for each struct and name, so that a value costs no more than it would in JSON.
// Whatever cannot be decoded within its stated size stays as {"$raw": bytes}.
package unreal

import (
	"iter"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// A Dialect holds all that decides the layout of properties.
type Dialect struct {
	UE4, UE5 int32 // the package versions; UE5 is 0 before that engine
	Doubles  bool  // vectors have 64-bit components
	// Custom has the custom versions by GUID. Nil stands for the newest of each.
	Custom map[string]int32

	// Object, if set, replaces the layout of a reference to an object.
	Object Codec
	// Bytes, if set, gives the layout of an array of bytes, from the scope of any property lists inside.
	Bytes func(scope string) Codec
	// Natives adds to the engine's natively stored structs, or replaces some.
	Natives map[string]Codec
	// Hints gives the layout to try first where an old tag names no struct. A key is a
	// property's name with ".key", ".value" or ".item"; a layout is a native struct or "fields".
	Hints map[string]string
}

// The package versions at which a layout changed.
const (
	ue4ArrayElementType = 282
	ue4StructGuid       = 441
	ue4InnerArrayTag    = 500
	ue4PropertyGuid     = 503
	ue4SetsAndMaps      = 509
	ue4SubPaths         = 514
	ue5AssetPaths       = 1007

	UE5Doubles      = 1004
	UE5ControlBytes = 1011 // before an object's properties, and at the end of a tag
	UE5TypeTrees    = 1012
)

// The custom versions that change a layout.
const (
	EditorVersion   = "E4B068ED-F49442E9-A231DA0B-2E46BB41"
	releaseVersion  = "D89B5E42-24BD4D46-8412ACA8-DF641779"
	fortniteVersion = "601D1886-AC644F84-AA16D3DE-0DEAC7D6"
)

func (d *Dialect) hasTypeTrees() bool { return d.UE5 >= UE5TypeTrees }

// hasInnerTag reports whether a second tag, after the count, names the struct of an array.
func (d *Dialect) hasInnerTag(t Type) bool {
	return t.Name == "Array" && t.Arg(0).Name == "Struct" && d.UE4 >= ue4InnerArrayTag && !d.hasTypeTrees()
}

// FileKey is the member that holds the rest of a GVAS save, where a schema describes only the properties.
const FileKey = "$file"

// SaveDialect returns the dialect that the header of a GVAS save states.
func SaveDialect(header schema.Value) Dialect {
	version := func(v schema.Value) int32 {
		if named := v.Get("version"); named.Exists() {
			v = named
		}
		n, _ := v.Int()
		return int32(n)
	}
	d := Dialect{UE4: version(header.Get("ue4")), UE5: version(header.Get("ue5")), Custom: map[string]int32{}}
	d.Doubles = d.UE5 >= UE5Doubles
	for _, m := range header.Get("customVersions").Members() {
		d.Custom[m.Key] = version(m.Value)
	}
	return d
}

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
		return firstSet(d.Natives[name], SoftPath)
	}
	return firstSet(d.Natives[name], natives[name])
}

// firstSet returns the fallback if c is the zero Codec.
func firstSet(c, fallback Codec) Codec {
	if c.Read == nil {
		return fallback
	}
	return c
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
		return SoftPath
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
	case tag.Type.Name == "Array" && first.Layout == LayoutNumber && d.Bytes != nil:
		return d.Bytes(BytesScope(scope, tag))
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
