package reports_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/reports"
)

func cutShort(result *reports.Result) *reports.Result {
	result.OK, result.Incomplete = false, []string{"it was interrupted"}
	return result
}

func TestAnIncompleteRunClaimsNothing(t *testing.T) {
	before := history("a:loses-data b:loads", failure("forward/lost", "a", "/x"))
	r := reportOn(cutShort(history("a:loads b:loads:blind")), before)
	assert.Equal(t, "Saves from a and b were not fully tested. The gate does not pass; the run is incomplete: it was interrupted.", r.Answer())
	assert.Equal(t, "Saves from a and b were not fully tested.", r.PatchNotes())
	assert.Empty(t, r.Comparison().Better)
	assert.Equal(t, "INCOMPLETE", r.Outcome())
}

func TestEveryFormatSaysThatARunIsIncomplete(t *testing.T) {
	r := reportOn(cutShort(history("a:loads")), nil)
	for format, want := range map[string]string{
		"text":     "INCOMPLETE (seed 0)",
		"json":     `"incomplete": [`,
		"markdown": "## Save compatibility: incomplete",
		"html":     "<title>Save compatibility: INCOMPLETE",
		"junit":    `<failure type="incomplete"`,
		"sarif":    `"executionSuccessful": false`,
		"github":   "::error title=The run is incomplete::it was interrupted",
	} {
		assert.Contains(t, rendered(t, r, format), want)
	}
	r.Text = r.Result.WriteText
	own, err := r.Render("text", reports.Style{})
	require.NoError(t, err)
	assert.Contains(t, string(own), "were not fully tested.\n\nThe run is incomplete\n  it was interrupted\n")
}

func TestAnIncompleteRunWithErrorsFails(t *testing.T) {
	r := reportOn(cutShort(history("a:loses-data", failure("forward/lost", "a", "/x"))), nil)
	assert.Equal(t, `Saves from a lose "x". The gate fails with 1 error in the forward checks; the run is incomplete: it was interrupted.`, r.Answer())
	assert.Equal(t, "FAILED", r.Outcome())
}
