package gvas

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"regexp"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

const magic = "GVAS"

// The save versions.
const (
	withoutHeader      = 0 // the file starts at the class
	withCustomVersions = 2
	withUE5Version     = 3
)

func field(name string, c unreal.Codec) unreal.Field { return unreal.Field{Name: name, Codec: c} }

var engineVersion = unreal.Record(
	field("major", unreal.U16), field("minor", unreal.U16), field("patch", unreal.U16),
	field("changelist", unreal.U32), field("branch", unreal.Str))

// customVersionLayouts has the key and the value of an entry, by format.
var customVersionLayouts = map[int64][2]unreal.Codec{
	1: {unreal.U32, unreal.I32},
	2: {unreal.Guid, unreal.Record(field("version", unreal.I32), field("name", unreal.Str))},
	3: {unreal.Guid, unreal.I32},
}

// eachField visits the fields of a header in order. Visit returns the field's value, on which later ones depend.
func eachField(visit func(name string, c unreal.Codec) schema.Value, fail func(format string, args ...any)) {
	version := number(visit("saveVersion", unreal.I32))
	visit("ue4", unreal.I32)
	if version >= withUE5Version {
		visit("ue5", unreal.I32)
	}
	visit("engine", engineVersion)
	if version >= withCustomVersions {
		format := number(visit("customVersionFormat", unreal.I32))
		layout, known := customVersionLayouts[format]
		if !known {
			fail("the header is damaged, or is a game's own: the format of its custom versions is %d, not 1, 2 or 3", format)
			return
		}
		visit("customVersions", unreal.MapOf(layout[0], layout[1]))
	}
	visit("class", unreal.Str)
}

func number(v schema.Value) int64 {
	n, _ := v.Int()
	return n
}

func readHeader(d *unreal.Decoder) schema.Value {
	var members []schema.Member
	d.Take(len(magic))
	eachField(func(name string, c unreal.Codec) schema.Value {
		v := c.Read(d)
		if name == "saveVersion" && number(v) <= withoutHeader {
			d.Fail("the header is damaged: the save version is %s", v)
		}
		members = append(members, schema.Member{Key: name, Value: v})
		return v
	}, d.Fail)
	return schema.Object(members...)
}

func writeHeader(e *unreal.Encoder, header schema.Value) {
	if number(header.Get("saveVersion")) == withoutHeader {
		e.PutMember("class", unreal.Str, header.Get("class"))
		return
	}
	e.Out = append(e.Out, magic...)
	eachField(func(name string, c unreal.Codec) schema.Value {
		e.PutMember(name, c, header.Get(name))
		return header.Get(name)
	}, e.Fail)
}

// withDefaults completes a header from a hand-written schema: as UE 4.27 writes it, or UE 5 if it has that package version.
func withDefaults(header schema.Value, class string) schema.Value {
	saveVersion, major, minor := int64(withCustomVersions), int64(4), int64(27)
	if header.Get("ue5").Exists() {
		saveVersion, major, minor = withUE5Version, 5, 0
	}
	engine := completed(header.Get("engine"), []schema.Member{
		{Key: "major", Value: schema.Int(major)}, {Key: "minor", Value: schema.Int(minor)}, {Key: "patch", Value: schema.Int(0)},
		{Key: "changelist", Value: schema.Int(0)}, {Key: "branch", Value: schema.String("")},
	})
	return completed(header, []schema.Member{
		{Key: "saveVersion", Value: schema.Int(saveVersion)},
		{Key: "ue4", Value: schema.Int(522)},
		{Key: "customVersionFormat", Value: schema.Int(3)},
		{Key: "customVersions", Value: schema.Object(schema.Member{Key: unreal.EditorVersion, Value: schema.Int(40)})},
		{Key: "class", Value: schema.String(class)},
	}).With("engine", engine)
}

func completed(v schema.Value, defaults []schema.Member) schema.Value {
	for _, m := range defaults {
		if !v.Get(m.Key).Exists() {
			v = v.With(m.Key, m.Value)
		}
	}
	return v
}

// magicOffset returns where the header starts, which a game's own bytes may come before, or -1.
func magicOffset(data []byte) int {
	const farthest = 1024
	if bytes.HasPrefix(data, []byte(magic)) {
		return 0
	}
	// A gzip or zlib stream may store its content as it is.
	if len(data) < 2 || (data[0] == 0x1f && data[1] == 0x8b) || (data[0] == 0x78 && binary.BigEndian.Uint16(data)%31 == 0) {
		return -1
	}
	for at := 1; at <= farthest && at+12 <= len(data); at++ {
		version, ue4 := binary.LittleEndian.Uint32(data[at+4:]), binary.LittleEndian.Uint32(data[at+8:])
		if string(data[at:at+len(magic)]) == magic && version-1 < withUE5Version && ue4 < 1000 {
			return at
		}
	}
	return -1
}

var className = regexp.MustCompile(`^[\w/.]+$`)

// startsAtClass recognises a save from before there was a header.
func startsAtClass(data []byte) bool {
	const enough = 4096
	d := unreal.NewDecoder(data[:min(len(data), enough)], unreal.Dialect{}, limit.Limits{})
	class := d.Str().Text()
	return className.MatchString(class) && unreal.FindProperties(d.Take(d.Left())) == 0
}

// usualTail says that no GUID follows the properties.
const usualTail = "\x00\x00\x00\x00"

func (r *reading) readSave(data []byte) (schema.Value, error) {
	d := unreal.NewDecoder(data, unreal.Dialect{}, r.limits)
	if !bytes.HasPrefix(data, []byte(magic)) {
		return r.readHeaderless(data, d.Str(), d.Offset())
	}
	header := readHeader(d)
	if d.Err() != nil {
		return schema.Value{}, d.Err()
	}
	v, _, err := r.readBody(data, header, d.Offset())
	return v, err
}

// readHeaderless tries each layout of tags, since nothing says which it is, and keeps the one that leaves least raw.
func (r *reading) readHeaderless(data []byte, class schema.Value, start int) (best schema.Value, err error) {
	leastRaw := 0
	for _, ue4 := range []int64{400, 498, 502, 522} {
		header := schema.Object(member("saveVersion", schema.Int(withoutHeader)), member("ue4", schema.Int(ue4)), member("class", class))
		v, unread, failure := r.readBody(data, header, start)
		if failure == nil && (!best.Exists() || unread < leastRaw) {
			best, leastRaw = v, unread
		}
		err = cmp.Or(err, failure)
	}
	if best.Exists() {
		return best, nil
	}
	return best, err
}

func member(key string, v schema.Value) schema.Member { return schema.Member{Key: key, Value: v} }

func (r *reading) readBody(data []byte, header schema.Value, start int) (v schema.Value, unread int, err error) {
	d := unreal.NewDecoder(data, unreal.Dialect{}, r.limits)
	arrays, class := r.newOpener(unreal.SaveDialect(header), d), header.Get("class").Text()
	d.Dialect = arrays.dialect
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
	members = append(members, member("properties", d.Properties(class)))
	if tail := data[d.Offset():]; len(tail) > 0 && len(tail) < len(usualTail) && isZero(tail) {
		d.Fail("the file is cut off: it ends %d bytes after the properties, and not %d", len(tail), len(usualTail))
	} else if string(tail) != usualTail {
		members = append(members, member("tail", arrays.openedOr(d.KeepRaw(len(tail)), unreal.TailScope(class), tail, 0)))
	}
	members = append(members, member("types", d.Types()))
	return schema.Object(members...).With(unreal.NestedKey, arrays.framing()), d.Raw(), d.Err()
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
func (w *writing) writeSave(v schema.Value, properties *schema.Type) ([]byte, error) {
	if !v.Get("properties").Exists() && !v.Get("tail").Exists() {
		return nil, fmt.Errorf(`%s is not a GVAS save, which is an object with "properties"`, v.Brief())
	}
	header := v.Get("header")
	if !v.Get("types").Exists() && v.Get("properties").Exists() {
		header = withDefaults(header, classOf(properties))
	}
	arrays, class := w.newCloser(unreal.SaveDialect(header), v.Get(unreal.NestedKey)), header.Get("class").Text()
	e := unreal.NewEncoder(arrays.dialect, v.Get("types"))
	e.Declare(class, properties)
	e.PutMember("header", unreal.Codec{Write: writeHeader}, header)
	writeBytes(e, v, "prefix", nil)
	isSized, start := v.Get("sizeAfterPrefix").Bool(), 0
	if isSized {
		start = e.Begin()
	}
	if v.Get("properties").Exists() {
		writeBytes(e, v, "control", usualControl(e.Dialect))
		e.PutMember("properties", unreal.Properties(class), v.Get("properties"))
	}
	if tail := v.Get("tail"); tail.Exists() {
		e.PutMember("tail", arrays.rest(unreal.TailScope(class)), tail)
	} else {
		e.Out = append(e.Out, usualTail...)
	}
	if isSized {
		e.End(start)
	}
	return e.Out, e.Err()
}

func writeBytes(e *unreal.Encoder, v schema.Value, key string, usual []byte) {
	if given := v.Get(key); given.Exists() {
		e.PutMember(key, unreal.Rest, given)
	} else {
		e.Out = append(e.Out, usual...)
	}
}
