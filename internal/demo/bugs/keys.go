package bugs

import (
	"encoding/json"

	"github.com/compatcheck/compatcheck/internal/demo/game"
)

// A field of a struct that embeds the World hides the World's field with the
// same key. If it is of this type, and omitzero, that key is not written.
type leftOut struct{}

var losses = []Bug{{
	Name: "field-left-out", Rule: "roundtrip/lost", Path: "/gems",
	Mistake: "Gems are neither saved nor loaded.",
	plant: func(b *game.Build) {
		type file struct {
			*game.World
			Gems json.RawMessage `json:"gems,omitempty"`
		}
		b.Write = func(w *game.World) ([]byte, error) { return json.Marshal(file{World: w}) }
		b.Read = func(data []byte, w *game.World) error { return json.Unmarshal(data, &file{World: w}) }
	},
}, {
	Name: "key-misspelt", Rule: "roundtrip/lost", Path: "/recipes",
	Mistake: `The writer spells a key "recipies", and the reader "recipes".`,
	plant: writes(func(w *game.World) any {
		return struct {
			*game.World
			Right   leftOut  `json:"recipes,omitzero"`
			Recipes []string `json:"recipies"`
		}{World: w, Recipes: w.Recipes}
	}),
}, {
	Name: "under-another-key", Rule: "roundtrip/lost", Path: "/gold",
	Mistake: `Gold is written under the key "gems".`,
	plant: writes(func(w *game.World) any {
		return struct {
			*game.World
			Right leftOut `json:"gold,omitzero"`
			Gold  int32   `json:"gems"`
		}{World: w, Gold: w.Gold}
	}),
}, {
	Name: "shared-key", Rule: "roundtrip/lost", Path: "/pet/name",
	Mistake: `A pet's nickname has the key "name", as the name of the creature that it embeds has.`,
	plant: func(b *game.Build) {
		type pet struct {
			game.Creature
			Nickname string `json:"name"`
			Loyalty  int32  `json:"loyalty"`
		}
		type file struct {
			*game.World
			Pet *pet `json:"pet"`
		}
		b.Write = func(w *game.World) ([]byte, error) { return json.Marshal(file{w, (*pet)(w.Pet)}) }
		b.Read = func(data []byte, w *game.World) error {
			f := file{World: w}
			err := json.Unmarshal(data, &f)
			w.Pet = (*game.Pet)(f.Pet)
			return err
		}
	},
}, {
	Name: "next-id-not-saved", Rule: "roundtrip/lost", Path: "/nextId",
	Mistake: "The next id is not saved, so the ids of chests that are gone are given out again.",
	plant: func(b *game.Build) {
		writes(func(w *game.World) any {
			return struct {
				*game.World
				NextID leftOut `json:"nextId,omitzero"`
			}{World: w}
		})(b)
		onWake(func(w *game.World) {
			w.NextID = 1
			for _, chest := range w.Chests {
				w.NextID = max(w.NextID, chest.ID+1)
			}
		})(b)
	},
}}

var newMeanings = []Bug{{
	Name: "unbumped-meaning", Rule: "forward/lost", Path: "/player/health",
	Mistake: "Writer and reader now both take \"health\" for the damage taken, and the version is still 3.",
	plant: func(b *game.Build) {
		flip := func(p *game.Player) { p.Health = 100 - p.Health }
		writes(func(w *game.World) any { flip(&w.Player); return w })(b)
		b.Read = func(data []byte, w *game.World) error {
			err := json.Unmarshal(data, w)
			flip(&w.Player)
			return err
		}
	},
}}

// writes has the game save what file makes of a copy of the world.
func writes(file func(*game.World) any) func(*game.Build) {
	return func(b *game.Build) {
		b.Write = func(w *game.World) ([]byte, error) { return json.Marshal(file(w)) }
	}
}
