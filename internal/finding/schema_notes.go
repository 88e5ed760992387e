package rules

import "github.com/compatcheck/compatcheck/oracles"

func init() {
	add(Rule{
		Name: "schema/field-added", Severity: oracles.Note,
		Meaning: "A field is new, and old saves have a value for it.",
		Example: "`mana: {type: int32, default: 10}`.",
		Fix:     "None is needed.",
	}, Rule{
		Name: "schema/field-dropped", Severity: oracles.Note,
		Meaning: "A field is given up on purpose, or held nothing of the player's.",
		Example: "`dropped: [cheats]`.",
		Fix:     "None is needed, so long as the loader reads past the old value.",
	}, Rule{
		Name: "schema/field-unseen", Severity: oracles.Note,
		Meaning: "A field that only some older samples had is in none of the newer ones. It may still exist, and `check` holds the loader to keeping it.",
		Example: "One old save has a `pet`, and no new one does.",
		Fix:     "Add a newer save that would have the field, to settle it.",
	}, Rule{
		Name: "schema/member-added", Severity: oracles.Note,
		Meaning: "An enum or a union has a new member.",
		Example: "`Metal` gains `silver`.",
		Fix:     "None is needed.",
	}, Rule{
		Name: "schema/member-unseen", Severity: oracles.Note,
		Meaning: "A member that older samples had is in none of the newer ones. It may still exist, and `check` holds the loader to keeping it.",
		Example: "An old save has a `tin` chest, and no new one does.",
		Fix:     "Add a newer save that would have the member, to settle it.",
	}, Rule{
		Name: "schema/slots-added", Severity: oracles.Note,
		Meaning: "Slots were appended, which leaves the old ones in their places.",
		Example: "`[gate, cellar]` becomes `[gate, cellar, attic]`.",
		Fix:     "None is needed, so long as the loader accepts the shorter list.",
	}, Rule{
		Name: "schema/type-widened", Severity: oracles.Note,
		Meaning: "A type has changed to one that holds every old value.",
		Example: "`gold` goes from `int32` to `int64`.",
		Fix:     "None is needed.",
	}, Rule{
		Name: "schema/file-skipped", Severity: oracles.Note,
		Meaning: "A file among the saves was left out of the comparison.",
		Example: "A folder of JSON saves holds a screenshot.",
		Fix:     "None is needed, unless the file is a save. The note gives the cause.",
	})
}
