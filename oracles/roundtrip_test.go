package oracles_test

import (
	"context"
	"testing"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

var (
	today        = oracles.Case{Version: "2", Value: todaysHero}
	hurt         = oracles.Case{Version: "2", Moves: []oracles.Move{act("hurt", 5)}}
	roundTrip    = heroIn(oracles.RoundTrip, oracles.Case{Version: "2", Value: todaysHero, Thorough: true})
	afterAnother = heroIn(oracles.Leak, oracles.Case{Version: "2", Value: todaysHero, Before: file(anotherHero.String())})
)

var _ = register(ofEveryLoad(finding.RoundTrip, roundTrip)...)

var _ = register(
	roundTrip.catches(finding.RoundTripLost, "/mana", loadsAs("/mana", 0)),
	roundTrip.catches(finding.RoundTripLost, "/doors/*/lock", loadsAs("/doors/1/lock", 0)),
	roundTrip.catches(finding.RoundTripDrift, "/mana", after(target.OpLoad, func(h *hero, _ *target.Result) { h.add("/mana", 1) })),
	roundTrip.catches(finding.SchemaUndeclared, "/stamina", loadsAs("/stamina", 99)),

	afterAnother.catches(finding.RoundTripLeak, "/doors/*/lock", instead(target.OpLoad, func(h *hero, s target.Step) target.Result {
		attic := h.state.At("/doors/2")
		r := h.do(s)
		if !attic.Equal(newHero.At("/doors/2")) {
			h.state = h.state.WithAt("/doors/2", attic)
		}
		return r
	})),

	heroIn(oracles.BackgroundSave, hurt).catches(finding.RoundTripTorn, "",
		before(target.OpFinishSave, func(h *hero, _ *target.Step) { h.background = h.save() })),

	heroIn(oracles.InterruptedSave, hurt).catches(finding.RoundTripInterrupted, "", before(target.OpSaveToDisk, func(h *hero, _ *target.Step) {
		h.disk = nil // opening the file empties it
	})),
	heroIn(oracles.InterruptedSave, hurt).catches(finding.RoundTripSlot, "", instead(target.OpSaveToDisk, func(h *hero, s target.Step) target.Result {
		old := h.disk
		r := h.do(s)
		h.disk = append(h.disk, old[min(len(old), len(h.disk)):]...) // the end of a longer save stays
		return r
	})),

	pair{finding.RoundTripEnvironment, "/mana", inGerman(loadsAs("/mana", 50)), inGerman()},
	pair{finding.RoundTripUnsaved, "/cooldown", leavingUnsaved(target.Unsaved{Path: "/cooldown", Name: "cooldown"}), leavingUnsaved()},
	pair{finding.RoundTripFileChanged, "", withInput(finding.RoundTrip, target.InputDeleted), withInput(finding.RoundTrip, target.InputKept)},
)

// ofEveryLoad returns the pairs of the rules that a valid save of any version can break.
func ofEveryLoad(family finding.Family, s scenario[*hero]) []pair {
	return []pair{
		s.catches(family.Rule(finding.Refused), "", refuses[*hero](target.OpLoad)),
		s.catches(family.Rule(finding.Crash), "", ends[*hero](target.OpLoad, crash)),
		s.catches(family.Rule(finding.Hang), "", ends[*hero](target.OpLoad, hang)),
		s.catches(family.Rule(finding.SaveFailed), "", refuses[*hero](target.OpSave)),
		s.catches(family.Rule(finding.Invariant), "/questCount", loadsAs("/questCount", 0)),
		s.catches(family.Rule(finding.Unreadable), "", after(target.OpSave, func(_ *hero, r *target.Result) { r.Saved = file(`{"version":`) })),
	}
}

// besideAnother returns a correct game that has another build, which makes the mistakes.
func besideAnother(mistakes ...mistake[*hero]) *oracles.Game {
	g := heroGame()
	g.Other = func(context.Context, string) (target.Target, error) { return heroGame(mistakes...).Target, nil }
	return g
}

func inGerman(mistakes ...mistake[*hero]) check {
	return judged(oracles.Environment, besideAnother(mistakes...), oracles.Case{Version: "2", Value: todaysHero, Detail: value("{environment: german}")})
}

// leavingUnsaved checks a game that takes a state, and knows these fields of it not to reach the save.
func leavingUnsaved(fields ...target.Unsaved) check {
	g := heroGame()
	loader := g.Target.(fake)
	g.Target = fake{target.Abilities{State: true}, func(request target.Request) target.Outcome {
		if request.State.Exists() {
			return target.Outcome{Status: target.Loaded, Saved: file(request.State.String()), Unsaved: fields}
		}
		return loader.run(request)
	}}
	return judged(oracles.RoundTrip, g, today)
}

func withInput(family finding.Family, fate target.InputFate) check {
	return func(*testing.T) []finding.Finding {
		return findingsOf(heroGame().InputHarmed(family, "2", target.Outcome{Status: target.Refused, Input: fate}))
	}
}
