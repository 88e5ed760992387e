package gvas

import (
	"encoding/binary"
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
	if len(data) >= len(magic) && string(data[:len(magic)]) == magic {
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
