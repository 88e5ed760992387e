package bugs

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/savekit/guard"
)

func init() {
	add("a refused entry leaves no trace", Bug{
		Name: "guid-checked-last", Rule: finding.ApplyTouched, Path: "/guid",
		Mistake: "The entry's GUID is compared only after its values have been loaded.",
		wire: func(s *game.Session, live *gotarget.Live) {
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
