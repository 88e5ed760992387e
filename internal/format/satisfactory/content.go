package satisfactory

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A contentReader reads the content of the objects of one era: their properties, and what their class adds.
type contentReader struct {
	*unreal.Decoder
	era     era
	known   []classLayout
	byClass map[string]layouts
}

// read appends the content to an object's members, or if it cannot be decoded, one raw member.
func (c *contentReader) read(content span, entry []schema.Member) []schema.Member {
	var members []schema.Member
	c.Seek(content.start, content.end)
	_, fits := c.Try(c.Left(), unreal.Codec{Read: func(*unreal.Decoder) schema.Value {
		members = c.decode(entry)
		return schema.Null()
	}})
	if !fits {
		return append(entry, schema.Member{Key: "content", Value: c.KeepRaw(c.Left())})
	}
	return members
}

func (c *contentReader) decode(members []schema.Member) []schema.Member {
	class, isActor := members[classAt].Value.Text(), members[actorAt].Value.Bool()
	if isActor {
		members = actorLinks.read(c.Decoder, members)
	}
	if c.era.ue5 >= unreal.UE5ControlBytes && c.U8() != 0 {
		c.Fail("the object is serialised in an unknown way")
	}
	members = append(members, schema.Member{Key: "properties", Value: c.Properties(class)})
	members = objectGUID.read(c.Decoder, members)
	candidates := componentLayouts
	if isActor {
		candidates = c.layoutsOf(class)
	}
	if native := candidates.read(c.Decoder); native.Exists() {
		members = append(members, schema.Member{Key: "native", Value: native})
	}
	return members
}

func (c *contentReader) layoutsOf(class string) layouts {
	suitable, known := c.byClass[class]
	if !known {
		for _, l := range c.known {
			if l.words == nil || slices.ContainsFunc(l.words, func(word string) bool { return strings.Contains(class, word) }) {
				suitable = append(suitable, l.fields)
			}
		}
		c.byClass[class] = suitable
	}
	return suitable
}

// A contentWriter is the reverse of a contentReader.
type contentWriter struct {
	*unreal.Encoder
	era    era
	native unreal.Codec
}

func newContentWriter(a era, build int, types schema.Value) *contentWriter {
	all := componentLayouts[:1:1]
	for _, l := range classLayouts(a.version) {
		all = append(all, l.fields)
	}
	return &contentWriter{unreal.NewEncoder(a.dialect(build), types), a, all.codec()}
}

func (c *contentWriter) write(object schema.Value) {
	if raw := object.Get("content"); raw.Exists() {
		c.Put(onlyRaw, raw)
		return
	}
	if object.Get("actor").Bool() {
		actorLinks.write(c.Encoder, object)
	}
	if c.era.ue5 >= unreal.UE5ControlBytes {
		c.U8(0)
	}
	c.Put(unreal.Properties(object.Get("class").Text()), object.Get("properties"))
	objectGUID.write(c.Encoder, object)
	c.Put(c.native, object.Get("native"))
}

// A classLayout is what some classes write by hand after their properties.
type classLayout struct {
	// words are found in the paths of such classes. With none, any class may be one: a mod's subclass has a name of its own.
	words  []string
	fields fields
}

// classLayouts lists the likeliest first. Each has a first field, or a set of fields, of its own.
func classLayouts(version int) []classLayout {
	point := unreal.Alike(unreal.Real, "X Y Z")
	items := field("items", listOf(field("item", inventoryItem(version).record()), field("offset", unreal.F32)))
	bodies := field("bodies", listOf(
		field("bone", unreal.Str), field("position", point), field("rotation", unreal.Alike(unreal.Real, "X Y Z W")),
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
		{nil, wire.when(true, field("fromPosition", unreal.Alike(unreal.F32, "X Y Z")), field("toPosition", unreal.Alike(unreal.F32, "X Y Z")))},
	}
}

// componentLayouts lists the properties that a construction script has set.
var componentLayouts = layouts{{field("scriptedProperties", listOf(field("parent", ref), field("name", unreal.Str), field("guid", unreal.Guid)))}}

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
			head := d.Record(start)
			return d.Object(rest(head).read(d, slices.Clone(head.Members()))...)
		},
		Write: func(e *unreal.Encoder, v schema.Value) {
			start.write(e, v)
			rest(v).write(e, v)
		},
	}
}

func lightweights(version, objectVersion int) unreal.Codec {
	colour := unreal.Alike(unreal.F32, "R G B A")
	return listOf(fields{
		field("rotation", unreal.Alike(unreal.Real, "X Y Z W")), field("position", unreal.Alike(unreal.Real, "X Y Z")), field("scale", unreal.Alike(unreal.Real, "X Y Z")),
		field("swatch", ref), field("material", ref), field("pattern", ref), field("skin", ref),
		field("primaryColour", colour), field("secondaryColour", colour), field("paintFinish", ref), field("patternRotation", unreal.U8),
		field("recipe", ref), field("blueprint", ref),
	}.
		when(version >= 2, field("data", ifSet(dynamicStruct))).
		when(version >= 3, field("builtBy", playerHandle(objectVersion)))...)
}

// structHints names the native structs of sets and maps, which old tags leave out.
var structHints = map[string]string{
	"mSaveData.key":           "IntVector",
	"mUnresolvedSaveData.key": "IntVector",
	"mRemovalLocations.item":  "Vector",
	"mDestroyedPickups.item":  "Guid",
	"mLootedDropPods.item":    "Guid",
	"mIndexMapping.value":     "LBBalancerIndexing",
}

// nativeStructs returns the structs of the game, and of some mods, that are no property lists.
func nativeStructs(version int) map[string]unreal.Codec {
	return map[string]unreal.Codec{
		"FluidBox":              unreal.Record(field("Value", unreal.F32)),
		"RailroadTrackPosition": unreal.Record(field("Track", ref), field("Offset", unreal.F32), field("Forward", unreal.F32)),
		"InventoryItem":         inventoryItem(version).record(),
		"FGDynamicStruct":       unreal.OptionalOf(dynamicStruct),
		"PlayerInfoHandle":      playerHandle(version),
		"UniqueNetIdRepl":       netID,
		"ClientIdentityInfo": unreal.Record(
			field("OfflineId", unreal.Str), field("AccountIds", listOf(field("Service", unreal.U8), field("Id", unreal.ByteList)))),

		"LBBalancerIndexing": unreal.Alike(unreal.I32, "Normal Overflow Filter"),
		"FICFrameRange":      unreal.Alike(unreal.I64, "Begin End"),
		"FIRTrace":           trace,
		"FINNetworkTrace":    trace,
	}
}

func inventoryItem(version int) fields {
	return fields{field("Class", ref)}.
		when(version < sinceItemStates, field("StateActor", ref)).
		when(version >= sinceItemStates, field("State", ifSet(dynamicStruct)))
}

// dynamicStruct names its own type.
var dynamicStruct = unreal.Codec{
	Read: func(d *unreal.Decoder) schema.Value {
		kind := ref.Read(d)
		content := unreal.Sized(unreal.Properties(kind.Get("path").Text())).Read(d)
		return d.Object(schema.Member{Key: "Struct", Value: kind}, schema.Member{Key: "Properties", Value: content})
	},
	Write: func(e *unreal.Encoder, v schema.Value) {
		e.Put(ref, v.Get("Struct"))
		unreal.Sized(unreal.Properties(v.Get("Struct").Get("path").Text())).Write(e, v.Get("Properties")) // Put would leave the size off raw bytes
	},
}

func playerHandle(version int) unreal.Codec {
	return fields{field("Provider", unreal.U8)}.
		when(version < twicePlayerHandle, field("Index", unreal.U8)).
		when(version >= twicePlayerHandle, field("Index", unreal.I32)).
		when(version == twicePlayerHandle, field("ProviderAgain", unreal.U8), field("IndexAgain", unreal.I32)).
		record()
}

// netID is a player's account. Its first byte says what follows.
var netID = unreal.Codec{
	Read: func(d *unreal.Decoder) schema.Value {
		flags := unreal.U8.Read(d)
		return d.Object(netIDRest(flags).read(d, []schema.Member{{Key: "Flags", Value: flags}})...)
	},
	Write: func(e *unreal.Encoder, v schema.Value) {
		e.Put(unreal.U8, v.Get("Flags"))
		netIDRest(v.Get("Flags")).write(e, v)
	},
}

func netIDRest(flags schema.Value) fields {
	const packed, empty, onlineServices, namedService = 1, 2, 30, 31
	bits, _ := flags.Uint()
	service, isPacked := bits>>3, bits&packed != 0
	switch {
	case service == 0 || (isPacked && bits&empty != 0):
		return nil
	case isPacked && service == onlineServices:
		return fields{field("Service", unreal.U8), field("Id", unreal.ByteList)}
	}
	return fields{}.
		when(service == namedService, field("ServiceName", unreal.Str)).
		when(isPacked, field("Id", shortBytes)).
		when(!isPacked, field("Id", unreal.Str))
}

// shortBytes has its length in one byte.
var shortBytes = unreal.Codec{
	Read: func(d *unreal.Decoder) schema.Value { return schema.Bytes(d.Take(int(d.U8()))) },
	Write: func(e *unreal.Encoder, v schema.Value) {
		data, _ := v.Bytes()
		e.Put(unreal.U8, schema.Int(int64(len(data))))
		e.Put(unreal.Rest, v)
	},
}

// longestTrace bounds the steps of a path through a mod's network. A longer one stays raw.
const longestTrace = 64

var trace = func() unreal.Codec {
	previous := unreal.Codec{Read: func(d *unreal.Decoder) schema.Value {
		d.Fail("the trace has more than %d steps", longestTrace)
		return schema.Value{}
	}, Write: onlyRaw.Write}
	for range longestTrace {
		previous = fields{field("Object", ref), field("Previous", ifSet(previous)), field("Step", ifSet(unreal.Str))}.record()
	}
	return previous
}()
