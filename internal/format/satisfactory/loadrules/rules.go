package loadrules

import "github.com/compatcheck/compatcheck/internal/finding"

// The rules of Satisfactory worlds.
var (
	ruleModMissing = finding.Declare(finding.Description{
		Name: "schema/mod-missing", Severity: finding.Error,
		Meaning: "Old Satisfactory saves hold content of a mod that the new ones do not have. The game drops its objects and clears the references to them. It is a warning if the saves do not show for certain that the mod is gone.",
		Example: "A world with 40 machines of a mod is compared with a save whose header no longer lists that mod.",
		Fix:     "Keep the mod installed, or redirect its classes to ones that exist.",
	})
	ruleSaveTooNew = finding.Declare(finding.Description{
		Name: "schema/save-too-new", Severity: finding.Error,
		Meaning: "A Satisfactory save has a later save version than the game that is to load it.",
		Example: "A save of version 52 is judged against saves of version 46.",
		Fix:     "Load it in a game of its own version or later.",
	})
	rulePropertyGone = finding.Declare(finding.Description{
		Name: "schema/property-gone", Severity: finding.Warning,
		Meaning: "Every old object of a Satisfactory class has a property that no new object has. That suggests a removal or a rename, which loses the value. A new default would look the same.",
		Example: "All 30 old lamps have `mBrightness`, and none of the 25 new ones does.",
		Fix:     "If it was renamed, keep the old property and copy its value after loading.",
	})
	rulePropertyRetyped = finding.Declare(finding.Description{
		Name: "schema/property-retyped", Severity: finding.Warning,
		Meaning: "A property of a Satisfactory class or struct is saved with another type. Numbers convert among themselves, and most other changes leave the default.",
		Example: "`mCharge` was an `Int` and is now a `Str`.",
		Fix:     "Keep the old property, add one of the new type, and convert after loading.",
	})
	ruleModsChanged = finding.Declare(finding.Description{
		Name: "schema/mods-changed", Severity: finding.Note,
		Meaning: "Satisfactory mods were added or updated, or are gone and left nothing in the old saves.",
		Example: "A mod that only changes the interface is no longer listed.",
		Fix:     "Nothing needs doing.",
	})
	ruleGameUpdated = finding.Declare(finding.Description{
		Name: "schema/game-updated", Severity: finding.Note,
		Meaning: "The new Satisfactory saves have a later save version.",
		Example: "The save version went from 46 to 52.",
		Fix:     "Nothing needs doing.",
	})
	ruleClassAdded = finding.Declare(finding.Description{
		Name: "schema/class-added", Severity: finding.Note,
		Meaning: "Only the new Satisfactory saves have objects of some classes.",
		Example: "An update brings a new machine.",
		Fix:     "Nothing needs doing.",
	})
)
