package bugs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/demo/game"
)

var leaks = []Bug{{
	Name: "notes-leak", Rule: "roundtrip/leak", Path: "/notes/*",
	Mistake: "The map screen's notes are not cleared between loads.",
	plant: func(b *game.Build) {
		onScreen := map[int32]string{}
		onWake(func(w *game.World) {
			maps.Copy(onScreen, w.Notes)
			w.Notes = onScreen
		})(b)
	},
}}

var laxChecks = []Bug{{
	Name: "newer-accepted", Rule: "hostile/newer-version", Path: "/version",
	Mistake: "The version is checked only from below.",
	plant: func(b *game.Build) {
		b.CheckVersion = func(version int) error {
			if version < 1 {
				return errors.New("this is not a save")
			}
			return nil
		}
	},
}, {
	Name: "extra-slots-accepted", Rule: "counts/extra-slots", Path: "/doors",
	Mistake: "A save may have more doors than the dungeon does.",
	plant: func(b *game.Build) {
		b.CheckDoors = func(w *game.World) error {
			if len(w.Doors) < 2 {
				return errors.New("the save has too few doors")
			}
			return nil
		}
	},
}}

var coincidences = []Bug{{
	Name: "two-values", Rule: "roundtrip/lost", Path: "/gems",
	Mistake: "A mage on hard starts with no gems, and that rule also runs after a load.",
	plant: onWake(func(w *game.World) {
		if w.Player.Class == game.Mage && w.Difficulty == game.Hard {
			w.Gems = 0
		}
	}),
}, {
	Name: "equal-values", Rule: "roundtrip/lost", Path: "/player/health",
	Mistake: "The writer puts 0 for full health, and the reader was never told.",
	plant: writes(func(w *game.World) any {
		if w.Player.Health == w.Player.MaxHealth {
			w.Player.Health = 0
		}
		return w
	}),
}, {
	Name: "value-and-empty-list", Rule: "roundtrip/lost", Path: "/bag",
	Mistake: "A ranger with an empty bag is taken for a new one, and given a sword.",
	plant: onWake(func(w *game.World) {
		if w.Player.Class == game.Ranger && len(w.Bag) == 0 {
			w.Bag = game.Bag{game.Sword{Damage: 3}}
		}
	}),
}}

var failures = []Bug{{
	Name: "panic", Rule: "roundtrip/crash", Path: "/turn",
	Mistake: "The load screen divides by the number of turns.",
	plant:   onWake(func(w *game.World) { w.Banner = fmt.Sprintf("%d gold a turn", w.Gold/w.Turn) }),
}, {
	Name: "stack-overflow", Rule: "roundtrip/crash", Path: "/chests/*/keyIn",
	Mistake: "The load screen follows keys from chest to chest, and they can form a ring.",
	plant: onWake(func(w *game.World) {
		if len(w.Chests) > 0 {
			w.Banner = fmt.Sprintf("%d keys to find", keysToOpen(w.Chests, w.Chests[0]))
		}
	}),
}, {
	Name: "endless-loop", Rule: "forward/hang", Path: "/chests/*/metal",
	Mistake: "A step passes over gold chests without moving on to the next.",
	plant: func(b *game.Build) {
		b.Upgrades.ChestMetal.Apply = func(w *game.World) {
			for i := 0; i < len(w.Chests); {
				if w.Chests[i].Metal == game.Gold {
					continue
				}
				w.Chests[i].Metal = w.Chests[i].Metal.Today()
				i++
			}
		}
	},
}, {
	Name: "refuses-everything", Rule: "roundtrip/refused",
	Mistake: "The reader looks for the version under a key that no save has.",
	plant: func(b *game.Build) {
		b.Read = func(data []byte, w *game.World) error {
			var header struct{ SaveVersion int }
			err := errors.Join(json.Unmarshal(data, w), json.Unmarshal(data, &header))
			w.Version = header.SaveVersion
			return err
		}
	},
}}

func keysToOpen(chests []game.Chest, chest game.Chest) int {
	if chest.KeyIn == nil {
		return 0
	}
	holder := slices.IndexFunc(chests, func(c game.Chest) bool { return c.ID == *chest.KeyIn })
	return 1 + keysToOpen(chests, chests[holder])
}
