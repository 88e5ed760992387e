// Package gob reads and writes the wire format of encoding/gob from a schema
// type. It needs no Go types, so it can write a save of a version whose
// structs are gone and whose registered names now belong to other types.
//
// An optional is a pointer or a nil interface, and a union is an interface
// whose arms have their registered names. [schema.Type.Wire] may hold these
// words, with spaces between them:
//
//	array            a list or slots of fixed length is an array and not a slice
//	map              a list of {key, value} is a map, for keys that are not text or numbers
//	complex          a list of two floats is a complex number
//	uint8 to uint64  a numbered enum is unsigned
//	sequence         a struct's fields are separate values in one stream
//	gobencoder       the type has a GobEncode method, which writes these bytes
//	binarymarshaler  the same for MarshalBinary
//	stream           with either of those two: the method writes the value as a gob stream
package gob

import (
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "gob".
var Definition = format.Definition{
	Name: "gob", Extension: ".gob", ByName: true, HoldsAnyValue: true,
	New: func(limits limit.Limits) format.Codec { return Codec{Limits: limits} },
	Damage: format.Damage{SetCount: setCount, Library: &format.Library{
		Frame: "gob.(*Decoder).decodeMap",
		Fix:   "encoding/gob makes a nil map as large as the save says: make the map before decoding, or keep a checksum and take no saves from other players",
	}},
}

// Codec is the codec.
type Codec struct {
	Limits limit.Limits
}

// Decode reads a stream. Fields that gob left out come back as their zero
// values. With a nil type it follows the stream's own type definitions, and
// a stream of several values gives an object of "value1", "value2" and so on.
func (f Codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	d := newDecoder(data, f.Limits)
	v := d.stream(root)
	if d.err != nil {
		return schema.Value{}, fmt.Errorf("gob: %w", d.err)
	}
	return v, nil
}

// Encode writes a stream that encoding/gob reads into a Go type of that shape.
func (Codec) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	data, err := encodeStream(v, root)
	if err != nil {
		return nil, fmt.Errorf("gob: %w", err)
	}
	return data, nil
}

// Sniff reports whether data is a whole gob stream that defines a type. A lone
// number or string defines none, and too much else would pass for one.
func (f Codec) Sniff(data []byte) bool {
	d := newDecoder(data, f.Limits)
	d.stream(nil)
	return (d.err == nil || errors.Is(d.err, limit.ErrExceeded)) && len(d.types) > 0
}

// TypeOf returns the type that a stream gives itself. Numbers are 64 bits
// wide and interfaces are "any", as the stream says no more.
func TypeOf(data []byte) (*schema.Type, error) {
	d := newDecoder(data, limit.Limits{})
	d.stream(nil)
	if d.err != nil {
		return nil, fmt.Errorf("gob: %w", d.err)
	}
	known := map[typeID]*schema.Type{}
	if len(d.roots) == 1 {
		return d.schemaType(d.roots[0], known), nil
	}
	sequence := &schema.Type{Kind: schema.KindStruct, Wire: wordSequence}
	for i, id := range d.roots {
		sequence.Fields = append(sequence.Fields, &schema.Field{Name: sequenceKey(i), Type: d.schemaType(id, known)})
	}
	return sequence, nil
}
