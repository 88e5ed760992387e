package cbor

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/evidence"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "cbor".
var Definition = format.Definition{
	Name: "cbor", Title: "CBOR", Extension: ".cbor", ByName: true, HasWires: true, Dialects: &wires.Dialects, Graph: &graph,
	New:    func(limits limit.Limits) format.Codec { return codec{limits: limits} },
	Damage: format.Damage{Flaws: flaws, SetCount: setCount},
}

// The major types, in their place in an item's first byte.
const (
	majorUnsigned byte = iota << 5
	majorNegative
	majorBytes
	majorText
	majorArray
	majorMap
	majorTag
	majorSimple

	majorMask = majorSimple
)

// What the rest of that byte can say.
const (
	isFalse byte = iota + 20
	isTrue
	isNull
	isUndefined
	oneByte
	twoBytes
	fourBytes
	eightBytes

	indefinite byte = 31
)

const (
	stop            = majorSimple | indefinite
	selfDescribed   = "\xd9\xd9\xf7"
	selfDescribeTag = 55799
	negativeBignum  = 3
)

// The members of any other tag than those in [wireOfTag].
const (
	tagKey     = "$tag"
	contentKey = "value"
)

// graph keeps the trace from making up tags.
var graph = func() format.Graph {
	g := unity.Graph
	g.IsReserved = func(key string) bool { return key == tagKey || unity.Graph.IsReserved(key) }
	return g
}()

// The bits of spelling, after the one that package wires has.
const (
	asHalf uint16 = 2 << iota
	asIndefinite
	afterSelfDescribe
)

var (
	tagged    = format.NewWire("tagged")
	undefined = format.NewWire("undefined")
	simple    = format.NewWire("simple")

	// The commonest tags ride on their content, where that has no wire to lose.
	wireOfTag = map[uint64]format.Wire{0: format.NewWire("date-time"), 1: format.NewWire("epoch"), 258: format.NewWire("finite-set")}
)

func suitsTag(number uint64, v schema.Value) bool {
	switch wire := format.WireOf(v); {
	case wire != 0 && wire != wireOfTag[number] && wire != wires.Float64:
		return false
	case number == 0:
		return v.Kind() == schema.StringValue
	case number == 1:
		return v.Kind() == schema.IntValue || v.Kind() == schema.FloatValue
	}
	return wireOfTag[number] != 0 && v.Kind() == schema.ListValue
}

type codec struct {
	limits          limit.Limits
	isSelfDescribed bool
}

// Like writes the self-describe tag if the sample has it.
func (c codec) Like(sample []byte) format.Codec {
	c.isSelfDescribed = bytes.HasPrefix(sample, []byte(selfDescribed))
	return c
}

func (c codec) reader(data []byte) *reader {
	return &reader{Cursor: cursor.Cursor{Data: data, Limits: c.limits}}
}

func (c codec) Sniff(data []byte) bool {
	data = data[:min(len(data), evidence.Enough)]
	if bytes.HasPrefix(data, []byte(selfDescribed)) {
		return true
	}
	if utf8.Valid(data) || data[0] < majorArray || data[0] >= majorSimple {
		return false
	}
	r := c.reader(data)
	r.tally = &evidence.Tally{}
	r.value()
	return r.tally.Convinces(r.End() == nil, errors.Is(r.Err, cursor.ErrCutOff))
}

func (c codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	r := c.reader(data)
	v := r.value()
	if err := r.End(); err != nil {
		return schema.Value{}, err
	}
	for format.WireOf(v) == tagged && v.Get(tagKey).Equal(schema.Int(selfDescribeTag)) {
		v = wires.Marked(v.Get(contentKey), afterSelfDescribe)
	}
	return format.Rebuilt(wires.Paired(v, root), root, widened), nil
}

// widened gives all its digits back to a double that a writer stored in fewer bits, since they lost nothing.
func widened(v schema.Value, t *schema.Type) schema.Value {
	if f, _ := v.Float(); t.Kind == schema.KindFloat64 && format.WireOf(v) == wires.Float32 {
		return schema.Float(float64(float32(f))).WithStyle(v.Style())
	}
	return v
}

func (c codec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	var w writer
	if c.isSelfDescribed || v.Style()&afterSelfDescribe != 0 {
		w.out = []byte(selfDescribed)
	}
	w.value(v)
	return w.out, w.err
}

func flaws(file []byte, maxSize, maxDepth int) []format.Flaw {
	const anyTag = majorTag | 6 // one that nothing defines
	tags := format.Deepest / 10
	if maxSize > 0 {
		tags = max(0, min(tags, maxSize-len(file)))
	}
	return append(flaw.Deep(codec{}, file, maxSize, maxDepth, 1),
		format.Flaw{Name: "many-tags", What: "inside very many tags", Large: true, Make: func() []byte {
			return append(bytes.Repeat([]byte{anyTag}, tags), file...)
		}},
		format.Flaw{Name: "huge-string", What: "with a string that is said to be 2 GB long", Make: func() []byte {
			return []byte{majorMap | 1, majorText | fourBytes, 0x7f, 0xff, 0xff, 0xff}
		}},
	)
}

func setCount(file, longer []byte, count uint64) []byte {
	r := codec{}.reader(file)
	r.notesCounts = true
	r.value()
	return flaw.Recount(file, longer, r.counts, func(old []byte) []byte { return appendHead(nil, old[0]&majorMask, count) })
}
