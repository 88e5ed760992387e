package game

import (
	"fmt"
	"math"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/savekit"
)

// What a save may be, at most.
const (
	MaxSize  = 256 << 10
	MaxDepth = 24
)

// A Build is the game's own save code in parts, so that one part can be swapped for a faulty one.
type Build struct {
	Hero    Pipeline[Hero]
	Dungeon Pipeline[Dungeon]
	Chest   Pipeline[Chest]
	// Aliases gives today's name for each content id that has gone.
	Aliases map[string]string

	// Detection says, by class, how an incremental save notices a change.
	Detection map[string]savekit.Detection
	// VeinSaved is a vein's after-save hook.
	VeinSaved func(*Vein)

	// Declare and DeclareMod describe the game and its mod to savekit.
	Declare    func(*Session) savekit.Game
	DeclareMod func(*Session) savekit.Mod
	Validator  func(*savekit.Validation)

	// Write and Read are all of a save and all of a load.
	Write func(*Session, savekit.Scope) ([]byte, error)
	Read  func(*Session, []byte) error
	// Open gives the text to parse from a save's bytes, for a load and a prescan alike.
	Open func([]byte) ([]byte, error)
	// Wake makes a restored game ready to play.
	Wake    func(*Session)
	Actions map[string]Action
}

// New returns the correct build.
func New() *Build {
	b := &Build{
		Aliases: map[string]string{"stew": "hotpot", "marsh": "caves", "hound": "wolf"},
		Declare: declare, DeclareMod: declareMod, Validator: validate,
		Write: func(s *Session, scope savekit.Scope) ([]byte, error) { return s.Save(scope) },
		Read:  read, Open: func(data []byte) ([]byte, error) { return data, nil },
		Wake: wake, Actions: actions(),
		Detection: map[string]savekit.Detection{"Script": savekit.Always, "Chest": savekit.Revision, "Vein": savekit.Revision, "Foreman": savekit.Automatic},
		VeinSaved: func(v *Vein) { v.Actor.PostSave() },
	}
	b.Hero, b.Dungeon = heroSteps(b), dungeonSteps(b)
	b.Chest = Pipeline[Chest]{{"flagged", nil, flagged[Chest]}, {"metal", Before(Loot, 2), recastLoot}}
	return b
}

func read(s *Session, data []byte) error {
	text, err := s.Build.Open(data)
	if err != nil {
		return err
	}
	return s.Load(text)
}

func wake(s *Session) {
	hero, camps := s.Hero(), s.Dungeon().Camps
	s.Banner = fmt.Sprintf("You wake on floor %d, at rank %d", camps[len(camps)-1], hero.Ranks[hero.Class])
}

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
		Doors: []Door{{Bolted}, {Bolted}, {Bolted}}, Panels: []Panel{newPanel(), newPanel()},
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
