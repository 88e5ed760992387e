package rules

import "github.com/compatcheck/compatcheck/oracles"

func init() {
	add(Rule{
		Name: "schema/mod-missing", Severity: oracles.Error,
		Meaning: "Old Satisfactory saves hold content of a mod that the new ones do not have. The game drops its objects and clears the references to them. It is a warning if the saves do not show for certain that the mod is gone.",
		Example: "A world with 40 machines of a mod is compared with a save whose header no longer lists that mod.",
		Fix:     "Keep the mod installed, or redirect its classes to ones that exist.",
	}, Rule{
		Name: "schema/save-too-new", Severity: oracles.Error,
		Meaning: "A Satisfactory save has a later save version than the game that is to load it.",
		Example: "A save of version 52 is judged against saves of version 46.",
		Fix:     "Load it in a game of its own version or later.",
	}, Rule{
		Name: "schema/property-gone", Severity: oracles.Warning,
		Meaning: "Every old object of a Satisfactory class has a property that no new object has. That suggests a removal or a rename, which loses the value. A new default would look the same.",
		Example: "All 30 old lamps have `mBrightness`, and none of the 25 new ones does.",
		Fix:     "If it was renamed, keep the old property and copy its value after loading.",
	}, Rule{
		Name: "schema/property-retyped", Severity: oracles.Warning,
		Meaning: "A property of a Satisfactory class or struct is saved with another type. Numbers convert among themselves, and most other changes leave the default.",
		Example: "`mCharge` was an `Int` and is now a `Str`.",
		Fix:     "Keep the old property, add one of the new type, and convert after loading.",
	}, Rule{
		Name: "schema/mods-changed", Severity: oracles.Note,
		Meaning: "Satisfactory mods were added or updated, or are gone and left nothing in the old saves.",
		Example: "A mod that only changes the interface is no longer listed.",
		Fix:     "Nothing needs doing.",
	}, Rule{
		Name: "schema/game-updated", Severity: oracles.Note,
		Meaning: "The new Satisfactory saves have a later save version.",
		Example: "The save version went from 46 to 52.",
		Fix:     "Nothing needs doing.",
	}, Rule{
		Name: "schema/class-unseen", Severity: oracles.Note,
		Meaning: "Only the old Satisfactory saves have objects of some classes. A world holds only what was built or visited, so this is no proof of removal.",
		Example: "The old world has a railway and the new one has none.",
		Fix:     "If a class was renamed or moved, redirect it.",
	}, Rule{
		Name: "schema/class-added", Severity: oracles.Note,
		Meaning: "Only the new Satisfactory saves have objects of some classes.",
		Example: "An update brings a new machine.",
		Fix:     "Nothing needs doing.",
	})
}
