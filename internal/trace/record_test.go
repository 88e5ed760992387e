package trace_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/freeze"
	"github.com/compatcheck/compatcheck/internal/command/review"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project"
)

// rules are what the loader of [newHero] can be made to do otherwise.
type rules struct {
	mana, mostHealth, secondsInMinute float64
	mostItems, ranksBefore            int
	potion                            string
	dropsGold                         bool
}

func newHero(t *testing.T) (*game, *rules) {
	r := &rules{mana: 10, mostHealth: 100, secondsInMinute: 60, mostItems: 1000, potion: "potion"}
	return newGame(t, func(s save) {
		if s.upgrades() {
			s.rename("hp", "health")
			s.rename("minutes", "seconds")
			s["seconds"], s["mana"] = s.number("seconds")*r.secondsInMinute, r.mana
			s["ranks"] = append(slices.Repeat([]any{0}, r.ranksBefore), append(s.list("ranks"), slices.Repeat([]any{0}, 1-r.ranksBefore)...)...)
			s["gold"] = either(r.dropsGold, 0, s["gold"])
			for _, item := range s.items("bag") {
				item["id"] = either(item["id"] == "hp_pot", r.potion, item.text("id"))
			}
		}
		s["health"], s["savedAt"] = min(s.number("health"), r.mostHealth), time.Now().UnixMilli()
		s["bag"] = s.list("bag")[:min(len(s.list("bag")), r.mostItems)]
	},
		`{"version":1,"hp":30,"minutes":4,"gold":7,"ranks":[3,1],"bag":[{"id":"hp_pot","n":2},{"id":"axe","n":1}],"savedAt":1700000000000}`,
		`{"version":2,"health":55,"seconds":70,"gold":2,"ranks":[1,5,2],"mana":2,"bag":[{"id":"potion","n":3}],"savedAt":1710000000000}`,
	), r
}

// withoutWaiting gives a test a clock of its own, as a record waits for the second to tick.
func withoutWaiting(test func(*testing.T)) func(*testing.T) {
	return func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.Date(2030, time.March, 1, 0, 0, 0, 0, time.UTC)))
			test(t)
		})
	}
}

func TestOnceRecordedAnyChangeFailsUntilItIsRecordedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		change        func(*rules)
		before, after string
	}{
		"a default":    {func(r *rules) { r.mana = 0 }, "10", "0"},
		"a bound":      {func(r *rules) { r.mostHealth = 99 }, "100", "99"},
		"a conversion": {func(r *rules) { r.secondsInMinute = 6 }, "300", "30"},
		"an alias":     {func(r *rules) { r.potion = "poiton" }, "potion", "poiton"},
		"an index":     {func(r *rules) { r.ranksBefore = 1 }, "kept", "/ranks/1"},
	} {
		t.Run(name, withoutWaiting(func(t *testing.T) {
			g, r := newHero(t)
			g.record()
			require.Empty(t, g.errors())
			c.change(r)
			found := g.found(finding.Error)
			require.Len(t, found, 1, named(found))
			assert.Equal(t, finding.Changed, found[0].Rule.Fault())
			assert.Contains(t, found[0].Expected, c.before)
			assert.Contains(t, found[0].Loaded, c.after)
			g.record()
			assert.Empty(t, g.errors())
		}))
	}
}

func TestNoLossIsRecordedInBulk(t *testing.T) {
	for name, change := range map[string]func(*rules){
		"a value": func(r *rules) { r.dropsGold = true },
		"items":   func(r *rules) { r.mostItems = 20 },
	} {
		t.Run(name, withoutWaiting(func(t *testing.T) {
			g, r := newHero(t)
			g.record()
			change(r)
			lost := g.errors()
			require.Len(t, lost, 1)
			assert.Contains(t, lost[0], "/lost ")
			g.record()
			assert.Equal(t, lost, g.errors())

			open := g.review()
			require.NoError(t, open.Accept(t.Context(), []string{open.Open[0].Finding.ID}, "the economy was reset"))
			assert.Empty(t, g.errors())
			assert.Contains(t, g.read("compat/accepted.json"), "the economy was reset")
		}))
	}
}

func TestASaveThatIsAddedChangesNothingInTheRecord(t *testing.T) {
	g, _ := newHero(t)
	g.record()
	g.write("compat/1/saves/0 from a player.json", `{"version":1,"hp":8,"minutes":90,"gold":1,"ranks":[0,4],"bag":[],"savedAt":1700000001000}`)
	assert.Empty(t, g.errors())
}

func TestWhatTheDiceDecideIsNoChange(t *testing.T) {
	withoutWaiting(func(t *testing.T) {
		g := newGame(t, func(s save) {
			if s.upgrades() {
				s["weather"] = []string{"sun", "rain"}[rand.IntN(2)]
				s["seat"] = either(s.number("side") == 3, 0, rand.IntN(1000))
				delete(s, "side")
			}
		}, `{"version":1,"side":3}`, `{"version":2,"seat":1,"weather":"rain"}`)
		g.record()
		for range 3 {
			assert.Empty(t, g.errors())
		}
	})(t)
}

func TestADateInPartsThatTheUpgradeAddsIsNoChange(t *testing.T) {
	withoutWaiting(func(t *testing.T) {
		g := newGame(t, func(s save) {
			now := time.Now()
			if s.upgrades() {
				done := save{"year": now.Year(), "month": now.Month(), "day": now.Day(), "hour": now.Hour(), "minute": now.Minute()}
				s["log"] = append([]any{save{"done": done}}, s.list("log")...)
			}
		}, `{"version":1,"log":[],"hp":3}`, `{"version":2,"log":[],"hp":1}`)
		g.record()
		time.Sleep(40 * 24 * time.Hour)
		assert.Empty(t, g.errors())
	})(t)
}

func TestAChangeToOnePlaceLeavesTheRecordOfTheOthers(t *testing.T) {
	withoutWaiting(func(t *testing.T) {
		for _, key := range []string{"a", "b", "c", "d"} {
			isLost := false
			g := newGame(t, func(s save) {
				if s.number("hp") > s.number("most") || s.number("level") < 2 || s.number("level") > 99 {
					panic("out of range")
				}
				s[key] = either(isLost, 0, s[key])
			}, `{"version":1,"a":11,"b":12,"hp":5,"most":20,"c":13,"level":4,"d":14}`)
			g.record()
			isLost = true
			assert.Equal(t, []string{"roundtrip/lost /" + key}, g.errors())
		}
	})(t)
}

func TestASaveThatNoLongerLoadsIsOneError(t *testing.T) {
	g, _ := newHero(t)
	g.record()
	sound := g.load
	g.load = func(s save) {
		if s["hp"] != nil {
			panic("too old")
		}
		sound(s)
	}
	found := g.found(finding.Error)
	require.Len(t, found, 1, named(found))
	assert.Equal(t, finding.Refused, found[0].Rule.Fault())
}

func TestReviewAsksOnceForALossThatVersionsShare(t *testing.T) {
	g := newGame(t, func(s save) {
		s["version"] = 3
		delete(s, "pet")
		delete(s, "hat")
	},
		`{"version":1,"gold":1,"pet":{"name":"Rex","age":2},"hat":4}`, `{"version":2,"gold":2,"pet":{"name":"Tom","age":5}}`, `{"version":3,"gold":3}`)
	open := g.review()
	require.Len(t, open.Open, 2)
	var screen strings.Builder
	keys := either(open.Open[0].Finding.Path == "/pet", "y\npets were cut\nny", "nypets were cut\ny")
	require.NoError(t, open.Ask(t.Context(), review.NewConsole(strings.NewReader(keys), &screen)))

	assert.Contains(t, screen.String(), "2 of 2. Is this meant?")
	assert.Equal(t, 1, strings.Count(screen.String(), "Why?"))
	assert.Equal(t, []string{"forward/lost /hat"}, g.errors())
	assert.Contains(t, g.read("compat/1/trace.json"), `"/pet/name": "lost"`)
	assert.NotContains(t, g.read("compat/1/trace.json"), `"/hat"`)
}

func TestAReleaseTakesFreezeAndReview(t *testing.T) {
	g, _ := newHero(t)
	g.record()
	second := g.load
	g.load = func(s save) {
		if s.number("version") < 3 {
			second(s)
			s.rename("gold", "coins")
		}
		s["version"] = 3
	}
	frozen, err := freeze.Run(t.Context(), project.Kinds{g.open()}, g.options())
	require.NoError(t, err)
	require.True(t, frozen.OK)
	assert.Equal(t, "3", frozen.Version)

	g.record()
	assert.Empty(t, g.errors())
	assert.Contains(t, g.read("compat/2/trace.json"), `"/gold": "moved to /coins"`)
	assert.Contains(t, g.read("compat/3/trace.json"), `"/coins": "kept"`)
}

func TestDiceThatOnlyAChangedSaveThrowsAreNoChange(t *testing.T) {
	t.Run("", withoutWaiting(func(t *testing.T) {
		dice := rand.New(rand.NewPCG(1, 2))
		// The upgrade gives a hot town its climate, and tosses a coin for any other.
		g := newGame(t, func(s save) {
			if !s.upgrades() {
				return
			}
			var climates []any
			for _, town := range s.items("towns") {
				climates = append(climates, either(town["hot"] == true, 5, 5+dice.IntN(2)))
			}
			s["climates"] = climates
			delete(s, "towns")
		}, `{"version":1,"towns":[{"hot":true},{"hot":true},{"hot":true},{"hot":true}]}`, `{"version":2,"climates":[6,5]}`)
		g.record()
		for range 6 {
			require.Empty(t, g.errors())
		}
	}))
}
