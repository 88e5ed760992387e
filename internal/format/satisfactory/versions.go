package satisfactory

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
