package gob

import (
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
	known[id] = &schema.Type{}
	def.describe(known[id], func(id typeID) *schema.Type { return d.schemaType(id, known) })
	return known[id]
}

func (def *definition) describe(t *schema.Type, typeOf func(typeID) *schema.Type) {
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
			return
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
}

func (def *definition) isTime() bool { return def.shape == gobEncoderShape && def.name == "Time" }
