package bugs

import (
	"bufio"
	"bytes"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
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
		plant:   heroStep("recipes", func(h *game.Hero, a *archive) { a.Field(keyIn(a, "recipies", "recipes"), &h.Recipes) }),
	}, Bug{
		Name: "under-another-key", Rule: finding.RoundTripLost, Path: inHero + "gold",
		Mistake: `Gold is written under the key "gems".`,
		plant:   heroStep("gold", func(h *game.Hero, a *archive) { a.Field(keyIn(a, "gems", "gold"), &h.Gold) }),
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

func keyIn(a *archive, writer, reader string) string {
	if a.Loading() {
		return reader
	}
	return writer
}

type handWrittenPet game.Pet

func (p *handWrittenPet) Serialize(a *savekit.Archive) {
	a.Field("name", &p.Name)
	a.Field("name", &p.Nickname)
}

func addWeather(g *worker.Game) {
	type view struct {
		game.View
		Weather string `json:",omitempty" compat:"const=,default"`
	}
	retype(g, reflect.TypeFor[view](), func(state any) any { return view{View: state.(game.View)} }, func(state any) any { return state.(view).View })
}

func init() {
	add("non-finite number", Bug{
		Name: "infinity-unreadable", Rule: finding.RoundTrip.Rule(finding.Refused), Path: inDungeon + "bestTime",
		Mistake: `An infinite best time is written as "Inf", which the reader does not know.`,
		plant: dungeonByHand(game.Saving, func(d *game.Dungeon, a *archive) {
			if math.IsInf(float64(d.BestTime), 0) {
				a.Field("bestTime", new("Inf"))
			}
		}),
	}, Bug{
		Name: "partial-file-at-nan", Rule: finding.RoundTrip.Rule(finding.Refused), Path: inDungeon + "bestTime",
		Mistake: "The writer stops at NaN, its error is ignored, and the part written so far becomes the save.",
		plant: func(b *game.Build) {
			b.Write = func(s *game.Session, scope savekit.Scope) ([]byte, error) {
				data, err := s.Save(scope)
				written, _, _ := bytes.Cut(data, []byte(`"bestTime":"NaN"`))
				return written, err
			}
		},
	})

	add("coercion", Bug{
		Name: "keys-become-strings", Rule: finding.RoundTripLost, Path: inDungeon + "notes/*",
		Mistake: "Floor numbers come back from a script table as strings, and are passed over.",
		plant: dungeonByHand(game.Loading, func(d *game.Dungeon, a *archive) {
			d.Notes = map[int32]string{}
			for key, note := range read[map[string]string](a, "notes") {
				if floor, ok := any(key).(int32); ok {
					d.Notes[floor] = note
				}
			}
		}),
	}, Bug{
		Name: "int64-through-float", Rule: finding.RoundTripLost, Path: inDungeon + "seed",
		Mistake: "The 64-bit seed is read as a float.",
		plant:   dungeonByHand(game.Loading, func(d *game.Dungeon, a *archive) { d.Seed = uint64(read[float64](a, "seed")) }),
	}, Bug{
		Name: "float-in-locale", Rule: finding.RoundTripLost, Path: inHero + "speed",
		Mistake: "Speed is parsed as a German player's system would, where a point parts thousands.",
		plant: heroByHand(game.Loading, func(h *game.Hero, a *archive) {
			text := strconv.FormatFloat(read[float64](a, "speed"), 'f', -1, 64)
			h.Speed, _ = strconv.ParseFloat(strings.NewReplacer(".", "", ",", ".").Replace(text), 64)
		}),
	})

	add("size", Bug{
		Name: "count-overflows", Rule: finding.RoundTripLost, Path: inHero + "bag",
		Mistake: "The writer counts the bag's items in one byte.",
		plant:   heroByHand(game.Saving, func(h *game.Hero, a *archive) { a.Field("bag", new(h.Bag[:uint8(len(h.Bag))])) }),
	}, Bug{
		Name: "save-too-long", Rule: finding.RoundTrip.Rule(finding.Refused), Path: inDungeon + "notes/*",
		Mistake: "The reader takes the save as one line, through a buffer of 64 KB.",
		plant: func(b *game.Build) {
			b.Open = func(data []byte) ([]byte, error) {
				lines := bufio.NewScanner(bytes.NewReader(data))
				lines.Scan()
				return lines.Bytes(), lines.Err()
			}
		},
	})
}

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
		plant:   opens(clampVersion),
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
