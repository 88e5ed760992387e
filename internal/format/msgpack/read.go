package msgpack

import (
	"bytes"
	"encoding/binary"
	"time"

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

type reader struct {
	cursor.Cursor
	source  bytes.Reader
	decoder *msgpack.Decoder

	tally       *evidence.Tally
	notesCounts bool
	counts      []flaw.Span
}

func newReader(data []byte, limits limit.Limits) *reader {
	r := &reader{Cursor: cursor.Cursor{Data: data, Limits: limits}}
	r.decoder = msgpack.NewDecoder(&r.source) // it does not read ahead in a bytes.Reader
	return r
}

// token has the decoder read at the cursor. The code is known by then, so it can only fail at the file's end.
func token[T any](r *reader, decode func() (T, error)) T {
	r.source.Reset(r.Rest())
	result, err := decode()
	if err != nil {
		r.Failf("%w", cursor.ErrCutOff)
		return result
	}
	r.Offset = len(r.Data) - r.source.Len()
	return result
}

func (r *reader) value() schema.Value {
	r.CountValue()
	code := token(r, r.decoder.PeekCode)
	if isMap(code) || isArray(code) {
		return r.container(code)
	}
	v := r.scalar(code)
	if r.Err == nil {
		r.tally.Value(v)
	}
	return v
}

func (r *reader) scalar(code byte) schema.Value {
	switch d := r.decoder; {
	case code == msgpcode.Nil:
		r.Byte()
		return schema.Null()
	case code == msgpcode.True || code == msgpcode.False:
		return schema.Bool(token(r, d.DecodeBool))
	case code == msgpcode.Float:
		return wires.Single(token(r, d.DecodeFloat32))
	case code == msgpcode.Double:
		return wires.Double(token(r, d.DecodeFloat64))
	case code == msgpcode.Uint64:
		return wires.Integer(schema.Uint(token(r, d.DecodeUint64)))
	case msgpcode.IsFixedNum(code) || (code >= msgpcode.Uint8 && code <= msgpcode.Int64):
		return wires.Integer(schema.Int(token(r, d.DecodeInt64)))
	case msgpcode.IsString(code):
		return schema.String(string(r.Take(uint64(token(r, d.DecodeBytesLen)))))
	case msgpcode.IsBin(code):
		return wires.Bytes.On(schema.Bytes(r.Take(uint64(token(r, d.DecodeBytesLen)))))
	case msgpcode.IsExt(code):
		return r.extension()
	}
	r.Failf("MessagePack has no code %#x", code)
	return schema.Null()
}

func (r *reader) extension() schema.Value {
	var number int8
	size := token(r, func() (size int, err error) {
		number, size, err = r.decoder.DecodeExtHeader()
		return size, err
	})
	data := r.Take(uint64(size))
	if instant, isTime := timeOf(data); number == timestampType && isTime {
		return timestamp.On(schema.String(instant.Format(time.RFC3339Nano)))
	}
	return extension.On(schema.Object(
		schema.Member{Key: "ext", Value: wires.Int8.On(schema.Int(int64(number)))},
		schema.Member{Key: "data", Value: wires.Bytes.On(schema.Bytes(data))},
	))
}

// timeOf reads a timestamp that RFC 3339 can spell. The library would let a wrong one pass as another time.
func timeOf(data []byte) (time.Time, bool) {
	const secondBits, year0, year10000 = 34, -62167219200, 253402300800
	var seconds, nanoseconds int64
	switch big := binary.BigEndian; len(data) {
	case 4:
		seconds = int64(big.Uint32(data))
	case 8:
		seconds, nanoseconds = int64(big.Uint64(data)&(1<<secondBits-1)), int64(big.Uint64(data)>>secondBits)
	case 12:
		seconds, nanoseconds = int64(big.Uint64(data[4:])), int64(big.Uint32(data))
	default:
		return time.Time{}, false
	}
	return time.Unix(seconds, nanoseconds).UTC(), nanoseconds < 1e9 && seconds >= year0 && seconds < year10000
}

func (r *reader) count(decode func() (int, error)) int {
	start := r.Offset
	count := token(r, decode)
	if r.notesCounts {
		r.counts = append(r.counts, flaw.Span{Start: start, End: r.Offset})
	}
	return count
}

func (r *reader) container(code byte) schema.Value {
	defer r.Leave()
	if !r.Enter() {
		return schema.Null()
	}
	if isArray(code) {
		var items []schema.Value
		for left := r.count(r.decoder.DecodeArrayLen); left > 0 && r.Err == nil; left-- {
			items = append(items, r.value())
		}
		return schema.List(items...)
	}
	var entries []format.Entry
	for left := r.count(r.decoder.DecodeMapLen); left > 0 && r.Err == nil; left-- {
		key := r.value()
		r.tally.Key(key)
		entries = append(entries, format.Entry{Key: key, Value: r.value()})
	}
	return format.Map(entries)
}
