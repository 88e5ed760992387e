package bugs

import (
	"reflect"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/savekit"
)

func init() {
	add("round-trip loss", Bug{
		Name: "field-left-out", Rule: finding.RoundTripLost, Path: inHero + "gems",
		Mistake: "Gems are neither flagged nor saved by hand.",
		plant:   heroStep("gems", forget),
	}, Bug{
		Name: "key-misspelt", Rule: finding.RoundTripLost, Path: inHero + "recipes",
		Mistake: `The writer spells a key "recipies", and the reader "recipes".`,
		plant: heroStep("recipes", func(h *game.Hero, a *archive) {
			if a.Loading() {
				a.Field("recipes", &h.Recipes)
			} else {
				a.Field("recipies", &h.Recipes)
			}
		}),
	}, Bug{
		Name: "under-another-key", Rule: finding.RoundTripLost, Path: inHero + "gold",
		Mistake: `Gold is written under the key "gems".`,
		plant: heroStep("gold", func(h *game.Hero, a *archive) {
			if a.Loading() {
				a.Field("gold", &h.Gold)
			} else {
				a.Field("gems", &h.Gold)
			}
		}),
	}, Bug{
		Name: "shared-key", Rule: finding.RoundTripLost, Path: inHero + "pet/name",
		Mistake: `A pet's nickname has the key "name", as the name of the creature that it embeds has.`,
		plant: heroByHand(game.Saving, func(h *game.Hero, a *archive) {
			pet := (*handWrittenPet)(h.Pet)
			a.Field("pet", &pet)
		}),
	}, Bug{
		Name: "next-id-not-saved", Rule: finding.RoundTripLost, Path: inDungeon + "nextId",
		Mistake: "The next id is not saved, so the ids of chests are given out again.",
		plant:   dungeonStep("nextId", forget),
	}, Bug{
		Name: "written-out-of-order", Rule: finding.RoundTripLost, Path: inHero + "Extra/*",
		Mistake: "Hand-written values have a writer and a reader, which disagree on their order.",
		plant: heroStep("look", func(h *game.Hero, a *archive) {
			skin, hair, cloak := &h.Look[0], &h.Look[1], &h.Look[2]
			order := []*uint8{hair, skin, cloak}
			if a.Loading() {
				order = []*uint8{skin, hair, cloak}
			}
			for _, colour := range order {
				a.Next(colour)
			}
		}),
	})

	add("same version, new meaning", Bug{
		Name: "unbumped-meaning", Rule: finding.ForwardLost, Path: inHero + "health",
		Mistake: `Writer and reader now both take "health" for the damage taken, and the version is still 6.`,
		plant: heroByHand(nil, func(h *game.Hero, a *archive) {
			damage := 100 - h.Health
			a.Field("health", &damage)
			h.Health = 100 - damage
		}),
	}, Bug{
		Name: "unbumped-layout", Rule: finding.SchemaUnbumped, Path: "/Weather",
		Mistake: "The save has a new field, and the version is still 6.",
		declare: addWeather,
	})
}

type handWrittenPet game.Pet

func (p *handWrittenPet) Serialize(a *savekit.Archive) {
	a.Field("name", &p.Name)
	a.Field("name", &p.Nickname)
}

func addWeather(g *gotarget.Game) {
	type view struct {
		game.View
		Weather string `json:",omitempty" compat:"const=,default"`
	}
	save, load := g.Save, g.Load
	g.Type = reflect.TypeFor[view]()
	g.Save = func(state any) ([]byte, error) { return save(state.(view).View) }
	g.Load = func(data []byte) (any, error) {
		state, err := load(data)
		loaded, _ := state.(game.View)
		return view{View: loaded}, err
	}
	start := g.Start
	g.Start = func() gotarget.Live {
		live := start()
		state := live.State
		live.State = func() any { return view{View: state().(game.View)} }
		return live
	}
}
