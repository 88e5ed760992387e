package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// A Schema describes the saves of one version.
type Schema struct {
	Root *Type
	// Inferred marks a schema that was read from samples, which may not show
	// all that the game can write.
	Inferred   bool
	Identities Identities

	// declaredAt holds the position of each identity, by its path.
	declaredAt map[string]Position
	notation   Notation
}

// A Kind is a type's name in a schema file, less its arguments.
type Kind string

// The kinds of type.
const (
	KindBool     Kind = "bool"
	KindInt8     Kind = "int8"
	KindInt16    Kind = "int16"
	KindInt32    Kind = "int32"
	KindInt64    Kind = "int64"
	KindUint8    Kind = "uint8"
	KindUint16   Kind = "uint16"
	KindUint32   Kind = "uint32"
	KindUint64   Kind = "uint64"
	KindFloat32  Kind = "float32"
	KindFloat64  Kind = "float64"
	KindString   Kind = "string"
	KindBytes    Kind = "bytes" // base64 text
	KindTime     Kind = "time"  // RFC 3339 text, compared as an instant
	KindAny      Kind = "any"   // any value, compared as it is
	KindList     Kind = "list"
	KindSet      Kind = "set"
	KindMap      Kind = "map"
	KindOptional Kind = "optional"
	KindRef      Kind = "ref"
	KindStruct   Kind = "struct"
	KindEnum     Kind = "enum"
	KindSlots    Kind = "slots"
	KindUnion    Kind = "union"
)

// A Type is a node of a schema. Types form a graph, with cycles where they are recursive.
type Type struct {
	Kind Kind
	// Name is the type's key under "types", or "" for one that is written in place.
	Name string
	Pos  Position

	Elem *Type // of a list, set, map, optional or slots; for a ref, the struct that it points at
	Key  *Type // of a map

	Fields  []*Field // of a struct
	Dropped []string // fields, or a union's arms, of the version before that are given up

	Choices  []Choice          // an enum's members or a union's arms
	Numbered bool              // a choice is stored as its Number and not its Name
	Open     bool              // there may be choices that no sample showed
	Replaced map[string]string // choices, slots or constants of the version before, and what each becomes
	Tag      string            // the member that names a union's arm

	// Constants are the names that a Go game has for some values of an integer or a string.
	Constants []Constant
	Meaning   Meaning

	SlotNames   []string
	SlotDefault Value // what a slot that an old save lacks starts as, if not its type's defaults

	ItemKey []string // the members that tell a list's items apart; such a list's order is free
	Always  []string // arms that a list of unions always holds

	Min, Max  Value   // bounds of a number
	Const     Value   // the only value, which each version sets anew
	Values    []Value // the only values
	Seen      []Value // the values to generate; others are valid too
	NonFinite bool    // a float may be NaN or infinite

	Length     *Range // bounds on the length of text (in characters), bytes, a list, a set or a map
	SeenLength *Range // the lengths to generate; others are valid too

	// In narrows a ref to the structs at a path: from the root, or without a
	// leading slash from the struct that holds the ref. None is what it holds for no struct.
	In   string
	None Value

	// Content names the catalogue of ids that the value is one of. For a struct,
	// the catalogue's ids are objects that give some of its fields.
	Content string
	// ContentIDs are the ids to generate; see [Schema.UseContent].
	ContentIDs []Value

	// Wire tells an encoder how this type is stored where the kind leaves a
	// choice. Each format documents the words that it knows, and ignores others.
	Wire string
}

// A Range is a span of lengths, both ends included.
type Range struct{ Min, Max int }

// NoMaxLength is the Max of a Range with no upper end.
const NoMaxLength = math.MaxInt32

// A Field is one member of a struct.
type Field struct {
	Name string
	Type *Type
	Pos  Position

	ID       bool  // the struct's identity, which refs hold
	Volatile bool  // changes on every save, so is never compared
	Default  Value // what a save from before this field ends up with

	Omittable bool  // the key may be left out
	Absent    Value // what leaving it out means, if that is known

	Was  string // the name in the version before
	From string // an expression over the version before

	Entries *Entries // how the entries of the list or map in the version before are reshaped

	// These are expressions over the struct ("self") and the whole save ("root").
	AtLeast, AtMost string // bounds that depend on other fields
	Is              string // a value that follows from other fields
	Check           string // a condition on the field ("value")

	// File makes a field of the root a file of its own. For a map, it has a * for the key.
	File   string
	Format string // the file's, if it is not the configuration's

	Note string // a comment to write above the field
}

// Entries holds expressions over one entry of an old list or map ("old") and its key or index ("key").
type Entries struct {
	Where string // which entries are kept
	Key   string // an entry's new key
	Value string // its new value, if that does not follow from the old one field by field
	// Merge joins two values with one key: first, last, sum, min, max, or an expression over "a" and "b".
	Merge string
	// Dropped names the old entries' fields that are given up, or "key" for a map's keys.
	Dropped []string
}

// A Choice is an enum's member or a union's arm.
type Choice struct {
	// Name is "" for the arm of a union that is written without its tag.
	Name   string
	Number int64
	// Type is an arm's type. A struct's members stand beside the tag; any
	// other type's value is in the member "value".
	Type *Type
	Note string // a comment to write above the arm
}

// A Position is a place in a schema file or in Go source.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

func (p Position) errorf(format string, args ...any) error {
	return &yamlfile.Error{File: p.File, Line: p.Line, Text: fmt.Sprintf(format, args...)}
}

// integerRange returns the ends of an integer kind, and two zeros for any other.
func (k Kind) integerRange() (low int64, high uint64) {
	switch k {
	case KindInt8:
		return math.MinInt8, math.MaxInt8
	case KindInt16:
		return math.MinInt16, math.MaxInt16
	case KindInt32:
		return math.MinInt32, math.MaxInt32
	case KindInt64:
		return math.MinInt64, math.MaxInt64
	case KindUint8:
		return 0, math.MaxUint8
	case KindUint16:
		return 0, math.MaxUint16
	case KindUint32:
		return 0, math.MaxUint32
	case KindUint64:
		return 0, math.MaxUint64
	default:
		return 0, 0
	}
}

// IsInteger reports whether k is one of the eight integer kinds.
func (k Kind) IsInteger() bool {
	_, high := k.integerRange()
	return high > 0
}

// IsFloat reports whether k is float32 or float64.
func (k Kind) IsFloat() bool { return k == KindFloat32 || k == KindFloat64 }

func (k Kind) isNumber() bool { return k.IsInteger() || k.IsFloat() }

func (k Kind) isSequence() bool { return k == KindList || k == KindSet || k == KindSlots }

// isLeaf reports whether t leads to no other type.
func (t *Type) isLeaf() bool { return t.Elem == nil && t.Kind != KindStruct && t.Kind != KindUnion }

// Bounds returns the smallest and largest finite value of a number type.
func (t *Type) Bounds() (low, high Value) {
	switch t.Kind {
	case KindFloat32:
		low, high = Float(-math.MaxFloat32), Float(math.MaxFloat32)
	case KindFloat64:
		low, high = Float(-math.MaxFloat64), Float(math.MaxFloat64)
	default:
		if l, h := t.Kind.integerRange(); h > 0 {
			low, high = Int(l), Uint(h)
		}
	}
	return firstThatExists(t.Min, low), firstThatExists(t.Max, high)
}

func firstThatExists(a, b Value) Value {
	if a.Exists() {
		return a
	}
	return b
}

// String returns the type as a schema file spells it.
func (t *Type) String() string {
	if t.Name != "" {
		return t.Name
	}
	switch t.Kind {
	case KindList, KindSet, KindOptional, KindRef:
		return string(t.Kind) + "<" + t.Elem.String() + ">"
	case KindMap:
		return "map<" + t.Key.String() + "," + t.Elem.String() + ">"
	default:
		return string(t.Kind)
	}
}

// Field returns a struct's field of that name, or nil.
func (t *Type) Field(name string) *Field {
	return t.findField(func(f *Field) bool { return f.Name == name })
}

// IDField returns the field that identifies a struct, or nil.
func (t *Type) IDField() *Field { return t.findField(func(f *Field) bool { return f.ID }) }

func (t *Type) findField(match func(*Field) bool) *Field {
	if i := slices.IndexFunc(t.Fields, match); i >= 0 {
		return t.Fields[i]
	}
	return nil
}

// Types returns every type that the root reaches, each once, outermost first.
func (s *Schema) Types() []*Type {
	var all []*Type
	seen := map[*Type]bool{nil: true}
	var visit func(*Type)
	visit = func(t *Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		all = append(all, t)
		visit(t.Key)
		visit(t.Elem)
		for _, f := range t.Fields {
			visit(f.Type)
		}
		for _, c := range t.Choices {
			visit(c.Type)
		}
	}
	visit(s.Root)
	return all
}

// mapped returns what convert makes of each item.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
