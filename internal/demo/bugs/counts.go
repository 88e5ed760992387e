package bugs

import (
	"bytes"
	"errors"
	"slices"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	doors     = "/Globals/dungeon/Data/doors"
	controls  = "/Globals/dungeon/Data/panels/*/controls"
	doorCount = 3
)

func init() {
	add("fewer slots load, and more are refused", Bug{
		Name: "extra-slots-accepted", Rule: finding.CountsExtraSlots, Path: doors,
		Mistake: "Doors that the game does not have are dropped without a word.",
		plant: dungeonByHand(func(a *archive) bool { return a.Count("doors") > doorCount }, func(d *game.Dungeon, a *archive) {
			var saved []game.Door
			a.Field("doors", &saved)
			copy(d.Doors, saved)
		}),
	}, Bug{
		Name: "fewer-slots-refused", Rule: finding.CountsFewerSlots, Path: doors,
		Mistake: "Version 5 appended slots, and the validator never clears Cancel.",
		plant:   func(b *game.Build) { b.Validator = func(*savekit.Validation) {} },
	}, Bug{
		Name: "reads-every-slot", Rule: finding.Counts.Rule(finding.Crash), Path: doors,
		Mistake: "The loader reads as many doors as the game has, however few the save does.",
		plant: dungeonByHand(lacksDoors, func(d *game.Dungeon, a *archive) {
			var saved []game.Door
			a.Field("doors", &saved)
			for i := range d.Doors {
				d.Doors[i] = saved[i]
			}
		}),
	})
	add("counts nest", Bug{
		Name: "first-panel-counted", Rule: finding.CountsExtraSlots, Path: controls,
		Mistake: "Only the first panel's controls are counted, and the others' are cut to fit.",
		plant:   misreads(cutLaterPanels),
	})
	add("slots are restored by position", Bug{
		Name: "new-slots-zeroed", Rule: finding.CountsInitialState, Path: doors,
		Mistake: "The doors are cleared before a load, so a new one loses its bolts.",
		plant:   dungeonByHand(game.Loading, func(d *game.Dungeon, _ *archive) { clear(d.Doors) }),
	}, Bug{
		Name: "new-slots-keep-running-state", Rule: finding.CountsInitialState, Path: doors,
		Mistake: "Saved doors overwrite the running game's, and the others stay as they were.",
		plant:   keepRunningDoors,
	}, Bug{
		Name: "new-slots-in-front", Rule: finding.CountsSlotPosition, Path: doors,
		Mistake: "New doors are put before the saved ones.",
		plant: func(b *game.Build) {
			b.Dungeon = append(b.Dungeon, game.Step[game.Dungeon]{When: lacksDoors, Run: func(d *game.Dungeon, a *archive) {
				d.Doors = slices.Concat(d.Doors[a.Count("doors"):], d.Doors[:a.Count("doors")])
			}})
		},
	})
	add("named things match in any order", Bug{
		Name: "names-ignored", Rule: finding.CountsOrder, Path: "/Placed",
		Mistake: "When both trees are saved, the first is taken for the apple.",
		plant:   misreads(nameTreesInOrder),
	}, Bug{
		Name: "plugin-required", Rule: finding.CountsPluginGone, Path: "/mods/" + game.ModID,
		Mistake: "A save with the data of a mod that is not installed is refused.",
		plant:   requireMod,
	})
}

func lacksDoors(a *archive) bool { return a.Loading() && a.Count("doors") < doorCount }

// misreads changes what the loader, and so its prescan, takes a save to say.
func misreads(edit func(schema.Value) schema.Value) func(*game.Build) {
	return func(b *game.Build) {
		b.Open = func(data []byte) ([]byte, error) {
			const mostBrackets = 2000 // anything deeper is left to the game's own limits
			if len(data) > game.MaxSize || bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) > mostBrackets {
				return data, nil
			}
			if save, err := json.Parse(data); err == nil && !edit(save).Equal(save) {
				data = edit(save).AppendJSON(nil)
			}
			return data, nil
		}
	}
}

func cutLaterPanels(save schema.Value) schema.Value {
	const controlCount = 3
	for i, list := range save.Find(controls) {
		if saved := save.At(list).Items(); i > 0 && len(saved) > controlCount {
			save = save.WithAt(list, schema.List(saved[:controlCount]...))
		}
	}
	return save
}

func nameTreesInOrder(save schema.Value) schema.Value {
	if save.At("/Placed/0/GUID").Text() != "pear" || save.At("/Placed/1/GUID").Text() != "apple" {
		return save
	}
	return save.WithAt("/Placed/0/GUID", schema.String("apple")).WithAt("/Placed/1/GUID", schema.String("pear"))
}

func keepRunningDoors(b *game.Build) {
	var saved int
	b.Dungeon.Prepend(game.Loading, func(_ *game.Dungeon, a *archive) { saved = a.Count("doors") })
	read := b.Read
	b.Read = func(s *game.Session, data []byte) error {
		running := s.Dungeon().Doors
		saved = doorCount
		err := read(s, data)
		if err == nil {
			copy(s.Dungeon().Doors[saved:], running[saved:])
		}
		return err
	}
}

func requireMod(b *game.Build) {
	read := b.Read
	b.Read = func(s *game.Session, data []byte) error {
		if game.Nth[*game.Foreman](s, 0) == nil && bytes.Contains(data, []byte(`"`+game.ModID+`"`)) {
			return errors.New("unknown plugin " + game.ModID)
		}
		return read(s, data)
	}
}
