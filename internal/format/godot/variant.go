package godot

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

// A variant is a type of value, by its number in Godot 4.
type variant uint8

const (
	nilType variant = iota
	boolType
	intType
	floatType
	stringType
	vector2
	vector2i
	rect2
	rect2i
	vector3
	vector3i
	transform2D
	vector4
	vector4i
	plane
	quaternion
	aabb
	basis
	transform3D
	projection
	color
	stringName
	nodePath
	rid
	objectType
	callable
	signal
	dictionary
	array
	packedBytes
	packedInt32s
	packedInt64s
	packedFloat32s
	packedFloat64s
	packedStrings
	packedVector2s
	packedVector3s
	packedColors
	packedVector4s
	variantCount
)

// inGodot3 lists the types in the order of their numbers there.
var inGodot3 = []variant{
	nilType, boolType, intType, floatType, stringType, vector2, rect2, vector3, transform2D, plane, quaternion, aabb, basis, transform3D,
	color, nodePath, rid, objectType, dictionary, array,
	packedBytes, packedInt32s, packedFloat32s, packedStrings, packedVector2s, packedVector3s, packedColors,
}

type layout struct {
	name, oldName string // the second is Godot 3's, where that differs
	parts         []string
	item          variant // of a packed array
	isInteger     bool    // its numbers are
	isWide        bool    // they always have 64 bits
}

var layouts = [variantCount]layout{
	nilType: {name: "Variant"}, boolType: {name: "bool"}, intType: {name: "int"}, floatType: {name: "float"}, stringType: {name: "String"},

	vector2:     {name: "Vector2", parts: strings.Fields("x y")},
	vector2i:    {name: "Vector2i", parts: strings.Fields("x y"), isInteger: true},
	rect2:       {name: "Rect2", parts: strings.Fields("x y width height")},
	rect2i:      {name: "Rect2i", parts: strings.Fields("x y width height"), isInteger: true},
	vector3:     {name: "Vector3", parts: strings.Fields("x y z")},
	vector3i:    {name: "Vector3i", parts: strings.Fields("x y z"), isInteger: true},
	transform2D: {name: "Transform2D", parts: strings.Fields("xx xy yx yy ox oy")},
	vector4:     {name: "Vector4", parts: strings.Fields("x y z w")},
	vector4i:    {name: "Vector4i", parts: strings.Fields("x y z w"), isInteger: true},
	plane:       {name: "Plane", parts: strings.Fields("x y z d")},
	quaternion:  {name: "Quaternion", oldName: "Quat", parts: strings.Fields("x y z w")},
	aabb:        {name: "AABB", parts: strings.Fields("x y z width height depth")},
	basis:       {name: "Basis", parts: strings.Fields("xx yx zx xy yy zy xz yz zz")},
	transform3D: {name: "Transform3D", oldName: "Transform", parts: strings.Fields("xx yx zx xy yy zy xz yz zz ox oy oz")},
	projection:  {name: "Projection", parts: strings.Fields("xx xy xz xw yx yy yz yw zx zy zz zw wx wy wz ww")},
	color:       {name: "Color", parts: strings.Fields("r g b a")},

	stringName: {name: "StringName"}, nodePath: {name: "NodePath"}, rid: {name: "RID"}, objectType: {name: "Object"},
	callable: {name: "Callable"}, signal: {name: "Signal"}, dictionary: {name: "Dictionary"}, array: {name: "Array"},

	packedBytes:    {name: "PackedByteArray", oldName: "PoolByteArray"},
	packedInt32s:   {name: "PackedInt32Array", oldName: "PoolIntArray", item: intType, isInteger: true},
	packedInt64s:   {name: "PackedInt64Array", item: intType, isInteger: true, isWide: true},
	packedFloat32s: {name: "PackedFloat32Array", oldName: "PoolRealArray", item: floatType},
	packedFloat64s: {name: "PackedFloat64Array", item: floatType, isWide: true},
	packedStrings:  {name: "PackedStringArray", oldName: "PoolStringArray", item: stringType},
	packedVector2s: {name: "PackedVector2Array", oldName: "PoolVector2Array", item: vector2},
	packedVector3s: {name: "PackedVector3Array", oldName: "PoolVector3Array", item: vector3},
	packedColors:   {name: "PackedColorArray", oldName: "PoolColorArray", item: color},
	packedVector4s: {name: "PackedVector4Array", item: vector4},
}

var (
	objectID = format.NewWire("ObjectID")

	// The wire of each type that JSON does not show, and of an array that is typed with it.
	wireOf, arrayOf [variantCount]format.Wire

	typeByWire, itemByWire = map[format.Wire]variant{}, map[format.Wire]variant{}
	typeByName             = map[string]variant{}
)

func init() {
	for t := range variantCount {
		l := layouts[t]
		typeByName[l.name] = t
		if l.oldName != "" {
			typeByName[l.oldName] = t
		}
		if t != nilType && t != objectType {
			arrayOf[t] = format.NewWire("Array[" + l.name + "]")
			itemByWire[arrayOf[t]] = t
		}
		if t > stringType && t != array && t != packedBytes {
			wireOf[t] = format.NewWire(l.name)
			typeByWire[wireOf[t]] = t
		}
	}
}

// The bits of spelling, after the one that package wires has.
const (
	underStringName uint16 = 2 << iota // on a member whose key is one
	withoutLength                      // on the root of a binary file
	withNewNames                       // on the root of a text
)

// typeOf returns the type that a value is written as.
func typeOf(v schema.Value) variant {
	if t, isKnown := typeByWire[format.WireOf(v)]; isKnown && t.suits(v) {
		return t
	}
	if _, isBytes := wires.AsBytes(v); isBytes {
		return packedBytes
	}
	switch v.Kind() {
	case schema.BoolValue:
		return boolType
	case schema.IntValue, schema.FloatValue:
		if wires.IsFloat(v) {
			return floatType
		}
		return intType
	case schema.StringValue:
		return stringType
	case schema.ListValue, schema.ObjectValue:
		return containerType(v)
	}
	return nilType
}

func (t variant) suits(v schema.Value) bool {
	switch l := layouts[t]; {
	case l.item != nilType:
		return v.Kind() == schema.ListValue && !slices.ContainsFunc(v.Items(), func(item schema.Value) bool { return !l.item.suits(item) })
	case l.parts != nil:
		part := floatType
		if l.isInteger {
			part = intType
		}
		return v.Len() == len(l.parts) && !slices.ContainsFunc(l.parts, func(name string) bool { return !part.suits(v.Get(name)) })
	}
	switch t {
	case intType, rid:
		return v.Kind() == schema.IntValue
	case floatType:
		return v.Kind() == schema.IntValue || v.Kind() == schema.FloatValue
	case stringType, stringName, nodePath:
		return v.Kind() == schema.StringValue
	case callable:
		return v.Kind() == schema.ObjectValue && v.Len() == 0
	case signal:
		return v.Len() == 2 && stringType.suits(v.Get("name")) && intType.suits(v.Get("object"))
	}
	return t == dictionary && v.Kind() == schema.ObjectValue
}

// built returns a vector or the like, taking each of its numbers from next.
func (t variant) built(next func() schema.Value) schema.Value {
	members := make([]schema.Member, len(layouts[t].parts))
	for i, name := range layouts[t].parts {
		members[i] = schema.Member{Key: name, Value: next()}
	}
	return wireOf[t].On(schema.Object(members...))
}

// numbers returns, in the order of the file, those of a vector or the like, or of a packed array.
func (t variant) numbers(v schema.Value) (all []schema.Value) {
	for _, name := range layouts[t].parts {
		all = append(all, v.Get(name))
	}
	for _, item := range v.Items() {
		if item.IsContainer() {
			all = append(all, layouts[t].item.numbers(item)...)
		} else {
			all = append(all, item)
		}
	}
	return all
}

// followsPrecision reports whether the type's floats have 64 bits in a double-precision build.
func (t variant) followsPrecision() bool {
	if item := layouts[t].item; item != nilType {
		t = item
	}
	return layouts[t].parts != nil && !layouts[t].isInteger && t != color
}

func signalOf(name string, object uint64) schema.Value {
	return wireOf[signal].On(schema.Object(member("name", name), schema.Member{Key: "object", Value: schema.Uint(object)}))
}

func member(key, text string) schema.Member {
	return schema.Member{Key: key, Value: schema.String(text)}
}
