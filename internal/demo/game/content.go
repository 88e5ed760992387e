package game

import (
	"cmp"
	"fmt"
	"slices"
)

var (
	biomes  = []string{"caves", "ruins"}
	species = []string{"cat", "wolf"}
	recipes = []string{"bread", "hotpot", "tonic"}
)

// resolveContent brings stored ids up to date. A recipe that is unknown, as
// one from a mod is, is forgotten; the game cannot go on without the rest.
func (b *Build) resolveContent(w *World) error {
	for i, id := range w.Recipes {
		w.Recipes[i] = b.today(id)
	}
	w.Recipes = slices.DeleteFunc(w.Recipes, func(id string) bool { return !slices.Contains(recipes, id) })
	if w.Pet != nil {
		if err := b.resolve(&w.Pet.Species, "species", species); err != nil {
			return err
		}
	}
	return cmp.Or(b.resolve(&w.Biome, "biome", biomes), b.resolveItems(w.Bag))
}

func (b *Build) today(id string) string { return cmp.Or(b.Aliases[id], id) }

func (b *Build) resolve(id *string, kind string, known []string) error {
	if *id = b.today(*id); !slices.Contains(known, *id) {
		return fmt.Errorf("unknown %s %q", kind, *id)
	}
	return nil
}

func (b *Build) resolveItems(bag Bag) (err error) {
	for i, item := range bag {
		old, isUnknown := item.(unknownItem)
		if !isUnknown {
			continue
		}
		if bag[i], err = readItem(b.today(old.tag), old.data); err != nil {
			return err
		}
		if _, isUnknown = bag[i].(unknownItem); isUnknown {
			return fmt.Errorf("unknown item type %q", old.tag)
		}
	}
	return nil
}
