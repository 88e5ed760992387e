package finding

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
