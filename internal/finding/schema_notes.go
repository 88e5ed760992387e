package finding

// The rules of changes that do no harm.
var (
	SchemaFieldAdded = Declare(Description{
		Name: "schema/field-added", Severity: Note,
		Meaning: "A field is new, and old saves have a value for it.",
		Example: "`mana: {type: int32, default: 10}`.",
		Fix:     "None is needed.",
	})
	SchemaFieldDropped = Declare(Description{
		Name: "schema/field-dropped", Severity: Note,
		Meaning: "A field is given up on purpose, or held nothing of the player's.",
		Example: "`dropped: [cheats]`.",
		Fix:     "None is needed, so long as the loader reads past the old value.",
	})
	SchemaFieldUnseen = Declare(Description{
		Name: "schema/field-unseen", Severity: Note,
		Meaning: "A field that only some older samples had is in none of the newer ones. It may still exist, and `check` holds the loader to keeping it.",
		Example: "One old save has a `pet`, and no new one does.",
		Fix:     "Add a newer save that would have the field, to settle it.",
	})
	SchemaMemberAdded = Declare(Description{
		Name: "schema/member-added", Severity: Note,
		Meaning: "An enum or a union has a new member.",
		Example: "`Metal` gains `silver`.",
		Fix:     "None is needed.",
	})
	SchemaMemberUnseen = Declare(Description{
		Name: "schema/member-unseen", Severity: Note,
		Meaning: "A member that older samples had is in none of the newer ones. It may still exist, and `check` holds the loader to keeping it.",
		Example: "An old save has a `tin` chest, and no new one does.",
		Fix:     "Add a newer save that would have the member, to settle it.",
	})
	SchemaSlotsAdded = Declare(Description{
		Name: "schema/slots-added", Severity: Note,
		Meaning: "Slots were appended, which leaves the old ones in their places.",
		Example: "`[gate, cellar]` becomes `[gate, cellar, attic]`.",
		Fix:     "None is needed, so long as the loader accepts the shorter list.",
	})
	SchemaTypeWidened = Declare(Description{
		Name: "schema/type-widened", Severity: Note,
		Meaning: "A type has changed to one that holds every old value.",
		Example: "`gold` goes from `int32` to `int64`.",
		Fix:     "None is needed.",
	})
	SchemaFileSkipped = Declare(Description{
		Name: "schema/file-skipped", Severity: Note,
		Meaning: "A file among the saves was left out of the comparison.",
		Example: "A folder of JSON saves holds a screenshot.",
		Fix:     "None is needed, unless the file is a save. The note gives the cause.",
	})
)
