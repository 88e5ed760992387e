package game

import (
	"math"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/savekit"
)

// ModID names the game's one mod.
const ModID = "mines"

const (
	engine    = "6.0"
	fullFruit = 3
)

// Fruit trees can be picked, and thickets cut down.
var (
	fruitTrees = []string{"apple", "pear"}
	thickets   = []string{"briar", "thorn"}
)

// A Session is one run of a build.
type Session struct {
	*savekit.World
	Build *Build
	// Report is told of each phase and each logged line.
	Report func(phase target.Phase, subject string)
	// Banner is what the load screen shows.
	Banner string
}

// Start begins a new game.
func (b *Build) Start() (s *Session, err error) {
	s = &Session{Build: b, Report: Unheard}
	if s.World, err = savekit.New(b.Declare(s), b.DeclareMod(s)); err != nil {
		return nil, err
	}
	s.Validator = b.Validator
	s.OnRestored(func() { b.Wake(s) })
	return s, nil
}

// Unheard is the Report of a game that nobody watches.
func Unheard(target.Phase, string) {}

// Hero returns the hero of the running game.
func (s *Session) Hero() *Hero { return savekit.Find[*Hero](s.Scene, "hero") }

// Dungeon returns the dungeon of the running game.
func (s *Session) Dungeon() *Dungeon { return savekit.Find[*Dungeon](s.Scene, "dungeon") }

func (s *Session) actor() Actor { return Actor{session: s} }

func (s *Session) newChest() *Chest {
	return &Chest{Spawnling: Spawnling{s.actor()}, Trap: Trap{Actor: s.actor()}}
}

func (s *Session) newVein() *Vein { return &Vein{Spawnling: Spawnling{s.actor()}} }

func declare(s *Session) savekit.Game {
	return savekit.Game{
		Engine: engine, Concerns: []savekit.Concern{Main, Loot}, MaxSize: MaxSize, MaxDepth: MaxDepth,
		Classes: []savekit.Class{
			savekit.Actor[Hero]("Hero", nil), savekit.Actor[Dungeon]("Dungeon", nil), savekit.Actor[Script]("Script", nil),
			savekit.Actor[Tree]("Tree", nil), savekit.Actor("Chest", s.newChest),
			savekit.Variant[Sword]("Sword"), savekit.Variant[Flask]("Flask"),
		},
		Redirects: map[string]string{"Potion": "Flask", "tutorial": ""},
		BaseMap:   s.baseMap, Check: checkLinks, Types: engineTypes,
		Log: func(line string) { s.Report(target.PhaseLog, line) },
	}
}

func (s *Session) baseMap(scene *savekit.Scene) {
	s.Report(target.PhaseBaseMap, "")
	scene.Global("hero", &Hero{Actor: s.actor(), HeroState: HeroState{Name: "Wren", Health: 100, MaxHealth: 100, Speed: 1, Ranks: make([]int32, 3)}})
	scene.Global("dungeon", &Dungeon{s.actor(), DungeonState{
		Difficulty: Normal, Biome: "caves", Turn: 1, BestTime: Float(math.Inf(1)), Camps: []int32{0}, NextID: 1,
		Trades: map[Metal]Metal{}, Notes: map[int32]string{},
		Doors: []Door{{2}, {2}, {2}}, Panels: []Panel{newPanel(), newPanel()},
	}})
	for _, module := range []string{"story", "shop"} {
		scene.Global(module, &Script{s.actor(), ScriptState{Vars: make([]int32, 3)}})
	}
	for _, names := range [][]string{fruitTrees, thickets} {
		for _, name := range names {
			scene.Place(name, &Tree{s.actor(), TreeState{Fruit: fullFruit}})
		}
	}
}

func newPanel() Panel { return Panel{[]Control{{true}, {true}, {true}}} }

func declareMod(s *Session) savekit.Mod {
	return savekit.Mod{
		ID: ModID, Concerns: []savekit.Concern{Mines},
		Classes: []savekit.Class{savekit.Actor[Foreman]("Foreman", nil), savekit.Actor("Vein", s.newVein)},
		BaseMap: func(scene *savekit.Scene) { scene.Global("foreman", &Foreman{s.actor(), ForemanState{Wages: 10}}) },
	}
}
