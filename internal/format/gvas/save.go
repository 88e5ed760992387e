package gvas

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// usualTail says that no GUID follows the properties.
const usualTail = "\x00\x00\x00\x00"

func readSave(data []byte, hints map[string]string, limits limit.Limits) (schema.Value, error) {
	d := unreal.NewDecoder(data, unreal.Dialect{}, limits)
	if !bytes.HasPrefix(data, []byte(magic)) {
		return readHeaderless(data, d.Str(), d.Offset(), hints, limits)
	}
	header := readHeader(d)
	if d.Err() != nil {
		return schema.Value{}, d.Err()
	}
	v, _, err := readBody(data, header, d.Offset(), hints, limits)
	return v, err
}

// readHeaderless tries each layout of tags, since nothing says which it is, and keeps the one that leaves least raw.
func readHeaderless(data []byte, class schema.Value, start int, hints map[string]string, limits limit.Limits) (best schema.Value, err error) {
	leastRaw := 0
	for _, ue4 := range []int64{400, 498, 502, 522} {
		header := schema.Object(member("saveVersion", schema.Int(withoutHeader)), member("ue4", schema.Int(ue4)), member("class", class))
		v, raw, failure := readBody(data, header, start, hints, limits)
		if failure == nil && (!best.Exists() || raw < leastRaw) {
			best, leastRaw = v, raw
		}
		err = cmp.Or(err, failure)
	}
	if best.Exists() {
		return best, nil
	}
	return best, err
}

func member(key string, v schema.Value) schema.Member { return schema.Member{Key: key, Value: v} }

func readBody(data []byte, header schema.Value, start int, hints map[string]string, limits limit.Limits) (v schema.Value, raw int, err error) {
	d := unreal.NewDecoder(data, unreal.SaveDialect(header), limits)
	d.Hints = hints
	d.Seek(start, len(data))
	members := []schema.Member{member("header", header)}
	switch body, listAt := data[start:], unreal.FindProperties(data[start:]); {
	case listAt >= 0:
		members = append(members, readPrefix(d, body, listAt)...)
	case unreal.LooksEncrypted(body):
		return v, 0, limit.Errorf(start, "what follows the header is encrypted, or compressed in the game's own way; %w", errPacked)
	case isGamesOwn(body):
		return schema.Object(append(members, member("tail", d.KeepRaw(len(body))))...), d.Raw(), nil
	default:
		d.Take(len(usualControl(d.Dialect))) // and reading on says what is wrong
	}
	members = append(members, member("properties", d.Properties(header.Get("class").Text())))
	if tail := data[d.Offset():]; len(tail) > 0 && len(tail) < len(usualTail) && isZero(tail) {
		d.Fail("the file is cut off: it ends %d bytes after the properties, and not %d", len(tail), len(usualTail))
	} else if string(tail) != usualTail {
		members = append(members, member("tail", d.KeepRaw(len(tail))))
	}
	return schema.Object(append(members, member("types", d.Types()))...), d.Raw(), d.Err()
}

func isZero(data []byte) bool { return len(bytes.TrimLeft(data, "\x00")) == 0 }

// isGamesOwn tells a class that writes no properties at all from a file that is cut off in its first tag, or wiped.
func isGamesOwn(body []byte) bool {
	const longestTagStart = 160
	return len(body) > longestTagStart && !isZero(body[longestTagStart:])
}

func usualControl(dialect unreal.Dialect) []byte {
	if dialect.UE5 >= unreal.UE5ControlBytes {
		return []byte{0}
	}
	return nil
}

// readPrefix reads what comes before the properties: a game's own bytes, perhaps ending with the size of the rest, and the engine's control bytes.
func readPrefix(d *unreal.Decoder, body []byte, listAt int) (members []schema.Member) {
	const secondControlByte = 0x02
	controlSize := min(len(usualControl(d.Dialect)), listAt)
	if controlSize > 0 && listAt == 2 && body[0]&secondControlByte != 0 {
		controlSize++
	}
	switch size := listAt - controlSize; {
	case size >= 4 && int(binary.LittleEndian.Uint32(body[size-4:])) == len(body)-size:
		members = append(members, member("prefix", d.KeepRaw(size-4)), member("sizeAfterPrefix", schema.Bool(true)))
		d.Take(4)
	case size > 0:
		members = append(members, member("prefix", d.KeepRaw(size)))
	}
	if control := d.Take(controlSize); !bytes.Equal(control, usualControl(d.Dialect)) {
		members = append(members, member("control", schema.Bytes(control)))
	}
	return members
}

// writeSave writes a save with no wrapper. The type of its properties may be nil.
func writeSave(v schema.Value, properties *schema.Type, hints map[string]string) ([]byte, error) {
	if !v.Get("properties").Exists() && !v.Get("tail").Exists() {
		return nil, fmt.Errorf(`%s is not a GVAS save, which is an object with "properties"`, v.Brief())
	}
	header := v.Get("header")
	if !v.Get("types").Exists() && v.Get("properties").Exists() {
		header = withDefaults(header, classOf(properties))
	}
	e := unreal.NewEncoder(unreal.SaveDialect(header), v.Get("types"))
	e.Hints = hints
	e.Declare(header.Get("class").Text(), properties)
	e.PutMember("header", unreal.Codec{Write: writeHeader}, header)
	writeBytes(e, v, "prefix", nil)
	if v.Get("sizeAfterPrefix").Bool() {
		start := e.Begin()
		writeRest(e, v, header)
		e.End(start)
	} else {
		writeRest(e, v, header)
	}
	return e.Out, e.Err()
}

func writeRest(e *unreal.Encoder, v, header schema.Value) {
	if properties := v.Get("properties"); properties.Exists() {
		writeBytes(e, v, "control", usualControl(e.Dialect))
		e.PutMember("properties", unreal.Properties(header.Get("class").Text()), properties)
	}
	writeBytes(e, v, "tail", []byte(usualTail))
}

func writeBytes(e *unreal.Encoder, v schema.Value, key string, usual []byte) {
	if given := v.Get(key); given.Exists() {
		e.PutMember(key, unreal.Rest, given)
	} else {
		e.Out = append(e.Out, usual...)
	}
}
