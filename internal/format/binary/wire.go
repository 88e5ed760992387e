package binary

import (
	"fmt"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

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
func fixedLength(t *schema.Type) (int, error) {
	switch {
	case t.Kind == schema.KindSlots:
		return len(t.SlotNames), nil
	case t.Length != nil && t.Length.Min == t.Length.Max:
		return t.Length.Max, nil
	case t.Kind == schema.KindString && t.Const.Exists():
		return utf8.RuneCountInString(t.Const.Text()), nil
	}
	return 0, fmt.Errorf("the schema has `wire: fixed` on %s, which needs one exact `length`", t)
}

// idType returns the type that a ref is stored as.
func idType(ref *schema.Type) (*schema.Type, error) {
	id := ref.Elem.IDField()
	switch {
	case id == nil:
		return nil, fmt.Errorf("%s has no id field to refer to", ref.Elem)
	case ref.Wire == "":
		return id.Type, nil
	}
	rewired := *id.Type
	rewired.Wire = ref.Wire
	return &rewired, nil
}

// armContent returns an arm's type less any field that repeats the tag, which is stored only once.
func armContent(union *schema.Type, arm *schema.Choice) *schema.Type {
	tag := arm.Type.Field(union.Tag)
	if tag == nil {
		return arm.Type
	}
	content := *arm.Type
	content.Fields = nil
	for _, f := range arm.Type.Fields {
		if f != tag {
			content.Fields = append(content.Fields, f)
		}
	}
	return &content
}
