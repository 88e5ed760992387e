// Package wires has the wires that several formats share, and what they mean for a value.
package wires

import (
	"fmt"
	"math"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// Each of these is also a type of a schema.
var (
	Int8    = format.NewWire("int8")
	Int16   = format.NewWire("int16")
	Int32   = format.NewWire("int32")
	Int64   = format.NewWire("int64")
	Float32 = format.NewWire("float32")
	Float64 = format.NewWire("float64")
	Bytes   = format.NewWire("bytes")
)

// readAsInteger is the bit of a style that this package takes. A codec may use the others.
const readAsInteger = 1

// Integer marks an integer that a file holds with no fixed width, so that it stays one in a place that also has floats.
func Integer(v schema.Value) schema.Value { return Marked(v, readAsInteger) }

// Marked sets a bit of spelling.
func Marked(v schema.Value, bit uint16) schema.Value { return v.WithStyle(v.Style() | bit) }

// IsFloat reports whether a value is to be written as a float.
func IsFloat(v schema.Value) bool {
	wire := format.WireOf(v)
	if v.Kind() == schema.IntValue && v.Style()&readAsInteger == 0 {
		return wire == Float32 || wire == Float64
	}
	return v.Kind() == schema.FloatValue
}

// Single returns a 32-bit float as its shortest decimal.
func Single(f float32) schema.Value {
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(float64(f), 'g', -1, 32), 64)
	if float32(shortest) != f { // rounding twice can give its neighbour
		shortest = float64(f)
	}
	return Float32.On(schema.Float(shortest))
}

// Double returns a 64-bit float.
func Double(f float64) schema.Value { return Float64.On(schema.Float(f)) }

// AsSingle rounds a number to 32 bits, unless it is too large for them.
func AsSingle(v schema.Value) (float32, error) {
	f, _ := v.Float()
	if math.IsInf(float64(float32(f)), 0) && !math.IsInf(f, 0) {
		return 0, fmt.Errorf("%s does not fit a 32-bit float", v.Brief())
	}
	return float32(f), nil
}

// AsSigned returns an integer if it fits so many bits.
func AsSigned(v schema.Value, bits int) (int64, error) {
	n, fits := v.Int()
	if !fits || n<<(64-bits)>>(64-bits) != n {
		return 0, fmt.Errorf("%s does not fit a %d-bit integer", v.Brief(), bits)
	}
	return n, nil
}

// AsBytes returns the bytes of a value that is to be written as a byte array.
func AsBytes(v schema.Value) ([]byte, bool) {
	if !v.HoldsBytes() && format.WireOf(v) != Bytes {
		return nil, false
	}
	return v.Bytes()
}

var pairs = format.WireNamed("pairs")

// Dialects tells inference which lists are maps, so that it takes an empty map in their place for one of them.
var Dialects = func() format.Dialects {
	d := unity.Dialects
	d.IsPairs = func(v schema.Value) bool { return format.WireOf(v) == pairs }
	return d
}()

// Paired makes each map a list of pairs where its type is one. A file does not show that for a map which is empty.
func Paired(v schema.Value, root *schema.Type) schema.Value {
	return format.Rebuilt(v, root, func(part schema.Value, t *schema.Type) schema.Value {
		if t.Wire != pairs.String() || part.Kind() != schema.ObjectValue {
			return part
		}
		entries, _ := format.Entries(part)
		items := make([]schema.Value, len(entries))
		for i, e := range entries {
			items[i] = schema.Object(schema.Member{Key: "key", Value: e.Key}, schema.Member{Key: "value", Value: e.Value})
		}
		return pairs.On(schema.List(items...).WithStyle(part.Style()))
	})
}
