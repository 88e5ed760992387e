package unreal

import (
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

func alike(c Codec, names string) Codec { return Record(fieldsOf(c, names)...) }

func geometry(component Codec) map[string]Codec {
	two, three, four := alike(component, "X Y"), alike(component, "X Y Z"), alike(component, "X Y Z W")
	box := func(corner Codec) Codec {
		return Record(append(fieldsOf(corner, "Min Max"), Field{"IsValid", Bool8})...)
	}
	return map[string]Codec{
		"Vector2D": two, "Vector": three, "Vector4": four, "Quat": four, "Plane": four,
		"Rotator": alike(component, "Pitch Yaw Roll"), "Matrix": alike(four, "XPlane YPlane ZPlane WPlane"),
		"Box": box(three), "Box2D": box(two),
	}
}

func engineStructs() map[string]Codec {
	all := map[string]Codec{
		"LinearColor": alike(F32, "R G B A"), "Color": alike(U8, "B G R A"),
		"IntPoint": alike(I32, "X Y"), "IntVector": alike(I32, "X Y Z"),
		"Vector2f": alike(F32, "X Y"), "Vector3f": alike(F32, "X Y Z"), "Vector3d": alike(F64, "X Y Z"), "Vector4f": alike(F32, "X Y Z W"),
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
			size, mark := d.I32(), d.members.mark()
			if size == 0 {
				return schema.Null()
			}
			d.members.push(schema.Member{Key: "size", Value: schema.Int(int64(size))})
			return d.record(mark, id)
		},
		Write: func(e *Encoder, v schema.Value) {
			if v.Kind() == schema.NullValue {
				e.I32(0)
			} else if e.expect(!v.Get("size").Equal(schema.Int(0)), v, "an id with a size") && e.PutMember("size", I32, v.Get("size")) {
				e.record(id, v)
			}
		},
	}
}
