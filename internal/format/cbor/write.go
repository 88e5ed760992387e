package cbor

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

var big = binary.BigEndian

type writer struct {
	out []byte
	err error
}

func appendHead(out []byte, major byte, argument uint64) []byte {
	switch {
	case argument < uint64(oneByte):
		return append(out, major|byte(argument))
	case argument <= math.MaxUint8:
		return append(out, major|oneByte, byte(argument))
	case argument <= math.MaxUint16:
		return big.AppendUint16(append(out, major|twoBytes), uint16(argument))
	case argument <= math.MaxUint32:
		return big.AppendUint32(append(out, major|fourBytes), uint32(argument))
	}
	return big.AppendUint64(append(out, major|eightBytes), argument)
}

func (w *writer) head(major byte, argument uint64) { w.out = appendHead(w.out, major, argument) }

func (w *writer) value(v schema.Value) {
	for number, wire := range wireOfTag {
		if format.WireOf(v) == wire && suitsTag(number, v) {
			w.head(majorTag, number)
		}
	}
	switch data, isBytes := wires.AsBytes(v); {
	case isBytes:
		w.out = append(appendHead(w.out, majorBytes, uint64(len(data))), data...)
	case v.Kind() == schema.StringValue:
		w.out = append(appendHead(w.out, majorText, uint64(len(v.Text()))), v.Text()...)
	case wires.IsFloat(v):
		w.float(v)
	case v.Kind() == schema.IntValue:
		w.integer(v)
	case v.IsContainer():
		w.container(v)
	case v.Bool():
		w.out = append(w.out, majorSimple|isTrue)
	case v.Kind() == schema.BoolValue:
		w.out = append(w.out, majorSimple|isFalse)
	case format.WireOf(v) == undefined:
		w.out = append(w.out, majorSimple|isUndefined)
	default:
		w.out = append(w.out, majorSimple|isNull)
	}
}

func (w *writer) integer(v schema.Value) {
	switch n, isUnsigned := v.Uint(); {
	case !isUnsigned:
		w.head(majorNegative, ^n)
	case format.WireOf(v) == simple && (n < uint64(isFalse) || (n > uint64(indefinite) && n <= math.MaxUint8)):
		w.head(majorSimple, n)
	default:
		w.head(majorUnsigned, n)
	}
}

func (w *writer) float(v schema.Value) {
	if f, _ := v.Float(); format.WireOf(v) != wires.Float32 {
		w.out = big.AppendUint64(append(w.out, majorSimple|eightBytes), math.Float64bits(f))
		return
	}
	f, err := wires.AsSingle(v)
	w.err = cmp.Or(w.err, err)
	if v.Style()&asHalf != 0 {
		if half, isExact := toHalf(f); isExact {
			w.out = big.AppendUint16(append(w.out, majorSimple|twoBytes), half)
			return
		}
	}
	w.out = big.AppendUint32(append(w.out, majorSimple|fourBytes), math.Float32bits(f))
}

func (w *writer) container(v schema.Value) {
	if number, hasTag := v.Get(tagKey).Uint(); hasTag && format.WireOf(v) == tagged && v.Len() == 2 && v.Get(contentKey).Exists() {
		w.head(majorTag, number)
		w.value(v.Get(contentKey))
		return
	}
	major, parts := majorArray, v.Items()
	if entries, isMap := format.Entries(v); isMap {
		major, parts = majorMap, nil
		for _, e := range entries {
			parts = append(parts, e.Key, e.Value)
		}
	}
	isIndefinite := v.Style()&asIndefinite != 0
	if isIndefinite {
		w.out = append(w.out, major|indefinite)
	} else {
		w.head(major, uint64(v.Len()))
	}
	for _, part := range parts {
		w.value(part)
	}
	if isIndefinite {
		w.out = append(w.out, stop)
	}
}
