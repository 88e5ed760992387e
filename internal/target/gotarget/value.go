package gotarget

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/compatcheck/compatcheck/internal/base/slab"
	"github.com/compatcheck/compatcheck/schema"
)

// Values cross the pipe in a form of their own, as JSON would cost a parse and alter text that is not UTF-8.

// Kinds beside those of package schema.
const (
	unsignedValue = 0x7F // an integer above the largest int64
	speltValue    = 0x7E // a number that may have more digits than a float keeps, as of a big.Int
)

const floatSize = 8

func appendValue(dst []byte, v schema.Value) []byte {
	dst = append(dst, byte(v.Kind()))
	switch v.Kind() {
	case schema.BoolValue:
		if v.Bool() {
			return append(dst, 1)
		}
		return append(dst, 0)
	case schema.IntValue:
		n, fits := v.Int()
		if !fits {
			dst[len(dst)-1] = unsignedValue
		}
		return binary.AppendUvarint(dst, uint64(n))
	case schema.FloatValue:
		f, _ := v.Float()
		// The largest float is a common edge, and slow to spell and parse.
		if math.Abs(f) > math.MaxInt64 && math.Abs(f) != math.MaxFloat64 {
			dst[len(dst)-1] = speltValue
			return appendSized(dst, v.String())
		}
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(f))
	case schema.StringValue:
		return appendSized(dst, v.Text())
	case schema.ListValue:
		dst = binary.AppendUvarint(dst, uint64(len(v.Items())))
		for _, item := range v.Items() {
			dst = appendValue(dst, item)
		}
	case schema.ObjectValue:
		dst = binary.AppendUvarint(dst, uint64(len(v.Members())))
		for _, m := range v.Members() {
			dst = appendValue(appendSized(dst, m.Key), m.Value)
		}
	default:
	}
	return dst
}

type unpacker struct {
	rest    []byte
	garbled bool

	items   slab.Of[schema.Value]
	members slab.Of[schema.Member]
}

func (p *unpacker) number() uint64 {
	if len(p.rest) > 0 && p.rest[0] < 0x80 {
		n := p.rest[0]
		p.rest = p.rest[1:]
		return uint64(n)
	}
	n, size := binary.Uvarint(p.rest)
	if size <= 0 {
		p.rest, p.garbled = nil, true
		return 0
	}
	p.rest = p.rest[size:]
	return n
}

// count reads how many things follow, each of a byte or more.
func (p *unpacker) count() int {
	n := p.number()
	if n > uint64(len(p.rest)) {
		p.rest, p.garbled = nil, true
		return 0
	}
	return int(n)
}

func (p *unpacker) sized() []byte {
	n := p.count()
	data := p.rest[:n:n]
	p.rest = p.rest[n:]
	return data
}

// sharedText makes no copy. Each message is read into memory of its own, and no slice that is handed out reaches a text.
func (p *unpacker) sharedText() string {
	data := p.sized()
	return unsafe.String(unsafe.SliceData(data), len(data))
}

func (p *unpacker) float() float64 {
	if len(p.rest) < floatSize {
		p.rest, p.garbled = nil, true
		return 0
	}
	bits := binary.LittleEndian.Uint64(p.rest)
	p.rest = p.rest[floatSize:]
	return math.Float64frombits(bits)
}

// value reads an unknown value as an absent one.
func (p *unpacker) value() schema.Value {
	switch schema.ValueKind(p.number()) {
	case schema.NullValue:
		return schema.Null()
	case schema.BoolValue:
		return schema.Bool(p.number() == 1)
	case schema.IntValue:
		return schema.Int(int64(p.number()))
	case unsignedValue:
		return schema.Uint(p.number())
	case speltValue:
		v, _ := schema.Number(string(p.sized()))
		return v
	case schema.FloatValue:
		return schema.Float(p.float())
	case schema.StringValue:
		return schema.String(p.sharedText())
	case schema.ListValue:
		items := p.items.Take(p.count())
		for i := range items {
			items[i] = p.value()
		}
		return schema.List(items...)
	case schema.ObjectValue:
		members := p.members.Take(p.count())
		for i := range members {
			members[i].Key = p.sharedText()
			members[i].Value = p.value()
		}
		return schema.Object(members...)
	default:
		return schema.Value{}
	}
}
