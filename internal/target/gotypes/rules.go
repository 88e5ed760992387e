package gotypes

import (
	"bytes"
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

// An Encoder is a family of rules for what is saved, and under which name.
type Encoder string

// The encoders.
const (
	JSON    Encoder = "json"
	Gob     Encoder = "gob"
	Binary  Encoder = "binary"  // hand-written and positional
	Generic Encoder = "generic" // a library that reads struct tags, such as CBOR or YAML
	Unknown Encoder = "unknown"
)

// Rules say how a game's encoder treats Go types.
type Rules struct {
	Encoder Encoder
	// Layouts give each union's form in JSON, by the union's name.
	Layouts map[string]Layout
	// GobNames give the registered name of each key of Source.Types.
	GobNames map[string]string

	// Private, with an Unknown encoder, counts the unexported fields of the game's own structs as saved.
	Private bool

	// The rest describes a Generic encoder.
	TagKeys   []string // the struct tags that it reads, strongest first
	Lowercase bool     // it lowers the names of untagged fields
	Flatten   bool     // an embedded struct's fields stand beside the others
	Binary    bool     // it calls MarshalBinary
	Text      bool     // it calls MarshalText
}

// A Layout says where JSON names an interface's concrete type.
type Layout struct {
	Tag     string
	Content string // the member that holds the value; "" if its fields stand beside the tag
}

var knownTagKeys = []string{"cbor", "yaml", "msgpack", "toml", "bson", "xml", "json"}

// keepsPointers reports whether a nil pointer differs from one to a zero value, anywhere.
func (r Rules) keepsPointers() bool { return r.Encoder != Gob && r.Encoder != Unknown }

type (
	textProbe   struct{}
	binaryProbe struct{}
	// Embedded is exported because some encoders skip an embedded struct that is not.
	Embedded struct{ Field int }
)

const probeWord = "probeword"

func (textProbe) MarshalText() ([]byte, error)     { return []byte(probeWord), nil }
func (binaryProbe) MarshalBinary() ([]byte, error) { return []byte(probeWord), nil }

// RulesOf learns a generic encoder's rules from what it writes for a few small values.
func RulesOf(marshal func(any) ([]byte, error)) Rules {
	written := func(v any) []byte {
		data, _ := guarded(func() ([]byte, error) { return marshal(v) })
		return data
	}
	rules := Rules{
		Encoder:   Generic,
		Lowercase: bytes.Contains(written(struct{ ProbeWord int }{1}), []byte(probeWord)),
		Flatten:   !bytes.Contains(bytes.ToLower(written(struct{ Embedded }{Embedded{1}})), []byte("embedded")),
		Text:      bytes.Contains(written(struct{ Field textProbe }{}), []byte(probeWord)),
		Binary:    bytes.Contains(written(struct{ Field binaryProbe }{}), []byte(probeWord)),
	}
	for _, key := range knownTagKeys {
		field := reflect.StructField{Name: "Field", Type: reflect.TypeFor[int](), Tag: reflect.StructTag(key + `:"` + probeWord + `"`)}
		if bytes.Contains(written(reflect.Zero(reflect.StructOf([]reflect.StructField{field})).Interface()), []byte(probeWord)) {
			rules.TagKeys = append(rules.TagKeys, key)
		}
	}
	return rules
}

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
		if m == jsonMethod {
			return nil, json.Unmarshal(data, dst.Addr().Interface())
		}
		if found := dst.Addr().MethodByName(m.read); found.IsValid() {
			if read, ok := reflect.TypeAssert[func([]byte) error](found); ok {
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
