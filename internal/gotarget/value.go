package gotarget

import (
	"encoding/binary"
	"math"

	"github.com/compatcheck/compatcheck/schema"
)

// Values cross the pipe in a form of their own, as JSON would cost a parse and alter text that is not UTF-8.

// Kinds beside those of package schema.
const (
	unsignedValue = 0x7F // an integer above the largest int64
	speltValue    = 0x7E // a number that may have more digits than a float keeps, as of a big.Int
)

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
		if math.Abs(f) > math.MaxInt64 {
			dst[len(dst)-1] = speltValue
			return appendSized(dst, v.String())
		}
		return binary.AppendUvarint(dst, math.Float64bits(f))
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
}

func (p *unpacker) number() uint64 {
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
		return schema.Float(math.Float64frombits(p.number()))
	case schema.StringValue:
		return schema.String(string(p.sized()))
	case schema.ListValue:
		items := make([]schema.Value, p.count())
		for i := range items {
			items[i] = p.value()
		}
		return schema.List(items...)
	case schema.ObjectValue:
		members := make([]schema.Member, p.count())
		for i := range members {
			members[i].Key = string(p.sized())
			members[i].Value = p.value()
		}
		return schema.Object(members...)
	default:
		return schema.Value{}
	}
}
