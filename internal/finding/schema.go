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
	SchemaConstantRenamed = Declare(Description{
		Name: "schema/constant-renamed", Severity: Warning,
		Meaning: "A Go constant is gone, and a new one has its value. That is harmless only if it is the same thing.",
		Example: "`Sword` is taken out and `Bow` is added in its place, so saved swords load as bows.",
		Fix:     "If it was only renamed, run `compatcheck freeze`. Otherwise give the new constant a value of its own.",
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

// The rules of the history as a whole.
var (
	SchemaUnbumped = Declare(Description{
		Name: "schema/unbumped", Severity: Error,
		Meaning: "A Go game's types changed since their version was frozen. Saves with two layouts would carry one number.",
		Example: "A field is added to the saved struct, and `Version` stays 3.",
		Fix:     "Raise the version, and run `compatcheck freeze` before it ships.",
	})
	SchemaUndeclared = Declare(Description{
		Name: "schema/undeclared", Severity: Error,
		Meaning: "The game writes a member that the current schema lacks. It is a warning for an inferred schema.",
		Example: "The game saves `stamina`, and schema.yaml does not mention it.",
		Fix:     "Add the field, in a new version if this one has shipped.",
	})
	SchemaFrozenEdited = Declare(Description{
		Name: "schema/frozen-edited", Severity: Error,
		Meaning: "A released version's schema, saves or catalogues changed. Players' saves of that version did not.",
		Example: "A new field is added to `compat/2/schema.yaml` after version 2 shipped.",
		Fix:     "Restore the file, and make the change in a new version. If the frozen schema was wrong, record the correction with `compatcheck freeze --amend`.",
	})
	SchemaVersionUnlisted = Declare(Description{
		Name: "schema/version-unlisted", Severity: Error,
		Meaning: "A version that is released, or has stored saves, is missing from `versions`, so its saves would go untested.",
		Example: "`compat/1` is frozen, and the configuration says `versions: [2, 3]`.",
		Fix:     "List it again. To stop supporting it, set `oldest`.",
	})
	SchemaSaveMisfit = Declare(Description{
		Name: "schema/save-misfit", Severity: Warning,
		Meaning: "A player's save does not fit its version's schema. Its values are compared all the same.",
		Example: "A save in `compat/1/saves` has `hp: 250`, where the schema says `max: 100`.",
		Fix:     "Correct the schema, or move the save to the version that wrote it.",
	})
	SchemaContentRemoved = Declare(Description{
		Name: "schema/content-removed", Severity: Error,
		Meaning: "A released id is gone from its catalogue, with no alias, and is not `retired`. The path is `/catalogue/id`.",
		Example: "The item `iron_sword` is renamed in the game's data, and saves still name it.",
		Fix:     "Bring the id back, give it an alias, or list it under `retired`.",
	})
	SchemaContentAlias = Declare(Description{
		Name: "schema/content-alias", Severity: Error,
		Meaning: "An alias leads to an id that today's catalogue lacks, or round in a circle.",
		Example: "`iron_sword` is an alias of `sword_irn`, and the item is `sword_iron`.",
		Fix:     "Point the alias at an id that exists.",
	})
	SchemaUnusedWaiver = Declare(Description{
		Name: "schema/unused-waiver", Severity: Error,
		Meaning: "A waiver matches no finding. Left in place, it would hide the fault's return.",
		Example: "The loader was mended, and the waiver for `/player/title` is still there.",
		Fix:     "Remove the waiver, or correct its rule, version or path.",
	})
)

// The rules that say what a comparison of saves left out.
var (
	SchemaNotCompared = Declare(Description{
		Name: "schema/not-compared", Severity: Warning,
		Meaning: "Saves hold bytes that are not read as values, so samples cannot show a change of format inside them.",
		Example: "The game serialises its objects into a byte array, or an Unreal class overrides `Serialize` and writes no properties.",
		Fix:     "Run the game on the old saves with `check`.",
	})
	SchemaClassUnseen = Declare(Description{
		Name: "schema/class-unseen", Severity: Note,
		Meaning: "Only the old Satisfactory saves have objects of some classes. A world holds only what was built or visited, so this is no proof of removal.",
		Example: "The old world has a railway and the new one has none.",
		Fix:     "If a class was renamed or moved, redirect it.",
	})
)

// The rules of a scan.
var (
	SchemaSaveDamaged = Declare(Description{
		Name: "schema/save-damaged", Severity: Error,
		Meaning: "A scan found a file that starts like a save of its engine and then breaks the format's rules.",
		Example: "A save was cut off when the disk filled up.",
		Fix:     "Restore the file from a backup.",
	})
)
