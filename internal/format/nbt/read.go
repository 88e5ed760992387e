package nbt

import (
	"math"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/evidence"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

type reader struct {
	cursor.Cursor
	edition

	tally       *evidence.Tally
	hasOddName  bool // the root's name is not one that a game would give
	notesCounts bool
	counts      []flaw.Span
}

// hasHeader reports whether the file starts as Bedrock's level.dat does.
// Version 10 also reads as an empty root, but nothing follows one of those.
func (r *reader) hasHeader() bool {
	return !r.isJava && len(r.Data) > headerSize && r.Uint32(r.Data) <= math.MaxUint8 && tag(r.Data[headerSize]) == tagCompound
}

func (r *reader) file() schema.Value {
	var head []schema.Member
	stated := r.Left()
	if r.hasHeader() {
		head = append(head, schema.Member{Key: versionKey, Value: inHeader.On(r.integer(tagInt))})
		stated = int(r.Uint32(r.Fixed(4)))
	}
	start := r.Offset
	if t := tag(r.Byte()); t != tagCompound && r.Err == nil {
		r.Offset = start
		r.Failf("the root is tag %d, and not a compound", t)
	}
	if name := r.text(); name != "" {
		head = append(head, schema.Member{Key: nameKey, Value: inHeader.On(schema.String(name))})
		r.hasOddName = len(name) > math.MaxUint8 || strings.ContainsFunc(name, func(c rune) bool { return c < ' ' })
	}
	root := r.value(tagCompound)
	if r.End() == nil && r.Offset-start != stated {
		r.Offset = 4
		r.Failf("the header states %d bytes, and %d follow it", stated, len(r.Data)-start)
	}
	return schema.Object(append(head, root.Members()...)...)
}

func (r *reader) text() string {
	data := r.Take(uint64(r.Uint16(r.Fixed(2))))
	if r.isJava {
		return fromModifiedUTF8(data)
	}
	return string(data)
}

func (r *reader) count() int {
	if r.notesCounts && r.Left() >= 4 {
		r.counts = append(r.counts, flaw.Span{Start: r.Offset, End: r.Offset + 4})
	}
	count := int32(r.Uint32(r.Fixed(4)))
	if count < 0 {
		r.Offset -= 4
		r.Failf("the count %d is negative", count)
	}
	return max(0, int(count))
}

func (r *reader) tag() tag {
	t := tag(r.Byte())
	if t > tagLongArray {
		r.Offset--
		r.Failf("NBT has no tag %d", t)
		return tagEnd
	}
	return t
}

func (r *reader) integer(t tag) schema.Value {
	var n int64
	switch data := r.Fixed(t.size()); t {
	case tagByte:
		n = int64(int8(data[0]))
	case tagShort:
		n = int64(int16(r.Uint16(data)))
	case tagInt:
		n = int64(int32(r.Uint32(data)))
	default:
		n = int64(r.Uint64(data))
	}
	return wireOf[t].On(schema.Int(n))
}

func (r *reader) value(t tag) schema.Value {
	r.CountValue()
	switch t {
	case tagByte, tagShort, tagInt, tagLong:
		return r.integer(t)
	case tagFloat:
		return wires.Single(math.Float32frombits(r.Uint32(r.Fixed(4))))
	case tagDouble:
		return wires.Double(math.Float64frombits(r.Uint64(r.Fixed(8))))
	case tagByteArray:
		return wires.Bytes.On(schema.Bytes(r.Take(uint64(r.count()))))
	case tagString:
		return schema.String(r.text())
	}
	defer r.Leave()
	switch {
	case !r.Enter():
		return schema.Null()
	case t == tagCompound:
		return r.compound()
	case t == tagList:
		return r.list(r.tag())
	}
	return wireOf[t].On(r.list(t.item()))
}

func (r *reader) list(item tag) schema.Value {
	count := r.count()
	if count == 0 {
		return schema.List().WithStyle(uint16(item) << itemShift)
	}
	if item == tagEnd {
		r.Failf("a list of %d items does not say what they are", count)
	}
	var items []schema.Value
	for len(items) < count && r.Err == nil {
		items = append(items, r.value(item))
	}
	return schema.List(items...)
}

func (r *reader) compound() schema.Value {
	var members []schema.Member
	for t := r.tag(); t != tagEnd; t = r.tag() {
		name := schema.String(r.text())
		r.tally.Key(name)
		r.tally.Value(name)
		members = append(members, schema.Member{Key: name.Text(), Value: r.value(t)})
	}
	return schema.Object(members...)
}
