package finding

// The rules of a step between versions.
var (
	SchemaFieldRemoved = Declare(Description{
		Name: "schema/field-removed", Severity: Error,
		Meaning: "A field is gone, and no `was`, `from` or `dropped` accounts for it. Old saves lose its value.",
		Example: "Version 1 has `hp`. Version 2 has `health`, and does not say that it was `hp`.",
		Fix:     "If it was renamed, add `was: hp` and have the loader read the old name. If it is given up, list it under `dropped`.",
	})
	SchemaMemberRemoved = Declare(Description{
		Name: "schema/member-removed", Severity: Error,
		Meaning: "An enum member or a union arm is gone, and is not `replaced` or `dropped`.",
		Example: "`Metal` loses `tin`, which old chests are made of.",
		Fix:     "Keep the member, or say what it becomes with `replaced: {tin: iron}` and convert it in the loader.",
	})
	SchemaTypeNarrowed = Declare(Description{
		Name: "schema/type-narrowed", Severity: Error,
		Meaning: "Some old values do not fit the new type, and there is no `from`.",
		Example: "`gold` goes from `int64` to `int32`, or from `optional<int32>` to `int32`.",
		Fix:     "Keep the wider type, or say what old values become, as in `from: min(old.gold, 1000000)`.",
	})
	SchemaTypeChanged = Declare(Description{
		Name: "schema/type-changed", Severity: Error,
		Meaning: "A name now has a type of another kind, and there is no `from`.",
		Example: "`level` was a number and is now text.",
		Fix:     "Give the new meaning a new name, or state the conversion with `from` and make it in the loader.",
	})
	SchemaSlotsRemoved = Declare(Description{
		Name: "schema/slots-removed", Severity: Error,
		Meaning: "A list of slots is shorter than it was. Slots match by position, so every old save has too many.",
		Example: "`[gate, cellar, attic]` becomes `[gate, cellar]`.",
		Fix:     "Keep the slot, unused. Slots can only be appended.",
	})
	SchemaSlotsMoved = Declare(Description{
		Name: "schema/slots-moved", Severity: Error,
		Meaning: "A slot was inserted, reordered or overwritten, so old saves put its state into another. The game cannot notice this, since a save holds positions and no names.",
		Example: "`[gate, cellar]` becomes `[gate, attic, cellar]`: the attic gets the cellar's state.",
		Fix:     "Put the old slots back, and add new ones at the end. If a slot only has a new name, say so with `replaced`.",
	})
	SchemaNoDefault = Declare(Description{
		Name: "schema/no-default", Severity: Error,
		Meaning: "Nothing says what a new field is in an old save. It is a warning between inferred schemas.",
		Example: "Version 2 adds `mana: int32`.",
		Fix:     "Add `default: 10`, or work it out with `from`.",
	})
	SchemaRenamed = Declare(Description{
		Name: "schema/renamed", Severity: Warning,
		Meaning: "A field has a new name, which is sound only if the loader reads the old one. Shown only while no target tests it.",
		Example: "`health: {type: int32, was: hp}`.",
		Fix:     "Read the old name in old saves, and add a `target` so that it is tested.",
	})
	SchemaConverted = Declare(Description{
		Name: "schema/converted", Severity: Warning,
		Meaning: "A value is worked out from old ones or stored in a new way, which is sound only if the loader does the same. Shown only while no target tests it.",
		Example: "`millis: {type: int64, from: old.seconds * 1000}`.",
		Fix:     "Convert it in the loader, and add a `target` so that it is tested.",
	})
	SchemaMemberReplaced = Declare(Description{
		Name: "schema/member-replaced", Severity: Warning,
		Meaning: "An enum member or a union arm takes another's place, which is sound only if the loader converts it. Shown only while no target tests it.",
		Example: "`replaced: {tin: iron}`.",
		Fix:     "Convert it in the loader, and add a `target` so that it is tested.",
	})
	SchemaOrdinalShift = Declare(Description{
		Name: "schema/ordinal-shift", Severity: Warning,
		Meaning: "A member that is stored as a number has another number, so an old save means something else unless the loader maps it. Shown only while no target tests it.",
		Example: "`[warrior, mage]` becomes `[warrior, rogue, mage]`, and saved mages load as rogues.",
		Fix:     "Add members at the end, or map the old numbers in the loader.",
	})
	SchemaAbsenceChanged = Declare(Description{
		Name: "schema/absence-changed", Severity: Warning,
		Meaning: "Leaving a key out means another value than it did. Shown only while no target tests it.",
		Example: "`volume` was left out when it was 100, and is now left out when it is 80.",
		Fix:     "Have the loader choose the value by the save's version.",
	})
	SchemaConversionFailed = Declare(Description{
		Name: "schema/conversion-failed", Severity: Warning,
		Meaning: "A `from` has no valid result for some old value, so that value is not judged. It is an error if there is none for any save.",
		Example: "`from: old.seconds * 1000` overflows an `int32`.",
		Fix:     "Widen the new type, or have the formula say what such values become.",
	})
)
