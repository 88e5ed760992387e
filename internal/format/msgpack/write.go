package msgpack

import (
	"cmp"
	"fmt"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

func write(e *msgpack.Encoder, v schema.Value) error {
	switch v.Kind() {
	case schema.BoolValue:
		return e.EncodeBool(v.Bool())
	case schema.IntValue, schema.FloatValue:
		return writeNumber(e, v)
	case schema.StringValue:
		return writeText(e, v)
	case schema.ListValue, schema.ObjectValue:
		return writeContainer(e, v)
	}
	return e.EncodeNil()
}

func writeNumber(e *msgpack.Encoder, v schema.Value) error {
	if wires.IsFloat(v) && format.WireOf(v) == wires.Float32 {
		f, err := wires.AsSingle(v)
		return cmp.Or(err, e.EncodeFloat32(f))
	}
	if f, _ := v.Float(); wires.IsFloat(v) {
		return e.EncodeFloat64(f)
	}
	if n, fits := v.Uint(); fits {
		return e.EncodeUint(n)
	}
	n, _ := v.Int()
	return e.EncodeInt(n)
}

func writeText(e *msgpack.Encoder, v schema.Value) error {
	if data, isBytes := wires.AsBytes(v); isBytes {
		return cmp.Or(e.EncodeBytesLen(len(data)), writeRaw(e, data)) // EncodeBytes takes no bytes for nil
	}
	if format.WireOf(v) != timestamp {
		return e.EncodeString(v.Text())
	}
	instant, err := time.Parse(time.RFC3339Nano, v.Text())
	switch {
	case err != nil:
		return e.EncodeString(v.Text())
	case instant.UTC().Format(time.RFC3339Nano) != v.Text():
		return fmt.Errorf("a timestamp has no zone and no trailing zeros, so it cannot be %s", v.Brief())
	}
	return e.EncodeTime(instant)
}

func writeRaw(e *msgpack.Encoder, data []byte) error {
	_, err := e.Writer().Write(data)
	return err
}

func writeContainer(e *msgpack.Encoder, v schema.Value) error {
	if format.WireOf(v) == extension && v.Len() == 2 && v.Get("ext").Kind() == schema.IntValue {
		if data, isBytes := v.Get("data").Bytes(); isBytes {
			number, err := wires.AsSigned(v.Get("ext"), 8)
			return cmp.Or(err, e.EncodeExtHeader(int8(number), len(data)), writeRaw(e, data))
		}
	}
	entries, isMap := format.Entries(v)
	if !isMap {
		err := e.EncodeArrayLen(v.Len())
		for _, item := range v.Items() {
			err = cmp.Or(err, write(e, item))
		}
		return err
	}
	err := e.EncodeMapLen(len(entries))
	for _, entry := range entries {
		err = cmp.Or(err, write(e, entry.Key), write(e, entry.Value))
	}
	return err
}
