package finding

func init() { declareOfRunningGame(Apply, "Apply panics on an entry that has no `Data`.") }

// The rules of the apply family.
var (
	ApplyEntryForm = Declare(Description{
		Name: "apply/entry-form", Severity: Error,
		Meaning: "A captured entry is not compact, or has a GUID that is not its object's.",
		Example: "Capture uses the indenting writer of the debug console.",
		Fix:     "Write the entry as a save does, with the object's own GUID.",
	})
	ApplyNotSavable = Declare(Description{
		Name: "apply/not-savable", Severity: Error,
		Meaning: "Capture or Apply works on an object that a save would leave out. That is one with no GUID, or for Capture one that says that it should not be saved.",
		Example: "A vein that is worked out is left out of saves, and Capture still gives an entry for it.",
		Fix:     "Have both calls ask of an object what a save asks.",
	})
	ApplyDisk = Declare(Description{
		Name: "apply/disk", Severity: Error,
		Meaning: "Capture or Apply writes a file. The working, temporary and home folders are watched.",
		Example: "Capture saves the object to a temporary file and reads that back.",
		Fix:     "Keep the entry in memory.",
	})
	ApplyStepSkipped = Declare(Description{
		Name: "apply/step-skipped", Severity: Error,
		Meaning: "Capture leaves out the object's save step, or Apply its after-load step.",
		Example: "Apply fills an inventory's saved fields, and the slots on screen are not rebuilt.",
		Fix:     "Call the same hooks as a save and a load do.",
	})
	ApplyLost = Declare(Description{
		Name: "apply/lost", Severity: Error,
		Meaning: "Applying a capture does not restore the object, though a save and a load do.",
		Example: "Apply decodes into the live object, so a map keeps keys that the entry does not have.",
		Fix:     "Replace all that the object held, as a load does.",
	})
	ApplyRefused = Declare(Description{
		Name: "apply/refused", Severity: Error,
		Meaning: "Apply refuses a valid entry, or Capture gives nothing for any object. Valid entries include those exactly at a limit, those with brackets or slashes inside a string, and those whose `Data` has no `$type`.",
		Example: "The length is counted in bytes, so an entry with emoji is refused below the limit.",
		Fix:     "Refuse only what is past a limit, count UTF-16 units, and pass over what is inside strings.",
	})
	ApplyBusy = Declare(Description{
		Name: "apply/busy", Severity: Error,
		Meaning: "Capture or Apply goes ahead while a save or a load is running. Waiting until it is over is allowed.",
		Example: "An entry arrives during an autosave, which then holds half of the old inventory and half of the new.",
		Fix:     "Refuse both calls from the start of a save or a load to its end.",
	})
	ApplyLimit = Declare(Description{
		Name: "apply/limit", Severity: Error,
		Meaning: "Apply takes an entry past its declared length or depth.",
		Example: "The length is counted in characters, so emoji, which are two UTF-16 units, get an entry past the limit.",
		Fix:     "Measure the text before parsing it.",
	})
	ApplyMalformed = Declare(Description{
		Name: "apply/malformed", Severity: Error,
		Meaning: "Apply takes text that is cut short, closes more brackets than it opens, or has a `/` outside a string.",
		Example: "The parser stops at the end of the first value, so a bracket after it goes unseen.",
		Fix:     "Scan the text before parsing it. A stray slash makes some parsers loop for ever.",
	})
	ApplyWrongGUID = Declare(Description{
		Name: "apply/wrong-guid", Severity: Error,
		Meaning: "Apply takes an entry whose GUID is missing or is not the object's.",
		Example: "One chest's entry overwrites another chest.",
		Fix:     "Compare the GUIDs before anything changes.",
	})
	ApplyWrongType = Declare(Description{
		Name: "apply/wrong-type", Severity: Error,
		Meaning: "Apply takes an entry whose `Data` is not of the object's type.",
		Example: "`\"Data\":[]` is read as an object with no members, and empties the inventory.",
		Fix:     "Force the root type to the object's own, and refuse data that does not parse as it.",
	})
	ApplySmuggled = Declare(Description{
		Name: "apply/smuggled", Severity: Error,
		Meaning: "An entry makes the game build the canary, or gets a type name past it that it has to refuse. The path says how the type was named.",
		Example: "The canary is refused by name, but not as the element of an array.",
		Fix:     "Check every type name in the parsed entry, and all that it reaches, against the game's own types before building anything.",
	})
	ApplyTouched = Declare(Description{
		Name: "apply/touched", Severity: Error,
		Meaning: "An entry that is refused for its text or its GUID still changes the game.",
		Example: "The GUID is compared after the values have been loaded.",
		Fix:     "Finish every check before changing anything.",
	})
	ApplyHalfApplied = Declare(Description{
		Name: "apply/half-applied", Severity: Error,
		Meaning: "An entry that is refused midway leaves some of its values in the game.",
		Example: "`json.Unmarshal` into the live object sets the name, and then fails on the health.",
		Fix:     "Load into a copy and swap it in, or take a backup first and refuse if none can be made.",
	})
	ApplyResidue = Declare(Description{
		Name: "apply/residue", Severity: Warning,
		Meaning: "A refused entry leaves a change in a field that is not saved.",
		Example: "The rollback applies an earlier capture, which does not hold the inventory's live slots.",
		Fix:     "Load into a copy and swap it in, or back up the unsaved fields too.",
	})
	ApplyUnstable = Declare(Description{
		Name: "apply/unstable", Severity: Error,
		Meaning: "After a damaged entry is taken, the object does not capture and apply again to the same state.",
		Example: "An entry sets a speed of 1e999, and the writer then fails on infinity.",
		Fix:     "Refuse or repair the entry, so that the object is in a state that the game could have reached.",
	})
	ApplyLogFlood = Declare(Description{
		Name: "apply/log-flood", Severity: Error,
		Meaning: "The same refusal is logged on every try.",
		Example: "A player who sends bad entries in a loop fills the host's disk.",
		Fix:     "Remember which refusals have been logged.",
	})
	ApplyRegistration = Declare(Description{
		Name: "apply/registration", Severity: Error,
		Meaning: "A call by GUID finds an object that no load or Apply registered, or misses one that was.",
		Example: "A chest that was put down after the load can be reached by its GUID.",
		Fix:     "Register a GUID when a load restores its object or an Apply succeeds, and at no other time.",
	})
	ApplyAllowList = Declare(Description{
		Name: "apply/allow-list", Severity: Error,
		Meaning: "ApplyByGUID takes an entry for a GUID that is not in the allow-list. A nil or empty list allows nothing.",
		Example: "A player sends the GUID of the host's inventory, and replaces it.",
		Fix:     "Refuse unless the list holds exactly the GUID, and the entry has that GUID too.",
	})
	ApplyIDCase = Declare(Description{
		Name: "apply/id-case", Severity: Error,
		Meaning: "A mod can be registered twice, in any case, or an item is found by an id in another case.",
		Example: "`MyMod` and `mymod` both register, and share one file on Windows.",
		Fix:     "Fold mod ids to one case and refuse a second registration. Compare item ids exactly.",
	})
	ApplySelfCheck = Declare(Description{
		Name: "apply/self-check", Severity: Error,
		Meaning: "The save system's built-in test fails, or changes the running game.",
		Example: "The test applies its sample entry to the real player.",
		Fix:     "Mend what it names, and run it on objects of its own.",
	})
)
