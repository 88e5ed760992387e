package rules

import "github.com/compatcheck/compatcheck/oracles"

func init() {
	add(ofRunningGame("apply", "Apply panics on an entry that has no `Data`.")...)
	add(Rule{
		Name: "apply/entry-form", Severity: oracles.Error,
		Meaning: "A captured entry is not compact, or has a GUID that is not its object's.",
		Example: "Capture uses the indenting writer of the debug console.",
		Fix:     "Write the entry as a save does, with the object's own GUID.",
	}, Rule{
		Name: "apply/not-savable", Severity: oracles.Error,
		Meaning: "Capture or Apply works on an object that a save would leave out. That is one with no GUID, or for Capture one that says that it should not be saved.",
		Example: "A vein that is worked out is left out of saves, and Capture still gives an entry for it.",
		Fix:     "Have both calls ask of an object what a save asks.",
	}, Rule{
		Name: "apply/disk", Severity: oracles.Error,
		Meaning: "Capture or Apply writes a file. The working, temporary and home folders are watched.",
		Example: "Capture saves the object to a temporary file and reads that back.",
		Fix:     "Keep the entry in memory.",
	}, Rule{
		Name: "apply/step-skipped", Severity: oracles.Error,
		Meaning: "Capture leaves out the object's save step, or Apply its after-load step.",
		Example: "Apply fills an inventory's saved fields, and the slots on screen are not rebuilt.",
		Fix:     "Call the same hooks as a save and a load do.",
	}, Rule{
		Name: "apply/lost", Severity: oracles.Error,
		Meaning: "Applying a capture does not restore the object, though a save and a load do.",
		Example: "Apply decodes into the live object, so a map keeps keys that the entry does not have.",
		Fix:     "Replace all that the object held, as a load does.",
	}, Rule{
		Name: "apply/refused", Severity: oracles.Error,
		Meaning: "Apply refuses a valid entry, or Capture gives nothing for any object. Valid entries include those exactly at a limit, those with brackets or slashes inside a string, and those whose `Data` has no `$type`.",
		Example: "The length is counted in bytes, so an entry with emoji is refused below the limit.",
		Fix:     "Refuse only what is past a limit, count UTF-16 units, and pass over what is inside strings.",
	}, Rule{
		Name: "apply/busy", Severity: oracles.Error,
		Meaning: "Capture or Apply goes ahead while a save or a load is running. Waiting until it is over is allowed.",
		Example: "An entry arrives during an autosave, which then holds half of the old inventory and half of the new.",
		Fix:     "Refuse both calls from the start of a save or a load to its end.",
	}, Rule{
		Name: "apply/limit", Severity: oracles.Error,
		Meaning: "Apply takes an entry past its declared length or depth.",
		Example: "The length is counted in characters, so emoji, which are two UTF-16 units, get an entry past the limit.",
		Fix:     "Measure the text before parsing it.",
	}, Rule{
		Name: "apply/malformed", Severity: oracles.Error,
		Meaning: "Apply takes text that is cut short, closes more brackets than it opens, or has a `/` outside a string.",
		Example: "The parser stops at the end of the first value, so a bracket after it goes unseen.",
		Fix:     "Scan the text before parsing it. A stray slash makes some parsers loop for ever.",
	}, Rule{
		Name: "apply/wrong-guid", Severity: oracles.Error,
		Meaning: "Apply takes an entry whose GUID is missing or is not the object's.",
		Example: "One chest's entry overwrites another chest.",
		Fix:     "Compare the GUIDs before anything changes.",
	}, Rule{
		Name: "apply/wrong-type", Severity: oracles.Error,
		Meaning: "Apply takes an entry whose `Data` is not of the object's type.",
		Example: "`\"Data\":[]` is read as an object with no members, and empties the inventory.",
		Fix:     "Force the root type to the object's own, and refuse data that does not parse as it.",
	}, Rule{
		Name: "apply/smuggled", Severity: oracles.Error,
		Meaning: "An entry makes the game build the canary, or gets a type name past it that it has to refuse. The path says how the type was named.",
		Example: "The canary is refused by name, but not as the element of an array.",
		Fix:     "Check every type name in the parsed entry, and all that it reaches, against the game's own types before building anything.",
	}, Rule{
		Name: "apply/touched", Severity: oracles.Error,
		Meaning: "An entry that is refused for its text or its GUID still changes the game.",
		Example: "The GUID is compared after the values have been loaded.",
		Fix:     "Finish every check before changing anything.",
	}, Rule{
		Name: "apply/half-applied", Severity: oracles.Error,
		Meaning: "An entry that is refused midway leaves some of its values in the game.",
		Example: "`json.Unmarshal` into the live object sets the name, and then fails on the health.",
		Fix:     "Load into a copy and swap it in, or take a backup first and refuse if none can be made.",
	}, Rule{
		Name: "apply/residue", Severity: oracles.Warning,
		Meaning: "A refused entry leaves a change in a field that is not saved.",
		Example: "The rollback applies an earlier capture, which does not hold the inventory's live slots.",
		Fix:     "Load into a copy and swap it in, or back up the unsaved fields too.",
	}, Rule{
		Name: "apply/unstable", Severity: oracles.Error,
		Meaning: "After a damaged entry is taken, the object does not capture and apply again to the same state.",
		Example: "An entry sets a speed of 1e999, and the writer then fails on infinity.",
		Fix:     "Refuse or repair the entry, so that the object is in a state that the game could have reached.",
	}, Rule{
		Name: "apply/log-flood", Severity: oracles.Error,
		Meaning: "The same refusal is logged on every try.",
		Example: "A player who sends bad entries in a loop fills the host's disk.",
		Fix:     "Remember which refusals have been logged.",
	}, Rule{
		Name: "apply/registration", Severity: oracles.Error,
		Meaning: "A call by GUID finds an object that no load or Apply registered, or misses one that was.",
		Example: "A chest that was put down after the load can be reached by its GUID.",
		Fix:     "Register a GUID when a load restores its object or an Apply succeeds, and at no other time.",
	}, Rule{
		Name: "apply/allow-list", Severity: oracles.Error,
		Meaning: "ApplyByGUID takes an entry for a GUID that is not in the allow-list. A nil or empty list allows nothing.",
		Example: "A player sends the GUID of the host's inventory, and replaces it.",
		Fix:     "Refuse unless the list holds exactly the GUID, and the entry has that GUID too.",
	}, Rule{
		Name: "apply/id-case", Severity: oracles.Error,
		Meaning: "A mod can be registered twice, in any case, or an item is found by an id in another case.",
		Example: "`MyMod` and `mymod` both register, and share one file on Windows.",
		Fix:     "Fold mod ids to one case and refuse a second registration. Compare item ids exactly.",
	}, Rule{
		Name: "apply/self-check", Severity: oracles.Error,
		Meaning: "The save system's built-in test fails, or changes the running game.",
		Example: "The test applies its sample entry to the real player.",
		Fix:     "Mend what it names, and run it on objects of its own.",
	})
}
