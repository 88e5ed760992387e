package format

import (
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// A Wire is a way to store a value that its JSON does not show, such as "int16" or "Vector2".
//
// A codec puts it on the values that it reads, and heeds it when it writes. Inference gives it to the schema, as the
// type if it is the name of one and else as `wire`, and from there it comes back onto values that were made up.
// Zero is none. So is one that the codec does not know, or that does not suit the value.
type Wire uint8

var wireNames = []string{""}

// NewWire is for a package's variables. Formats share a wire that has the same name.
func NewWire(name string) Wire {
	if !slices.Contains(wireNames, name) {
		wireNames = append(wireNames, name)
	}
	if len(wireNames) > math.MaxUint8+1 {
		panic("a value's style has no room for the wire " + name)
	}
	return WireNamed(name)
}

// WireNamed returns 0 for a name that no format has.
func WireNamed(name string) Wire { return Wire(max(0, slices.Index(wireNames, name))) }

// A wire is the high byte of a value's style. The low one is the codec's, for spelling that no schema keeps.
const wireShift = 8

// WireOf returns the wire that is on a value.
func WireOf(v schema.Value) Wire { return Wire(v.Style() >> wireShift) }

// On returns the value with this wire.
func (w Wire) On(v schema.Value) schema.Value {
	return v.WithStyle(uint16(w)<<wireShift | uint16(uint8(v.Style())))
}

func (w Wire) String() string { return wireNames[w] }

// Wired gives each part of a value that has no wire the one of its type, which may be nil.
func Wired(v schema.Value, t *schema.Type) schema.Value {
	return Rebuilt(v, t, func(part schema.Value, t *schema.Type) schema.Value {
		if WireOf(part) != 0 {
			return part
		}
		if t.Wire != "" {
			return WireNamed(t.Wire).On(part)
		}
		return WireNamed(string(t.Kind)).On(part)
	})
}

// Rebuilt returns a value with a change made to each part that has a type, from the outside in. The type is never an optional.
func Rebuilt(v schema.Value, t *schema.Type, change func(schema.Value, *schema.Type) schema.Value) schema.Value {
	for t != nil && t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if t == nil || !v.Exists() || v.Kind() == schema.NullValue {
		return v
	}
	v = change(v, t)
	switch {
	case t.Kind == schema.KindUnion:
		return rebuiltArm(v, t, change)
	case v.Kind() == schema.ListValue:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = Rebuilt(items[i], t.Elem, change)
		}
		return schema.List(items...).WithStyle(v.Style())
	case v.Kind() == schema.ObjectValue:
		members := slices.Clone(v.Members())
		for i, m := range members {
			members[i].Value = Rebuilt(m.Value, typeOfMember(t, m.Key), change)
		}
		return schema.Object(members...).WithStyle(v.Style())
	}
	return v
}

func rebuiltArm(v schema.Value, union *schema.Type, change func(schema.Value, *schema.Type) schema.Value) schema.Value {
	switch arm, content := union.Unwrap(v); {
	case arm == nil:
		return v
	case arm.Type.Kind == schema.KindStruct:
		return Rebuilt(v, arm.Type, change)
	default:
		return union.Wrap(arm, Rebuilt(content, arm.Type, change)).WithStyle(v.Style())
	}
}

func typeOfMember(t *schema.Type, key string) *schema.Type {
	if t.Kind == schema.KindMap {
		return t.Elem
	}
	if field := t.Field(key); field != nil {
		return field.Type
	}
	return nil
}

// The wires of an object that stands for a file inside a text or a byte array. They tell it from one that a game has written so.
var (
	InText  = NewWire("in-text")
	InBytes = NewWire("in-bytes")
)

// HoldsFile reports whether any part of a value is such an object.
func HoldsFile(v schema.Value) bool {
	for _, item := range v.Items() {
		if item.IsContainer() && HoldsFile(item) {
			return true
		}
	}
	for _, m := range v.Members() {
		if m.Value.IsContainer() && HoldsFile(m.Value) {
			return true
		}
	}
	return WireOf(v) == InText || WireOf(v) == InBytes
}
