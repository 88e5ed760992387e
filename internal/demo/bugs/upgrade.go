package bugs

import (
	"errors"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/savekit"
)

// Where a save holds each object's values.
const (
	inHero    = "/Globals/hero/Data/"
	inDungeon = "/Globals/dungeon/Data/"
	inChest   = "/Spawned/*/Data/"
)

func init() {
	add("wrong migration step", Bug{
		Name: "first-element-only", Rule: finding.ForwardLost, Path: inChest + "loot/*/metal",
		Mistake: "The step that turns tin into bronze stops after a chest's first ingot.",
		plant: func(b *game.Build) {
			b.Chest.Step("metal").Run = func(c *game.Chest, _ *archive) {
				if len(c.Loot) > 0 {
					c.Loot[0].Metal = c.Loot[0].Metal.Today()
				}
			}
		},
	}, Bug{
		Name: "values-not-keys", Rule: finding.ForwardLost, Path: inDungeon + "trades/*",
		Mistake: "The step that turns tin into bronze converts a map's values but not its keys.",
		plant: dungeonStep("trades", func(d *game.Dungeon, _ *archive) {
			for give, get := range d.Trades {
				d.Trades[give] = get.Today()
			}
		}),
	}, Bug{
		Name: "helper-too-new", Rule: finding.ForwardLost, Path: inHero + "health",
		Mistake: "The step to version 2 reads health through a helper that needs version 4's maxHealth.",
		plant:   heroStep("health", func(h *game.Hero, a *archive) { h.Health = cappedHealth(a, "hp") }),
	}, Bug{
		Name: "optional-unchecked", Rule: finding.Forward.Rule(finding.Crash), Path: inHero + "pet",
		Mistake: "A step takes it that every hero has a pet.",
		plant: heroStep("health", func(h *game.Hero, a *archive) {
			a.Field("hp", &h.Health)
			h.Pet.Loyalty = 5
		}),
	}, Bug{
		Name: "wrong-skip", Rule: finding.ForwardLost, Path: inHero + "Extra/*",
		Mistake: "Two removed values are read past after the look, and old saves have them before it.",
		plant: func(b *game.Build) {
			sprite, look := b.Hero.Step("sprite"), b.Hero.Step("look")
			*sprite, *look = *look, *sprite
		},
	}, Bug{
		Name: "wrong-concern", Rule: finding.ForwardLost, Path: inChest + "loot/*/metal",
		Mistake: "A step for loot version 2 asks for the main version, which reached 2 a release earlier.",
		plant:   func(b *game.Build) { b.Chest.Step("metal").When = game.Before(game.Main, 2) },
	})

	add("renamed or redefined", Bug{
		Name: "old-key-ignored", Rule: finding.ForwardLost, Path: inHero + "health",
		Mistake: `"hp" became "health", and nothing reads the old key.`,
		plant:   heroStep("health", forget),
	}, Bug{
		Name: "some-versions-convert", Rule: finding.ForwardLost, Path: inDungeon + "torchLeft",
		Mistake: "The torch's time went from absolute to relative, and only version 4 saves are converted.",
		plant: dungeonStep("torch", func(d *game.Dungeon, a *archive) {
			a.Field("torchUntil", &d.TorchLeft)
			if a.Version(game.Main) == 4 {
				d.TorchLeft -= d.Turn
			}
		}),
	}, Bug{
		Name: "name-reused", Rule: finding.ForwardLost, Path: inDungeon + "playTime",
		Mistake: "Play time went from seconds to milliseconds under one name, and is only cast to its new type.",
		plant:   dungeonStep("seconds", func(d *game.Dungeon, a *archive) { d.PlayTime = int64(read[float64](a, "playTime")) }),
	})

	add("new field absent", Bug{
		Name: "new-list-null", Rule: finding.Forward.Rule(finding.Crash),
		Mistake: "The new list of camps is null in an old save, and the game reads its last entry.",
		plant: func(b *game.Build) {
			b.Dungeon.Prepend(game.Loading, func(d *game.Dungeon, a *archive) { d.Camps = read[[]int32](a, "camps") })
			b.Dungeon.Step("check").When = func(a *archive) bool { return a.Loading() && a.Version(game.Main) >= 5 }
		},
	}, Bug{
		Name: "new-enum-not-neutral", Rule: finding.ForwardDefault, Path: inDungeon + "difficulty",
		Mistake: "An old save gets difficulty 0, which is easy and not normal.",
		plant:   dungeonByHand(game.Loading, func(d *game.Dungeon, a *archive) { d.Difficulty = read[game.Difficulty](a, "difficulty") }),
	}, Bug{
		Name: "new-field-required", Rule: finding.Forward.Rule(finding.Refused),
		Mistake: "The reader demands a field that old saves never had.",
		plant: heroByHand(nil, func(h *game.Hero, a *archive) {
			if !a.Field("maxHealth", &h.MaxHealth) {
				a.Fail(errors.New("maxHealth is missing"))
			}
		}),
	}, Bug{
		Name: "new-field-in-list", Rule: finding.ForwardDefault, Path: inChest + "loot/*/count",
		Mistake: "Ingots gained a count, and are read through a type that has no default for it.",
		plant: func(b *game.Build) {
			type plainIngot game.Ingot
			b.Chest.Prepend(game.Loading, func(c *game.Chest, a *archive) {
				c.Loot = nil
				for _, ingot := range read[[]plainIngot](a, "loot") {
					c.Loot = append(c.Loot, game.Ingot(ingot))
				}
			})
		},
	})

	add("ordinal shift", Bug{
		Name: "enum-shifted", Rule: finding.ForwardLost, Path: inHero + "class",
		Mistake: "A class was inserted in an enum that is stored as a number, so mages load as rangers.",
		plant:   heroStep("class", forget),
	}, Bug{
		Name: "array-index-shifted", Rule: finding.ForwardLost, Path: inHero + "ranks/*",
		Mistake: "A class was inserted in the enum that indexes the ranks, and the array is only padded.",
		plant:   heroStep("ranks", func(h *game.Hero, _ *archive) { h.Ranks = append(h.Ranks, 0) }),
	})

	add("stored id gone", Bug{
		Name: "type-tag-moved", Rule: finding.Forward.Rule(finding.Refused), Path: inHero + "bag/*",
		Mistake: "The class Potion became Flask, with no redirect.",
		plant:   declares(func(g *savekit.Game) { delete(g.Redirects, "Potion") }),
	}, Bug{
		Name: "id-renamed", Rule: finding.ForwardLost, Path: inHero + "recipes",
		Mistake: `The recipe "stew" became "hotpot", with no alias.`,
		plant:   func(b *game.Build) { delete(b.Aliases, "stew") },
	}, Bug{
		Name: "id-retired", Rule: finding.Forward.Rule(finding.Refused), Path: inDungeon + "biome",
		Mistake: "The marsh was taken out of the game, with players still in it.",
		plant:   func(b *game.Build) { delete(b.Aliases, "marsh") },
	}, Bug{
		Name: "alias-misspelt", Rule: finding.Forward.Rule(finding.Refused), Path: inHero + "pet/species",
		Mistake: `The alias for "hound" leads to "wolff".`,
		plant:   func(b *game.Build) { b.Aliases["hound"] = "wolff" },
	})
}

// read gives zero for a field that the save lacks.
func read[T any](a *archive, name string) (value T) {
	a.Field(name, &value)
	return value
}

func cappedHealth(a *archive, name string) int32 {
	return min(read[int32](a, name), read[int32](a, "maxHealth"))
}
