package bugs

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/savekit/guard"
)

func init() {
	add("a capture is the object's entry, and restores it", Bug{
		Name: "entry-indented", Rule: finding.ApplyEntryForm, Path: "/compact",
		Mistake: "Capture indents its entry.",
		wire: captures(func(_ *game.Session, _, entry string) string {
			var indented bytes.Buffer
			_ = json.Indent(&indented, []byte(entry), "", " ")
			return indented.String()
		}),
	}, Bug{
		Name: "unsaved-object-captured", Rule: finding.ApplyNotSavable, Path: "/capture",
		Mistake: "Capture does not ask a vein whether it should be saved.",
		wire: captures(func(s *game.Session, id, entry string) string {
			if vein, ok := s.Object(id).(*game.Vein); ok {
				return fmt.Sprintf(`{"GUID":%q,"Data":{"$type":"Vein","ore":%d}}`, id, vein.Ore)
			}
			return entry
		}),
	}, Bug{
		Name: "capture-through-a-file", Rule: finding.ApplyDisk, Path: "/capture",
		Mistake: "Capture writes its entry to a temporary file, as the code for saves that it came from did.",
		wire: captures(func(_ *game.Session, _, entry string) string {
			if file, err := os.CreateTemp("", "entry"); err == nil {
				_, err = file.WriteString(entry)
				_ = errors.Join(err, file.Close(), os.Remove(file.Name()))
			}
			return entry
		}),
	}, Bug{
		Name: "same-entry-not-applied", Rule: finding.ApplyStepSkipped, Path: "/apply",
		Mistake: "Apply does nothing if the object already holds the entry, so its after-load step does not run.",
		wire: applies(func(s *game.Session, id, entry string, apply applyFunc) bool {
			held, err := s.CaptureByGUID(id)
			return (err == nil && held == entry) || apply(id, entry)
		}),
	}, Bug{
		Name: "apply-keeps-old-items", Rule: finding.ApplyLost, Path: "/entry",
		Mistake: "An entry with an empty bag leaves the hero's items where they were.",
		wire: applies(func(s *game.Session, id, entry string, apply applyFunc) bool {
			bag := s.Hero().Bag
			taken := apply(id, entry)
			if len(s.Hero().Bag) == 0 {
				s.Hero().Bag = bag
			}
			return taken
		}),
	}, Bug{
		Name: "capture-during-save", Rule: finding.ApplyBusy, Path: "/capture/save",
		Mistake: "While a save or a load runs, Capture hands out the last entry that it made, in place of nothing.",
		wire: func(s *game.Session, live *worker.Live) {
			last, capture := map[string]string{}, live.Capture
			live.Capture = func(id string) string {
				if !s.Busy() {
					last[id] = capture(id)
				}
				return last[id]
			}
		},
	})

	add("calls by GUID reach only what they may", Bug{
		Name: "every-guid-found", Rule: finding.ApplyRegistration, Path: "/spawned",
		Mistake: "CaptureByGUID searches the whole scene, not the objects that were registered.",
		wire:    func(_ *game.Session, live *worker.Live) { live.CaptureByGUID = live.Capture },
	}, Bug{
		Name: "allow-list-ignored", Rule: finding.ApplyAllowList, Path: "/allowed/other",
		Mistake: "The game still calls the deprecated form, which trusts any GUID.",
		wire: func(s *game.Session, live *worker.Live) {
			live.ApplyByGUID = func(guid, entry string, _ []string) bool {
				return s.ApplyByAnyGUID(guid, entry) == nil //nolint:staticcheck // that is the mistake
			}
		},
	}, Bug{
		Name: "nil-list-allows-all", Rule: finding.ApplyAllowList, Path: "/allowed/nil",
		Mistake: "A nil allow-list is taken for no restriction.",
		wire:    alsoAllows(func(_ string, allowed []string) bool { return allowed == nil }),
	}, Bug{
		Name: "allow-list-by-prefix", Rule: finding.ApplyAllowList, Path: "/allowed/similar",
		Mistake: "A GUID is allowed if it starts with one in the list.",
		wire: alsoAllows(func(guid string, allowed []string) bool {
			return slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(guid, prefix) })
		}),
	})

	add("mod ids ignore case, and item ids do not", Bug{
		Name: "mod-ids-case-sensitive", Rule: finding.ApplyIDCase, Path: "/mods",
		Mistake: "Mod ids are escaped before they are compared, so two that differ in case are two mods.",
		wire: func(_ *game.Session, live *worker.Live) {
			register := live.RegisterMod
			live.RegisterMod = func(id string) error { return register(fmt.Sprintf("%x", id)) }
		},
	}, Bug{
		Name: "item-ids-ignore-case", Rule: finding.ApplyIDCase, Path: "/items",
		Mistake: "Item ids are folded to lower case, as mod ids are.",
		wire: func(_ *game.Session, live *worker.Live) {
			live.FindItem = func(id string) bool { return slices.Contains(game.Recipes, strings.ToLower(id)) }
		},
	})

	add("the self-check passes, and is harmless", Bug{
		Name: "self-check-out-of-date", Rule: finding.ApplySelfCheck, Path: "/self-check",
		Mistake: "The built-in test still expects the hero's health under its old name.",
		wire: func(_ *game.Session, live *worker.Live) {
			live.SelfCheck = func() error {
				if !strings.Contains(live.Capture("hero"), `"hp":`) {
					return errors.New("the hero's entry has no hp")
				}
				return nil
			}
		},
	}, Bug{
		Name: "self-check-on-the-hero", Rule: finding.ApplySelfCheck, Path: "/self-check",
		Mistake: "The built-in test applies its sample to the real hero.",
		wire: func(s *game.Session, live *worker.Live) {
			live.SelfCheck = func() error { return s.Apply(s.Hero(), `{"GUID":"hero","Data":{"name":"Test"}}`) }
		},
	})
}

type applyFunc = func(id, entry string) bool

// captures changes what Capture returns.
func captures(change func(s *game.Session, id, entry string) string) wiring {
	return func(s *game.Session, live *worker.Live) {
		capture := live.Capture
		live.Capture = func(id string) string {
			if s.Busy() {
				return ""
			}
			return change(s, id, capture(id))
		}
	}
}

// applies puts the game's own code round Apply.
func applies(around func(s *game.Session, id, entry string, apply applyFunc) bool) wiring {
	return func(s *game.Session, live *worker.Live) {
		apply := live.Apply
		live.Apply = func(id, entry string) bool { return around(s, id, entry, apply) }
	}
}

func alsoAllows(allows func(guid string, allowed []string) bool) wiring {
	return func(_ *game.Session, live *worker.Live) {
		apply := live.ApplyByGUID
		live.ApplyByGUID = func(guid, entry string, allowed []string) bool {
			if allows(guid, allowed) {
				allowed = []string{guid}
			}
			return apply(guid, entry, allowed)
		}
	}
}

func init() {
	add("a refused entry leaves no trace", Bug{
		Name: "guid-checked-last", Rule: finding.ApplyTouched, Path: "/guid",
		Mistake: "The entry's GUID is compared only after its values have been loaded.",
		wire: func(s *game.Session, live *worker.Live) {
			var mismatch error
			s.Guards.GUID = func(entry tree, guid string) error {
				mismatch = guard.CheckGUID(entry, guid)
				return nil
			}
			apply, applyByGUID := live.Apply, live.ApplyByGUID
			live.Apply = func(id, entry string) bool { return apply(id, entry) && mismatch == nil }
			live.ApplyByGUID = func(guid, entry string, allowed []string) bool {
				return applyByGUID(guid, entry, allowed) && mismatch == nil
			}
		},
	}, Bug{
		Name: "apply-throws", Rule: finding.Apply.Rule(finding.Crash), Path: "/guid",
		Mistake: "The game's own wrapper notes each entry's GUID, and takes it for granted that it is text.",
		wire: applies(func(s *game.Session, id, entry string, apply applyFunc) bool {
			var parsed tree
			if json.Unmarshal([]byte(entry), &parsed) == nil {
				s.Banner = "Received " + parsed["GUID"].(string)
			}
			return apply(id, entry)
		}),
	}, Bug{
		Name: "every-refusal-logged", Rule: finding.ApplyLogFlood, Path: "/apply",
		Mistake: "Each refused entry adds a line to the log.",
		wire: applies(func(s *game.Session, id, entry string, apply applyFunc) bool {
			taken := apply(id, entry)
			if !taken {
				s.Report(target.PhaseLog, fmt.Sprintf("refused an entry for %s", id))
			}
			return taken
		}),
	}, Bug{
		Name: "no-rollback", Rule: finding.ApplyHalfApplied, Path: "/damage",
		Mistake: "An entry that fails midway leaves what was loaded so far.",
		wire:    guards(func(g *savekit.Guards) { g.Backup = func(any) (func(), error) { return func() {}, nil } }),
	}, Bug{
		Name: "shallow-backup", Rule: finding.ApplyHalfApplied, Path: "/damage",
		Mistake: "The backup copies the object but shares its lists, whose slots are then overwritten in place.",
		wire: guards(func(g *savekit.Guards) {
			g.Backup = func(object any) (func(), error) {
				live := reflect.ValueOf(object).Elem()
				copied := reflect.ValueOf(live.Interface())
				return func() { live.Set(copied) }, nil
			}
		}),
	}, Bug{
		Name: "backup-failure-ignored", Rule: finding.ApplyHalfApplied, Path: "/damage",
		Mistake: "The hero is backed up with gob, which fails once the bag has an item, and Apply goes on regardless.",
		wire: guards(func(g *savekit.Guards) {
			usual := g.Backup
			g.Backup = func(object any) (func(), error) {
				if hero, ok := object.(*game.Hero); ok {
					return gobBackup(hero), nil
				}
				return usual(object)
			}
		}),
	})
}

func gobBackup(hero *game.Hero) (restore func()) {
	var backup bytes.Buffer
	_ = gob.NewEncoder(&backup).Encode(hero.HeroState)
	return func() {
		var state game.HeroState
		if gob.NewDecoder(&backup).Decode(&state) == nil {
			hero.HeroState = state
		}
	}
}
