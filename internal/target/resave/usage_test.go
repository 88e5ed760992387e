package resave

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyASmallCommandThatWaitsGetsMoreJobs(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		wall, cpu time.Duration
		peak      int64
		want      int
	}{
		"it waits":            {1000 * ms, 50 * ms, 1 << 20, 4},
		"it works":            {1000 * ms, 600 * ms, 1 << 20, 1},
		"it is quick":         {20 * ms, ms, 1 << 20, 1},
		"it is large":         {1000 * ms, 50 * ms, 1 << 30, 1},
		"its timeout is near": {2500 * ms, 50 * ms, 1 << 20, 2},
	} {
		game := loader{Options: Options{Timeout: 10 * time.Second}, usage: &usage{runs: 1, wall: c.wall, cpu: c.cpu, peak: c.peak}}
		assert.Equal(t, c.want, game.JobsPerCore(), name)
	}
}
