package search

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/fuzz"
)

func TestRawBytesDoNotUseUpAPointThatAValueCanClimbFrom(t *testing.T) {
	g, points := &guides{reached: map[arrival]bool{}}, []uint64{7}
	assert.True(t, g.keep(fuzz.Planned(int(innerBytes), 0, []byte("a")), points))
	assert.False(t, g.keep(fuzz.Planned(int(innerBytes), 0, []byte("b")), points))
	assert.True(t, g.keep(fuzz.Planned(int(editedSave), 0, nil), points))
	assert.False(t, g.keep(fuzz.Planned(int(editedSave), 1, nil), points))
}
