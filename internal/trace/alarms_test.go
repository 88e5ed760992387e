package trace_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/command/review"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
)

func in32Bits(keys ...string) func(save) {
	return func(s save) {
		for _, key := range keys {
			s[key] = int32(int64(s.number(key)))
		}
	}
}

func TestTheWidthOfTheGamesOwnIntegersIsNoError(t *testing.T) {
	g := newGame(t, in32Bits("x", "y", "gold"), `{"version":1,"x":3,"y":9,"gold":400}`)
	assert.Empty(t, g.errors())
	assert.Len(t, g.found(finding.Warning), 1)
}

func TestAWrapIsAnErrorWherePlayComesNearOrOthersAreWider(t *testing.T) {
	near := newGame(t, in32Bits("x", "y", "gold"), `{"version":1,"x":3,"y":9,"gold":400000000}`)
	assert.Equal(t, []string{"roundtrip/corrupted /gold"}, near.errors())
	alone := newGame(t, in32Bits("gold"), `{"version":1,"x":3,"y":9,"gold":400}`)
	assert.Equal(t, []string{"roundtrip/corrupted /gold"}, alone.errors())
}

func TestABoundThatLooksLikeAWrapIsNone(t *testing.T) {
	g := newGame(t, func(s save) { s["workers"] = min(s.number("workers"), 300%256) }, `{"version":1,"workers":12}`)
	assert.Empty(t, g.errors())
}

func TestALabelThatTodaysGameWorksOutIsNotLost(t *testing.T) {
	versions := []string{`{"version":1,"room":4,"label":"in 4"}`, `{"version":2,"room":7,"label":"Room 7"}`}
	label := func(s save) { s["label"] = fmt.Sprint("Room ", s.number("room")) }
	g := newGame(t, func(s save) {
		s.upgrades()
		label(s)
	}, versions...)
	assert.Empty(t, g.errors())

	g.load = func(s save) {
		if s.upgrades() {
			label(s)
		}
	}
	assert.Equal(t, []string{"forward/lost /label"}, g.errors(), "today's game reads the label, so it is the player's")
}

func TestWhatEachNewDayResetsIsNotLost(t *testing.T) {
	longAgo, yesterday := time.Date(2020, 3, 14, 0, 0, 0, 0, time.UTC), time.Now().AddDate(0, 0, -1)
	for layout, day := range map[string]time.Time{
		"2006/01/02": longAgo, "02.01.2006": longAgo, "1/2/2006": longAgo, "Mon Jan 02 2006": longAgo, "2 Jan 2006": longAgo, time.DateOnly: yesterday,
	} {
		then := day.Format(layout)
		g := newGame(t, func(s save) {
			if today := time.Now().Format(layout); s.text("day") != today {
				s["day"], s["played"], s["tickets"] = today, 0, s.number("tickets")+1
			}
		}, `{"version":1,"gold":4,"day":"`+then+`","played":250,"tickets":3}`)
		assert.Empty(t, g.errors(), layout)
	}
}

func TestAnObjectThatIsResetIsOneError(t *testing.T) {
	const rules = `"rules":{"mode":"easy","a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"total":7}`
	g := newGame(t, func(s save) {
		if s.upgrades() {
			s["rules"] = save{"mode": "easy", "a": 0, "b": 0, "c": 0, "d": 0, "e": 0, "f": 0, "total": s.object("rules")["total"]}
		}
	}, `{"version":1,"gold":4,`+rules+`}`, `{"version":2,"gold":9,`+rules+`}`)
	assert.Len(t, g.errors(), 1)
}

func TestATraceCanBeInterruptedAtAnyLoad(t *testing.T) {
	for at := range int64(16) {
		ctx, interrupt := context.WithCancel(t.Context())
		g := newGame(t, nil, `{"version":1,"a":true,"b":true,"c":false,"d":1,"e":1,"f":1}`)
		g.load = func(save) {
			if g.loads.Load() > at {
				interrupt()
			}
		}
		result, err := gate.Check(ctx, g.open(), g.options())
		interrupt()
		require.NoError(t, err)
		assert.NotEmpty(t, result.Incomplete, at)
	}
}

func TestAFieldThatSeveralObjectsLoseIsOneError(t *testing.T) {
	g := newGame(t, func(s save) {
		for _, job := range []string{"farmer", "miner", "banker"} {
			s.object(job)["stress"] = 5
		}
	}, `{"version":1,"farmer":{"seeds":4,"stress":5},"miner":{"depth":2,"stress":5},"banker":{"rate":3,"stress":5}}`)
	assert.Len(t, g.errors(), 1)
}

func TestANameThatMeansNothingMayBecomeAnEmptyList(t *testing.T) {
	g := newGame(t, func(s save) {
		if s.upgrades() {
			s["trait"] = either(s["trait"] == "none", []any{}, []any{s["trait"]})
		}
	}, `{"version":1,"trait":"none"}`, `{"version":2,"trait":["toxic"]}`)
	assert.Empty(t, g.errors())
}

func TestMadeUpTextDriftsOnlyIfItNeverSettles(t *testing.T) {
	const sample = `{"version":1,"name":"Ann"}`
	g := newGame(t, func(s save) {
		switch s["name"] {
		case nil:
			s["name"] = "Player"
		case "":
			delete(s, "name")
		}
	}, sample)
	assert.Empty(t, g.errors())
	g.load = func(s save) { s["name"] = strings.ReplaceAll(s.text("name"), "&", "&amp;") }
	assert.Equal(t, []string{"roundtrip/drift /name"}, g.errors())
}

func TestSharesOfATotalMayRoundToTheSame(t *testing.T) {
	g := newGame(t, func(s save) {
		shares, total := s.object("shares"), 0.0
		for key := range shares {
			total += shares.number(key)
		}
		for key := range shares {
			shares[key] = math.Floor(shares.number(key) * min(1, 100/total))
		}
	}, `{"version":1,"shares":{"job1":20,"job2":70}}`, `{"version":1,"shares":{"job3":5,"job4":10,"job5":70}}`)
	assert.Empty(t, g.errors())
}

func TestZeroMayLieOutsideARangeThatHasADefault(t *testing.T) {
	g := newGame(t, func(s save) {
		if delay := s.number("delay"); delay < 1 || delay > 8 {
			s["delay"] = 2
		}
	}, `{"version":1,"delay":4}`)
	assert.Empty(t, g.errors())
	g.load = func(s save) {
		if s.number("delay") <= 0 {
			s["delay"] = 2
		}
	}
	assert.Equal(t, []string{"roundtrip/corrupted /delay"}, g.errors())
}

func TestASettingThatTakesOnlyAMenusValuesIsNotLost(t *testing.T) {
	g := newGame(t, func(s save) {
		if !slices.Contains([]float64{30, 60, 144}, s.number("fps")) {
			s["fps"] = 60
		}
	}, `{"version":1,"gold":4,"fps":60}`)
	assert.Empty(t, g.errors())
}

func TestAStampThatTheGameKeepsIsNoLoss(t *testing.T) {
	g := newGame(t, func(save) {}, `{"version":1,"gold":4}`, `{"version":2,"gold":9}`)
	assert.Empty(t, g.errors())
	g.load = func(s save) {
		if s.number("version") == 1 {
			s["gold"] = 10 * s.number("gold")
		}
	}
	assert.Equal(t, []string{"roundtrip/drift /gold"}, g.errors(), "each load converts it again")
}

func TestTheClockIsNotBlamedOnTheOrderOfAMap(t *testing.T) {
	g := newGame(t, nil, `{"version":1,"ticks":5,"bag":{"item1":1,"item2":2,"item3":3}}`+"\n"+`{"version":1,"ticks":9,"bag":{"item4":1,"item5":2}}`)
	g.load = func(s save) { s["ticks"] = 100 + g.loads.Load() }
	options := g.options()
	options.Only = []string{"counts"}
	result, err := gate.Check(t.Context(), g.open(), options)
	require.NoError(t, err)
	assert.Empty(t, named(result.Findings))
}

func TestAnIDThatTheGameTakesFromItsKeyIsNotLost(t *testing.T) {
	g := newGame(t, func(s save) { s.object("hero")["id"] = "hero" },
		`{"version":1,"hero":{"id":"hero","hp":4}}`, `{"version":1,"hero":{"id":"bob","hp":4}}`+"\n"+`{"version":1,"hero":{"id":"hero","hp":7}}`)
	assert.Equal(t, []string{"roundtrip/lost /hero/id"}, g.errors(), "one real save has another id")
}

func TestAConflictThatTakesTwoLoadsToRepairIsNoDrift(t *testing.T) {
	g := newGame(t, func(s save) {
		switch s["menuKey"] {
		case nil:
			s["menuKey"] = 9
		case s["jumpKey"]:
			delete(s, "menuKey")
		}
	}, `{"version":1,"jumpKey":0,"menuKey":9}`)
	assert.Empty(t, g.errors())
}

func TestAWideSaveWithNoStampHasFieldsAndIsNoMap(t *testing.T) {
	sample := `{"name":"Ann","isHard":true,"gold":5`
	for i := range 250 {
		sample += fmt.Sprintf(`,"count%c%c":%d`, 'a'+i/26, 'a'+i%26, i+2)
	}
	g := newGame(t, func(s save) { s["gold"], s["isHard"] = 0, false }, sample+"}")
	assert.ElementsMatch(t, []string{"roundtrip/lost /gold", "roundtrip/lost /isHard"}, g.errors())
}

func TestAnAcceptedLossIsNotAnnouncedWhileTheGateRuns(t *testing.T) {
	g := newGame(t, func(s save) { delete(s.object("bag"), "item2") }, `{"version":1,"bag":{"item1":4,"item2":7,"item3":9,"item4":12}}`)
	r := g.review()
	require.Len(t, r.Open, 1)
	require.NoError(t, r.Accept(t.Context(), []string{r.Open[0].Finding.ID}, "it was cut"))
	options := g.options()
	options.Preview = func(f finding.Finding) { t.Errorf("announced %s", f.Path) }
	result, err := gate.Check(t.Context(), g.open(), options)
	require.NoError(t, err)
	assert.Len(t, result.Waived, 1)
}

func TestTheFieldsOfAFeatureThatWasCutAreOneError(t *testing.T) {
	g := newGame(t, func(s save) {
		if s.upgrades() {
			for _, key := range []string{"redAnts", "blueAnts", "costOfAnts", "hungryAnts", "deaths"} {
				delete(s, key)
			}
		}
	}, `{"version":1,"a":1,"b":2,"c":3,"redAnts":4,"blueAnts":5,"costOfAnts":6,"hungryAnts":7,"deaths":8}`, `{"version":2,"a":1,"b":2,"c":3}`)
	assert.ElementsMatch(t, []string{"forward/lost /redAnts", "forward/lost /deaths"}, g.errors())
}

func TestACrashOnAnOrdinaryValueStandsApartFromThoseOnDamage(t *testing.T) {
	g := newGame(t, func(s save) { _ = s.list("maps")[int(s.number("last"))].(string) }, `{"version":1,"last":1,"maps":["cave","moor"]}`)
	g.catchesNothing = true
	options := g.options()
	options.Only = []string{"roundtrip", "hostile"}
	result, err := gate.Check(t.Context(), g.open(), options)
	require.NoError(t, err)
	crashes := slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Rule != finding.HostileCrash })
	assert.True(t, slices.ContainsFunc(crashes, func(f finding.Finding) bool { return strings.Contains(f.Message, "of many kinds") }))
	assert.True(t, slices.ContainsFunc(crashes, func(f finding.Finding) bool { return strings.Contains(f.Message, "with 2 at /last") }), crashes)
}

func TestAPlainNumberMayStayWhereTodaysSavesSpellHugeOnes(t *testing.T) {
	const old = `{"version":1,"gold":5000}`
	upgrade := func(s save) { s.upgrades() }
	assert.Empty(t, newGame(t, upgrade, old, `{"version":2,"gold":"1.5e+400"}`).errors())
	assert.Equal(t, []string{"forward/shape /gold"}, newGame(t, upgrade, old, `{"version":2,"gold":"7000"}`).errors())
}

func TestASearchReportsWhatARealSaveLoses(t *testing.T) {
	g := newGame(t, func(s save) { delete(s, "hp") }, `{"version":1,"hp":4,"gold":7}`, `{"version":2,"gold":5}`)
	options := g.options()
	options.Cases = 1
	searched, err := search.Run(t.Context(), project.Kinds{g.open()}, search.Options{Options: options})
	require.NoError(t, err)
	assert.Equal(t, []string{"forward/lost /hp"}, named(searched.Findings))
}

// addsUp catches nothing, and fails in other words for each field.
func addsUp(s save) {
	for _, key := range []string{"gold", "gems", "keys", "rank"} {
		if _, isNumber := s[key].(float64); !isNumber {
			panic("cannot add up the " + key)
		}
	}
}

func TestASearchMakesOneFindingOfAGameThatCatchesNothing(t *testing.T) {
	g := newGame(t, addsUp, `{"version":1,"gold":4,"gems":7,"keys":9,"rank":12}`)
	g.catchesNothing = true
	options := g.options()
	options.Only, g.faults = []string{"hostile"}, &review.Faults{}
	crashes := func() []finding.Finding {
		searched, err := search.Run(t.Context(), project.Kinds{g.open()}, search.Options{Options: options, Time: time.Second})
		require.NoError(t, err)
		return slices.DeleteFunc(searched.Findings, func(f finding.Finding) bool { return f.Rule != finding.HostileCrash })
	}
	options.Cases = 0
	found := crashes()
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Message, "damaged saves of many kinds")

	reviewed := options
	reviewed.OnError = g.faults.Add
	checked, err := gate.Check(t.Context(), g.open(), reviewed)
	require.NoError(t, err)
	r := &review.Review{Kinds: project.Kinds{g.open()}, Options: reviewed, Open: g.faults.Questions(checked.Findings)}
	for _, q := range r.Open {
		require.NoError(t, r.Accept(t.Context(), []string{q.Finding.ID}, "for later"))
	}
	assert.Empty(t, crashes())
}

func TestASearchDoesNotReportWhatAReviewHasAccepted(t *testing.T) {
	g := newGame(t, func(s save) { delete(s.object("bag"), "item2") },
		`{"version":1,"bag":{"item1":4,"item2":7,"item3":9,"item4":12}}`+"\n"+`{"version":1,"bag":{"item2":8,"item3":2}}`, `{"version":2,"bag":{"item1":4,"item3":5}}`)
	g.startsAnewIfEmpty = true
	options := g.options()
	options.Only, g.faults = nil, &review.Faults{}
	options.OnError = g.faults.Add
	checked, err := gate.Check(t.Context(), g.open(), options)
	require.NoError(t, err)
	require.Contains(t, named(checked.Findings), "hostile/empty ")
	r := &review.Review{Kinds: project.Kinds{g.open()}, Options: options, Open: g.faults.Questions(checked.Findings)}
	for _, q := range r.Open {
		require.NoError(t, r.Accept(t.Context(), []string{q.Finding.ID}, "meant"))
	}

	options.Cases = 600
	searched, err := search.Run(t.Context(), project.Kinds{g.open()}, search.Options{Options: options})
	require.NoError(t, err)
	assert.NotContains(t, named(searched.Findings), "hostile/empty ")
	assert.NotContains(t, strings.Join(named(searched.Findings), " "), "/lost")
}

func TestAVersionOfWhichNoSaveLoadsIsNoQuestionForAReview(t *testing.T) {
	g := newGame(t, func(s save) { _ = s["gold"].(float64) }, `{"version":1,"coins":4}`, `{"version":2,"gold":5}`)
	assert.Contains(t, g.errors(), "forward/refused ")
	r := g.review()
	assert.Empty(t, r.Open)
	require.NoError(t, r.Record(t.Context()))
	assert.Empty(t, r.Result().Unrecorded)
}

func TestTheRecordTellsLongTextsApart(t *testing.T) {
	row := strings.Repeat("0,", 60)
	keepsDigits := func(s save) {
		if flags, _ := s["flags"].(string); strings.Trim(flags, "01,") != "" {
			s["flags"] = row + "0"
		}
	}
	addsMotto := func(end string) func(save) {
		return func(s save) {
			keepsDigits(s)
			s["motto"] = cmp.Or(s["motto"], any(row+end))
		}
	}
	g := newGame(t, addsMotto("a"), `{"version":1,"flags":"`+row+`1,1"}`+"\n"+`{"version":1,"flags":"`+row+`0,1"}`, `{"version":2,"flags":"1","motto":"`+row+`a"}`)
	require.NoError(t, g.review().Record(t.Context()))
	before := g.errors()
	assert.NotContains(t, strings.Join(before, " "), "/changed")
	g.load = addsMotto("b")
	assert.Contains(t, g.errors(), "forward/changed /motto")
}

func TestALoopThatAllocatesIsOneFaultWhetherTimeOrMemoryRunsOut(t *testing.T) {
	g := newGame(t, func(save) {}, `{"version":1,"rooms":4,"gold":7}`)
	ending := func(end target.Outcome) func(save) target.Outcome {
		return func(s save) target.Outcome {
			rooms, _ := s["rooms"].(float64)
			return either(rooms > 1e9, end, target.Outcome{})
		}
	}
	check := func() *review.Review {
		options := g.options()
		options.Only, g.faults = nil, &review.Faults{}
		options.OnError = g.faults.Add
		checked, err := gate.Check(t.Context(), g.open(), options)
		require.NoError(t, err)
		return &review.Review{Kinds: project.Kinds{g.open()}, Options: options, Open: g.faults.Questions(checked.Findings)}
	}
	g.ends = ending(target.Outcome{Status: target.Hung})
	r := check()
	require.True(t, slices.ContainsFunc(r.Open, func(q review.Question) bool { return q.Finding.Rule == finding.HostileHang }))
	for _, q := range r.Open {
		require.NoError(t, r.Accept(t.Context(), []string{q.Finding.ID}, "for later"))
	}
	g.ends = ending(target.Outcome{Status: target.Crashed, Exhausted: true})
	assert.Empty(t, check().Open)
}

func TestDiceThatOnlyAChangedSaveMeetsAreNoChangeFromTheRecord(t *testing.T) {
	var rolls atomic.Int64
	g := newGame(t, func(save) {}, `{"version":1,"pet":4,"luck":7}`)
	require.NoError(t, g.review().Record(t.Context()))
	g.load = func(s save) {
		if pet, _ := s["pet"].(float64); pet < 0 {
			s["luck"] = rolls.Add(1)
		}
	}
	assert.NotContains(t, g.errors(), "roundtrip/changed /luck")
	g.load = func(s save) { s["luck"] = 100 + rolls.Add(1) }
	assert.Contains(t, g.errors(), "roundtrip/changed /luck")
}

func TestTheRecordHoldsTwoItemsThatAreGivenOneValue(t *testing.T) {
	splits := func(factor float64) func(save) {
		return func(s save) {
			if levels, isOld := s["levels"].([]any); isOld {
				s["speed"], s["luck"] = levels[0].(float64)*factor, levels[1].(float64)*10
				delete(s, "levels")
			}
			s.upgrades()
		}
	}
	g := newGame(t, splits(10), `{"version":1,"levels":[5,5]}`, `{"version":2,"speed":30,"luck":40}`)
	g.record()
	assert.Empty(t, g.errors())
	g.load = splits(20)
	assert.Contains(t, strings.Join(g.errors(), " "), "forward/changed")
}

func TestAFindingsSaveIsJudgedOnlyAtItsOwnPlace(t *testing.T) {
	g := newGame(t, func(s save) {
		if s.number("level") == 7777 {
			s["gold"], s["rank"] = 0, "none"
		}
	}, `{"version":1,"level":3,"gold":7,"rank":"page"}`)
	require.Empty(t, g.errors())
	const input = `{"version":1,"level":7777,"gold":9,"rank":"squire"}`
	value, err := g.open().Versions.Current().SaveFormat.Decode([]byte(input), nil)
	require.NoError(t, err)
	_, err = g.open().Store.Keep(corpus.Case{
		ID: "a1b2c3", Rule: finding.RoundTripLost, Version: "1", Path: "/gold", Check: "roundtrip+value", Extension: ".json",
		Save: formats.SingleFile([]byte(input)), Value: value,
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"roundtrip/lost /gold"}, g.errors())
}

func TestDamageThatOnlyNowAndThenDriftsIsAWarning(t *testing.T) {
	for skipped, want := range map[int64]finding.Severity{1000: finding.Error, 5: finding.Warning} {
		var loads atomic.Int64
		g := newGame(t, func(s save) {
			if text, _ := s["gold"].(string); strings.HasPrefix(text, "x") && loads.Add(1)%skipped != 0 {
				s["gold"] = text + "!"
			}
		}, `{"version":1,"gold":7}`)
		options := g.options()
		options.Only = []string{"hostile"}
		checked, err := gate.Check(t.Context(), g.open(), options)
		require.NoError(t, err)
		i := slices.IndexFunc(checked.Findings, func(f finding.Finding) bool { return f.Rule == finding.HostileUnstable })
		require.GreaterOrEqual(t, i, 0, named(checked.Findings))
		assert.Equal(t, want, checked.Findings[i].Severity)
	}
}

func TestDiceThatShowLateAreNoEffectOfAChange(t *testing.T) {
	draws := [][]int{{1, 3}, {1, 4}, {2, 4}}
	for seed := range uint64(40) {
		dice := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // a game's dice
		g := newGame(t, func(s save) {
			if s.upgrades() {
				s["hours"] = draws[dice.IntN(len(draws))]
				delete(s, "best")
			}
		}, `{"version":1,"gold":3,"best":{"rank":"gold","score":850,"year":2024,"lines":12}}`, `{"version":2,"gold":5,"hours":[2,4]}`)
		assert.Equal(t, []string{"forward/lost /best"}, g.errors(), "seed %d", seed)
	}
}

func TestALoadThatOnlyABusyMachineCutsOffIsNoChangeFromTheRecord(t *testing.T) {
	busy := func(s save) target.Outcome {
		return either(s.number("rooms") == 70000, target.Outcome{Status: target.Hung}, target.Outcome{})
	}
	for _, machines := range [][2]func(save) target.Outcome{{nil, busy}, {busy, nil}} {
		g := newGame(t, func(save) {}, `{"version":1,"rooms":4,"gold":7}`)
		g.ends = machines[0]
		g.record()
		g.ends = machines[1]
		assert.NotContains(t, g.errors(), "roundtrip/changed /rooms")
	}
}
