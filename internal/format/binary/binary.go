// Package binary reads and writes saves as a hand-written archive does: fields
// in the schema's order with no names, little-endian, lengths first.
//
// A bool or an optional's flag is one byte. Lengths and counts are uint32. An
// enum or a union's tag is its name as a string, or an int32 if it is numbered.
// A ref is its target's id, a time is its text, and an any is its JSON text.
//
// [schema.Type.Wire] changes how a number, bool, flag, length or count is
// stored: "int8" to "uint64", "varint", or for a float "float32" and "float64".
// "fixed" leaves out a length or count that the type already states.
package binary

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "binary".
var Definition = format.Definition{
	Name: "binary", Extension: ".bin", NeedsSchema: true,
	New:    func(limits limit.Limits) format.Codec { return Codec{Limits: limits} },
	Damage: format.Damage{MayEndEarly: true},
}

// Codec is the codec.
type Codec struct {
	Limits limit.Limits
}

var errNoSchema = errors.New("a binary save cannot be read or written without its version's schema")

const maxDepth = 10_000

// Sniff is false, as such a file may start with anything.
func (Codec) Sniff([]byte) bool { return false }

// Decode reads all of data as one value. An error gives the offset and the path.
func (f Codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	if root == nil {
		return schema.Value{}, errNoSchema
	}
	d := decoder{data: data, limits: f.Limits.Filled()}
	v := d.value(root)
	err := d.located()
	switch {
	case err != nil && len(data) == 0:
		return schema.Value{}, errors.New("the file is empty")
	case errors.Is(err, limit.ErrExceeded):
		return schema.Value{}, d.err // without its path, which may be as long as the limit
	case err != nil:
		return schema.Value{}, fmt.Errorf("offset %d: %w", d.lastRead, err)
	case d.left() > 0:
		return schema.Value{}, fmt.Errorf("offset %d: the schema ends here, but the file has %d bytes", d.pos, len(data))
	}
	return v, nil
}

// Encode writes v. It fails if a part of v does not fit the way that it is stored.
func (Codec) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	if root == nil {
		return nil, errNoSchema
	}
	var e encoder
	e.value(v, root)
	if err := e.located(); err != nil {
		return nil, err
	}
	return e.data, nil
}

// A failure is the first error of a decoder or an encoder. It gathers its path on the way out, so that success costs nothing.
type failure struct {
	err            error
	innermostFirst []string
}

func (f *failure) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
}

// within adds the next step outwards to the error's path.
func (f *failure) within(segment string) {
	f.innermostFirst = append(f.innermostFirst, schema.Escape(segment))
}

// located returns the error after its path.
func (f *failure) located() error {
	const keptAtEachEnd = 12
	path := slices.Clone(f.innermostFirst)
	if len(path) == 0 {
		return f.err
	}
	slices.Reverse(path)
	if len(path) > 2*keptAtEachEnd {
		path = slices.Replace(path, keptAtEachEnd, len(path)-keptAtEachEnd, "…")
	}
	return fmt.Errorf("/%s: %w", strings.Join(path, "/"), f.err)
}

// A width is a way to store an integer.
type width struct {
	name   string
	bytes  int // 0 for a varint
	signed bool
}

var widths = map[string]width{
	"int8": {"int8", 1, true}, "uint8": {"uint8", 1, false},
	"int16": {"int16", 2, true}, "uint16": {"uint16", 2, false},
	"int32": {"int32", 4, true}, "uint32": {"uint32", 4, false},
	"int64": {"int64", 8, true}, "uint64": {"uint64", 8, false},
	"varint": {"varint", 0, false},
}

func widthOr(usual schema.Kind, t *schema.Type) width {
	if w, ok := widths[t.Wire]; ok {
		return w
	}
	return widths[string(usual)]
}

func flagWidth(t *schema.Type) width   { return widthOr(schema.KindUint8, t) }
func lengthWidth(t *schema.Type) width { return widthOr(schema.KindUint32, t) }
func choiceWidth(t *schema.Type) width { return widthOr(schema.KindInt32, t) }

func integerWidth(t *schema.Type) width {
	w := widthOr(t.Kind, t)
	if w.bytes == 0 {
		w.signed = widths[string(t.Kind)].signed
	}
	return w
}

// bitsOf returns v in two's complement, if it is an integer that this width holds.
func (w width) bitsOf(v schema.Value) (bits uint64, fits bool) {
	if w.signed {
		n, ok := v.Int()
		return uint64(n), ok && n<<w.spareBits()>>w.spareBits() == n
	}
	n, ok := v.Uint()
	return n, ok && n<<w.spareBits()>>w.spareBits() == n
}

func (w width) valueOf(bits uint64) schema.Value {
	if w.signed {
		return schema.Int(int64(bits) << w.spareBits() >> w.spareBits())
	}
	return schema.Uint(bits)
}

func (w width) spareBits() int { return (64 - 8*w.bytes) % 64 }

func isFloat32(t *schema.Type) bool {
	if wire := schema.Kind(t.Wire); wire.IsFloat() {
		return wire == schema.KindFloat32
	}
	return t.Kind == schema.KindFloat32
}

func isFixed(t *schema.Type) bool { return t.Wire == "fixed" }

// fixedLength is counted as the schema counts it, which for text is in characters.
func (f *failure) fixedLength(t *schema.Type) int {
	switch {
	case t.Kind == schema.KindSlots:
		return len(t.SlotNames)
	case t.Length != nil && t.Length.Min == t.Length.Max:
		return t.Length.Max
	case t.Kind == schema.KindString && t.Const.Exists():
		return utf8.RuneCountInString(t.Const.Text())
	}
	f.fail("the schema has `wire: fixed` on %s, which needs one exact `length`", t)
	return 0
}

// idType returns the type that a ref is stored as.
func (f *failure) idType(ref *schema.Type) *schema.Type {
	id := ref.Elem.IDField()
	switch {
	case id == nil:
		f.fail("%s has no id field to refer to", ref.Elem)
		return nil
	case ref.Wire == "":
		return id.Type
	}
	rewired := *id.Type
	rewired.Wire = ref.Wire
	return &rewired
}

// armContent returns an arm's type less any field that repeats the tag, which is stored only once.
func armContent(union *schema.Type, arm *schema.Choice) *schema.Type {
	tag := arm.Type.Field(union.Tag)
	if tag == nil {
		return arm.Type
	}
	content := *arm.Type
	content.Fields = slices.DeleteFunc(slices.Clone(content.Fields), func(f *schema.Field) bool { return f == tag })
	return &content
}
