package finding

func init() {
	declareOfRunningGame(Incremental, "A save walks an actor that was marked and then destroyed.")
}

// The rules of the incremental family.
var (
	IncrementalUnsignalled = Declare(Description{
		Name: "incremental/unsignalled", Severity: Error,
		Meaning: "An action changes the game without signalling it, so the next incremental save loses that progress. The path names the action.",
		Example: "`takeLoot` empties a chest and does not raise its revision.",
		Fix:     "Raise the object's revision, or mark it, wherever the action changes it.",
	})
	IncrementalStaleAfterLoad = Declare(Description{
		Name: "incremental/stale-after-load", Severity: Error,
		Meaning: "After a load, an incremental save writes what the game held before that load.",
		Example: "A chest is saved at revision 5. The player loads a save with revision 4 and takes something else, and 5 looks clean.",
		Fix:     "Forget every recorded revision and kept entry on a load.",
	})
	IncrementalStale = Declare(Description{
		Name: "incremental/stale", Severity: Error,
		Meaning: "An incremental save differs from a full one, and no action or load accounts for it.",
		Example: "An actor in the mode manual is never marked, so not even the first save has it.",
		Fix:     "Capture each object that has no kept entry yet, and write all else that a full save writes.",
	})
	IncrementalSkipped = Declare(Description{
		Name: "incremental/skipped", Severity: Error,
		Meaning: "An incremental save skips an object that is in the mode always, or that has no counter and is not in the mode manual.",
		Example: "A missing counter is read as 0, which never changes.",
		Fix:     "Capture such an object at every save.",
	})
	IncrementalMarkIgnored = Declare(Description{
		Name: "incremental/mark-ignored", Severity: Error,
		Meaning: "An incremental save skips an object that was marked as changed.",
		Example: "Marks are looked at only in the mode manual.",
		Fix:     "Capture a marked object in every mode.",
	})
	IncrementalCleanWalked = Declare(Description{
		Name: "incremental/clean-walked", Severity: Error,
		Meaning: "An incremental save walks or hashes an object that has given no signal since the save before.",
		Example: "The saver serialises each actor to see whether its bytes changed, which costs what a full save does.",
		Fix:     "Decide by the counter or the mark alone, and clear marks after a save.",
	})
	IncrementalNoWarning = Declare(Description{
		Name: "incremental/no-warning", Severity: Error,
		Meaning: "An object in the mode revision has no counter, and no save logs a warning.",
		Example: "A class never got its counter, and nobody learns why autosaves are slow.",
		Fix:     "Log a warning at the first save that meets such an object.",
	})
)
