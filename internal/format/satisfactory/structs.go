package satisfactory

import (
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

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

		"LBBalancerIndexing": unreal.Record(field("Normal", unreal.I32), field("Overflow", unreal.I32), field("Filter", unreal.I32)),
		"FICFrameRange":      unreal.Record(field("Begin", unreal.I64), field("End", unreal.I64)),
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
