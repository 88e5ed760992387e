package bugs

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	jsonformat "github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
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
			copy(d.Doors, read[[]game.Door](a, "doors"))
		}),
	}, Bug{
		Name: "fewer-slots-refused", Rule: finding.CountsFewerSlots, Path: doors,
		Mistake: "Version 5 appended slots, and the validator never clears Cancel.",
		plant:   func(b *game.Build) { b.Validator = func(*savekit.Validation) {} },
	}, Bug{
		Name: "reads-every-slot", Rule: finding.Counts.Rule(finding.Crash), Path: doors,
		Mistake: "The loader reads as many doors as the game has, however few the save does.",
		plant: dungeonByHand(lacksDoors, func(d *game.Dungeon, a *archive) {
			saved := read[[]game.Door](a, "doors")
			for i := range d.Doors {
				d.Doors[i] = saved[i]
			}
		}),
	})
	add("counts nest", Bug{
		Name: "first-panel-counted", Rule: finding.CountsExtraSlots, Path: controls,
		Mistake: "Only the first panel's controls are counted, and the others' are cut to fit.",
		plant: misreads(func(save schema.Value) schema.Value {
			const controlCount = 3
			for i, list := range save.Find(controls) {
				if saved := save.At(list).Items(); i > 0 && len(saved) > controlCount {
					save = save.WithAt(list, schema.List(saved[:controlCount]...))
				}
			}
			return save
		}),
	})
	add("slots are restored by position", Bug{
		Name: "new-slots-zeroed", Rule: finding.CountsInitialState, Path: doors,
		Mistake: "The doors are cleared before a load, so a new one loses its bolts.",
		plant:   dungeonByHand(game.Loading, func(d *game.Dungeon, _ *archive) { clear(d.Doors) }),
	}, Bug{
		Name: "new-slots-keep-running-state", Rule: finding.CountsInitialState, Path: doors,
		Mistake: "Saved doors overwrite the running game's, and the others stay as they were.",
		plant: func(b *game.Build) {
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
		},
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
		plant: misreads(func(save schema.Value) schema.Value {
			if save.At("/Placed/0/GUID").Text() != "pear" || save.At("/Placed/1/GUID").Text() != "apple" {
				return save
			}
			return save.WithAt("/Placed/0/GUID", schema.String("apple")).WithAt("/Placed/1/GUID", schema.String("pear"))
		}),
	}, Bug{
		Name: "plugin-required", Rule: finding.CountsPluginGone, Path: "/mods/" + game.ModID,
		Mistake: "A save with the data of a mod that is not installed is refused.",
		plant: func(b *game.Build) {
			read := b.Read
			b.Read = func(s *game.Session, data []byte) error {
				if game.Nth[*game.Foreman](s, 0) == nil && bytes.Contains(data, []byte(`"`+game.ModID+`"`)) {
					return errors.New("unknown plugin " + game.ModID)
				}
				return read(s, data)
			}
		},
	})
}

func lacksDoors(a *archive) bool { return a.Loading() && a.Count("doors") < doorCount }

// opens changes the text that the loader, and so its prescan, takes from a save.
func opens(edit func([]byte) []byte) func(*game.Build) {
	return func(b *game.Build) {
		b.Open = func(data []byte) ([]byte, error) { return edit(data), nil }
	}
}

// misreads changes what they take a save to say.
func misreads(edit func(schema.Value) schema.Value) func(*game.Build) {
	return opens(func(data []byte) []byte {
		const mostBrackets = 2000 // anything deeper is left to the game's own limits
		if len(data) > game.MaxSize || bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) > mostBrackets {
			return data
		}
		if save, err := jsonformat.Parse(data); err == nil && !edit(save).Equal(save) {
			return edit(save).AppendJSON(nil)
		}
		return data
	})
}

type validator = func(*target.Validation)

func init() {
	add("the validator decides on a short save", Bug{
		Name: "validator-starts-accepting", Rule: finding.CountsValidator, Path: "/validator/default",
		Mistake: "Cancel starts as false, so a validator that does nothing accepts.",
		wire: beforeValidator(func(_ *game.Session, v *target.Validation) bool {
			v.Cancel = false
			return true
		}),
	}, Bug{
		Name: "validator-sees-running-game", Rule: finding.CountsValidator, Path: "/validator/engine",
		Mistake: "The validator is shown today's engine version, and not the save's.",
		wire: beforeValidator(func(s *game.Session, v *target.Validation) bool {
			v.EngineVersion = s.View().Engine
			return true
		}),
	}, Bug{
		Name: "nested-counts-not-validated", Rule: finding.CountsValidator, Path: "/validator/not-asked",
		Mistake: "A save that lacks only a panel's controls loads without the validator.",
		wire: beforeValidator(func(_ *game.Session, v *target.Validation) bool {
			for list, count := range v.Counts {
				if !strings.Contains(list, "/panels") && count < doorCount {
					return true
				}
			}
			v.Cancel = false
			return false
		}),
	})
	add("an event follows the restore", Bug{
		Name: "restore-event-early", Rule: finding.CountsRestoreEvent, Path: "/restored/early",
		Mistake: "The restore event is raised once the save is known to be good, and before it is read in.",
		wire: func(_ *game.Session, live *worker.Live) {
			listener, load := func() {}, live.Load
			live.OnRestored = func(l func()) { listener = l }
			live.Load = func(data []byte) error {
				if live.Prescan(data) == nil {
					listener()
				}
				return load(data)
			}
		},
	}, Bug{
		Name: "restore-event-after-refusal", Rule: finding.CountsRestoreEvent, Path: "/restored/refused",
		Mistake: "The restore event is deferred, so it is raised for a refused save too.",
		wire: func(_ *game.Session, live *worker.Live) {
			listener, load := func() {}, live.Load
			live.OnRestored = func(l func()) { listener = l }
			live.Load = func(data []byte) error {
				defer listener()
				return load(data)
			}
		},
	})
	add("a prescan agrees with a load", Bug{
		Name: "prescan-reads-header", Rule: finding.CountsPrescan, Path: "/prescan/accepts",
		Mistake: "The prescan looks at the version and no further.",
		wire:    func(_ *game.Session, live *worker.Live) { live.Prescan = scanHeader },
	}, Bug{
		Name: "prescan-skips-validator", Rule: finding.CountsPrescan, Path: "/prescan/refuses",
		Mistake: "The prescan does not ask the validator, so it hides every short save.",
		wire: func(s *game.Session, live *worker.Live) {
			prescan := live.Prescan
			live.Prescan = func(data []byte) error {
				defer func(own func(*savekit.Validation)) { s.Validator = own }(s.Validator)
				s.Validator = nil
				return prescan(data)
			}
		},
	}, Bug{
		Name: "prescan-loads", Rule: finding.CountsPrescan, Path: "/prescan/changes",
		Mistake: "The prescan tries each save by loading it into the running game.",
		wire:    func(_ *game.Session, live *worker.Live) { live.Prescan = live.Load },
	})
}

// beforeValidator adds a step on the way to the validator, which says whether to go on to it.
func beforeValidator(step func(*game.Session, *target.Validation) bool) func(*game.Session, *worker.Live) {
	return func(s *game.Session, live *worker.Live) {
		set := live.SetValidator
		live.SetValidator = func(judge validator) {
			if judge == nil {
				set(nil)
				return
			}
			set(func(v *target.Validation) {
				if step(s, v) {
					judge(v)
				}
			})
		}
	}
}

func scanHeader(data []byte) error {
	var header struct{ Versions map[string]int }
	if err := json.Unmarshal(data, &header); err != nil {
		return err
	}
	if header.Versions[game.Main.GUID] > game.Version {
		return errors.New("the save is from a later version")
	}
	return nil
}
