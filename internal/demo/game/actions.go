package game

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/savekit"
)

// An Action is a thing that a player does. Which picks what to act on, and neither number is negative.
type Action func(s *Session, which, amount int)

const mostChests = 4

func actions() map[string]Action {
	return map[string]Action{
		"fight": fight, "pack": pack, "sprint": sprint, "explore": explore, "talk": talk,
		"hide-chest": hideChest, "fill-chest": fillChest, "wind-trap": windTrap,
		"pick": pick, "cut": cut, "mine": mine,
	}
}

// Nth returns one of the objects that are a T, or nil if there are none.
func Nth[T any](s *Session, which int) (object T) {
	if all := every[T](s); len(all) > 0 {
		object = all[which%len(all)]
	}
	return object
}

func every[T any](s *Session) (all []T) {
	for _, object := range savekit.All[T](s.Scene) {
		all = append(all, object)
	}
	return all
}

func fight(s *Session, _, amount int) {
	hero := s.Hero()
	hero.Health, hero.Gold = int32(amount%100), hero.Gold%1000+1
	hero.Changes++
}

func pack(s *Session, which, amount int) {
	hero, items := s.Hero(), []Item{Sword{int32(1 + amount%99)}, Flask{int32(amount % 6)}}
	hero.Bag = append(slices.Clone(hero.Bag[:min(len(hero.Bag), 3)]), items[which%len(items)])
	hero.weigh()
	hero.Changes++
}

func sprint(s *Session, _, amount int) { s.Hero().Winded = 1 + amount%9 }

func explore(s *Session, which, amount int) {
	d := s.Dungeon()
	door := &d.Doors[which%len(d.Doors)]
	door.Bolts = (door.Bolts + 1) % (Barred + 1)
	controls := d.Panels[which%len(d.Panels)].Controls
	controls[amount%len(controls)].Shown = !controls[amount%len(controls)].Shown
}

func talk(s *Session, which, amount int) {
	vars := Nth[*Script](s, which).Vars
	vars[amount%len(vars)]++
}

func hideChest(s *Session, which, _ int) {
	if len(every[*Chest](s)) >= mostChests {
		return
	}
	chest, d := s.newChest(), s.Dungeon()
	if holder := Nth[*Chest](s, which); holder != nil {
		chest.KeyIn = new(holder.ID)
	}
	_ = s.Spawn(fmt.Sprint("chest-", d.NextID%1000), chest) // if the name is taken, the hero gives up
	d.NextID++
}

func fillChest(s *Session, which, amount int) {
	if chest := Nth[*Chest](s, which); chest != nil {
		chest.Loot = []Ingot{{Iron, int32(amount % 10)}}
		chest.Changes++
	}
}

func windTrap(s *Session, which, amount int) {
	if chest := Nth[*Chest](s, which); chest != nil {
		chest.Trap.Charge = int32(1 + amount%5)
		chest.Changes++
	}
}

// pick takes a fruit, or finds that a bare tree has grown back.
func pick(s *Session, which, _ int) {
	if tree := savekit.Find[*Tree](s.Scene, fruitTrees[which%len(fruitTrees)]); tree != nil {
		tree.Fruit = (tree.Fruit + fullFruit) % (fullFruit + 1)
		s.Mark(tree.ID)
	}
}

func cut(s *Session, which, _ int) { s.Remove(thickets[which%len(thickets)]) }

// mine finds a vein, or works out one that has been found.
func mine(s *Session, which, amount int) {
	foreman := savekit.Find[*Foreman](s.Scene, "foreman")
	if foreman == nil {
		return
	}
	foreman.Wages = (foreman.Wages + 1) % 1000
	guid := []string{"north", "south"}[which%2]
	if vein := savekit.Find[*Vein](s.Scene, guid); vein != nil {
		vein.Ore = 0
		return
	}
	vein := s.newVein()
	vein.Ore = int32(1 + amount%9)
	_ = s.Spawn(guid, vein) // a chest may have the name
}
