package nbt

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/evidence"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

// Java and Bedrock are the formats "nbt" and "nbt-bedrock".
var (
	Java    = definition("nbt", "NBT", edition{byteOrder: binary.BigEndian, isJava: true})
	Bedrock = definition("nbt-bedrock", "Bedrock's NBT", edition{byteOrder: binary.LittleEndian})
)

func definition(name, title string, e edition) format.Definition {
	graph := unity.Graph
	graph.IsReserved = func(key string) bool { return key == nameKey || key == versionKey || unity.Graph.IsReserved(key) }
	return format.Definition{
		Name: name, Title: title, Extension: ".dat", ByName: true, HasWires: true, Graph: &graph,
		New:    func(limits limit.Limits) format.Codec { return codec{e, limits} },
		Damage: format.Damage{Flaws: codec{edition: e}.flaws, SetCount: codec{edition: e}.setCount},
	}
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

type edition struct {
	byteOrder
	isJava bool
}

type tag uint8

const (
	tagEnd tag = iota
	tagByte
	tagShort
	tagInt
	tagLong
	tagFloat
	tagDouble
	tagByteArray
	tagString
	tagList
	tagCompound
	tagIntArray
	tagLongArray
)

// wireOf is 0 for the tags that JSON shows.
var wireOf = [...]format.Wire{
	tagByte: wires.Int8, tagShort: wires.Int16, tagInt: wires.Int32, tagLong: wires.Int64, tagFloat: wires.Float32, tagDouble: wires.Float64,
	tagByteArray: wires.Bytes, tagIntArray: format.NewWire("int-array"), tagLongArray: format.NewWire("long-array"),
}

// size is that of an integer, in bytes.
func (t tag) size() int { return 1 << (t - tagByte) }

// item is the tag of an array's numbers.
func (t tag) item() tag { return t - tagIntArray + tagInt }

// What comes before the root is in its first members. Their wire tells them from tags of the same names.
const (
	nameKey    = "$name"
	versionKey = "$storageVersion"
)

var inHeader = format.NewWire("header")

const (
	headerSize = 8
	// The tag of an empty list's items is in its style, clear of the bit that package wires has.
	itemShift = 1
)

type codec struct {
	edition
	limits limit.Limits
}

func (c codec) reader(data []byte) *reader {
	return &reader{Cursor: cursor.Cursor{Data: data, Limits: c.limits}, edition: c.edition}
}

func (c codec) Sniff(data []byte) bool {
	r := c.reader(data[:min(len(data), evidence.Enough)])
	r.tally = &evidence.Tally{}
	r.file()
	return r.tally.Convinces(r.Err == nil, false) && !r.hasOddName
}

func (c codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	r := c.reader(data)
	v := r.file()
	if r.Err != nil {
		return schema.Value{}, r.Err
	}
	return format.Rebuilt(v, root, func(part schema.Value, t *schema.Type) schema.Value {
		if n, isInteger := part.Uint(); t.Kind == schema.KindBool && isInteger && n <= 1 {
			return schema.Bool(n == 1)
		}
		return part
	}), nil
}

func (c codec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	if v.Kind() != schema.ObjectValue {
		return nil, errors.New("the root of an NBT file is a compound")
	}
	var name, version schema.Value
	var tags []schema.Member
	for _, m := range v.Members() {
		switch isHeader := format.WireOf(m.Value) == inHeader; {
		case isHeader && m.Key == nameKey:
			name = m.Value
		case isHeader && m.Key == versionKey && !c.isJava:
			version = m.Value
		default:
			tags = append(tags, m)
		}
	}
	w := writer{edition: c.edition}
	if version.Exists() {
		w.integer(tagInt, version)
		w.count(0)
	}
	w.out = append(w.out, byte(tagCompound))
	w.text(name.Text())
	w.compound(tags)
	if version.Exists() {
		c.PutUint32(w.out[4:], uint32(len(w.out)-headerSize))
	}
	return w.out, w.err
}

func (c codec) flaws(file []byte, maxSize, maxDepth int) []format.Flaw {
	const levelSize = 5
	if _, err := c.Decode(file, nil); err != nil {
		return nil
	}
	with := func(name, what string, t tag, payload []byte) format.Flaw {
		return format.Flaw{Name: name, What: "with " + what, Make: func() []byte {
			w := writer{edition: c.edition}
			w.out = append(append(w.out, file[:len(file)-1]...), byte(t))
			w.text(format.UnknownKey)
			w.out = append(append(w.out, payload...), byte(tagEnd))
			if c.reader(file).hasHeader() {
				c.PutUint32(w.out[4:], uint32(len(w.out)-headerSize))
			}
			return w.out
		}}
	}
	return append(flaw.Deep(c, file, maxSize, maxDepth, levelSize),
		with("unknown-tag", "a tag of an unknown type", tagLongArray+1, nil),
		with("list-of-ends", "a list of two billion items that take no bytes", tagList, c.AppendUint32([]byte{byte(tagEnd)}, math.MaxInt32)),
		with("huge-array", "an array that is said to hold two billion longs", tagLongArray, c.AppendUint32(nil, math.MaxInt32)),
	)
}

func (c codec) setCount(file, longer []byte, count uint64) []byte {
	r := c.reader(file)
	r.notesCounts = true
	r.file()
	return flaw.Recount(file, longer, r.counts, func([]byte) []byte { return c.AppendUint32(nil, uint32(min(count, math.MaxUint32))) })
}
