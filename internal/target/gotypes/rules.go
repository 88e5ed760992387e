package gotypes

import (
	"bytes"
	"reflect"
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

func (r Rules) tagKeys() []string {
	if r.Encoder == JSON {
		return []string{"json"}
	}
	return r.TagKeys
}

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
