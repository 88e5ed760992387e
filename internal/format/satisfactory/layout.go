package satisfactory

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// The save versions at which the layout changes. A file, each of its levels and each of their objects has one of its own.
const (
	sinceChunks            = 21
	sinceLevels            = 29
	sinceUE5               = 37 // doubles, 64-bit lengths, and a codec byte in each chunk
	sincePartition         = 38 // grids, and a version on each object
	sinceItemStates        = 43
	sinceBuildablesVersion = 48
	sinceObjectFlags       = 49
	sinceLevelVersions     = 51
	sinceVersionData       = 53
	twicePlayerHandle      = 57

	newestSaveVersion   = 60
	newestHeaderVersion = 14
)

// Unreal's package versions.
const (
	lastUE4         = 522
	oldTagsUE5      = 1009 // stands for any UE5 build before the saves named theirs
	firstNamedInUse = 1017 // for an object that has no version data above it
)

// An era decides how an object's content is written. One file mixes them, as
// a level that has not been loaded since an update keeps its old bytes.
type era struct{ version, ue5 int }

// eraOf takes the nearest version data, which an object from before it must not inherit.
func eraOf(version int, versionData schema.Value) era {
	switch {
	case version < sinceUE5:
		return era{version, 0}
	case version < sinceVersionData:
		return era{version, oldTagsUE5}
	case versionData.Exists():
		return era{version, number(versionData, "ue5")}
	}
	return era{version, firstNamedInUse}
}

func nearest(inner, outer schema.Value) schema.Value {
	if inner.Exists() {
		return inner
	}
	return outer
}

// String is the era's key in a save's table of types.
func (a era) String() string {
	if a.version < sinceVersionData {
		return strconv.Itoa(a.version)
	}
	return fmt.Sprintf("%d-%d", a.version, a.ue5)
}

func (a era) dialect(build int) unreal.Dialect {
	dialect := unreal.Dialect{
		UE4: lastUE4, UE5: int32(a.ue5), Doubles: a.version >= sinceUE5,
		Object: ref, Natives: nativeStructs(a.version), Hints: structHints,
	}
	if a.ue5 < firstNamedInUse {
		dialect.Custom = map[string]int32{unreal.EditorVersion: editorVersionOf(build)}
	}
	return dialect
}

// editorVersionOf tells whether text with no history may hold a string, which it does from version 32.
func editorVersionOf(build int) int32 {
	const firstBuild, earlyBuild, before, after = 140822, 139650, 31, 38
	if build < firstBuild && build != earlyBuild {
		return before
	}
	return after
}

var versionData = unreal.Record(
	field("layout", unreal.U32), field("ue4", unreal.I32), field("ue5", unreal.I32), field("licensee", unreal.I32),
	field("major", unreal.U16), field("minor", unreal.U16), field("patch", unreal.U16), field("changelist", unreal.U32), field("branch", unreal.Str),
	field("customVersions", listOf(field("guid", unreal.Guid), field("version", unreal.I32))))

// These are the parts of the body that reading and writing share.

func bodyStart(version int) fields {
	cells := listOf(field("name", unreal.Str), field("hash", unreal.U32))
	grids := listOf(field("name", unreal.Str), field("cellSize", unreal.I32), field("hash", unreal.U32), field("cells", cells))
	return fields{}.
		when(version >= sinceVersionData, field("versionData", versionData)).
		when(version >= sincePartition, field("grids", grids))
}

var (
	destroyedActors  = fields{field("actors", refs)}
	destroyedByLevel = fields{field("byLevel", listOf(field("name", unreal.Str), field("actors", refs)))}
	unresolved       = field("unresolved", refs)

	// The persistent level ends the body. No sample shows when it began to list destroyed actors by level.
	destroyedAtEnd = layouts{destroyedByLevel, destroyedActors, destroyedByLevel.when(true, unresolved), destroyedActors.when(true, unresolved)}
	// A table of objects may end in a list of its own, which can differ from the level's.
	destroyedInTable = layouts{destroyedActors, destroyedByLevel}
)

// levelEnd follows a streamed level's objects, though it says how to read them.
func levelEnd(version int) fields {
	return fields{}.
		when(version >= sinceLevelVersions, field("version", unreal.I32)).
		when(true, field("destroyed", destroyedActors.record())).
		when(version >= sinceVersionData, field("versionData", ifSet(versionData)))
}

// The places in objectName, which every object starts with.
const actorAt, classAt = 0, 1

var (
	objectName  = fields{field("actor", unreal.Bool32), field("class", unreal.Str), field("level", unreal.Str), field("path", unreal.Str)}
	objectFlags = fields{field("flags", unreal.U32)}
	objectOuter = fields{field("outer", unreal.Str)}
	actorPlace  = fields{
		field("needsTransform", flag),
		field("rotation", unreal.Alike(unreal.F32, "X Y Z W")), field("position", unreal.Alike(unreal.F32, "X Y Z")), field("scale", unreal.Alike(unreal.F32, "X Y Z")),
		field("placedInLevel", flag),
	}
	objectVersion = fields{field("version", unreal.I32), field("migrateRefs", flag)}
	objectEnd     = fields{field("versionData", ifSet(versionData))}
	actorLinks    = fields{field("owner", ref), field("components", refs)}
	objectGUID    = fields{field("guid", ifSet(unreal.Guid))}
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
	return unreal.Codec{Read: func(d *unreal.Decoder) schema.Value { return d.Record(fs) }, Write: fs.write}
}

func listOf(item ...unreal.Field) unreal.Codec { return unreal.ListOf(fields(item).record()) }

func (fs fields) read(d *unreal.Decoder, members []schema.Member) []schema.Member {
	return d.Members(members, fs)
}

func (fs fields) write(e *unreal.Encoder, object schema.Value) { e.Record(fs, object) }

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
