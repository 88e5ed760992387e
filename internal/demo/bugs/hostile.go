package bugs

import (
	"bytes"
	"encoding/json"
	"errors"
	"runtime"
	"slices"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/savekit"
)

// reads replaces all of a load.
func reads(read func(*game.Session, []byte) error) func(*game.Build) {
	return func(b *game.Build) { b.Read = read }
}

func init() {
	add("malformed input crashes", Bug{
		Name: "empty-file-crash", Rule: finding.HostileCrash,
		Mistake: "The loader looks at the first byte for a byte-order mark, and a full disk leaves no first byte.",
		plant: reads(func(s *game.Session, data []byte) error {
			if data[0] == 0xef {
				data = bytes.TrimPrefix(data, []byte("\ufeff"))
			}
			return s.Load(data)
		}),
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
		plant: reads(func(s *game.Session, data []byte) error {
			skipComments(data)
			return s.Load(data)
		}),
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
		plant: reads(func(s *game.Session, data []byte) error {
			if len(data) == 0 {
				return s.Restart()
			}
			return s.Load(data)
		}),
		wire: func(_ *game.Session, live *worker.Live) {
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
		plant:   opens(closedEarly),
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
		plant: reads(func(s *game.Session, data []byte) error {
			if !json.Valid(data) {
				_ = s.Restart() // it fails only during a save, as the load then does
			}
			return s.Load(data)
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

// outsideStrings calls visit with the offset of each byte of JSON that is not in a string.
func outsideStrings(text []byte, visit func(at int)) {
	for at, inString := 0, false; at < len(text); at++ {
		switch {
		case text[at] == '"':
			inString = !inString
		case !inString:
			visit(at)
		case text[at] == '\\':
			at++
		}
	}
}

func skipComments(text []byte) {
	outsideStrings(text, func(at int) {
		for at+1 < len(text) && text[at] == '/' {
			if text[at+1] == '/' || text[at+1] == '*' {
				at += 2
			}
		}
	})
}

func closedEarly(data []byte) []byte {
	depth, lastSection := 0, 0
	outsideStrings(data, func(at int) {
		switch c := data[at]; {
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == ',' && depth == 1:
			lastSection = at
		}
	})
	if depth > 0 && lastSection > 0 {
		return slices.Concat(data[:lastSection], []byte("}"))
	}
	return data
}
