package satisfactory

import "github.com/compatcheck/compatcheck/internal/format/unreal"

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
		field("rotation", quaternion(unreal.F32)), field("position", vector(unreal.F32)), field("scale", vector(unreal.F32)),
		field("placedInLevel", flag),
	}
	objectVersion = fields{field("version", unreal.I32), field("migrateRefs", flag)}
	objectEnd     = fields{field("versionData", ifSet(versionData))}
	actorLinks    = fields{field("owner", ref), field("components", refs)}
	objectGUID    = fields{field("guid", ifSet(unreal.Guid))}
)
