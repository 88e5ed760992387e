package finding

// The rules of GUIDs, save slots and ids.
var (
	SchemaNameReused = Declare(Description{
		Name: "schema/name-reused", Severity: Warning,
		Meaning: "A new field takes a name that older saves hold for something else, which is sound only if the loader skips the old value. Shown only while no target tests it.",
		Example: "Version 2 drops `level`, the player's rank. Version 4 adds `level`, the map's name.",
		Fix:     "Give the new field a name that no version has had. If it follows from the old one, convert it with `from`.",
	})
	SchemaGUIDShared = Declare(Description{
		Name: "schema/guid-shared", Severity: Error,
		Meaning: "Two concerns have one GUID, so a save holds one version number for both. A GUID that passes from one concern to another counts too.",
		Example: "The version header of `inventory` was copied to make that of `quests`.",
		Fix:     "Generate a GUID for each concern. If a concern only has a new name, list the old one under `was`.",
	})
	SchemaGUIDTutorial = Declare(Description{
		Name: "schema/guid-tutorial", Severity: Error,
		Meaning: "A concern or a stamp has the GUID that Unreal tutorials show, or all zeros. Any plugin that copied the same one would share its version number.",
		Example: "`concerns: {world: 11111111-22222222-33333333-44444444}`.",
		Fix:     "Generate a GUID of your own. If saves have shipped with the old one, have the loader look under it too, and list it under `was`.",
	})
	SchemaGUIDChanged = Declare(Description{
		Name: "schema/guid-changed", Severity: Error,
		Meaning: "A concern's GUID is not the one that older saves hold, so the loader finds no version number in them.",
		Example: "A merge replaces the GUID of `world`, and every old save now reads as older than the first version.",
		Fix:     "Put the old GUID back, or have the loader look under it too and list it under `was`.",
	})
	SchemaSaveSlotLost = Declare(Description{
		Name: "schema/save-slot-lost", Severity: Error,
		Meaning: "The game no longer looks in a slot that a released version saved to. A slot is a name and a user index, so a change of either loses the save.",
		Example: "`saveSlots: [PlayerSave]` becomes `saveSlots: [Profile]`.",
		Fix:     "Keep the slot. Or have the game look in it too, and say so with `was`; or give its saves up with `gone: true`.",
	})
	SchemaSaveSlotRenamed = Declare(Description{
		Name: "schema/save-slot-renamed", Severity: Note,
		Meaning: "A save slot has a successor, and the game is said to look in both.",
		Example: "`saveSlots: [{name: Profile, was: PlayerSave}]`.",
		Fix:     "None is needed, so long as the game falls back on the old slot for as long as its version is supported.",
	})
	SchemaIDReused = Declare(Description{
		Name: "schema/id-reused", Severity: Error,
		Meaning: "A module's name, a room's number or another id stands for something new, or is back after it was gone. Old saves give the new thing the old one's state.",
		Example: "Room 7 was the cellar, was deleted, and is now the lighthouse.",
		Fix:     "Choose an id that no version has had. If it is the same thing under a new name, list the old name under `was`.",
	})
	SchemaSpriteReused = Declare(Description{
		Name: "schema/sprite-reused", Severity: Warning,
		Meaning: "A sprite's number stands for a new picture, or is back after it was gone. Old saves may show the wrong one.",
		Example: "Sprite 140 was a key, and a coin is imported in its place.",
		Fix:     "Choose a number that no version has had, or put the picture right after a restore.",
	})
	SchemaIDRenamed = Declare(Description{
		Name: "schema/id-renamed", Severity: Note,
		Meaning: "An id stands for the same thing under a new name.",
		Example: "`rooms: {7: {is: crypt, was: cellar}}`.",
		Fix:     "None is needed.",
	})
)
