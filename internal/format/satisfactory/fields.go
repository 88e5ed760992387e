package satisfactory

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// fields is a run of values that become members of an object, beside others.
type fields []unreal.Field

func field(name string, codec unreal.Codec) unreal.Field {
	return unreal.Field{Name: name, Codec: codec}
}

// when returns the fields with more of them, if a version has those.
func (fs fields) when(present bool, more ...unreal.Field) fields {
	if !present {
		return fs
	}
	return append(fs[:len(fs):len(fs)], more...)
}

func (fs fields) lacks(m schema.Member) bool {
	return !slices.ContainsFunc(fs, func(f unreal.Field) bool { return f.Name == m.Key })
}

// record is the fields as an object of their own.
func (fs fields) record() unreal.Codec {
	return unreal.Codec{Read: fs.readObject, Write: fs.write}
}

func (fs fields) readObject(d *unreal.Decoder) schema.Value { return d.Record(fs) }

func listOf(item ...unreal.Field) unreal.Codec { return unreal.ListOf(fields(item).record()) }

// read appends the fields to members, but for any whose codec gives no value.
func (fs fields) read(d *unreal.Decoder, members []schema.Member) []schema.Member {
	for i := range fs {
		if v := fs[i].Codec.Read(d); v.Exists() {
			members = append(members, schema.Member{Key: fs[i].Name, Value: v})
		}
	}
	return members
}

func (fs fields) write(e *unreal.Encoder, object schema.Value) {
	for i := range fs {
		e.PutMember(fs[i].Name, fs[i].Codec, object.Get(fs[i].Name))
	}
}

// flag is a 4-byte boolean. One that is neither 0 nor 1 stays a number.
var flag = unreal.Codec{
	Read: func(d *unreal.Decoder) schema.Value {
		n := d.I32()
		if n == 0 || n == 1 {
			return schema.Bool(n == 1)
		}
		return schema.Int(int64(n))
	},
	Write: func(e *unreal.Encoder, v schema.Value) {
		if v.Kind() == schema.IntValue {
			e.Put(unreal.I32, v)
		} else {
			e.Put(unreal.Bool32, v)
		}
	},
}

// ifSet is a 4-byte boolean and then, if it is true, a value. Otherwise there is no member.
func ifSet(codec unreal.Codec) unreal.Codec {
	return unreal.Codec{
		Read: func(d *unreal.Decoder) schema.Value {
			if !d.Bool32() {
				return schema.Value{}
			}
			return codec.Read(d)
		},
		Write: func(e *unreal.Encoder, v schema.Value) {
			e.Bool32(v.Exists())
			if v.Exists() {
				e.Put(codec, v)
			}
		},
	}
}

// layouts are the ways to read the rest of a span whose meaning the file does not state.
// A value's members say which it has.
type layouts []fields

// read takes the first layout that uses the whole span, or keeps it raw. If nothing is left there is no value.
func (ls layouts) read(d *unreal.Decoder) schema.Value {
	if d.Left() == 0 {
		return schema.Value{}
	}
	for _, l := range ls {
		if v, fits := d.Try(d.Left(), l.record()); fits {
			return v
		}
	}
	return d.KeepRaw(d.Left())
}

func (ls layouts) write(e *unreal.Encoder, v schema.Value) {
	if !v.Exists() {
		return
	}
	for _, l := range ls {
		if v.Get(l[0].Name).Exists() && !slices.ContainsFunc(v.Members(), l.lacks) {
			l.write(e, v)
			return
		}
	}
	e.Fail("the value has none of the layouts that can stand here")
}

func (ls layouts) codec() unreal.Codec { return unreal.Codec{Read: ls.read, Write: ls.write} }

// ref names an object of a level, or with no level a class or an asset. Null has neither.
var (
	ref  = unreal.Record(field("level", unreal.Str), field("path", unreal.Str))
	refs = unreal.ListOf(ref)
)

// onlyRaw writes raw bytes, or nothing for no value.
var onlyRaw = layouts{}.codec()
