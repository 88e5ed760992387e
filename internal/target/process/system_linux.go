package process

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// HighWater returns a gauge of the most memory that each of the processes now in the tree has ever held, added up.
// It shows a blow-up that was over too soon for [Tree.Watch].
func (t *Tree) HighWater() func() int64 {
	members := t.family.living()
	return func() (total int64) {
		for pid := range members {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
			_, line, _ := bytes.Cut(status, []byte("VmHWM:"))
			var kilobytes int64
			_, _ = fmt.Sscan(string(line[:min(len(line), 32)]), &kilobytes)
			total += kilobytes << 10
		}
		return total
	}
}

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

// widen lets a whole save into a pipe at once, where the system allows it.
func widen(pipes ...*os.File) {
	const size = 256 << 10
	for _, pipe := range pipes {
		_, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, size)
	}
}
