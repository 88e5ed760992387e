package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/savekit"
)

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
