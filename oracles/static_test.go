package oracles_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
)

const (
	twoDoors = "doors: {slots: bool, names: [onDisk, cellar]}"
	metals   = "metal: {enum: [tin, iron]}"
	guidA    = "5A1E07C4-0000BEEF-9D3C2B1A-00C0FFEE"
	guidB    = "7F3B9C10-52AA4E61-8C07D41E-6A90B2F3"
)

// Each row has the fields of an old version, then a next version that fires the rule, and then one that does not.
var _ = register(
	step(finding.SchemaFieldRemoved, "/hp", "hp: int32, xp: int32", "xp: int32", "xp: int32, hp: int32"),
	step(finding.SchemaMemberRemoved, "/metal", metals, "metal: {enum: [iron]}", "metal: {enum: [iron, tin]}"),
	step(finding.SchemaTypeNarrowed, "/gold", "gold: int32", "gold: int16", "gold: int64"),
	step(finding.SchemaTypeChanged, "/level", "level: int32", "level: string", "level: int32"),
	step(finding.SchemaSlotsRemoved, "/doors", twoDoors, "doors: {slots: bool, names: [onDisk]}", twoDoors),
	step(finding.SchemaSlotsMoved, "/doors", twoDoors, "doors: {slots: bool, names: [onDisk, attic, cellar]}", "doors: {slots: bool, names: [onDisk, cellar, attic]}"),
	step(finding.SchemaNoDefault, "/mana", "hp: int32", "hp: int32, mana: int32", "hp: int32, mana: {type: int32, default: 10}"),

	step(finding.SchemaRenamed, "/health", "hp: int32", "health: {type: int32, was: hp}", "hp: int32"),
	step(finding.SchemaConverted, "/time", "time: int32", "time: {type: int64, from: old.time * 1000}", "time: int64"),
	step(finding.SchemaMemberReplaced, "/metal", metals, "metal: {enum: [iron], replaced: {tin: iron}}", metals),
	step(finding.SchemaOrdinalShift, "/class", "class: {enum: [warrior, mage], stored: ordinal}",
		"class: {enum: [warrior, rogue, mage], stored: ordinal}", "class: {enum: [warrior, mage, rogue], stored: ordinal}"),
	step(finding.SchemaConstantRenamed, "/arm", arms("Axe: 0, Bow: 1"), arms("Axe: 0, Club: 1"), arms("Axe: 0, Bow: 1, Club: 2")),
	step(finding.SchemaOrdinalShift, "/arm", arms("Axe: 0, Bow: 1"), arms("Axe: 0, Club: 1, Bow: 2"), arms("Bow: 1, Axe: 0")),
	step(finding.SchemaMemberRemoved, "/arm", arms("Axe: 0, Bow: 1"), arms("Axe: 0"), arms("Axe: 0, Bow: 1")),
	step(finding.SchemaAbsenceChanged, "/volume", "volume: {type: int8, absent: 100}", "volume: {type: int8, absent: 80}", "volume: {type: int16, absent: 100}"),
	step(finding.SchemaNameReused, "/map/level", "map: {fields: {level: int8}}",
		"map: {fields: {level: {type: string, default: cave}}, dropped: level}", "map: {fields: {area: {type: string, default: cave}}, dropped: level}"),

	step(finding.SchemaFieldAdded, "/mana", "hp: int32", "hp: int32, mana: {type: int32, default: 10}", "hp: int32"),
	step(finding.SchemaFieldDropped, "/player/cheats", "player: {fields: {cheats: bool}}", "player: {fields: {}, dropped: cheats}", "player: {fields: {cheats: bool}}"),
	step(finding.SchemaMemberAdded, "/metal", metals, "metal: {enum: [tin, iron, silver]}", "metal: {enum: [iron, tin]}"),
	step(finding.SchemaMemberUnseen, "/metal", metals, "metal: {enum: [iron], open: true}", "metal: {enum: [tin, iron], open: true}"),
	step(finding.SchemaSlotsAdded, "/doors", twoDoors, "doors: {slots: bool, names: [onDisk, cellar, attic]}", twoDoors),
	step(finding.SchemaTypeWidened, "/gold", "gold: int32", "gold: int64", "gold: int32"),
	stepOfSchemas(finding.SchemaFieldUnseen, "/pet", fields("pet: {type: string, omittable: true}"),
		"inferred: true\n"+fields(""), "inferred: true\n"+fields("pet: {type: string, omittable: true}")),
)

// The same, for what a schema declares beside its types.
var _ = register(
	identities(finding.SchemaGUIDShared, "/concerns/quests", concerns(guidA), concerns(guidA+", quests: "+guidA), concerns(guidA+", quests: "+guidB)),
	identities(finding.SchemaGUIDChanged, "/concerns/world", concerns(guidA), concerns(guidB), concerns(guidA)),
	identities(finding.SchemaGUIDTutorial, "/concerns/world", "", concerns("11111111-22222222-33333333-44444444"), concerns(guidA)),
	identities(finding.SchemaSaveSlotLost, "/saveSlots/Save/0", "saveSlots: [Save]", "saveSlots: [Profile]", "saveSlots: [{name: Profile, was: Save}]"),
	identities(finding.SchemaSaveSlotRenamed, "/saveSlots/Save/0", "saveSlots: [Save]", "saveSlots: [{name: Profile, was: Save}]", "saveSlots: [Profile, Save]"),
	identities(finding.SchemaIDReused, "/ids/rooms/7", "ids: {rooms: {7: cellar}}", "ids: {rooms: {7: tower}}", "ids: {rooms: {8: tower}}"),
	identities(finding.SchemaSpriteReused, "/ids/sprites/7", "ids: {sprites: {7: key}}", "ids: {sprites: {7: coin}}", "ids: {sprites: {8: coin}}"),
	identities(finding.SchemaIDRenamed, "/ids/rooms/7", "ids: {rooms: {7: cellar}}", "ids: {rooms: {7: {is: crypt, was: cellar}}}", "ids: {rooms: {7: cellar}}"),
)

func arms(constants string) string { return "arm: {type: int32, constants: {" + constants + "}}" }

// fields returns the schema of a save with these fields.
func fields(text string) string { return "root: {fields: {" + text + "}}" }

func concerns(world string) string { return "concerns: {world: " + world + "}" }

func step(rule finding.Rule, path, old, fires, quiet string) pair {
	return stepOfSchemas(rule, path, fields(old), fields(fires), fields(quiet))
}

func identities(rule finding.Rule, path, old, fires, quiet string) pair {
	const root = "root: bool\n"
	return stepOfSchemas(rule, path, root+old, root+fires, root+quiet)
}

func stepOfSchemas(rule finding.Rule, path, old, fires, quiet string) pair {
	return pair{rule, path, changesIn(old, fires), changesIn(old, quiet)}
}

func changesIn(schemas ...string) check {
	return func(t *testing.T) []finding.Finding {
		changes, err := historyOf(schemas...).Changes()
		require.NoError(t, err)
		var found []finding.Finding
		for _, change := range changes {
			found = append(found, oracles.FromChange(change))
		}
		return found
	}
}
