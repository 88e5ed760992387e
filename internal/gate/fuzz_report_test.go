package gate_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/target"
)

// A fillingDisk lets its target run only so many times.
type fillingDisk struct {
	target.Target
	runsLeft int
}

func (d *fillingDisk) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	if d.runsLeft == 0 {
		return target.Outcome{}, errors.New("no space left on device")
	}
	d.runsLeft--
	return d.Target.Run(ctx, request)
}

func TestAFullDiskCostsASearchNoFinding(t *testing.T) {
	inProject(t, first, withFields("gold: {type: int32, min: 1}"), yaml, "versions: [1]")
	s := suite(t, zeroing("/gold"))
	s.projects[0].Game.Target = &fillingDisk{s.projects[0].Game.Target, 40}
	result, err := s.Fuzz(t.Context(), search.Options{Options: run.Options{Jobs: 1}, Time: time.Hour})
	require.NoError(t, err)
	assert.Equal(t, []string{"roundtrip/lost /gold"}, named(result.Findings))
	assert.Contains(t, result.Incomplete, "the search ended early: no space left on device")
}
