package finding

const raiseTheVersion = "Raise the save's version, so that the old build refuses it. If that build refuses no later version, waive the finding and warn players against going back."

// The rules of the hostile family.
var (
	HostileNewerVersion = Declare(Description{
		Name: "hostile/newer-version", Severity: Error,
		Meaning: "A save with a later version's `stamp` is not refused cleanly. It is a warning for GVAS saves with an inferred schema.",
		Example: "A build that writes version 3 loads a version 4 save, and drops what it does not know.",
		Fix:     "Check the save's version first, and refuse one that is newer than the build.",
	})
	HostileFileChanged = Declare(Description{
		Name: "hostile/file-changed", Severity: Error,
		Meaning: "The game deletes or overwrites the file of a damaged or newer save. It is a warning if the bytes are kept under another name.",
		Example: "A player tries an older build, which deletes the save that it cannot read.",
		Fix:     "Leave a save that is refused where it is, so that a later build or a repair can still load it.",
	})
	HostileEmpty = Declare(Description{
		Name: "hostile/empty", Severity: Error,
		Meaning: "The game accepts an empty save. A fall-back to a backup is no finding if it is declared, with `target.recovered` or `harness.ErrRecovered`.",
		Example: "A full disk leaves a file of no bytes. The loader starts a new game, and the next autosave makes the loss final.",
		Fix:     "Refuse a save that cannot be read, and start a new game only when there is no save.",
	})
	HostileTruncated = Declare(Description{
		Name: "hostile/truncated", Severity: Error,
		Meaning: "The game accepts a save that is cut off, and ends up in another state than the whole save gives.",
		Example: "A binary loader takes the end of the file for zeros, so half a save loads with an empty inventory.",
		Fix:     "Treat the end of the file as an error wherever more is due.",
	})
	HostileSizeLimit = Declare(Description{
		Name: "hostile/size-limit", Severity: Error,
		Meaning: "The game accepts a save that is larger than `limits.size`, or refuses one of exactly that size. The size after inflation counts too.",
		Example: "The loader checks the length of the gzip file, and then inflates all that it holds.",
		Fix:     "Refuse what is above the limit before parsing, and stop inflating there.",
	})
	HostileDepthLimit = Declare(Description{
		Name: "hostile/depth-limit", Severity: Error,
		Meaning: "The game accepts a save that is nested deeper than `limits.depth`, or refuses one that is within it.",
		Example: "The depth check counts brackets inside strings, so a chest named `]]]` hides three levels from it.",
		Fix:     "Count the nesting before parsing, and skip strings with their escapes.",
	})
	HostileCrash = Declare(Description{
		Name: "hostile/crash", Severity: Error,
		Meaning: "A damaged save crashes the game. It may refuse or repair the damage, but has to survive it.",
		Example: "An enum's ordinal is one past the last, and indexes a table.",
		Fix:     "Check a value before it is used. In a command, catch what the loader throws and exit with a code that `target.refusal` lists.",
	})
	HostileHang = Declare(Description{
		Name: "hostile/hang", Severity: Error,
		Meaning: "A damaged save keeps the game busy past its timeout.",
		Example: "Two actors name each other as their owner, and the loader looks for the topmost.",
		Fix:     "Have each pass of a loop use up input or mark what it has visited.",
	})
	HostileMemory = Declare(Description{
		Name: "hostile/memory", Severity: Error,
		Meaning: "A small damaged save makes the game take hundreds of megabytes more than the valid one does, or go past `target.memory`. It is a warning if `encoding/gob` takes them for a map.",
		Example: "A count of 268 million is allocated before the first item is read.",
		Fix:     "Compare a length with the bytes that are left before allocating, and inflate no more than a limit.",
	})
	HostileCanary = Declare(Description{
		Name: "hostile/canary", Severity: Error,
		Meaning: "A save gets the game to build a type, or to call a function, of the save's choosing. The canary is harmless, but others are not.",
		Example: "A member of type `object` is read with `TypeNameHandling.Auto`, so its `$type` can name any class.",
		Fix:     "Build only types from a fixed list, and look the name up before anything is constructed.",
	})
	HostileUnstable = Declare(Description{
		Name: "hostile/unstable", Severity: Error,
		Meaning: "The game accepts a damaged save, but cannot then save and load again to the same state. If that happens only now and then, it is a warning.",
		Example: "The loader takes 1e999 for a position. The writer makes that `inf`, which the loader refuses, so the player's next save is lost.",
		Fix:     "Refuse the save, or repair it fully as it loads.",
	})
	HostileHalfLoaded = Declare(Description{
		Name: "hostile/half-loaded", Severity: Error,
		Meaning: "A running game refuses a save, but is no longer as it was before.",
		Example: "The loader has replaced the player by the time that it finds the damaged chest.",
		Fix:     "Read and check the whole save first, and change the running game only once that has succeeded.",
	})
	HostileOldBuildLoses = Declare(Description{
		Name: "hostile/old-build-loses", Severity: Error,
		Meaning: "An old build accepts one of today's saves and does not keep it whole. The path names the build.",
		Example: "A player opens a cloud save on a laptop that is not updated, and its next autosave has no pets.",
		Fix:     raiseTheVersion,
	})
	HostileOldBuildCrashes = Declare(Description{
		Name: "hostile/old-build-crashes", Severity: Error,
		Meaning: "An old build crashes or hangs on one of today's saves. The path names the build.",
		Example: "The old loader reads the whole file before it looks at the version.",
		Fix:     raiseTheVersion,
	})
)
