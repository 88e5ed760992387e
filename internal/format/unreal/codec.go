package unreal

import (
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

// A Codec is one layout, in both directions.
type Codec struct {
	Read  func(*Decoder) schema.Value
	Write func(*Encoder, schema.Value)
	// Type describes the values, or is nil if they may be anything.
	Type *schema.Type

	width width
}

var bytesType = &schema.Type{Kind: schema.KindBytes}

var (
	// Rest is all the bytes that remain of the span.
	Rest = Codec{
		Type: bytesType,
		Read: func(d *Decoder) schema.Value { return schema.Bytes(d.Take(d.Left())) },
		Write: func(e *Encoder, v schema.Value) {
			if v.Kind() == schema.ListValue {
				e.repeat(U8, v)
				return
			}
			data, ok := v.Bytes()
			e.expect(ok || IsEmpty(v), v, "bytes in base64")
			e.Out = append(e.Out, data...)
		},
	}
	// ByteList is a count and that many bytes.
	ByteList = Sized(Rest)

	// undecodable stands for a layout that is not known.
	undecodable = Codec{
		Read: func(d *Decoder) schema.Value {
			d.Fail("the layout is not known")
			return schema.Value{}
		},
		Write: func(e *Encoder, v schema.Value) {
			e.expect(false, v, "raw bytes, which is all that this type can hold")
		},
	}
)

// IsEmpty reports whether v is an empty text, list or object. An old tag does not show which of them an empty container is.
func IsEmpty(v schema.Value) bool {
	switch v.Kind() {
	case schema.StringValue:
		return v.Equal(schema.String(""))
	case schema.ListValue, schema.ObjectValue:
		return len(v.Items())+len(v.Members()) == 0
	default:
		return false
	}
}

// A Field is one part of a [Record].
type Field struct {
	Name  string
	Codec Codec
}

// Record returns the layout of an object whose members follow each other with no tags.
func Record(fields ...Field) Codec {
	t := &schema.Type{Kind: schema.KindStruct}
	for _, f := range fields {
		t.Fields = append(t.Fields, &schema.Field{Name: f.Name, Type: f.Codec.Describe()})
	}
	read := func(d *Decoder) schema.Value { return d.Record(fields) }
	if !slices.ContainsFunc(fields, func(f Field) bool { return f.Codec.width == 0 }) {
		read = (&flatRecord{fields}).read
	}
	return Codec{
		Type: t,
		Read: read,
		Write: func(e *Encoder, v schema.Value) {
			if e.expect(v.Kind() == schema.ObjectValue, v, "an object") {
				e.Record(fields, v)
			}
		},
	}
}

// Record reads an object of the fields, but for any whose codec gives no value.
func (d *Decoder) Record(fields []Field) schema.Value {
	room := d.members.slab.Take(len(fields))
	return schema.Object(d.Members(room[:0], fields)...)
}

// Members reads the fields and appends them, but for any whose codec gives no value.
func (d *Decoder) Members(members []schema.Member, fields []Field) []schema.Member {
	d.made(len(fields))
	for i := range fields {
		if v := fields[i].Codec.Read(d); v.Exists() {
			members = append(members, schema.Member{Key: fields[i].Name, Value: v})
		}
	}
	return members
}

// Record writes the members of v that the fields name.
func (e *Encoder) Record(fields []Field, v schema.Value) {
	for _, f := range fields {
		e.PutMember(f.Name, f.Codec, v.Get(f.Name))
	}
}

// Describe returns the type of the codec's values.
func (c Codec) Describe() *schema.Type {
	if c.Type == nil {
		return &schema.Type{Kind: schema.KindAny}
	}
	return c.Type
}

// ListOf returns the layout of a count and that many items.
func ListOf(item Codec) Codec {
	return Codec{
		Type: &schema.Type{Kind: schema.KindList, Elem: item.Describe()},
		Read: func(d *Decoder) schema.Value { return d.repeat(d.Count(1), item) },
		Write: func(e *Encoder, v schema.Value) {
			e.I32(int32(len(v.Items())))
			e.repeat(item, v)
		},
	}
}

func (d *Decoder) repeat(n int, item Codec) schema.Value {
	mark := d.items.mark()
	for ; n > 0 && d.err == nil; n-- {
		d.made(1)
		d.items.push(item.Read(d))
	}
	return schema.List(d.items.since(mark)...)
}

func (e *Encoder) repeat(item Codec, list schema.Value) {
	if e.err != nil || !e.expect(list.Kind() == schema.ListValue || IsEmpty(list), list, "a list") {
		return
	}
	for i, v := range list.Items() {
		e.Put(item, v)
		if e.err != nil {
			e.passed(strconv.Itoa(i))
			return
		}
	}
}

// OptionalOf returns the layout of a four-byte boolean and, if that is true, a value.
func OptionalOf(c Codec) Codec {
	return Codec{
		Type: &schema.Type{Kind: schema.KindOptional, Elem: c.Describe()},
		Read: func(d *Decoder) schema.Value {
			if d.Bool32() {
				return c.Read(d)
			}
			return schema.Null()
		},
		Write: func(e *Encoder, v schema.Value) {
			isSet := v.Exists() && v.Kind() != schema.NullValue
			e.Bool32(isSet)
			if isSet {
				e.Put(c, v)
			}
		},
	}
}

// Sized returns the layout of a size and a value, which stays raw unless it has just that size.
func Sized(c Codec) Codec {
	return Codec{
		Type: c.Type,
		Read: func(d *Decoder) schema.Value { return d.Within(d.Count(1), c) },
		Write: func(e *Encoder, v schema.Value) {
			start := e.Begin()
			e.Put(c, v)
			e.End(start)
		},
	}
}

// choose returns a layout that depends on the dialect. Its type is that of the first.
func choose(holds func(*Dialect) bool, yes, no Codec) Codec {
	pick := func(d *Dialect) *Codec {
		if holds(d) {
			return &yes
		}
		return &no
	}
	return Codec{
		Type:  yes.Type,
		Read:  func(d *Decoder) schema.Value { return pick(&d.Dialect).Read(d) },
		Write: func(e *Encoder, v schema.Value) { pick(&e.Dialect).Write(e, v) },
	}
}

func since(guid string, version int32) func(*Dialect) bool {
	return func(d *Dialect) bool { return d.Custom == nil || d.Custom[guid] >= version }
}
