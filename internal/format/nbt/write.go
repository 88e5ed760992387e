package nbt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

type writer struct {
	edition
	out []byte
	err error
}

func (w *writer) note(err error) { w.err = cmp.Or(w.err, err) }
func (w *writer) count(n int)    { w.out = w.AppendUint32(w.out, uint32(n)) }

func (w *writer) text(text string) {
	data := []byte(text)
	if w.isJava {
		data = toModifiedUTF8(text)
	}
	if len(data) > math.MaxUint16 {
		w.note(fmt.Errorf("a string of %d bytes is too long for NBT", len(data)))
	}
	w.out = append(w.AppendUint16(w.out, uint16(len(data))), data...)
}

func isInteger(v schema.Value) bool { return v.Kind() == schema.IntValue }

// tagOf returns tagEnd for null, which NBT does not have.
func tagOf(v schema.Value) tag {
	wired := tag(max(0, slices.Index(wireOf[:], format.WireOf(v))))
	if _, isBytes := wires.AsBytes(v); isBytes {
		return tagByteArray
	}
	switch number, _ := v.Float(); {
	case isInteger(v) && wired >= tagByte && wired <= tagDouble, v.Kind() == schema.FloatValue && wired == tagFloat:
		return wired
	case isInteger(v) && (number < math.MinInt32 || number > math.MaxInt32):
		return tagLong
	case v.Kind() == schema.ListValue && wired >= tagIntArray && !slices.ContainsFunc(v.Items(), func(n schema.Value) bool { return !isInteger(n) }):
		return wired
	}
	return naturalTags[v.Kind()]
}

var naturalTags = map[schema.ValueKind]tag{
	schema.BoolValue: tagByte, schema.IntValue: tagInt, schema.FloatValue: tagDouble,
	schema.StringValue: tagString, schema.ListValue: tagList, schema.ObjectValue: tagCompound,
}

func (w *writer) integer(t tag, v schema.Value) {
	n, err := wires.AsSigned(v, 8*t.size())
	w.note(err)
	switch t {
	case tagByte:
		w.out = append(w.out, byte(n))
	case tagShort:
		w.out = w.AppendUint16(w.out, uint16(n))
	case tagInt:
		w.out = w.AppendUint32(w.out, uint32(n))
	default:
		w.out = w.AppendUint64(w.out, uint64(n))
	}
}

func (w *writer) value(t tag, v schema.Value) {
	switch t {
	case tagEnd:
		w.note(errors.New("NBT has no null"))
	case tagByte, tagShort, tagInt, tagLong:
		if v.Bool() {
			v = schema.Int(1)
		} else if v.Kind() == schema.BoolValue {
			v = schema.Int(0)
		}
		w.integer(t, v)
	case tagFloat:
		f, err := wires.AsSingle(v)
		w.note(err)
		w.out = w.AppendUint32(w.out, math.Float32bits(f))
	case tagDouble:
		f, _ := v.Float()
		w.out = w.AppendUint64(w.out, math.Float64bits(f))
	case tagByteArray:
		data, _ := v.Bytes()
		w.count(len(data))
		w.out = append(w.out, data...)
	case tagString:
		w.text(v.Text())
	case tagCompound:
		w.compound(v.Members())
	case tagList:
		item := w.itemTag(v)
		w.out = append(w.out, byte(item))
		w.items(item, v)
	default:
		w.items(t.item(), v)
	}
}

func (w *writer) items(t tag, list schema.Value) {
	w.count(list.Len())
	for _, item := range list.Items() {
		if w.err == nil {
			w.value(t, item)
		}
	}
}

// itemTag gives a list of numbers the tag of those that have a wire, or else the widest that one needs.
func (w *writer) itemTag(list schema.Value) tag {
	if list.Len() == 0 {
		return min(tag(uint8(list.Style())>>itemShift), tagLongArray)
	}
	var wired, natural tag
	isNumber := func(t tag) bool { return t >= tagByte && t <= tagDouble }
	first := tagOf(list.Items()[0])
	for _, item := range list.Items() {
		t := tagOf(item)
		if t != first && (!isNumber(t) || !isNumber(first)) {
			w.note(errors.New("the items of an NBT list are all of one type"))
		}
		if format.WireOf(item) != 0 {
			wired = max(wired, t)
		}
		natural = max(natural, t)
	}
	return cmp.Or(wired, natural)
}

func (w *writer) compound(members []schema.Member) {
	for _, m := range members {
		t := tagOf(m.Value)
		w.out = append(w.out, byte(t))
		w.text(m.Key)
		w.value(t, m.Value)
	}
	w.out = append(w.out, byte(tagEnd))
}
