package bugs

import (
	"bufio"
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/savekit"
)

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
