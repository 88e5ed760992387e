package satisfactory

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A classLayout is what some classes write by hand after their properties.
type classLayout struct {
	// words are found in the paths of such classes. With none, any class may be one: a mod's subclass has a name of its own.
	words  []string
	fields fields
}

func vector(of unreal.Codec) unreal.Codec {
	return unreal.Record(field("X", of), field("Y", of), field("Z", of))
}

func quaternion(of unreal.Codec) unreal.Codec {
	return unreal.Record(field("X", of), field("Y", of), field("Z", of), field("W", of))
}

// classLayouts lists the likeliest first. Each has a first field, or a set of fields, of its own.
func classLayouts(version int) []classLayout {
	point := vector(unreal.Real)
	items := field("items", listOf(field("item", inventoryItem(version).record()), field("offset", unreal.F32)))
	bodies := field("bodies", listOf(
		field("bone", unreal.Str), field("position", point), field("rotation", quaternion(unreal.Real)),
		field("angularVelocity", point), field("velocity", point), field("flags", unreal.U8)))
	segments := listOf(
		field("chain", ref), field("conveyor", ref),
		field("spline", listOf(field("location", point), field("arriveTangent", point), field("leaveTangent", point))),
		field("offsetAtStart", unreal.F32), field("startsAt", unreal.F32), field("endsAt", unreal.F32),
		field("firstItem", unreal.I32), field("lastItem", unreal.I32), field("index", unreal.I32))
	wire := fields{field("from", ref), field("to", ref)}
	return []classLayout{
		{[]string{"ConveyorChainActor"}, fields{
			field("firstConveyor", ref), field("lastConveyor", ref), field("segments", segments), field("length", unreal.F32),
			field("capacity", unreal.I32), field("leadItem", unreal.I32), field("tailItem", unreal.I32), items,
		}},
		{[]string{"CircuitSubsystem"}, fields{field("circuits", listOf(field("id", unreal.I32), field("circuit", ref)))}},
		{[]string{"GameMode", "GameState"}, fields{field("players", refs)}},
		{[]string{"PlayerState"}, fields{field("account", netID)}},
		{[]string{"LightweightBuildableSubsystem"}, fields{field("buildables", lightweightBuildables(version))}},
		{[]string{"Vehicle"}, fields{bodies}},
		{[]string{"Train", "Locomotive", "Wagon"}, fields{bodies, field("coupledFront", ref), field("coupledBack", ref)}},
		{[]string{"Drone"}, fields{bodies, field("action", ifSet(droneAction)), field("queue", unreal.ListOf(droneAction))}},
		{nil, fields{items}},
		{nil, wire},
		{nil, wire.when(true, field("fromPosition", vector(unreal.F32)), field("toPosition", vector(unreal.F32)))},
	}
}

// componentLayouts lists the properties that a construction script has set.
var componentLayouts = layouts{{field("scriptedProperties", listOf(field("parent", ref), field("name", unreal.Str), field("guid", unreal.Guid)))}}

func (l classLayout) suits(class string) bool {
	return l.words == nil || slices.ContainsFunc(l.words, func(word string) bool { return strings.Contains(class, word) })
}

var droneAction = unreal.Codec{
	Read: func(d *unreal.Decoder) schema.Value {
		kind := d.Str()
		return d.Object(schema.Member{Key: "struct", Value: kind}, schema.Member{Key: "properties", Value: d.Properties(kind.Text())})
	},
	Write: func(e *unreal.Encoder, v schema.Value) {
		e.Str(v.Get("struct"))
		e.Put(unreal.Properties(v.Get("struct").Text()), v.Get("properties"))
	},
}

// lightweightBuildables holds foundations, walls and the like, which are saved by class and not as objects.
func lightweightBuildables(objectVersion int) unreal.Codec {
	start := fields{}.when(objectVersion >= sinceBuildablesVersion, field("version", unreal.I32))
	rest := func(head schema.Value) fields {
		return fields{field("classes", listOf(field("class", ref), field("instances", lightweights(number(head, "version"), objectVersion))))}
	}
	return unreal.Codec{
		Read: func(d *unreal.Decoder) schema.Value {
			head := start.readObject(d)
			return d.Object(rest(head).read(d, slices.Clone(head.Members()))...)
		},
		Write: func(e *unreal.Encoder, v schema.Value) {
			start.write(e, v)
			rest(v).write(e, v)
		},
	}
}

func lightweights(version, objectVersion int) unreal.Codec {
	colour := unreal.Record(field("R", unreal.F32), field("G", unreal.F32), field("B", unreal.F32), field("A", unreal.F32))
	return listOf(fields{
		field("rotation", quaternion(unreal.Real)), field("position", vector(unreal.Real)), field("scale", vector(unreal.Real)),
		field("swatch", ref), field("material", ref), field("pattern", ref), field("skin", ref),
		field("primaryColour", colour), field("secondaryColour", colour), field("paintFinish", ref), field("patternRotation", unreal.U8),
		field("recipe", ref), field("blueprint", ref),
	}.
		when(version >= 2, field("data", ifSet(dynamicStruct))).
		when(version >= 3, field("builtBy", playerHandle(objectVersion)))...)
}
