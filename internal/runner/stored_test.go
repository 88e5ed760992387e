package runner

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStoredSavesAreReportedInOrderWhetherOrNotTheyHadTheirTurn(t *testing.T) {
	inProject(t, "compatcheck.yaml", "versions: [1]\n", "compat/1/schema.yaml", withFields("hp: {type: int32, max: 100}"))
	for i := range 3 {
		write(t, fmt.Sprintf("compat/1/saves/misfit%d.json", i), `{"hp":101}`, fmt.Sprintf("compat/1/saves/torn%d.json", i), `{"hp"`)
	}
	r, err := suite(t, faithful).projects[0].newRun(brief)
	require.NoError(t, err)
	jobs, report := r.storedJobs(t.Context(), r.current())
	for i, check := range map[int]string{5: checkRoundTrip, 1: checkRoundTrip} {
		tried, err := jobs[i]()
		require.NoError(t, err)
		assert.Equal(t, check, tried.check)
	}
	report()

	require.Len(t, r.static, 1)
	assert.Equal(t, "compat/1/saves/misfit0.json", r.static[0].Source)
	assert.Equal(t, []string{"compat/1/saves/misfit1.json", "compat/1/saves/misfit2.json"}, r.static[0].AlsoPaths)
	require.Len(t, r.skipped, 3)
	for i, skip := range r.skipped {
		assert.Contains(t, skip.Reason, fmt.Sprintf("torn%d.json", i))
	}
}
