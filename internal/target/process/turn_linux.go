package process

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// queueing returns a gauge of the longest that any thread now in the tree waits for a processor from here on.
func (t *Tree) queueing() func() time.Duration {
	before := map[string]time.Duration{}
	for pid := range t.family.living() {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
		for _, thread := range threads {
			before[thread] = runDelay(thread)
		}
	}
	return func() (longest time.Duration) {
		for thread, delay := range before {
			longest = max(longest, runDelay(thread)-delay)
		}
		return longest
	}
}

func runDelay(schedstat string) time.Duration {
	line, _ := os.ReadFile(schedstat)
	var running, queued int64
	_, _ = fmt.Sscan(string(line), &running, &queued)
	return time.Duration(queued)
}
