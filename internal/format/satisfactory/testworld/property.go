package testworld

import "fmt"

// A Property has a value that is an int, float32, bool, string, Ref, []Ref, Vector, Item, Opaque, or []Property for a struct.
type Property struct {
	Name  string
	Value any
}

// A Vector has the width of its object's version.
type Vector [3]float32

// An Item is in an inventory. From version 43 it has a state, which is a []Property or Opaque.
type Item struct {
	Class Ref
	State any
}

// Opaque is the bytes of a struct whose layout only its mod knows.
type Opaque []byte

func properties(list []Property, version int) []byte {
	var out []byte
	for _, p := range list {
		out = append(out, p.bytes(version)...)
	}
	return Pack(out, "None")
}

func (p Property) bytes(version int) []byte {
	kind, of, value := describe(p.Value, version)
	truth, _ := p.Value.(bool)
	if version < 53 {
		return Pack(p.Name, kind+"Property", len(value), 0, only(kind == "Bool", map[bool]uint8{true: 1}[truth]),
			only(kind == "Array", of), only(kind == "Struct", of, make([]byte, 16)), uint8(0), value)
	}
	var flags uint8
	if _, isList := p.Value.([]Property); truth {
		flags = 0x10
	} else if kind == "Struct" && !isList {
		flags = 0x08
	}
	return Pack(p.Name, kind+"Property", only(of == "", 0), only(kind == "Array", 1, of, 0),
		only(kind == "Struct", 1, of, 1, "/Script/FactoryGame", 0), len(value), flags, value)
}

func describe(value any, version int) (kind, of string, data []byte) {
	switch v := value.(type) {
	case int:
		return "Int", "", Pack(v)
	case float32:
		return "Float", "", Pack(v)
	case bool:
		return "Bool", "", nil
	case string:
		return "Str", "", Pack(v)
	case Ref:
		return "Object", "", Pack(v)
	case []Ref:
		data = Pack(len(v))
		for _, ref := range v {
			data = Pack(data, ref)
		}
		return "Array", "ObjectProperty", data
	case Vector:
		return "Struct", "Vector", Pack(only(version < 37, v), only(version >= 37, float64(v[0]), float64(v[1]), float64(v[2])))
	case Item:
		if version < 43 {
			return "Struct", "InventoryItem", Pack(v.Class, Ref(""))
		}
		if v.State == nil {
			return "Struct", "InventoryItem", Pack(v.Class, false)
		}
		_, _, state := describe(v.State, version)
		return "Struct", "InventoryItem", Pack(v.Class, true, Ref("/Script/FactoryGame.TestState"), len(state), state)
	case Opaque:
		return "Struct", "Secret", v
	case []Property:
		return "Struct", "Settings", properties(v, version)
	}
	panic(fmt.Sprintf("no property holds a %T", value))
}
