// Package game is a small dungeon crawler built on savekit, with no known faults.
//
// The save tags are savekit's. The json and compat tags describe the same save to compatcheck.
package game

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"sync/atomic"
)

// HeroState is what a save keeps of the hero.
type HeroState struct {
	Type      string  `json:"$type" compat:"const=Hero"`
	Name      string  `save:"name" json:"name" compat:"length=0..12"`
	Class     Class   `save:"class" json:"class" compat:"enum=warrior|ranger|mage"`
	Health    int32   `save:"health" json:"health" compat:"min=0,max=100"`
	MaxHealth int32   `save:"maxHealth" json:"maxHealth" compat:"min=1,max=100"`
	Speed     float64 `save:"speed" json:"speed" compat:"min=0,max=10"`
	// Ranks has an entry for each Class.
	Ranks []int32 `save:"ranks" json:"ranks" compat:"length=3"`
	Pet   *Pet    `save:"pet" json:"pet"`
	Bag   []Item  `save:"bag" json:"bag" compat:"length=0..300"`

	// These are saved by hand: by name, and Look by position.
	Gold    int32    `json:"gold" compat:"min=0"`
	Gems    int32    `json:"gems" compat:"min=0"`
	Recipes []string `json:"recipes" compat:"set,enum=bread|hotpot|tonic"`
	// Look is the colour of skin, hair and cloak.
	Look [3]uint8 `json:"Extra"`
}

// A Creature is anything alive but the hero.
type Creature struct {
	Name    string `save:"name" json:"name" compat:"length=0..12"`
	Species string `save:"species" json:"species" compat:"enum=cat|wolf"`
}

// A Pet is a creature that follows the hero.
type Pet struct {
	Creature
	Nickname string `save:"nickname" json:"nickname" compat:"length=0..12"`
	Loyalty  int32  `save:"loyalty" json:"loyalty" compat:"min=0,max=10"`
}

// An Item is something in the bag.
type Item interface{ Weight() int }

// A Sword is a weapon.
type Sword struct {
	Damage int32 `save:"damage" json:"damage" compat:"min=1,max=99"`
}

// A Flask heals.
type Flask struct {
	Doses int32 `save:"doses" json:"doses" compat:"min=0,max=5"`
}

// Weight is in pounds.
func (Sword) Weight() int { return 3 }

// Weight is in pounds.
func (Flask) Weight() int { return 1 }

// DungeonState is what a save keeps of the dungeon as a whole.
type DungeonState struct {
	Type       string     `json:"$type" compat:"const=Dungeon"`
	Seed       uint64     `save:"seed" json:"seed"`
	Difficulty Difficulty `save:"difficulty" json:"difficulty" compat:"enum=easy|normal|hard"`
	Biome      string     `save:"biome" json:"biome" compat:"enum=caves|ruins"`
	// PlayTime is in milliseconds.
	PlayTime int64 `save:"playTime" json:"playTime" compat:"min=0,max=4000000000000"`
	Turn     int32 `save:"turn" json:"turn" compat:"min=0"`
	// TorchLeft is in turns from now, and negative once the torch is out.
	TorchLeft int32 `save:"torchLeft" json:"torchLeft"`
	// BestTime is infinite until the dungeon has been cleared.
	BestTime Float           `save:"bestTime" json:"bestTime"`
	Trades   map[Metal]Metal `save:"trades" json:"trades" compat:"keys.enum=bronze|iron,items.enum=bronze|iron"`
	// Notes are what the player wrote on each floor's map.
	Notes map[int32]string `save:"notes" json:"notes" compat:"length=0..3"`
	// Camps are the floors that the hero has rested on, the latest last.
	Camps  []int32 `save:"camps" json:"camps" compat:"length=1..4"`
	Doors  []Door  `save:"doors,slots" json:"doors" compat:"slots=gate|cellar|tower"`
	Panels []Panel `save:"panels,slots" json:"panels" compat:"slots=map|journal"`
	// NextID numbers the next chest. It is saved by hand.
	NextID uint32 `json:"nextId"`
}

// A Door is one of the dungeon's fixed doors.
type Door struct {
	Bolts Bolts `save:"bolts" json:"bolts" compat:"min=0,max=3,default=2"`
}

// Bolts says how fast a door is shut. No tag lists its constants.
type Bolts int32

// The ways to be shut.
const (
	Open Bolts = iota
	Latched
	Bolted
	Barred
)

// A Panel is a window of the interface.
type Panel struct {
	Controls []Control `save:"controls,slots" json:"controls" compat:"slots=close|scroll|pin"`
}

// A Control is a button on a panel.
type Control struct {
	Shown bool `save:"shown" json:"shown" compat:"default=true"`
}

// ScriptState is the variables of a script module.
type ScriptState struct {
	Type string  `json:"$type" compat:"const=Script"`
	Vars []int32 `save:"vars,slots" json:"vars" compat:"slots=stage|score|secrets"`
}

// ChestState is what a save keeps of a chest, apart from its trap.
type ChestState struct {
	Type string  `json:"$type" compat:"const=Chest"`
	Loot []Ingot `save:"loot" json:"loot" compat:"length=0..3"`
	// KeyIn is the chest that holds this one's key.
	KeyIn *string `save:"keyIn" json:"keyIn" compat:"ref=ChestEntry"`
	// Changes is its revision counter.
	Changes uint16 `save:"changes" json:"changes"`
}

// An Ingot is a stack of one metal.
type Ingot struct {
	Metal Metal `save:"metal" json:"metal" compat:"enum=bronze|iron"`
	Count int32 `save:"count" json:"count" compat:"min=0,max=9"`
}

// TrapState is what a save keeps of a trap that is armed.
type TrapState struct {
	Charge int32 `save:"charge" json:"charge" compat:"min=3,max=5"`
}

// TreeState is what a save keeps of a tree that has been picked.
type TreeState struct {
	Type  string `json:"$type" compat:"const=Tree"`
	Fruit int32  `save:"fruit" json:"fruit" compat:"min=0,max=2"`
}

// VeinState is what a save keeps of a vein that has ore in it.
type VeinState struct {
	Type string `json:"$type" compat:"const=Vein"`
	Ore  int32  `save:"ore" json:"ore" compat:"min=1,max=9"`
}

// ForemanState is the mod's own data.
type ForemanState struct {
	Type  string `json:"$type" compat:"const=Foreman"`
	Wages int32  `save:"wages" json:"wages" compat:"min=0,max=999,default=10"`
}

// Difficulty is stored as its number.
type Difficulty int32

// The difficulties.
const (
	Easy Difficulty = iota
	Normal
	Hard
)

// Class is stored as its number.
type Class int32

// The classes. Version 4 put Ranger between the other two.
const (
	Warrior Class = iota
	Ranger
	Mage
)

// Metal is stored as its name.
type Metal string

// The metals. Version 3 replaced Tin with Bronze.
const (
	Tin    Metal = "tin"
	Bronze Metal = "bronze"
	Iron   Metal = "iron"
)

// Today returns the metal that m has become.
func (m Metal) Today() Metal {
	if m == Tin {
		return Bronze
	}
	return m
}

// A Float tells compatcheck how savekit spells a number that JSON cannot hold.
type Float float64

// MarshalJSON writes a number, or else "+Inf", "-Inf" or "NaN".
func (f Float) MarshalJSON() ([]byte, error) {
	if x := float64(f); math.IsInf(x, 0) || math.IsNaN(x) {
		return json.Marshal(strconv.FormatFloat(x, 'g', -1, 64))
	}
	return json.Marshal(float64(f))
}

// UnmarshalJSON reads a number, in quotes or not.
func (f *Float) UnmarshalJSON(data []byte) error {
	x, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	*f = Float(x)
	return err
}

// A Canary would fit in the bag, but is no class of the game's, so no save may build one.
type Canary struct{}

// Canaries counts those that have been built.
var Canaries atomic.Int64

// SetDefaults is how savekit constructs a value.
func (*Canary) SetDefaults() { Canaries.Add(1) }

// Weight is in pounds.
func (Canary) Weight() int { return 0 }
