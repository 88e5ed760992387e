package related_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/finding/related"
)

func TestAGameCatchesNothingWhereCrashesAreItsUsualAnswer(t *testing.T) {
	for answers, want := range map[related.Answers]bool{
		{Crashes: 3}:                  false,
		{Crashes: 20, Refusals: 2}:    true,
		{Crashes: 20, Refusals: 30}:   false,
		{Crashes: 150, Refusals: 200}: true, // it refuses what does not parse, and checks no shape
		{Crashes: 150, Refusals: 900}: false,
	} {
		assert.Equal(t, want, answers.CatchesNothing(), "%+v", answers)
	}
}
