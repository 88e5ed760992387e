package gotypes

import (
	"encoding"
	"encoding/base64"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	jsonformat "github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// A method is a pair of Go methods by which a type writes and reads itself.
type method struct {
	marshaler   reflect.Type
	write, read string
	kind        schema.Kind
	gobWord     string
}

var (
	jsonMethod   = &method{reflect.TypeFor[json.Marshaler](), "MarshalJSON", "UnmarshalJSON", schema.KindAny, ""}
	textMethod   = &method{reflect.TypeFor[encoding.TextMarshaler](), "MarshalText", "UnmarshalText", schema.KindString, ""}
	gobMethod    = &method{reflect.TypeFor[gob.GobEncoder](), "GobEncode", "GobDecode", schema.KindBytes, "gobencoder"}
	binaryMethod = &method{reflect.TypeFor[encoding.BinaryMarshaler](), "MarshalBinary", "UnmarshalBinary", schema.KindBytes, "binarymarshaler"}
)

// methodOf returns the method that the encoder calls to write t, or nil.
func (b *builder) methodOf(t reflect.Type) *method {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		return nil
	}
	for _, m := range b.methods(t) {
		if reflect.PointerTo(t).Implements(m.marshaler) {
			return m
		}
	}
	return nil
}

// isSealed reports whether t is a struct of which the encoder sees no field.
func (b *builder) isSealed(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && len(b.members(t)) == 0
}

func (b *builder) methods(t reflect.Type) []*method {
	sealed := b.isSealed(t)
	switch encoder := b.rules.Encoder; {
	case t == timeType:
		return []*method{textMethod}
	case encoder == JSON:
		return []*method{jsonMethod, textMethod}
	case t == b.root && !sealed:
		return nil // a few examples of a whole save would test less than its fields do
	case encoder == Gob:
		return []*method{gobMethod, binaryMethod}
	case encoder == Generic:
		return slices.DeleteFunc([]*method{binaryMethod, textMethod}, func(m *method) bool {
			return (m == binaryMethod && !b.rules.Binary) || (m == textMethod && !b.rules.Text)
		})
	case sealed:
		return []*method{binaryMethod, gobMethod, textMethod}
	case encoder == Unknown && t.Kind() != reflect.Struct:
		return []*method{textMethod, jsonMethod}
	}
	return nil
}

// marshal returns the bytes that x writes for itself.
func (m *method) marshal(x reflect.Value) ([]byte, error) {
	write, _ := reflect.TypeAssert[func() ([]byte, error)](addressable(x).Addr().MethodByName(m.write))
	return guarded(write)
}

// unmarshal has dst read itself.
func (m *method) unmarshal(data []byte, dst reflect.Value) error {
	_, err := guarded(func() (any, error) {
		switch read := dst.Addr().MethodByName(m.read); {
		case m == jsonMethod:
			return nil, json.Unmarshal(data, dst.Addr().Interface())
		case read.IsValid():
			if read, ok := reflect.TypeAssert[func([]byte) error](read); ok {
				return nil, read(data)
			}
		}
		return nil, fmt.Errorf("%s has no %s", dst.Type(), m.read)
	})
	return err
}

func (m *method) value(data []byte) (schema.Value, error) {
	switch m.kind {
	case schema.KindAny:
		return jsonformat.Parse(data)
	case schema.KindBytes:
		return bytesValue(data), nil
	default:
		return schema.String(string(data)), nil
	}
}

func (m *method) data(v schema.Value) ([]byte, error) {
	switch m.kind {
	case schema.KindAny:
		return v.AppendJSON(nil), nil
	case schema.KindBytes:
		return base64.StdEncoding.DecodeString(v.Text())
	default:
		return []byte(v.Text()), nil
	}
}
