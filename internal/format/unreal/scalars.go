package unreal

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/compatcheck/compatcheck/schema"
)

// The numbers and booleans.
var (
	I8  = signed(1, schema.KindInt8)
	I16 = signed(2, schema.KindInt16)
	I32 = signed(4, schema.KindInt32)
	I64 = signed(8, schema.KindInt64)
	U8  = unsigned(1, schema.KindUint8)
	U16 = unsigned(2, schema.KindUint16)
	U32 = unsigned(4, schema.KindUint32)
	U64 = unsigned(8, schema.KindUint64)
	F32 = float(4, schema.KindFloat32, widen, narrow)
	F64 = float(8, schema.KindFloat64, math.Float64frombits, math.Float64bits)
	// Real is a vector's component, as wide as the dialect has it.
	Real = realNumber()

	Bool8  = boolean(1)
	Bool32 = boolean(4)
)

func realNumber() Codec {
	c := choose(func(d *Dialect) bool { return d.Doubles }, F64, F32)
	c.width = realWidth
	return c
}

func signed(size int, kind schema.Kind) Codec {
	spare, what := 64-8*size, "an "+string(kind)
	return Codec{
		Type: &schema.Type{Kind: kind}, width: width(size),
		Read: func(d *Decoder) schema.Value { return schema.Int(int64(d.unsigned(size)) << spare >> spare) },
		Write: func(e *Encoder, v schema.Value) {
			n, ok := v.Int()
			e.expect(ok && n<<spare>>spare == n, v, what)
			e.unsigned(uint64(n), size)
		},
	}
}

func unsigned(size int, kind schema.Kind) Codec {
	what := "a " + string(kind)
	return Codec{
		Type: &schema.Type{Kind: kind}, width: width(size),
		Read: func(d *Decoder) schema.Value { return schema.Uint(d.unsigned(size)) },
		Write: func(e *Encoder, v schema.Value) {
			n, ok := v.Uint()
			e.expect(ok && n>>(8*size) == 0, v, what)
			e.unsigned(n, size)
		},
	}
}

func float(size int, kind schema.Kind, fromBits func(uint64) float64, toBits func(float64) uint64) Codec {
	return Codec{
		Type: &schema.Type{Kind: kind}, width: width(size),
		Read: func(d *Decoder) schema.Value { return schema.Float(fromBits(d.unsigned(size))) },
		Write: func(e *Encoder, v schema.Value) {
			f, ok := v.Float()
			e.expect(ok, v, "a number")
			e.unsigned(toBits(f), size)
		},
	}
}

const (
	exponent32, fraction32 = 0xff << 23, 1<<23 - 1
	exponent64             = 0x7ff << 52
	extraFraction          = 52 - 23
)

// widen moves a NaN's bits by hand, because converting would make a signalling one quiet.
func widen(bits uint64) float64 {
	if bits&exponent32 == exponent32 {
		return math.Float64frombits(bits>>31<<63 | exponent64 | bits&fraction32<<extraFraction)
	}
	return float64(math.Float32frombits(uint32(bits)))
}

func narrow(f float64) uint64 {
	bits := math.Float64bits(f)
	if fraction := bits >> extraFraction & fraction32; math.IsNaN(f) && fraction != 0 {
		return bits>>63<<31 | exponent32 | fraction
	}
	return uint64(math.Float32bits(float32(f)))
}

func boolean(size int) Codec {
	return Codec{
		Type: &schema.Type{Kind: schema.KindBool},
		Read: func(d *Decoder) schema.Value {
			n := d.unsigned(size)
			if n > math.MaxUint8 {
				d.failAt(d.at-size, "a boolean is %d", n)
			}
			return truth(uint8(n))
		},
		Write: func(e *Encoder, v schema.Value) { e.unsigned(uint64(e.truthByte(v)), size) },
	}
}

// truth keeps as a style any byte but 1 that stands for true, as a bit field's mask does.
func truth(b uint8) schema.Value {
	if b == 0 {
		return schema.Bool(false)
	}
	return schema.Bool(true).WithStyle(uint16(b - 1))
}

func (e *Encoder) truthByte(v schema.Value) uint8 {
	if e.expect(v.Kind() == schema.BoolValue, v, "a boolean") && v.Bool() {
		return uint8(v.Style()) + 1
	}
	return 0
}

// The styles of text that is not spelt as the engine would spell it: no bytes if empty, one each for ASCII, else UTF-16.
const (
	styleWide   = 1 + iota // UTF-16 where that is not needed
	styleLatin1            // also an empty text with its NUL
	styleUTF8
)

var textType = &schema.Type{Kind: schema.KindString}

var (
	// Str is text with a length and a NUL.
	Str = Codec{Read: (*Decoder).Str, Write: (*Encoder).Str, Type: textType, width: textWidth}
	// Guid is 16 bytes, shown as four words in hex.
	Guid = Codec{
		Type:  textType,
		Read:  func(d *Decoder) schema.Value { return schema.String(d.guid()) },
		Write: func(e *Encoder, v schema.Value) { e.guid(v.Text()) },
	}
)

// Str reads text.
func (d *Decoder) Str() schema.Value {
	start, n := d.Offset(), int(d.I32())
	if n == 0 {
		return schema.String("")
	}
	if n > 1 && n <= d.Left() && d.data[d.at+n-1] == 0 {
		if text := unsafe.String(&d.data[d.at], n-1); isASCII(text) {
			d.at += n
			return schema.String(text)
		}
	}
	return d.unusualStr(start, n)
}

// unusualStr reads what follows the length n of a text that is damaged, not ASCII, or only its NUL.
func (d *Decoder) unusualStr(start, n int) schema.Value {
	size, nul := n, "\x00"
	if n < 0 {
		size, nul = -2*n, "\x00\x00"
	}
	if size <= 0 || size > d.Left() {
		d.failAt(start, "the data is cut off or damaged: a text needs %d bytes, with %d left", size, d.Left())
		return schema.String("")
	}
	data := d.Take(size)
	text, ended := strings.CutSuffix(unsafe.String(&data[0], size), nul)
	switch {
	case !ended:
		d.failAt(start, "the data is damaged: a text does not end with a NUL")
		return schema.String("")
	case n < 0:
		return fromUTF16(data[:len(text)])
	case text != "" && utf8.ValidString(text):
		return schema.String(text).WithStyle(styleUTF8)
	}
	var latin []byte
	for _, b := range data[:len(text)] {
		latin = utf8.AppendRune(latin, rune(b))
	}
	return schema.String(string(latin)).WithStyle(styleLatin1)
}

func isASCII(text string) bool {
	const highBits = 0x8080808080808080
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		all |= uint64(text[i])
	}
	return all&highBits == 0
}

// fromUTF16 keeps half a surrogate pair in three bytes, as values do.
func fromUTF16(data []byte) schema.Value {
	var text []byte
	for ; len(data) > 0; data = data[2:] {
		r := rune(binary.LittleEndian.Uint16(data))
		if len(data) >= 4 {
			if pair := utf16.DecodeRune(r, rune(binary.LittleEndian.Uint16(data[2:]))); pair != utf8.RuneError {
				r, data = pair, data[2:]
			}
		}
		if utf16.IsSurrogate(r) {
			text = append(text, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		} else {
			text = utf8.AppendRune(text, r)
		}
	}
	v := schema.String(string(text))
	if isASCII(v.Text()) {
		return v.WithStyle(styleWide)
	}
	return v
}

// Str writes text, in the style that it was read in.
func (e *Encoder) Str(v schema.Value) {
	e.expect(v.Kind() == schema.StringValue, v, "text")
	text, style := v.Text(), v.Style()
	if text == "" && style == 0 {
		e.I32(0)
		return
	}
	start := e.Begin()
	switch {
	case style == styleLatin1:
		for _, r := range text {
			e.U8(byte(r))
		}
	case style == styleUTF8 || (style == 0 && isASCII(text)):
		e.Out = append(e.Out, text...)
	default:
		e.utf16(text + "\x00")
		binary.LittleEndian.PutUint32(e.Out[start-4:], uint32((start-len(e.Out))/2))
		return
	}
	e.U8(0)
	e.End(start)
}

func (e *Encoder) str(text string) { e.Str(schema.String(text)) }

func (e *Encoder) utf16(text string) {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 && len(text) >= 3 && text[0] == 0xED {
			r, size = 0xD000|rune(text[1]&0x3F)<<6|rune(text[2]&0x3F), 3
		}
		if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
			e.unsigned(uint64(high), 2)
			r = low
		}
		e.unsigned(uint64(r), 2)
		text = text[size:]
	}
}

const zeroGuid = "00000000-00000000-00000000-00000000"

func (d *Decoder) guid() string {
	data := d.Take(16)
	if data == nil || [16]byte(data) == [16]byte{} {
		return zeroGuid
	}
	const digits = "0123456789ABCDEF"
	text := []byte(zeroGuid)
	for i, b := range data {
		at := i/4*9 + 6 - i%4*2
		text[at], text[at+1] = digits[b>>4], digits[b&0xf]
	}
	return string(text)
}

func (e *Encoder) guid(text string) {
	data, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if e.expect(err == nil && len(data) == 16, schema.String(text), "a GUID of 32 hex digits") {
		for ; len(data) > 0; data = data[4:] {
			e.I32(int32(binary.BigEndian.Uint32(data)))
		}
	}
}
