package bugs

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/savekit"
)

func init() {
	add("drift", Bug{
		Name: "converted-again", Rule: finding.RoundTripDrift, Path: inDungeon + "playTime",
		Mistake: "Seconds become milliseconds on every load, whatever the save's version.",
		plant:   func(b *game.Build) { b.Dungeon.Step("seconds").When = game.Loading },
	}, Bug{
		Name: "appended-to-initial", Rule: finding.RoundTripDrift, Path: inDungeon + "camps",
		Mistake: "The reader appends the saved camps to the one that a new game starts with.",
		plant: dungeonByHand(game.Loading, func(d *game.Dungeon, a *archive) {
			d.Camps = append(d.Camps, read[[]int32](a, "camps")...)
		}),
	})

	add("state leak", Bug{
		Name: "notes-leak", Rule: finding.RoundTripLeak, Path: inDungeon + "notes/*",
		Mistake: "The map screen's notes are not cleared between loads.",
		plant: func(b *game.Build) {
			onScreen := map[int32]string{}
			onWake(func(s *game.Session) {
				maps.Copy(onScreen, s.Dungeon().Notes)
				s.Dungeon().Notes = onScreen
			})(b)
		},
	})

	add("newer save accepted", Bug{
		Name: "newer-accepted", Rule: finding.HostileNewerVersion, Path: "/Versions/" + game.Main.GUID,
		Mistake: "A version that the build does not know is taken for the latest that it does.",
		plant: func(b *game.Build) {
			b.Open = func(data []byte) ([]byte, error) { return clampVersion(data), nil }
		},
	})

	add("two fields coincide", Bug{
		Name: "two-values", Rule: finding.RoundTripLost, Path: inHero + "gems",
		Mistake: "A mage on hard starts with no gems, and that rule also runs after a load.",
		plant: onWake(func(s *game.Session) {
			if s.Hero().Class == game.Mage && s.Dungeon().Difficulty == game.Hard {
				s.Hero().Gems = 0
			}
		}),
	}, Bug{
		Name: "equal-values", Rule: finding.RoundTripLost, Path: inHero + "health",
		Mistake: "The writer puts 0 for full health, and the reader was never told.",
		plant: heroByHand(game.Saving, func(h *game.Hero, a *archive) {
			if h.Health == h.MaxHealth {
				a.Field("health", new(0))
			}
		}),
	})

	add("outright failure", Bug{
		Name: "panic", Rule: finding.RoundTrip.Rule(finding.Crash), Path: inDungeon + "turn",
		Mistake: "The load screen divides by the number of turns.",
		plant:   onWake(func(s *game.Session) { s.Banner = fmt.Sprintf("%d gold a turn", s.Hero().Gold/s.Dungeon().Turn) }),
	}, Bug{
		Name: "stack-overflow", Rule: finding.RoundTrip.Rule(finding.Crash), Path: inChest + "keyIn",
		Mistake: "The load screen follows keys from chest to chest, and they can form a ring.",
		plant: onWake(func(s *game.Session) {
			if first := game.Nth[*game.Chest](s, 0); first != nil {
				s.Banner = fmt.Sprintf("%d keys to find", keysToOpen(s.Scene, first))
			}
		}),
	}, Bug{
		Name: "endless-loop", Rule: finding.Forward.Rule(finding.Hang), Path: inChest + "loot/*/metal",
		Mistake: "A step passes over iron ingots without moving on to the next.",
		plant: func(b *game.Build) {
			b.Chest.Step("metal").Run = func(c *game.Chest, _ *archive) {
				for i := 0; i < len(c.Loot); {
					if c.Loot[i].Metal == game.Iron {
						continue
					}
					c.Loot[i].Metal = c.Loot[i].Metal.Today()
					i++
				}
			}
		},
	}, Bug{
		Name: "refuses-everything", Rule: finding.RoundTrip.Rule(finding.Refused),
		Mistake: "The oldest version that the build reads is set one above the version that it writes.",
		plant:   declares(func(g *savekit.Game) { g.Concerns[0].Oldest = g.Concerns[0].Latest + 1 }),
	})
}

var mainStamp = regexp.MustCompile(`"` + game.Main.GUID + `":(\d+)`)

func clampVersion(save []byte) []byte {
	at := mainStamp.FindSubmatchIndex(save)
	if at == nil {
		return save
	}
	if version, _ := strconv.Atoi(string(save[at[2]:at[3]])); version <= game.Version {
		return save
	}
	return fmt.Appendf(nil, "%s%d%s", save[:at[2]], game.Version, save[at[3]:])
}

func keysToOpen(scene *savekit.Scene, chest *game.Chest) int {
	if chest.KeyIn == nil {
		return 0
	}
	return 1 + keysToOpen(scene, savekit.Find[*game.Chest](scene, *chest.KeyIn))
}
