package gate_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/gate/testcase"
)

func TestStoredSavesAreReportedInOrderWhetherOrNotTheyHadTheirTurn(t *testing.T) {
	inProject(t, "compatcheck.yaml", "versions: [1]\n", "compat/1/schema.yaml", withFields("hp: {type: int32, max: 100}"))
	for i := range 3 {
		write(t, fmt.Sprintf("compat/1/saves/misfit%d.json", i), `{"hp":101}`, fmt.Sprintf("compat/1/saves/torn%d.json", i), `{"hp"`)
	}
	r, err := testcase.NewRunner(suite(t, faithful).projects[0], brief)
	require.NoError(t, err)
	jobs, report := r.StoredJobs(r.Versions.Current(), r.Versions.Current().Saves)
	for _, i := range []int{5, 1} {
		tried, err := jobs[i]()
		require.NoError(t, err)
		assert.Equal(t, testcase.RoundTrip, tried.Check)
	}
	report()

	require.Len(t, r.Notes.Findings, 1)
	assert.Equal(t, "compat/1/saves/misfit0.json", r.Notes.Findings[0].Source)
	assert.Equal(t, []string{"compat/1/saves/misfit1.json", "compat/1/saves/misfit2.json"}, r.Notes.Findings[0].AlsoPaths)
	require.Len(t, r.Notes.Skipped, 3)
	for i, skip := range r.Notes.Skipped {
		assert.Contains(t, skip.Reason, fmt.Sprintf("torn%d.json", i))
	}
}
