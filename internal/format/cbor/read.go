package cbor

import (
	"encoding/binary"
	"math"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/evidence"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

type reader struct {
	cursor.Cursor
	tally       *evidence.Tally
	notesCounts bool
	counts      []flaw.Span
}

// A head is the start of an item.
type head struct {
	major, info byte
	argument    uint64
}

func (r *reader) head() head {
	start := r.Offset
	first := r.Byte()
	h := head{major: first & majorMask, info: first &^ majorMask}
	switch {
	case h.info < oneByte:
		h.argument = uint64(h.info)
	case h.info <= eightBytes:
		for _, b := range r.Fixed(1 << (h.info - oneByte)) {
			h.argument = h.argument<<8 | uint64(b)
		}
	case h.info != indefinite || h.major < majorBytes || h.major > majorMap:
		r.Offset = start
		r.Failf("no item of CBOR starts with %#x", first)
	}
	if r.notesCounts && (h.major == majorArray || h.major == majorMap) {
		r.counts = append(r.counts, flaw.Span{Start: start, End: r.Offset})
	}
	return h
}

// hasMore reports whether another part follows so many of an item's, and passes the stop code if none does.
func (r *reader) hasMore(h head, parts int) bool {
	if h.info != indefinite {
		return r.Err == nil && uint64(parts) < h.argument
	}
	if r.Left() > 0 && r.Rest()[0] == stop {
		r.Offset++
		return false
	}
	return r.Err == nil
}

func (r *reader) value() schema.Value {
	r.CountValue()
	h := r.head()
	if h.major == majorArray || h.major == majorMap || h.major == majorTag {
		return r.container(h)
	}
	v := r.scalar(h)
	if r.Err == nil {
		r.tally.Value(v)
	}
	return v
}

func (r *reader) scalar(h head) schema.Value {
	switch h.major {
	case majorUnsigned:
		return wires.Integer(schema.Uint(h.argument))
	case majorNegative:
		if h.argument > math.MaxInt64 { // the same number, in the form that a value can hold
			return withTag(negativeBignum, wires.Bytes.On(schema.Bytes(binary.BigEndian.AppendUint64(nil, h.argument))))
		}
		return wires.Integer(schema.Int(-1 - int64(h.argument)))
	case majorBytes:
		return wires.Bytes.On(schema.Bytes(r.bytes(h)))
	case majorText:
		return schema.String(string(r.bytes(h)))
	}
	switch h.info {
	case isFalse, isTrue:
		return schema.Bool(h.info == isTrue)
	case isNull:
		return schema.Null()
	case isUndefined:
		return undefined.On(schema.Null())
	case twoBytes:
		return wires.Marked(wires.Single(fromHalf(uint16(h.argument))), asHalf)
	case fourBytes:
		return wires.Single(math.Float32frombits(uint32(h.argument)))
	case eightBytes:
		return wires.Double(math.Float64frombits(h.argument))
	}
	if h.info == oneByte && h.argument <= uint64(indefinite) {
		r.Failf("the simple value %d cannot take two bytes", h.argument)
	}
	return simple.On(schema.Uint(h.argument))
}

func (r *reader) bytes(h head) (data []byte) {
	if h.info != indefinite {
		return r.Take(h.argument)
	}
	for r.hasMore(h, 0) {
		chunk := r.head()
		if chunk.major != h.major || chunk.info == indefinite {
			r.Failf("a string of indefinite length holds something other than its chunks")
		}
		data = append(data, r.Take(chunk.argument)...)
	}
	return data
}

func (r *reader) container(h head) schema.Value {
	defer r.Leave()
	if !r.Enter() {
		return schema.Null()
	}
	var spelling uint16
	if h.info == indefinite {
		spelling = asIndefinite
	}
	switch h.major {
	case majorTag:
		return withTag(h.argument, r.value())
	case majorArray:
		var items []schema.Value
		for r.hasMore(h, len(items)) {
			items = append(items, r.value())
		}
		return schema.List(items...).WithStyle(spelling)
	}
	var entries []format.Entry
	for r.hasMore(h, len(entries)) {
		key := r.value()
		r.tally.Key(key)
		entries = append(entries, format.Entry{Key: key, Value: r.value()})
	}
	return wires.Marked(format.Map(entries), spelling)
}

func withTag(number uint64, content schema.Value) schema.Value {
	if suitsTag(number, content) && format.WireOf(content) != wireOfTag[number] {
		return wireOfTag[number].On(content)
	}
	return tagged.On(schema.Object(schema.Member{Key: tagKey, Value: schema.Uint(number)}, schema.Member{Key: contentKey, Value: content}))
}
