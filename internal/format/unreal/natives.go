package unreal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// natives are the engine's structs that are not property lists.
var natives = engineStructs()

func fieldsOf(c Codec, names string) []Field {
	var fields []Field
	for name := range strings.FieldsSeq(names) {
		fields = append(fields, Field{name, c})
	}
	return fields
}

// Alike returns a record whose fields all have one layout. Their names have spaces between them.
func Alike(c Codec, names string) Codec { return Record(fieldsOf(c, names)...) }

func geometry(component Codec) map[string]Codec {
	two, three, four := Alike(component, "X Y"), Alike(component, "X Y Z"), Alike(component, "X Y Z W")
	box := func(corner Codec) Codec {
		return Record(append(fieldsOf(corner, "Min Max"), Field{"IsValid", Bool8})...)
	}
	return map[string]Codec{
		"Vector2D": two, "Vector": three, "Vector4": four, "Quat": four, "Plane": four,
		"Rotator": Alike(component, "Pitch Yaw Roll"), "Matrix": Alike(four, "XPlane YPlane ZPlane WPlane"),
		"Box": box(three), "Box2D": box(two),
	}
}

func engineStructs() map[string]Codec {
	all := map[string]Codec{
		"LinearColor": Alike(F32, "R G B A"), "Color": Alike(U8, "B G R A"),
		"IntPoint": Alike(I32, "X Y"), "IntVector": Alike(I32, "X Y Z"),
		"Vector2f": Alike(F32, "X Y"), "Vector3f": Alike(F32, "X Y Z"), "Vector3d": Alike(F64, "X Y Z"), "Vector4f": Alike(F32, "X Y Z W"),
		"Guid": Guid, "DateTime": I64, "Timespan": I64,
		"GameplayTagContainer": ListOf(Str), "UniqueNetIdRepl": netID(),
		"RichCurveKey": Record(slices.Concat(
			fieldsOf(U8, "InterpMode TangentMode TangentWeightMode"),
			fieldsOf(F32, "Time Value ArriveTangent ArriveTangentWeight LeaveTangent LeaveTangentWeight"))...),
	}
	// The other widths are for games that changed theirs apart from the engine.
	for suffix, component := range map[string]Codec{"": Real, "32": F32, "64": F64} {
		for name, c := range geometry(component) {
			all[name+suffix] = c
		}
	}
	return all
}

// netID is a size that, unless it is zero, is followed by a kind and an id.
func netID() Codec {
	id := fieldsOf(Str, "type id")
	return Codec{
		Read: func(d *Decoder) schema.Value {
			size := d.I32()
			if size == 0 {
				return schema.Null()
			}
			return d.Object(d.Members([]schema.Member{{Key: "size", Value: schema.Int(int64(size))}}, id)...)
		},
		Write: func(e *Encoder, v schema.Value) {
			if v.Kind() == schema.NullValue {
				e.I32(0)
			} else if e.expect(!v.Get("size").Equal(schema.Int(0)), v, "an id with a size") && e.PutMember("size", I32, v.Get("size")) {
				e.Record(id, v)
			}
		},
	}
}

// SoftPath is a reference by name. It is one text in every engine version, "/Game/Map.Map:Actor",
// so that saves compare across versions. Parts that such a text would not give back stay an object.
var SoftPath = choose(func(d *Dialect) bool { return d.UE5 >= ue5AssetPaths },
	choose(since(fortniteVersion, 192), pathOf(utf8Str, "package asset"), pathOf(Str, "package asset")),
	choose(func(d *Dialect) bool { return d.UE4 >= ue4SubPaths }, pathOf(Str, "asset"), Str))

// utf8Str has a length and no NUL.
var utf8Str = Codec{
	Read: func(d *Decoder) schema.Value { return schema.String(string(d.Take(d.Count(1)))) },
	Write: func(e *Encoder, v schema.Value) {
		e.I32(int32(len(v.Text())))
		e.Out = append(e.Out, v.Text()...)
	},
}

func pathOf(subPath Codec, names string) Codec {
	fields := append(fieldsOf(Str, names), Field{"subPath", subPath})
	parts := Record(fields...)
	return Codec{
		Type: textType,
		Read: func(d *Decoder) schema.Value {
			v := parts.Read(d)
			path := joinPath(v)
			if !slices.EqualFunc(v.Members(), splitPath(path, len(fields)), func(m schema.Member, part string) bool {
				return m.Value.Style() == 0 && m.Value.Text() == part
			}) {
				return v
			}
			return schema.String(path)
		},
		Write: func(e *Encoder, v schema.Value) {
			if v.Kind() != schema.StringValue {
				parts.Write(e, v)
				return
			}
			for i, part := range splitPath(v.Text(), len(fields)) {
				fields[i].Codec.Write(e, schema.String(part))
			}
		},
	}
}

func joinPath(parts schema.Value) string {
	path := parts.Get("asset").Text()
	if pkg := parts.Get("package"); pkg.Exists() {
		path = strings.TrimSuffix(pkg.Text()+"."+path, ".None")
	}
	if sub := parts.Get("subPath").Text(); sub != "" {
		return path + ":" + sub
	}
	return path
}

func splitPath(path string, count int) []string {
	asset, sub, _ := strings.Cut(path, ":")
	if count == 2 {
		return []string{asset, sub}
	}
	pkg, asset, _ := strings.Cut(asset, ".")
	return []string{pkg, cmp.Or(asset, "None"), sub}
}

// IsSoftPath reports whether a struct is a soft path, under its name of today or that before UE 4.18.
func IsSoftPath(structName string) bool {
	return slices.Contains([]string{"SoftObjectPath", "SoftClassPath", "StringAssetReference", "StringClassReference"}, structName)
}

// Text is text that can be translated: flags, a kind, and the members of that kind.
var Text = textCodec()

// variant is some members, of which the last is a number that chooses the rest.
func variant(head []Field, kinds map[int64][]Field) Codec {
	chooser := head[len(head)-1].Name
	return Codec{
		Read: func(d *Decoder) schema.Value {
			members := d.Members(make([]schema.Member, 0, 8), head)
			kind, _ := members[len(head)-1].Value.Int()
			fields, known := kinds[kind]
			if !known {
				d.Fail("the %s %d has no known layout", chooser, kind)
			}
			if d.enter() {
				members = d.Members(members, fields)
			}
			d.depth--
			return d.Object(members...)
		},
		Write: func(e *Encoder, v schema.Value) {
			kind, isNumber := v.Get(chooser).Int()
			if fields, known := kinds[kind]; e.expect(isNumber && known, v, "an object with a known "+chooser) {
				e.Record(head, v)
				e.Record(fields, v)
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
