package gob

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// plainTypes are the Go types that hold the values of "any", by their names in gob.
var plainTypes = map[string]*schema.Type{
	"bool":                    {Kind: schema.KindBool},
	"int":                     {Kind: schema.KindInt64},
	"uint64":                  {Kind: schema.KindUint64},
	"float64":                 {Kind: schema.KindFloat64},
	"string":                  {Kind: schema.KindString},
	"[]interface {}":          {Kind: schema.KindList, Elem: &schema.Type{Kind: schema.KindAny}},
	"map[string]interface {}": {Kind: schema.KindMap, Key: &schema.Type{Kind: schema.KindString}, Elem: &schema.Type{Kind: schema.KindAny}},
}

func plainName(v schema.Value) string {
	switch _, fits := v.Int(); v.Kind() {
	case schema.BoolValue:
		return "bool"
	case schema.IntValue:
		if fits {
			return "int"
		}
		return "uint64"
	case schema.FloatValue:
		return "float64"
	case schema.ListValue:
		return "[]interface {}"
	case schema.ObjectValue:
		return "map[string]interface {}"
	default:
		return "string"
	}
}

// builtInID returns the id of a type that needs no definition, or 0.
func builtInID(t *schema.Type) typeID {
	switch kind := t.Kind; {
	case isMarshaled(t):
		return 0
	case kind == schema.KindBool:
		return boolID
	case kind.IsFloat():
		return floatID
	case kind.IsInteger() && kind[0] == 'u', kind == schema.KindEnum && t.Numbered && strings.Contains(t.Wire, "uint"):
		return uintID
	case kind.IsInteger(), kind == schema.KindEnum && t.Numbered:
		return intID
	case kind == schema.KindString, kind == schema.KindEnum:
		return stringID
	case kind == schema.KindAny, kind == schema.KindUnion:
		return interfaceID
	case has(t, wordComplex):
		return complexID
	case kind == schema.KindBytes, isByteSlice(t):
		return bytesID
	}
	return 0
}

func isByteSlice(t *schema.Type) bool {
	elem := stored(t.Elem)
	return t.Kind != schema.KindMap && elem != nil && !has(t, wordArray) &&
		(elem.Kind == schema.KindUint8 || (elem.Kind == schema.KindEnum && has(elem, "uint8")))
}

// define returns a type's id, and its definition unless it is built in.
func (e *encoder) define(t *schema.Type) (typeID, *definition) {
	t = stored(t)
	if t == nil {
		e.fail(errNoType)
		return boolID, nil
	}
	id, known := e.ids[t]
	if !known {
		id = builtInID(t)
		if id == 0 {
			id = firstDefinedID + typeID(len(e.definitions))
			e.definitions = append(e.definitions, &definition{name: t.Name})
		}
		e.ids[t] = id
	}
	if id < firstDefinedID {
		return id, nil
	}
	def := e.definitions[id-firstDefinedID]
	if !known {
		e.complete(def, t)
	}
	return id, def
}

func (e *encoder) idOf(t *schema.Type) typeID {
	id, _ := e.define(t)
	return id
}

func (e *encoder) complete(def *definition, t *schema.Type) {
	switch {
	case has(t, wordBinaryMarshaler):
		def.shape = binaryMarshalerShape
	case has(t, wordGobEncoder):
		def.shape = gobEncoderShape
	case t.Kind == schema.KindTime:
		def.shape, def.name = gobEncoderShape, "Time"
	case t.Kind == schema.KindStruct:
		def.shape = structShape
		for _, f := range t.Fields {
			def.fields = append(def.fields, fieldDefinition{f.Name, e.idOf(f.Type)})
		}
	case t.Kind == schema.KindMap:
		def.shape, def.key, def.elem = mapShape, e.idOf(t.Key), e.idOf(t.Elem)
	case has(t, wordMap):
		def.shape, def.key, def.elem = mapShape, e.idOf(fieldType(t.Elem, "key")), e.idOf(fieldType(t.Elem, "value"))
	case has(t, wordArray):
		def.shape, def.elem, def.length = arrayShape, e.idOf(t.Elem), int64(arrayLength(t))
	case t.Kind == schema.KindRef:
		e.fail(fmt.Errorf("%s points at a type with no id", t))
	default:
		def.shape, def.elem = sliceShape, e.idOf(t.Elem)
	}
}
