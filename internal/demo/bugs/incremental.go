package bugs

import (
	"os"
	"path/filepath"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/schema"
)

func init() {
	add("an incremental save holds what a full one does", Bug{
		Name: "revision-not-raised", Rule: finding.IncrementalUnsignalled, Path: "/actions/fight",
		Mistake: "A fight changes the hero's health, and not the revision.",
		plant: func(b *game.Build) {
			b.Actions["fight"] = func(s *game.Session, _, amount int) { s.Hero().Health = int32(amount % 100) }
		},
	}, Bug{
		Name: "mark-forgotten", Rule: finding.IncrementalUnsignalled, Path: "/actions/pick",
		Mistake: "Picking a tree bare does not mark it.",
		plant: func(b *game.Build) {
			b.Actions["pick"] = func(s *game.Session, _, _ int) {
				if tree := savekit.Find[*game.Tree](s.Scene, "apple"); tree != nil {
					tree.Fruit = 0
				}
			}
		},
	}, Bug{
		Name: "revisions-outlive-load", Rule: finding.IncrementalStaleAfterLoad,
		Mistake: "The autosave keeps each chest's entry by its saved counter, and a load does not clear them.",
		wire:    keepEntriesByCounter,
	})
	add("each mode of change detection", Bug{
		Name: "no-counter-looks-clean", Rule: finding.IncrementalSkipped, Path: "/modes/automatic",
		Mistake: "The foreman has no counter, and is taken to be unchanged.",
		plant:   detects("Foreman", savekit.Manual),
	}, Bug{
		Name: "always-skipped", Rule: finding.IncrementalSkipped, Path: "/modes/always",
		Mistake: "Scripts, which should always be saved, wait for a mark.",
		plant:   detects("Script", savekit.Manual),
	}, Bug{
		Name: "missing-counter-silent", Rule: finding.IncrementalNoWarning, Path: "/modes/revision",
		Mistake: "A vein has no counter, and falls back on being saved without a word.",
		plant:   detects("Vein", savekit.Always),
	}, Bug{
		Name: "mark-only-for-manual", Rule: finding.IncrementalMarkIgnored, Path: "/modes/automatic",
		Mistake: "A mark is passed on only for objects in the mode manual.",
		wire: func(s *game.Session, live *worker.Live) {
			live.Mark = func(id string) {
				if savekit.Find[*game.Tree](s.Scene, id) != nil {
					s.Mark(id)
				}
			}
		},
	}, Bug{
		Name: "clean-chests-walked", Rule: finding.IncrementalCleanWalked, Path: "/modes/revision",
		Mistake: "Chests are read at every autosave, though their counters say that nothing changed.",
		plant:   detects("Chest", savekit.Always),
	})
	add("saves in the background and on a full disk", Bug{
		Name: "background-reads-live-game", Rule: finding.RoundTripTorn,
		Mistake: "A background save reads the game when its turn comes, and not when it was asked for.",
		wire: func(_ *game.Session, live *worker.Live) {
			live.BeginSave = func() func() ([]byte, error) { return live.Save }
		},
	}, Bug{
		Name: "slot-written-in-place", Rule: finding.RoundTripInterrupted,
		Mistake: "A save empties the slot's file, and then writes to it.",
		wire:    writeInPlace,
	})
}

func detects(class string, mode savekit.Detection) func(*game.Build) {
	return func(b *game.Build) { b.Detection[class] = mode }
}

func keepEntriesByCounter(_ *game.Session, live *worker.Live) {
	kept, saveChanges := map[string]schema.Value{}, live.SaveChanges
	live.SaveChanges = func() ([]byte, error) {
		data, err := saveChanges()
		return edited(data, err, func(save schema.Value) schema.Value {
			for _, at := range save.Find("/Spawned/*") {
				chest := save.At(at)
				guid := chest.Get("GUID").Text()
				if !kept[guid].At("/Data/changes").Equal(chest.At("/Data/changes")) {
					kept[guid] = chest
				}
				save = save.WithAt(at, kept[guid])
			}
			return save
		})
	}
}

func writeInPlace(_ *game.Session, live *worker.Live) {
	const name = "quest.sav"
	live.SaveTo = func(dir string) error {
		data, err := live.Save()
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, name), data, 0o600)
	}
	live.LoadFrom = func(dir string) error {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		return live.Load(data)
	}
}
