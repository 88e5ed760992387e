package bugs

import (
	"bytes"
	"encoding/json"
	"errors"
	"runtime"
	"slices"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/savekit"
)

// beforeLoad adds to what the game does with a save's bytes before savekit has them.
func beforeLoad(first func(*game.Session, []byte)) func(*game.Build) {
	return func(b *game.Build) {
		b.Read = func(s *game.Session, data []byte) error {
			first(s, data)
			return s.Load(data)
		}
	}
}

func init() {
	add("malformed input crashes", Bug{
		Name: "empty-file-crash", Rule: finding.HostileCrash,
		Mistake: "The loader looks at the first byte for a byte-order mark, and a full disk leaves no first byte.",
		plant: func(b *game.Build) {
			b.Read = func(s *game.Session, data []byte) error {
				if data[0] == 0xef {
					data = bytes.TrimPrefix(data, []byte("\ufeff"))
				}
				return s.Load(data)
			}
		},
	}, Bug{
		Name: "index-out-of-range", Rule: finding.HostileCrash, Path: "/Globals/dungeon/Data/difficulty",
		Mistake: "The load screen looks up the difficulty's name by a number that nothing has checked.",
		plant:   onWake(func(s *game.Session) { s.Banner += []string{" (easy)", "", " (hard)"}[s.Dungeon().Difficulty] }),
	}, Bug{
		Name: "list-too-short", Rule: finding.HostileCrash, Path: inHero + "ranks",
		Mistake: "The hero's class is checked, but not that the list of ranks has an entry for it.",
		plant: heroStep("check", func(h *game.Hero, a *archive) {
			if h.Class < game.Warrior || h.Class > game.Mage || slices.Contains(h.Bag, nil) {
				a.Fail(errors.New("the class is unknown, or the bag has an empty item"))
			}
		}),
	})

	add("damage exhausts the game", Bug{
		Name: "huge-allocation", Rule: finding.HostileMemory, Path: inHero + "maxHealth",
		Mistake: "The health bar gets a cell for each point that the save says the hero can have.",
		plant:   onWake(func(s *game.Session) { runtime.KeepAlive(make([]byte, min(max(s.Hero().MaxHealth, 0), 1<<29))) }),
	}, Bug{
		Name: "slash-spins", Rule: finding.HostileHang,
		Mistake: "The code that skips comments does not move on from a slash that starts none.",
		plant:   beforeLoad(func(_ *game.Session, data []byte) { skipComments(data) }),
	}, Bug{
		// The game itself can lock a key in its own chest, so a valid save shows this one.
		Name: "reference-cycle", Rule: finding.RoundTrip.Rule(finding.Hang), Path: inChest + "keyIn",
		Mistake: "The hint for a chest follows the keys to the first open chest, and two chests hold each other's.",
		plant: onWake(func(s *game.Session) {
			for _, chest := range savekit.All[*game.Chest](s.Scene) {
				for chest.KeyIn != nil {
					chest = savekit.Find[*game.Chest](s.Scene, *chest.KeyIn)
				}
			}
		}),
	})

	add("damage is let in", Bug{
		Name: "empty-starts-anew", Rule: finding.HostileEmpty,
		Mistake: "An empty save is taken for no save, and a new game starts.",
		plant: func(b *game.Build) {
			b.Read = func(s *game.Session, data []byte) error {
				if len(data) == 0 {
					return s.Restart()
				}
				return s.Load(data)
			}
		},
		wire: func(_ *game.Session, live *gotarget.Live) {
			prescan := live.Prescan
			live.Prescan = func(data []byte) error {
				if len(data) == 0 {
					return nil
				}
				return prescan(data)
			}
		},
	}, Bug{
		Name: "truncated-accepted", Rule: finding.HostileTruncated,
		Mistake: "A save that ends early is closed after its last whole section, and the player is not told.",
		plant: func(b *game.Build) {
			b.Open = func(data []byte) ([]byte, error) { return closedEarly(data), nil }
		},
	}, Bug{
		Name: "half-repaired", Rule: finding.HostileUnstable, Path: inHero + "health",
		Mistake: "Health above 100 is taken for the old scale and halved, on every load.",
		plant: onWake(func(s *game.Session) {
			if hero := s.Hero(); hero.Health > 100 {
				hero.Health /= 2
			}
		}),
	}, Bug{
		Name: "half-loaded", Rule: finding.HostileHalfLoaded,
		Mistake: "The running game is cleared before the loader knows that the file is JSON.",
		plant: beforeLoad(func(s *game.Session, data []byte) {
			if !json.Valid(data) {
				_ = s.Restart() // it fails only during a save, as the load then does
			}
		}),
	}, Bug{
		Name: "canary-on-load", Rule: finding.HostileCanary, Path: inHero + "bag/*",
		Mistake: "An item is built from its `$type` first, and only then is the type checked.",
		plant: declares(func(g *savekit.Game) {
			g.Classes = append(g.Classes, savekit.Variant[game.Canary]("Canary"))
		}),
	})

	add("a limit is not kept", Bug{
		Name: "size-unchecked", Rule: finding.HostileSizeLimit,
		Mistake: "The game never passes its size limit on, so savekit's far larger one holds.",
		plant:   declares(func(g *savekit.Game) { g.MaxSize = 0 }),
	}, Bug{
		Name: "depth-unchecked", Rule: finding.HostileDepthLimit,
		Mistake: "The game never passes its depth limit on, so savekit's larger one holds.",
		plant:   declares(func(g *savekit.Game) { g.MaxDepth = 0 }),
	}, Bug{
		Name: "limit-off-by-one", Rule: finding.HostileDepthLimit,
		Mistake: "A save that is nested exactly as deep as the limit is refused.",
		plant:   declares(func(g *savekit.Game) { g.MaxDepth-- }),
	})
}
