package msgpack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"unicode/utf8"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/evidence"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "msgpack".
var Definition = format.Definition{
	Name: "msgpack", Title: "MessagePack", Extension: ".msgpack", ByName: true, HasWires: true, Dialects: &wires.Dialects,
	New:    func(limits limit.Limits) format.Codec { return codec{limits} },
	Damage: format.Damage{Flaws: flaws, SetCount: setCount},
}

var (
	timestamp = format.NewWire("timestamp")
	extension = format.NewWire("ext")
)

const timestampType = -1

type codec struct{ limits limit.Limits }

func isMap(code byte) bool {
	return msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32
}

func isArray(code byte) bool {
	return msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32
}

func (c codec) Sniff(data []byte) bool {
	data = data[:min(len(data), evidence.Enough)]
	if utf8.Valid(data) || (!isMap(data[0]) && !isArray(data[0])) {
		return false
	}
	r := newReader(data, c.limits)
	r.tally = &evidence.Tally{}
	r.value()
	return r.tally.Convinces(r.End() == nil, errors.Is(r.Err, cursor.ErrCutOff))
}

func (c codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	r := newReader(data, c.limits)
	v := r.value()
	if err := r.End(); err != nil {
		return schema.Value{}, err
	}
	return wires.Paired(v, root), nil
}

func (codec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	var out bytes.Buffer
	err := write(msgpack.NewEncoder(&out), v)
	return out.Bytes(), err
}

func flaws(file []byte, maxSize, maxDepth int) []format.Flaw {
	whole := func(name, what string, data ...byte) format.Flaw {
		return format.Flaw{Name: name, What: what, Make: func() []byte { return data }}
	}
	return append(flaw.Deep(codec{}, file, maxSize, maxDepth, 1),
		whole("huge-string", "with a string that is said to be 2 GB long", msgpcode.FixedMapLow|1, msgpcode.Str32, 0x7f, 0xff, 0xff, 0xff),
		whole("unused-code", "with the one code that MessagePack never uses", msgpcode.FixedMapLow|1, msgpcode.FixedStrLow, 0xc1),
	)
}

func setCount(file, longer []byte, count uint64) []byte {
	r := newReader(file, limit.Limits{})
	r.notesCounts = true
	r.value()
	return flaw.Recount(file, longer, r.counts, func(old []byte) []byte {
		code := msgpcode.Array32
		if isMap(old[0]) {
			code = msgpcode.Map32
		}
		return binary.BigEndian.AppendUint32([]byte{code}, uint32(min(count, math.MaxUint32)))
	})
}
