package oracles_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// allLearned stands in for the tracer of a game that was set up from samples. A case that is Traced asks it no more.
type allLearned struct{ oracles.Tracer }

func (allLearned) IsLearned(string) bool { return true }

func TestALearnedVersionIsComparedBetweenEnvironments(t *testing.T) {
	found := func(g *oracles.Game) []finding.Finding {
		g.Tracer = allLearned{}
		c := oracles.Case{Version: "2", Value: todaysHero, Real: true, Traced: true, Detail: value("{environment: german}")}
		return judged(oracles.Environment, g, c)(t)
	}
	assert.Empty(t, found(besideAnother()))

	wrong := found(besideAnother(loadsAs("/mana", 50)))
	require.Len(t, wrong, 1)
	assert.Equal(t, finding.RoundTripEnvironment, wrong[0].Rule)
	assert.Equal(t, "/mana", wrong[0].Path)

	var loads int64
	slowClock := after(target.OpLoad, func(h *hero, _ *target.Result) {
		loads++
		h.state = h.state.With("mana", schema.Int(loads/3))
	})
	ticking := heroGame(slowClock)
	ticking.Other = besideAnother(slowClock).Other
	assert.Empty(t, found(ticking))
	assert.Greater(t, loads, int64(4), "the first two results differ, so it is loaded again")
}
