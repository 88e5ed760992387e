package unreal

import (
	"math"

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
