package label

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCheck(t *testing.T) {
	for _, good := range []string{"1", "1.10", "15d2", "v2-beta+3", "early access", "été", "console"} {
		assert.NoError(t, Check(good))
	}
	for _, bad := range []string{
		"", ".", "..", "../x", `a\b`, "C:", "1.", ".git", " 1", "1 ", "a\nb", "a\x00", "\xff", "a\u202eb",
		"NUL", "com1.txt", "Findings", "1?", strings.Repeat("9", 101),
	} {
		assert.Error(t, Check(bad), "%q", bad)
	}
}

func TestCompare(t *testing.T) {
	want := []string{"1", "1.9", "1.10", "2", "010", "10", "15d2", "15d10", "99999999999999999999999", "v2", "v10"}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, Compare)
	assert.Equal(t, want, got)
}
