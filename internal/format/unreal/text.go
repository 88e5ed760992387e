package unreal

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// Text is text that can be translated: flags, a kind, and the members of that kind.
var Text = textCodec()

// variant is some members, of which the last is a number that chooses the rest.
func variant(head []Field, kinds map[int64][]Field) Codec {
	chooser := head[len(head)-1].Name
	return Codec{
		Read: func(d *Decoder) schema.Value {
			mark, kind := d.members.mark(), int64(0)
			for _, f := range head {
				v := f.Codec.Read(d)
				kind, _ = v.Int()
				d.members.push(schema.Member{Key: f.Name, Value: v})
			}
			fields, known := kinds[kind]
			if !known {
				d.Fail("the %s %d has no known layout", chooser, kind)
			}
			if !d.enter() {
				fields = nil
			}
			v := d.record(mark, fields)
			d.depth--
			return v
		},
		Write: func(e *Encoder, v schema.Value) {
			kind, isNumber := v.Get(chooser).Int()
			if fields, known := kinds[kind]; e.expect(isNumber && known, v, "an object with a known "+chooser) {
				e.record(head, v)
				e.record(fields, v)
			}
		},
	}
}

func textCodec() Codec {
	kinds := map[int64][]Field{}
	text := variant([]Field{{"flags", U32}, {"kind", I8}}, kinds)
	argument := textArgument(text, I64, U64)
	formatted := func(argument Codec) []Field { return []Field{{"format", text}, {"arguments", ListOf(argument)}} }
	named := func(argument Codec) Codec { return Record(Field{"name", Str}, Field{"argument", argument}) }
	number := []Field{{"number", argument}, {"options", OptionalOf(numberOptions())}, {"culture", Str}}
	moment := func(styles string) []Field {
		return slices.Concat([]Field{{"ticks", I64}}, fieldsOf(I8, styles), fieldsOf(Str, "zone culture"))
	}

	kinds[-1] = []Field{{"text", choose(since(EditorVersion, 32), OptionalOf(Str), nothing)}}
	kinds[0] = fieldsOf(Str, "namespace key text")
	kinds[1] = formatted(named(argument))
	kinds[2] = formatted(argument)
	kinds[3] = formatted(named(choose(since(releaseVersion, 12), argument, textArgument(text, I32, U32))))
	kinds[4], kinds[5] = number, number
	kinds[6] = append([]Field{{"currency", Str}}, number...)
	kinds[7], kinds[8], kinds[9] = moment("style"), moment("style"), moment("dateStyle timeStyle")
	kinds[10] = []Field{{"source", text}, {"transform", U8}}
	kinds[11] = fieldsOf(Str, "table key")
	return text
}

// textArgument lacks the type 5, a gender, whose width the open parsers dispute. Such a text stays raw.
func textArgument(text, signed, unsigned Codec) Codec {
	kinds := map[int64][]Field{}
	for i, c := range []Codec{signed, unsigned, F32, F64, text} {
		kinds[int64(i)] = []Field{{"value", c}}
	}
	return variant([]Field{{"type", U8}}, kinds)
}

func numberOptions() Codec {
	rest := slices.Concat([]Field{{"grouping", Bool32}, {"rounding", I8}},
		fieldsOf(I32, "minIntegralDigits maxIntegralDigits minFractionalDigits maxFractionalDigits"))
	return choose(since(EditorVersion, 21), Record(append([]Field{{"alwaysSign", Bool32}}, rest...)...), Record(rest...))
}

// nothing is a member that this version does not store.
var nothing = Codec{
	Read: func(*Decoder) schema.Value { return schema.Null() },
	Write: func(e *Encoder, v schema.Value) {
		e.expect(!v.Exists() || v.Kind() == schema.NullValue, v, "null, which is all that this engine version stores here")
	},
}
