// Package v1 holds the demo game's saved types as version 1 shipped them. Only
// the making of the frozen history uses it: a check needs no old types.
package v1

import "github.com/compatcheck/compatcheck/internal/demo/game"

// A World is all that a version 1 save holds.
type World struct {
	Version    int               `json:"version"`
	SavedAt    int64             `json:"savedAt" compat:"volatile"`
	Seed       uint64            `json:"seed"`
	Biome      string            `json:"biome" compat:"enum=caves|marsh|ruins"`
	PlayTime   int64             `json:"playTime" compat:"min=0,max=4000000000"`
	Turn       int32             `json:"turn" compat:"min=0"`
	TorchUntil int32             `json:"torchUntil" compat:"min=0"`
	BestTime   game.Float        `json:"bestTime"`
	Player     Player            `json:"player"`
	Pet        *Pet              `json:"pet"`
	Gold       int32             `json:"gold" compat:"min=0"`
	Gems       int32             `json:"gems" compat:"min=0"`
	Bag        Bag               `json:"bag" compat:"length=0..300"`
	Recipes    []string          `json:"recipes" compat:"set,enum=bread|stew|tonic"`
	Trades     map[string]string `json:"trades" compat:"keys.enum=tin|iron|gold,items.enum=tin|iron|gold"`
	Chests     []Chest           `json:"chests" compat:"length=0..12"`
	LastChest  *uint32           `json:"lastChest" compat:"ref=Chest"`
	NextID     uint32            `json:"nextId"`
	Doors      []game.Door       `json:"doors" compat:"slots=gate|cellar"`
	Notes      map[int32]string  `json:"notes" compat:"length=0..12"`
}

// A Player is the hero.
type Player struct {
	Name   string   `json:"name" compat:"length=0..24"`
	Class  int32    `json:"class" compat:"enum=warrior|mage"`
	HP     int32    `json:"hp" compat:"min=0,max=100"`
	Speed  float64  `json:"speed" compat:"min=0,max=10"`
	Sprite [6]uint8 `json:"sprite"`
	Ranks  []int32  `json:"ranks" compat:"length=2"`
}

// A Pet follows the player.
type Pet struct {
	Name     string `json:"name" compat:"length=0..24"`
	Species  string `json:"species" compat:"enum=cat|hound"`
	Nickname string `json:"nickname" compat:"length=0..24"`
}

// A Chest holds loot.
type Chest struct {
	ID    uint32  `json:"id" compat:"id"`
	Metal string  `json:"metal" compat:"enum=tin|iron|gold"`
	KeyIn *uint32 `json:"keyIn" compat:"ref=Chest"`
}
