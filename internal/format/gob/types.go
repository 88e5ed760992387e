package gob

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

type typeID int64

// The ids that every stream shares.
const (
	boolID typeID = iota + 1
	intID
	uintID
	floatID
	bytesID
	stringID
	complexID
	interfaceID

	firstDefinedID typeID = 64
)

// A shape is a kind of defined type, numbered as the fields of gob's wireType.
type shape int

const (
	arrayShape shape = iota
	sliceShape
	structShape
	mapShape
	gobEncoderShape
	binaryMarshalerShape
	textMarshalerShape
)

// A definition is a type as a stream describes it.
type definition struct {
	shape     shape
	name      string
	key, elem typeID
	length    int64
	fields    []fieldDefinition
}

type fieldDefinition struct {
	name string
	id   typeID
}

const (
	wordArray           = "array"
	wordMap             = "map"
	wordComplex         = "complex"
	wordSequence        = "sequence"
	wordGobEncoder      = "gobencoder"
	wordBinaryMarshaler = "binarymarshaler"
	wordStream          = "stream"

	// typeMember names an interface's concrete type where no union says otherwise.
	typeMember = "$type"
	zeroTime   = "0001-01-01T00:00:00Z"
	maxDepth   = 10000
)

func has(t *schema.Type, word string) bool {
	return t != nil && t.Wire != "" && slices.Contains(strings.Fields(t.Wire), word)
}

func isMarshaled(t *schema.Type) bool { return has(t, wordGobEncoder) || has(t, wordBinaryMarshaler) }

// streamed returns the type of the stream that a marshaling method writes.
func streamed(t *schema.Type) *schema.Type {
	inner := *t
	inner.Wire = strings.Join(slices.DeleteFunc(strings.Fields(t.Wire), func(word string) bool {
		return word == wordGobEncoder || word == wordBinaryMarshaler || word == wordStream
	}), " ")
	return &inner
}

// stored looks through optionals and refs, which leave no mark on the wire.
func stored(t *schema.Type) *schema.Type {
	for range maxDepth {
		switch {
		case t == nil || isMarshaled(t):
			return t
		case t.Kind == schema.KindOptional:
			t = t.Elem
		case t.Kind == schema.KindRef && t.Elem.IDField() != nil:
			t = t.Elem.IDField().Type
		default:
			return t
		}
	}
	return nil
}

func arrayLength(t *schema.Type) int {
	if t.Length != nil {
		return t.Length.Min
	}
	return len(t.SlotNames)
}

func sequenceKey(index int) string { return "value" + strconv.Itoa(index+1) }

var basicKinds = map[typeID]schema.Kind{
	boolID: schema.KindBool, intID: schema.KindInt64, uintID: schema.KindUint64, floatID: schema.KindFloat64,
	bytesID: schema.KindBytes, stringID: schema.KindString, interfaceID: schema.KindAny,
}

func isScalar(id typeID) bool { return id >= boolID && id <= stringID }

func (d *decoder) schemaType(id typeID, known map[typeID]*schema.Type) *schema.Type {
	if t := known[id]; t != nil {
		return t
	}
	def := d.types[id]
	switch {
	case id == complexID:
		return &schema.Type{
			Kind: schema.KindList, Elem: &schema.Type{Kind: schema.KindFloat64},
			Length: &schema.Range{Min: 2, Max: 2}, Wire: wordComplex,
		}
	case basicKinds[id] != "":
		return &schema.Type{Kind: basicKinds[id]}
	case def == nil || len(known) > maxDepth:
		return &schema.Type{Kind: schema.KindAny}
	}
	t := &schema.Type{}
	known[id] = t // before its parts, which may lead back to it
	typeOf := func(id typeID) *schema.Type { return d.schemaType(id, known) }
	switch def.shape {
	case arrayShape:
		t.Kind, t.Wire, t.Length = schema.KindList, wordArray, &schema.Range{Min: int(def.length), Max: int(def.length)}
		t.Elem = typeOf(def.elem)
	case sliceShape:
		t.Kind, t.Elem = schema.KindList, typeOf(def.elem)
	case structShape:
		t.Kind = schema.KindStruct
		for _, f := range def.fields {
			t.Fields = append(t.Fields, &schema.Field{Name: f.name, Type: typeOf(f.id)})
		}
	case mapShape:
		if isScalar(def.key) {
			t.Kind, t.Key, t.Elem = schema.KindMap, typeOf(def.key), typeOf(def.elem)
			return t
		}
		t.Kind, t.Wire, t.ItemKey = schema.KindList, wordMap, []string{"key"}
		t.Elem = &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{
			{Name: "key", Type: typeOf(def.key)}, {Name: "value", Type: typeOf(def.elem)},
		}}
	case gobEncoderShape:
		t.Kind = schema.KindTime
		if !def.isTime() {
			t.Kind, t.Wire = schema.KindBytes, wordGobEncoder
		}
	default:
		t.Kind, t.Wire = schema.KindBytes, wordBinaryMarshaler
	}
	return t
}

func (def *definition) isTime() bool { return def.shape == gobEncoderShape && def.name == "Time" }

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
		id = cmp.Or(builtInID(t), firstDefinedID+typeID(len(e.definitions)))
		e.ids[t] = id
	}
	if id < firstDefinedID {
		return id, nil
	}
	if !known {
		def := &definition{name: t.Name}
		e.definitions = append(e.definitions, def)
		e.complete(def, t)
	}
	return id, e.definitions[id-firstDefinedID]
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

// boxIn returns the one field of an arm that inference made of a value which is no struct, or nil. No field of Go's can have its name.
func boxIn(arm *schema.Choice) *schema.Field {
	if arm == nil || len(arm.Type.Fields) != 1 {
		return nil
	}
	return arm.Type.Field("value")
}
