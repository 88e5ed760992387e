package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/savekit"
)

// A Step is one part of an object's Serialize method.
type Step[T any] struct {
	Name string
	// When is nil for a step that runs in every save and every load.
	When func(*savekit.Archive) bool
	Run  func(*T, *savekit.Archive)
}

// A Pipeline is a Serialize method in parts, so that one part can be swapped for a faulty one.
type Pipeline[T any] []Step[T]

// Step returns the step of this name, which must exist.
func (p Pipeline[T]) Step(name string) *Step[T] {
	return &p[slices.IndexFunc(p, func(s Step[T]) bool { return s.Name == name })]
}

// Prepend adds a first step. A field that it saves or loads by name is then left alone as a flagged one.
func (p *Pipeline[T]) Prepend(when func(*savekit.Archive) bool, run func(*T, *savekit.Archive)) {
	*p = slices.Insert(*p, 0, Step[T]{When: when, Run: run})
}

func (p Pipeline[T]) run(object *T, a *savekit.Archive) {
	for _, step := range p {
		if step.When == nil || step.When(a) {
			step.Run(object, a)
		}
	}
}

// Before picks the loads of saves that are older than this version of a concern.
func Before(concern savekit.Concern, version int) func(*savekit.Archive) bool {
	return func(a *savekit.Archive) bool { return a.Version(concern) < version }
}

// Loading picks every load.
func Loading(a *savekit.Archive) bool { return a.Loading() }

// Saving picks every save.
func Saving(a *savekit.Archive) bool { return !a.Loading() }

func flagged[T any](_ *T, a *savekit.Archive) { a.Flagged() }

// Version is the save version that this build writes.
const Version = 6

// The concerns. Loot went to 2 with version 3 of the game, and the mod came with version 6.
var (
	Main  = savekit.Concern{GUID: "5d0c9a7e-41b6-4f38-9c52-7e1a3b86d4f0", Latest: Version, Oldest: 1}
	Loot  = savekit.Concern{GUID: "b83f6e21-07cd-4a95-8d14-c2695fa0e37b", Latest: 2, Oldest: 1}
	Mines = savekit.Concern{GUID: "2a97c4d5-e8f3-4b60-a7d9-18405cb3f26e", Latest: 1, Oldest: 1}
)

func heroSteps(b *Build) Pipeline[Hero] {
	return Pipeline[Hero]{
		{"flagged", nil, flagged[Hero]},
		{"gems", nil, func(h *Hero, a *savekit.Archive) { a.Field("gems", &h.Gems) }},
		{"gold", nil, func(h *Hero, a *savekit.Archive) { a.Field("gold", &h.Gold) }},
		{"recipes", nil, func(h *Hero, a *savekit.Archive) { a.Field("recipes", &h.Recipes) }},
		{"sprite", Before(Main, 2), skipSprite},
		{"look", nil, serializeLook},
		{"health", Before(Main, 2), func(h *Hero, a *savekit.Archive) { a.Field("hp", &h.Health) }},
		{"class", Before(Main, 4), shiftClass},
		{"ranks", Before(Main, 4), shiftRanks},
		{"content", Loading, b.resolveHero},
		{"check", Loading, checkHero},
	}
}

// skipSprite reads past the two values that named a sprite sheet.
func skipSprite(_ *Hero, a *savekit.Archive) {
	var sheet, frame uint8
	a.Next(&sheet)
	a.Next(&frame)
}

func serializeLook(h *Hero, a *savekit.Archive) {
	for i := range h.Look {
		a.Next(&h.Look[i])
	}
}

func shiftClass(h *Hero, _ *savekit.Archive) {
	if h.Class >= Ranger {
		h.Class++
	}
}

func shiftRanks(h *Hero, _ *savekit.Archive) {
	if len(h.Ranks) == 2 {
		h.Ranks = []int32{Warrior: h.Ranks[0], Mage: h.Ranks[1]}
	}
}

func dungeonSteps(b *Build) Pipeline[Dungeon] {
	return Pipeline[Dungeon]{
		{"seconds", Before(Main, 3), convertSeconds},
		{"flagged", nil, flagged[Dungeon]},
		{"nextId", nil, func(d *Dungeon, a *savekit.Archive) { a.Field("nextId", &d.NextID) }},
		{"trades", Before(Loot, 2), recastTrades},
		{"torch", Before(Main, 5), convertTorch},
		{"content", Loading, b.resolveDungeon},
		{"check", Loading, checkDungeon},
	}
}

// convertSeconds reads a play time from when it was a float.
func convertSeconds(d *Dungeon, a *savekit.Archive) {
	var seconds float64
	a.Field("playTime", &seconds)
	d.PlayTime = int64(seconds * 1000)
}

func recastTrades(d *Dungeon, _ *savekit.Archive) {
	trades := map[Metal]Metal{}
	for give, get := range d.Trades {
		trades[give.Today()] = get.Today()
	}
	d.Trades = trades
}

func convertTorch(d *Dungeon, a *savekit.Archive) {
	var until int32
	a.Field("torchUntil", &until)
	d.TorchLeft = until - d.Turn
}

func recastLoot(c *Chest, _ *savekit.Archive) {
	for i := range c.Loot {
		c.Loot[i].Metal = c.Loot[i].Metal.Today()
	}
}

// The ids of the game's content. They are case-sensitive.
var (
	biomes  = []string{"caves", "ruins"}
	species = []string{"cat", "wolf"}
	Recipes = []string{"bread", "hotpot", "tonic"}
)

// resolveHero forgets a recipe that is unknown; the game cannot go on without the other ids.
func (b *Build) resolveHero(h *Hero, a *savekit.Archive) {
	var known []string
	for _, id := range h.Recipes {
		id = b.today(id)
		if slices.Contains(Recipes, id) && !slices.Contains(known, id) {
			known = append(known, id)
		}
	}
	h.Recipes = known
	if h.Pet != nil {
		a.Fail(b.resolve(&h.Pet.Species, "species", species))
	}
}

func (b *Build) resolveDungeon(d *Dungeon, a *savekit.Archive) {
	a.Fail(b.resolve(&d.Biome, "biome", biomes))
}

func (b *Build) today(id string) string { return cmp.Or(b.Aliases[id], id) }

func (b *Build) resolve(id *string, kind string, known []string) error {
	*id = b.today(*id)
	if !slices.Contains(known, *id) {
		return fmt.Errorf("unknown %s %.40q", kind, *id)
	}
	return nil
}

func checkHero(h *Hero, a *savekit.Archive) {
	switch {
	case h.Class < Warrior || h.Class > Mage || len(h.Ranks) != int(Mage)+1:
		a.Fail(errors.New("the class is unknown, or not every class has a rank"))
	case slices.Contains(h.Bag, nil):
		a.Fail(errors.New("the bag has an empty item"))
	}
}

func checkDungeon(d *Dungeon, a *savekit.Archive) {
	if len(d.Camps) == 0 {
		a.Fail(errors.New("there is no camp to wake in"))
	}
}

func checkLinks(scene *savekit.Scene) error {
	for guid, chest := range savekit.All[*Chest](scene) {
		if chest.KeyIn != nil && savekit.Find[*Chest](scene, *chest.KeyIn) == nil {
			return fmt.Errorf("the key of %.40q is in a chest that does not exist", guid)
		}
	}
	return nil
}

// validate accepts a short save only from before version 5, when every list had two slots.
func validate(v *savekit.Validation) {
	v.Cancel = v.Versions[Main.GUID] >= 5
	for _, count := range v.Counts {
		v.Cancel = v.Cancel || count != 2
	}
}
