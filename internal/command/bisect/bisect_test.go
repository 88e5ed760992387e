package bisect

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// run searches a line that is spelt newest first, with F, P and ? for the outcomes.
func run(line string, adopted int) (s *Search, tests int) {
	outcomes := map[byte]Outcome{'F': Fails, 'P': Passes, '?': Untestable}
	s = New(len(line), adopted)
	for commit, found := s.Next(); found; commit, found = s.Next() {
		s.Record(commit, outcomes[line[commit]])
		tests++
	}
	return s, tests
}

func TestTheRangeIsTheNarrowestThatTestsCanShow(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		line := []byte(strings.Repeat("F", 1+rng.IntN(80)) + strings.Repeat("P", rng.IntN(80)))
		for range rng.IntN(5) {
			copy(line[rng.IntN(len(line)):], strings.Repeat("?", rng.IntN(60)))
		}
		s, _ := run(string(line)+strings.Repeat("?", rng.IntN(200)), len(line))
		require.Equal(t, strings.LastIndex(string(line), "F"), s.Failing, "%s", line)
		if passing := strings.Index(string(line), "P"); passing >= 0 {
			require.Equal(t, passing, s.Passing, "%s", line)
		}
	}
}

func TestLongRunsCostFewTests(t *testing.T) {
	many := func(outcome string) string { return strings.Repeat(outcome, 1000) }
	for name, line := range map[string]string{
		"none untestable":     many("F") + many("P"),
		"before the break":    many("F") + "P" + many("?") + many("P"),
		"after the break":     "F" + many("?") + "F" + many("P"),
		"none older testable": many("F") + "P" + many("?"),
	} {
		s, tests := run(line, len(line))
		assert.Equal(t, s.Failing+1, s.Passing, name)
		assert.Less(t, tests, 50, name)
	}
}

func TestCommitsFromBeforeAdoption(t *testing.T) {
	s, _ := run("FFFFFPFFFFFFFFFFFFP", 6)
	assert.Equal(t, 4, s.Failing, "an older fault was blamed")

	s, _ = run("FFF???FFFFPP"+strings.Repeat("?", 5000), 3)
	assert.Equal(t, [2]int{9, 10}, [2]int{s.Failing, s.Passing})

	s, tests := run("FFF"+strings.Repeat("?", 5000), 3)
	assert.Equal(t, 2, s.Failing)
	assert.LessOrEqual(t, tests, 3+mostInVain)
}
