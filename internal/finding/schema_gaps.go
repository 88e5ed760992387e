package finding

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
