package acceptance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// oldBug is in the game on the day that it adopts compatcheck.
var oldBug = bug{
	patch: patch{model, `= data["rescues"]`, `= min(data["rescues"], 99)`},
	rule:  "roundtrip/lost", path: "/players/*/rescues",
}

var roundTrip = []string{"--kind", "world", "--cases", "6", "--only", "roundtrip"}

func withOldBug(t *testing.T) project {
	t.Helper()
	onlyIfLong(t)
	t.Parallel()
	p := copyModule(t, "rpg").withPython()
	p.apply(oldBug.patch)
	return p
}

func TestOnlyABugOutsideTheBaselineFails(t *testing.T) {
	p := withOldBug(t)
	p.run(append([]string{"check", "--update-baseline"}, roundTrip...)...)
	result := p.check(roundTrip...)
	require.True(t, result.OK, describe(result))

	newBug := bug{patch: patch{model, `= days[0]`, `= 0`}, rule: "roundtrip/lost", path: "/world/journal/type=calendar/day"}
	p.apply(newBug.patch)
	newBug.requireIn(t, p.check(roundTrip...))
}

func TestSeverityTurnsAnErrorIntoAWarning(t *testing.T) {
	p := withOldBug(t)
	p.apply(patch{config, "severity: {", "severity: {roundtrip/lost: warning, "})
	result := p.check(roundTrip...)
	assert.True(t, result.OK, describe(result))
	require.Len(t, result.Findings, 1, describe(result))
	assert.Equal(t, finding.Warning, result.Findings[0].Severity)
}

func TestAFindingOffersTheLineThatDeclaresIt(t *testing.T) {
	p := withOldBug(t)
	finding := oldBug.requireIn(t, p.check(roundTrip...))
	require.NotEmpty(t, finding.Declare)

	p.apply(patch{config, "    tidy:\n", "    tidy:\n      - " + finding.Declare + "\n"})
	result := p.check(roundTrip...)
	assert.True(t, result.OK, "after adding %s\n%s", finding.Declare, describe(result))
}
