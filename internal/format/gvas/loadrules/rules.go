package loadrules

import "github.com/compatcheck/compatcheck/internal/finding"

// The rules of Unreal saves.
var (
	rulePropertyRenamed = finding.Declare(finding.Description{
		Name: "schema/property-renamed", Severity: finding.Warning,
		Meaning: "A property of an Unreal save seems to have a new name, which loses its value. It is an error if both names have one GUID, or the same type and a value that is unlikely to match by chance.",
		Example: "Old saves have `Hp` and new ones `Health`.",
		Fix:     "Keep the old property and copy its value after loading. A packaged game's stock loader ignores redirects.",
	})
	rulePropertyRemoved = finding.Declare(finding.Description{
		Name: "schema/property-removed", Severity: finding.Warning,
		Meaning: "A struct in an Unreal save no longer has a member, so the engine skips it. Only a struct that is written with all its members, as in an array, can show this.",
		Example: "Every item of `Inventory` had `Durability`, and now none has, though each has a `Count` of 0.",
		Fix:     "If players still need what it held, keep the property and convert it after loading.",
	})
	ruleClassChanged = finding.Declare(finding.Description{
		Name: "schema/class-changed", Severity: finding.Error,
		Meaning: "The new Unreal saves name another class than the old. The engine gives null for a save whose class it cannot find.",
		Example: "`BP_Save` was moved to another folder.",
		Fix:     "Keep the old class, or add a `ClassRedirects` entry and test it in the packaged game.",
	})
	ruleCaseChanged = finding.Declare(finding.Description{
		Name: "schema/case-changed", Severity: finding.Note,
		Meaning: "Names in an Unreal save differ only in case, which the engine ignores.",
		Example: "`playerxp` becomes `playerXp`.",
		Fix:     "None is needed.",
	})
	ruleEngineChanged = finding.Declare(finding.Description{
		Name: "schema/engine-changed", Severity: finding.Note,
		Meaning: "The new saves come from a later Unreal Engine, or have higher custom versions.",
		Example: "The game moves from 4.27 to 5.3.",
		Fix:     "None is needed.",
	})
	ruleEngineOlder = finding.Declare(finding.Description{
		Name: "schema/engine-older", Severity: finding.Warning,
		Meaning: "The old Unreal saves have a later package or custom version than the new, whose loader may misread them.",
		Example: "The two paths were given in the wrong order, or a patch took the engine back.",
		Fix:     "Give the older saves first, or keep the later engine.",
	})
)
