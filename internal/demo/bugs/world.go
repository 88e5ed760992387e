package bugs

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/schema"
)

const veinsInSave = "/Mods/" + game.ModID + "/Spawned"

func init() {
	add("objects say whether they should be saved", Bug{
		Name: "thin-vein-not-saved", Rule: finding.WorldNotSaved, Path: "/objects/spawned",
		Mistake: "The autosave has its own idea of a worked-out vein, and does not ask the vein.",
		wire: afterWriting(func(_ *game.Session, save schema.Value) schema.Value {
			return without(save, veinsInSave, func(vein schema.Value) bool { ore, _ := vein.At("/Data/ore").Int(); return ore < 3 })
		}),
	}, Bug{
		Name: "component-not-asked", Rule: finding.WorldWronglySaved, Path: "/objects/component",
		Mistake: "A chest's trap is saved with the chest, whatever the trap says.",
		wire: inPlay(func(b *game.Build) {
			b.Chest.Prepend(nil, func(c *game.Chest, a *archive) {
				if a.Loading() || !c.Trap.ShouldSave() {
					a.Field("slack", &c.Trap.Charge)
				}
			})
		}),
	})
	add("unflagged fields stay out of the save", Bug{
		Name: "transient-saved", Rule: finding.WorldTransient, Path: "/objects/global",
		Mistake: "Being out of breath is saved with the hero.",
		wire:    inPlay(heroByHand(nil, func(h *game.Hero, a *archive) { a.Field("winded", &h.Winded) })),
	})
	add("a save is a difference from the base map", Bug{
		Name: "untouched-trees-saved", Rule: finding.WorldUntouchedSaved, Path: "/objects/placed",
		Mistake: "Every tree is saved, picked or not.",
		wire: afterWriting(func(s *game.Session, save schema.Value) schema.Value {
			for guid := range savekit.All[*game.Tree](s.Scene) {
				if save.Find("/Placed/GUID="+guid) == nil {
					save = withEntry(save, "/Placed", guid, "Tree")
				}
			}
			return save
		}),
	}, Bug{
		Name: "removed-list-forgotten", Rule: finding.WorldRemovedReturns, Path: "/objects/placed",
		Mistake: "A save lists only the thickets that were cut since the last load.",
		wire:    forgetRemoved,
	})
	add("a load goes in phases", Bug{
		Name: "begins-play-early", Rule: finding.WorldLoadOrder, Path: "/phases/begin-play",
		Mistake: "A chest begins play as soon as its own values are being read.",
		wire: inPlay(func(b *game.Build) {
			b.Chest.Prepend(game.Loading, func(c *game.Chest, _ *archive) { c.BeginPlay(nil) })
		}),
	}, Bug{
		Name: "hook-not-passed-on", Rule: finding.WorldHooks, Path: "/phases/post-save",
		Mistake: "A vein's after-save hook does not call the actor's own.",
		plant:   func(b *game.Build) { b.VeinSaved = func(*game.Vein) {} },
	}, Bug{
		Name: "links-not-saved", Rule: finding.WorldLost, Path: "/objects/spawned",
		Mistake: "A link to a chest that was spawned in play is written as nothing.",
		wire: afterWriting(func(_ *game.Session, save schema.Value) schema.Value {
			for _, link := range save.Find("/Spawned/*/Data/keyIn") {
				save = save.WithAt(link, schema.Null())
			}
			return save
		}),
	})
	add("a mod's content has its own namespace", Bug{
		Name: "mod-class-falls-back", Rule: finding.WorldModNamespace, Path: "/objects/spawned",
		Mistake: "With the mod gone, its veins are looked up among the game's classes, and load as chests.",
		wire:    veinsBecomeChests,
	}, Bug{
		Name: "mod-loss-silent", Rule: finding.WorldModLossUnreported, Path: "/objects/spawned",
		Mistake: "The list of what a load will lose is taken before the load.",
		wire: func(s *game.Session, live *worker.Live) {
			var losses []string
			load := live.Load
			live.Load = func(data []byte) error { losses = s.Losses(); return load(data) }
			live.Losses = func() []string { return losses }
		},
	})
}

// inPlay makes a mistake in the code that only a running game uses.
func inPlay(change func(*game.Build)) wiring {
	return func(s *game.Session, _ *worker.Live) {
		own := *s.Build
		own.Hero, own.Dungeon, own.Chest = slices.Clone(own.Hero), slices.Clone(own.Dungeon), slices.Clone(own.Chest)
		s.Build = &own
		change(&own)
	}
}

func edited(data []byte, err error, edit func(schema.Value) schema.Value) ([]byte, error) {
	save, unreadable := json.Parse(data)
	if err != nil || unreadable != nil {
		return data, err
	}
	return edit(save).AppendJSON(nil), nil
}

// afterWriting gives a running game a last step of its own in each kind of save.
func afterWriting(edit func(*game.Session, schema.Value) schema.Value) wiring {
	return func(s *game.Session, live *worker.Live) {
		write := s.Build.Write
		inPlay(func(b *game.Build) {
			b.Write = func(s *game.Session, scope savekit.Scope) ([]byte, error) {
				data, err := write(s, scope)
				return edited(data, err, func(save schema.Value) schema.Value { return edit(s, save) })
			}
		})(s, live)
		live.BeginSave = func() func() ([]byte, error) {
			data, err := live.Save()
			return func() ([]byte, error) { return data, err }
		}
	}
}

func without(save schema.Value, list string, goes func(schema.Value) bool) schema.Value {
	if !save.At(list).Exists() {
		return save
	}
	return save.WithAt(list, schema.List(slices.DeleteFunc(slices.Clone(save.At(list).Items()), goes)...))
}

func withEntry(save schema.Value, list, guid, class string, data ...schema.Member) schema.Value {
	entry := schema.Object().With("GUID", schema.String(guid)).With("Data", schema.Object(slices.Insert(data, 0, schema.Member{Key: "$type", Value: schema.String(class)})...))
	return save.WithAt(list, schema.List(append(slices.Clone(save.At(list).Items()), entry)...))
}

func forgetRemoved(s *game.Session, live *worker.Live) {
	var cutBefore []schema.Value
	load := live.Load
	live.Load = func(data []byte) error {
		err := load(data)
		if save, _ := json.Parse(data); err == nil {
			cutBefore = save.Get("Removed").Items()
		}
		return err
	}
	afterWriting(func(_ *game.Session, save schema.Value) schema.Value {
		return without(save, "/Removed", func(guid schema.Value) bool { return slices.ContainsFunc(cutBefore, guid.Equal) })
	})(s, live)
}

func veinsBecomeChests(_ *game.Session, live *worker.Live) {
	disable, load := live.DisableMod, live.Load
	gone := false
	live.DisableMod = func(id string) { gone = true; disable(id) }
	live.Load = func(data []byte) error {
		if gone {
			data, _ = edited(data, nil, func(save schema.Value) schema.Value {
				for _, vein := range save.At(veinsInSave).Items() {
					save = withEntry(save, "/Spawned", vein.Get("GUID").Text(), "Chest")
				}
				return save
			})
		}
		return load(data)
	}
}
