package finding

// The rules of Unreal saves.
var (
	SchemaPropertyRenamed = Declare(Description{
		Name: "schema/property-renamed", Severity: Warning,
		Meaning: "A property of an Unreal save seems to have a new name, which loses its value. It is an error if both names have one GUID, or the same type and a value that is unlikely to match by chance.",
		Example: "Old saves have `Hp` and new ones `Health`.",
		Fix:     "Keep the old property and copy its value after loading. A packaged game's stock loader ignores redirects.",
	})
	SchemaPropertyRemoved = Declare(Description{
		Name: "schema/property-removed", Severity: Warning,
		Meaning: "A struct in an Unreal save no longer has a member, so the engine skips it. Only a struct that is written with all its members, as in an array, can show this.",
		Example: "Every item of `Inventory` had `Durability`, and now none has, though each has a `Count` of 0.",
		Fix:     "If players still need what it held, keep the property and convert it after loading.",
	})
	SchemaClassChanged = Declare(Description{
		Name: "schema/class-changed", Severity: Error,
		Meaning: "The new Unreal saves name another class than the old. The engine gives null for a save whose class it cannot find.",
		Example: "`BP_Save` was moved to another folder.",
		Fix:     "Keep the old class, or add a `ClassRedirects` entry and test it in the packaged game.",
	})
	SchemaCaseChanged = Declare(Description{
		Name: "schema/case-changed", Severity: Note,
		Meaning: "Names in an Unreal save differ only in case, which the engine ignores.",
		Example: "`playerxp` becomes `playerXp`.",
		Fix:     "None is needed.",
	})
	SchemaEngineChanged = Declare(Description{
		Name: "schema/engine-changed", Severity: Note,
		Meaning: "The new saves come from a later Unreal Engine, or have higher custom versions.",
		Example: "The game moves from 4.27 to 5.3.",
		Fix:     "None is needed.",
	})
	SchemaEngineOlder = Declare(Description{
		Name: "schema/engine-older", Severity: Warning,
		Meaning: "The old Unreal saves have a later package or custom version than the new, whose loader may misread them.",
		Example: "The two paths were given in the wrong order, or a patch took the engine back.",
		Fix:     "Give the older saves first, or keep the later engine.",
	})
	SchemaNotCompared = Declare(Description{
		Name: "schema/not-compared", Severity: Warning,
		Meaning: "Saves hold bytes that are not read as values, so samples cannot show a change of format inside them.",
		Example: "The game serialises its objects into a byte array, or an Unreal class overrides `Serialize` and writes no properties.",
		Fix:     "Run the game on the old saves with `check`.",
	})
)
