// Package game is the save system of a small dungeon crawler, with no known faults.
package game

// Version is the save version that this build writes.
const Version = 3

// A World is all that a save holds.
type World struct {
	Version    int        `json:"version"`
	SavedAt    int64      `json:"savedAt" compat:"volatile"`
	Seed       uint64     `json:"seed"`
	Difficulty Difficulty `json:"difficulty" compat:"enum=easy|normal|hard,default=normal"`
	Biome      string     `json:"biome" compat:"enum=caves|ruins,replaced=marsh:caves"`

	// PlayTime is in milliseconds. Version 1 counted seconds.
	PlayTime int64 `json:"playTime" compat:"min=0,max=4000000000000,from=old.playTime * 1000"`
	Turn     int32 `json:"turn" compat:"min=0"`
	// TorchLeft is in turns from now, and negative once the torch is out.
	TorchLeft int32 `json:"torchLeft" compat:"from=old.torchUntil - old.turn"`
	// BestTime is infinite until the dungeon has been cleared.
	BestTime Float `json:"bestTime"`

	Player  Player          `json:"player"`
	Pet     *Pet            `json:"pet"`
	Gold    int32           `json:"gold" compat:"min=0"`
	Gems    int32           `json:"gems" compat:"min=0"`
	Bag     Bag             `json:"bag" compat:"length=0..300,replaced=potion:flask"`
	Recipes []string        `json:"recipes" compat:"set,enum=bread|hotpot|tonic,replaced=stew:hotpot"`
	Trades  map[Metal]Metal `json:"trades" compat:"keys.enum=bronze|iron|gold,keys.replaced=tin:bronze,items.enum=bronze|iron|gold,items.replaced=tin:bronze"`

	Chests    []Chest `json:"chests" compat:"length=0..12"`
	LastChest *uint32 `json:"lastChest" compat:"ref=Chest"`
	NextID    uint32  `json:"nextId"`
	Doors     []Door  `json:"doors" compat:"slots=gate|cellar|tower"`
	// Notes are what the player wrote on each floor's map.
	Notes map[int32]string `json:"notes" compat:"length=0..12"`
	// Camps are the floors that the player has rested on, the latest last.
	Camps []int32 `json:"camps" compat:"length=1..12,default=[0]"`

	OldTorchUntil int32 `json:"torchUntil,omitempty" compat:"-"`

	// Banner is what the load screen shows.
	Banner string `json:"-" compat:"transient"`
}

// A Player is the hero.
type Player struct {
	Name      string  `json:"name" compat:"length=0..24"`
	Class     Class   `json:"class" compat:"enum=warrior|ranger|mage"`
	Health    int32   `json:"health" compat:"min=0,max=100,was=hp"`
	MaxHealth int32   `json:"maxHealth" compat:"min=1,max=100,default=100"`
	Speed     float64 `json:"speed" compat:"min=0,max=10"`
	// Look is the colour of skin, hair, eyes and cloak.
	Look [4]uint8 `json:"look" compat:"from=old.sprite[2:]"`
	// Ranks has an entry for each Class.
	Ranks []int32 `json:"ranks" compat:"length=3,from=[old.ranks[0], 0, old.ranks[1]]"`

	OldHP int32 `json:"hp,omitempty" compat:"-"`
	// OldSprite is two bytes that named a sprite sheet, and then the look.
	OldSprite [6]uint8 `json:"sprite,omitzero" compat:"-"`
}

// A Creature is anything alive but the player.
type Creature struct {
	Name    string `json:"name" compat:"length=0..24"`
	Species string `json:"species" compat:"enum=cat|wolf,replaced=hound:wolf"`
}

// A Pet is a creature that follows the player.
type Pet struct {
	Creature
	Nickname string `json:"nickname" compat:"length=0..24"`
	Loyalty  int32  `json:"loyalty" compat:"min=0,max=10,default=5"`
}

// A Chest holds loot.
type Chest struct {
	ID    uint32 `json:"id" compat:"id"`
	Metal Metal  `json:"metal" compat:"enum=bronze|iron|gold,replaced=tin:bronze"`
	// Rolls is how many more times it gives loot.
	Rolls int32 `json:"rolls" compat:"min=0,max=9,default=1"`
	// KeyIn is the chest that holds this one's key.
	KeyIn *uint32 `json:"keyIn" compat:"ref=Chest"`
}

// A Door is one of the dungeon's fixed doors.
type Door struct {
	Open bool `json:"open" compat:"default=false"`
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

// The classes. Version 3 put Ranger between the other two.
const (
	Warrior Class = iota
	Ranger
	Mage
)

// Metal is stored as its name.
type Metal string

// The metals. Version 2 replaced Tin with Bronze.
const (
	Tin    Metal = "tin"
	Bronze Metal = "bronze"
	Iron   Metal = "iron"
	Gold   Metal = "gold"
)

// Today returns the metal that m has become.
func (m Metal) Today() Metal {
	if m == Tin {
		return Bronze
	}
	return m
}
