package bugs

import (
	"encoding/json"
	"errors"
	"math"

	"github.com/compatcheck/compatcheck/internal/demo/game"
)

var wrongSteps = []Bug{{
	Name: "first-element-only", Rule: "forward/lost", Path: "/chests/*/metal",
	Mistake: "The step that turns tin into bronze stops after the first chest.",
	plant: func(b *game.Build) {
		b.Upgrades.ChestMetal.Apply = func(w *game.World) {
			if len(w.Chests) > 0 {
				w.Chests[0].Metal = w.Chests[0].Metal.Today()
			}
		}
	},
}, {
	Name: "values-not-keys", Rule: "forward/lost", Path: "/trades/*",
	Mistake: "The step that turns tin into bronze converts a map's values but not its keys.",
	plant: func(b *game.Build) {
		b.Upgrades.Trades.Apply = func(w *game.World) {
			for give, get := range w.Trades {
				w.Trades[give] = get.Today()
			}
		}
	},
}, {
	Name: "helper-too-new", Rule: "forward/lost", Path: "/player/health",
	Mistake: "The step to version 2 sets health through a helper that needs version 3's maxHealth.",
	plant: func(b *game.Build) {
		setHealth := func(p *game.Player, health int32) { p.Health = min(health, p.MaxHealth) }
		b.Upgrades.Health.Apply = func(w *game.World) { setHealth(&w.Player, w.Player.OldHP) }
	},
}, {
	Name: "optional-unchecked", Rule: "forward/crash", Path: "/pet",
	Mistake: "A step takes it that every player has a pet.",
	plant:   func(b *game.Build) { b.Upgrades.Loyalty.Apply = func(w *game.World) { w.Pet.Loyalty = 5 } },
}, {
	Name: "wrong-skip", Rule: "forward/lost", Path: "/player/look/*",
	Mistake: "A step skips one old byte where there are two.",
	plant: func(b *game.Build) {
		b.Upgrades.Look.Apply = func(w *game.World) { copy(w.Player.Look[:], w.Player.OldSprite[1:]) }
	},
}}

var redefinitions = []Bug{{
	Name: "old-key-ignored", Rule: "forward/lost", Path: "/player/health",
	Mistake: `"hp" became "health", and nothing reads the old key.`,
	plant:   func(b *game.Build) { b.Upgrades.Health.Apply = forget },
}, {
	Name: "some-versions-convert", Rule: "forward/lost", Path: "/torchLeft",
	Mistake: "The torch's time went from absolute to relative, and only version 2 saves are converted.",
	plant: func(b *game.Build) {
		b.Upgrades.Torch.Apply = func(w *game.World) {
			if w.TorchLeft = w.OldTorchUntil; w.Version == 2 {
				w.TorchLeft -= w.Turn
			}
		}
	},
}}

var absentFields = []Bug{{
	Name: "new-list-null", Rule: "forward/crash",
	Mistake: "The new list of camps is null in an old save, and the game reads its last entry.",
	plant:   func(b *game.Build) { b.Upgrades.Camps.Apply = forget },
}, {
	Name: "new-enum-not-neutral", Rule: "forward/default", Path: "/difficulty",
	Mistake: "An old save gets difficulty 0, which is easy and not normal.",
	plant:   func(b *game.Build) { b.Upgrades.Difficulty.Apply = forget },
}, {
	Name: "new-field-required", Rule: "forward/refused",
	Mistake: "The reader demands a field that old saves never had.",
	plant: func(b *game.Build) {
		b.Read = func(data []byte, w *game.World) error {
			if err := json.Unmarshal(data, w); err != nil || w.Player.MaxHealth > 0 {
				return err
			}
			return errors.New("maxHealth is missing")
		}
	},
}, {
	Name: "new-field-in-list", Rule: "forward/default", Path: "/chests/*/rolls",
	Mistake: "Chests gained a field, and old ones start empty.",
	plant:   func(b *game.Build) { b.Upgrades.ChestRolls.Apply = forget },
}}

var ordinalShifts = []Bug{{
	Name: "enum-shifted", Rule: "forward/lost", Path: "/player/class",
	Mistake: "A class was inserted in an enum that is stored as a number, so mages load as rangers.",
	plant:   func(b *game.Build) { b.Upgrades.Class.Apply = forget },
}, {
	Name: "array-index-shifted", Rule: "forward/lost", Path: "/player/ranks/*",
	Mistake: "A class was inserted in the enum that indexes the ranks, and the array is only padded.",
	plant: func(b *game.Build) {
		b.Upgrades.Ranks.Apply = func(w *game.World) { w.Player.Ranks = append(w.Player.Ranks, 0) }
	},
}}

var goneIDs = []Bug{{
	Name: "type-tag-moved", Rule: "forward/refused", Path: "/bag/*",
	Mistake: `The item type "potion" became "flask", with no alias.`,
	plant:   func(b *game.Build) { delete(b.Aliases, "potion") },
}, {
	Name: "id-renamed", Rule: "forward/lost", Path: "/recipes",
	Mistake: `The recipe "stew" became "hotpot", with no alias.`,
	plant:   func(b *game.Build) { delete(b.Aliases, "stew") },
}, {
	Name: "id-retired", Rule: "forward/refused", Path: "/biome",
	Mistake: "The marsh was taken out of the game, with players still in it.",
	plant:   func(b *game.Build) { delete(b.Aliases, "marsh") },
}, {
	Name: "alias-misspelt", Rule: "forward/refused", Path: "/pet/species",
	Mistake: `The alias for "hound" leads to "wolff".`,
	plant:   func(b *game.Build) { b.Aliases["hound"] = "wolff" },
}}

var drifts = []Bug{{
	Name: "converted-again", Rule: "roundtrip/drift", Path: "/playTime",
	Mistake: "Seconds become milliseconds on every load, whatever the save's version.",
	plant:   func(b *game.Build) { b.Upgrades.PlayTime.Since = math.MaxInt },
}, {
	Name: "appended-to-initial", Rule: "roundtrip/drift", Path: "/camps",
	Mistake: "The reader appends the saved camps to the one that a new world starts with.",
	plant: func(b *game.Build) {
		b.Read = func(data []byte, w *game.World) error {
			initial := []int32{0}
			err := json.Unmarshal(data, w)
			w.Camps = append(initial, w.Camps...)
			return err
		}
	},
}}
