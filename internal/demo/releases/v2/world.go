// Package v2 holds the demo game's saved types as version 2 shipped them. Only
// the making of the frozen history uses it: a check needs no old types.
package v2

import (
	"github.com/compatcheck/compatcheck/internal/demo/game"
	v1 "github.com/compatcheck/compatcheck/internal/demo/releases/v1"
)

// A World is all that a version 2 save holds.
type World struct {
	Version    int               `json:"version"`
	SavedAt    int64             `json:"savedAt" compat:"volatile"`
	Seed       uint64            `json:"seed"`
	Biome      string            `json:"biome" compat:"enum=caves|marsh|ruins"`
	PlayTime   int64             `json:"playTime" compat:"min=0,max=4000000000000,from=old.playTime * 1000"`
	Turn       int32             `json:"turn" compat:"min=0"`
	TorchUntil int32             `json:"torchUntil" compat:"min=0"`
	BestTime   game.Float        `json:"bestTime"`
	Player     Player            `json:"player"`
	Pet        *Pet              `json:"pet"`
	Gold       int32             `json:"gold" compat:"min=0"`
	Gems       int32             `json:"gems" compat:"min=0"`
	Bag        v1.Bag            `json:"bag" compat:"length=0..300"`
	Recipes    []string          `json:"recipes" compat:"set,enum=bread|stew|tonic"`
	Trades     map[string]string `json:"trades" compat:"keys.enum=bronze|iron|gold,keys.replaced=tin:bronze,items.enum=bronze|iron|gold,items.replaced=tin:bronze"`
	Chests     []game.Chest      `json:"chests" compat:"length=0..12"`
	LastChest  *uint32           `json:"lastChest" compat:"ref=Chest"`
	NextID     uint32            `json:"nextId"`
	Doors      []game.Door       `json:"doors" compat:"slots=gate|cellar"`
	Notes      map[int32]string  `json:"notes" compat:"length=0..12"`
}

// A Player is the hero.
type Player struct {
	Name   string   `json:"name" compat:"length=0..24"`
	Class  int32    `json:"class" compat:"enum=warrior|mage"`
	Health int32    `json:"health" compat:"min=0,max=100,was=hp"`
	Speed  float64  `json:"speed" compat:"min=0,max=10"`
	Look   [4]uint8 `json:"look" compat:"from=old.sprite[2:]"`
	Ranks  []int32  `json:"ranks" compat:"length=2"`
}

// A Pet follows the player.
type Pet struct {
	v1.Pet
	Loyalty int32 `json:"loyalty" compat:"min=0,max=10,default=5"`
}
