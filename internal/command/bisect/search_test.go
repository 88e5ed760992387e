package bisect

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// run searches a line that is spelt newest first, with F, P and ? for the outcomes.
func searched(line string, adopted int) (s *search, tests int) {
	outcomes := map[byte]outcome{'F': fails, 'P': passes, '?': untestable}
	s = newSearch(len(line), adopted)
	for commit, found := s.next(); found; commit, found = s.next() {
		s.record(commit, outcomes[line[commit]])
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
		s, _ := searched(string(line)+strings.Repeat("?", rng.IntN(200)), len(line))
		require.Equal(t, strings.LastIndex(string(line), "F"), s.failing, "%s", line)
		if passing := strings.Index(string(line), "P"); passing >= 0 {
			require.Equal(t, passing, s.passing, "%s", line)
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
		s, tests := searched(line, len(line))
		assert.Equal(t, s.failing+1, s.passing, name)
		assert.Less(t, tests, 50, name)
	}
}

func TestCommitsFromBeforeAdoption(t *testing.T) {
	s, _ := searched("FFFFFPFFFFFFFFFFFFP", 6)
	assert.Equal(t, 4, s.failing, "an older fault was blamed")

	s, _ = searched("FFF???FFFFPP"+strings.Repeat("?", 5000), 3)
	assert.Equal(t, [2]int{9, 10}, [2]int{s.failing, s.passing})

	s, tests := searched("FFF"+strings.Repeat("?", 5000), 3)
	assert.Equal(t, 2, s.failing)
	assert.LessOrEqual(t, tests, 3+mostInVain)
}
