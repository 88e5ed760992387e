package oracles_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

// A race is a board game. It saves its dice, and shows only the square.
type race struct {
	Square, Dice int
	// wind is what varies by itself.
	wind func() int
}

func (r *race) do(s target.Step) target.Result {
	switch s.Op {
	case target.OpStart:
		r.Square, r.Dice = 0, 1
	case target.OpAct:
		r.Dice = r.Dice * 5 % 37
		r.Square += r.Dice
	case target.OpSave:
		return target.Result{Saved: file(string(must(json.Marshal(r))))}
	case target.OpLoad:
		return target.Result{Refused: json.Unmarshal(s.Save.Data(), r) != nil}
	case target.OpLook:
		return target.Result{State: value(fmt.Sprintf("{square: %d, wind: %d}", r.Square, r.wind()))}
	}
	return target.Result{}
}

func raceIn(wind func() int, oracle oracles.Oracle, c oracles.Case) scenario[*race] {
	c.Version, c.Thorough = "1", true
	return scenario[*race]{func(mistakes ...mistake[*race]) *oracles.Game {
		abilities := target.Abilities{Actions: []string{"roll"}}
		return described(scripted(func() *race { return &race{wind: wind} }, abilities, mistakes), fields("square: int32, wind: int32"))
	}, oracle, c}
}

func calm() int { return 0 }

// gusts differs at every look.
func gusts() func() int {
	n := 0
	return func() int { n++; return n }
}

var (
	roll         = act("roll", 1)
	savedMidway  = oracles.Case{Moves: []oracles.Move{roll, roll, {Op: target.OpSave}, roll, roll, roll}}
	continued    = raceIn(calm, oracles.Continuation, savedMidway)
	playedOn     = raceIn(calm, oracles.Playable, oracles.Case{Save: saveOf("{Square: 3, Dice: 2}"), Real: true, Moves: []oracles.Move{roll, roll}})
	diceRestart  = after(target.OpLoad, func(r *race, _ *target.Result) { r.Dice = 1 })
	oldSave      = oracles.Case{Version: "1", Save: saveOf("{old: true}")}
	complainsOld = logs(func(save string) bool { return strings.Contains(save, "old") })
)

var _ = register(
	continued.catches(finding.PlayDiverges, "/square", diceRestart),
	continued.catches(finding.PlayLost, "/square", after(target.OpLoad, func(r *race, _ *target.Result) { r.Square = 0 })),
	continued.catches(finding.PlayRefused, "", refuses[*race](target.OpLoad)),
	raceIn(gusts(), oracles.Continuation, savedMidway).catches(finding.PlayDiverges, "/square", diceRestart),
	raceIn(calm, oracles.Undisturbed, savedMidway).catches(finding.PlayDisturbed, "/square", before(target.OpSave, func(r *race, _ *target.Step) { r.Dice++ })),
	pair{finding.PlayNondeterministic, "/wind", raceIn(gusts(), oracles.Deterministic, savedMidway).check(), raceIn(calm, oracles.Deterministic, savedMidway).check()},

	playedOn.catches(finding.PlayRefused, "", refuses[*race](target.OpSave)),
	playedOn.catches(finding.Play.Rule(finding.Crash), "/act/roll", ends[*race](target.OpAct, crash)),
	playedOn.catches(finding.Play.Rule(finding.Hang), "/act/roll", ends[*race](target.OpAct, hang)),

	pair{"forward/logged", "", judged(oracles.Logged, complainsOld, oldSave), judged(oracles.Logged, logs(func(string) bool { return true }), oldSave)},
)

// logs returns a game that prints an error for some saves.
func logs(complains func(save string) bool) *oracles.Game {
	return described(fake{faithful.abilities, func(request target.Request) target.Outcome {
		outcome := target.Outcome{Status: target.Loaded, Saved: saveOf("{}"), Output: "loading\n"}
		if complains(string(request.Save.Data())) {
			outcome.Output += fmt.Sprintf("ERROR: no sound device in slot %d\n", request.Save.Size())
		}
		return outcome
	}})
}

func TestADivergenceGivesTheMoveAndTheValues(t *testing.T) {
	found := continued.check(diceRestart)(t)
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Message, "at move 1, roll(0, 1), after the load")
	assert.Equal(t, []string{"square: 44", "square: 35"}, []string{found[0].Expected, found[0].Loaded})
	assert.Equal(t, []string{"roll(0, 1), 2 times", "save, and load that in a new process", "roll(0, 1)"}, found[0].Steps)
}

func TestAGameThatShowsNoStateIsComparedByItsSaves(t *testing.T) {
	opaque := instead(target.OpLook, func(r *race, _ target.Step) target.Result {
		return target.Result{Saved: file(fmt.Sprintf("wind %d at %d", r.wind(), r.Square))}
	})
	windy := raceIn(gusts(), oracles.Continuation, savedMidway)
	assert.Empty(t, windy.check(opaque)(t))
	found := windy.check(opaque, diceRestart)(t)
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Message, "word 4 of the save, at move 1")
}

func TestACoinIsNoFault(t *testing.T) {
	seed := uint32(1)
	coin := func() int {
		seed = seed*1664525 + 1013904223
		return int(seed >> 31)
	}
	tossed := raceIn(coin, oracles.Continuation, savedMidway).check()
	for range 200 {
		require.Empty(t, tossed(t))
	}
}

func TestAKnownChangeHidesOnlyWhatFollowsFromIt(t *testing.T) {
	c := savedMidway
	c.Detail = oracles.PlayDetail([]string{"/wind"}, nil)
	known := raceIn(calm, oracles.Continuation, c)
	windRises := func(more func(*race)) mistake[*race] {
		return after(target.OpLoad, func(r *race, _ *target.Result) {
			r.wind = func() int { return 1 }
			more(r)
		})
	}
	blown := after(target.OpAct, func(r *race, _ *target.Result) { r.Square += r.wind() })
	assert.Empty(t, known.check(windRises(func(*race) {}), blown)(t))
	assert.Equal(t, []string{`error play/diverges at "/square"`}, named(known.check(windRises(func(r *race) { r.Dice = 1 }))(t)))
}
