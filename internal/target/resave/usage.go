package resave

import (
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/internal/target"
)

// usage adds up what the command's runs have taken.
type usage struct {
	mutex     sync.Mutex
	runs      int
	wall, cpu time.Duration
	peak      int64
}

func (u *usage) add(ended ending, took time.Duration) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.runs++
	u.wall += took
	u.cpu += ended.state.UserTime() + ended.state.SystemTime()
	u.peak = max(u.peak, ended.memory)
}

// JobsPerCore is more than 1 for a small command that is slow because it waits.
func (t *loader) JobsPerCore() int {
	const slow, small = 250 * time.Millisecond, 256 << 20
	u := t.usage
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.runs == 0 || u.peak > small || u.wall < slow*time.Duration(u.runs) {
		return 1
	}
	idle := u.wall / max(u.cpu, 1) / 2
	// It may be waiting for work that it has handed to a daemon on these cores, and must then still be well within its timeout.
	safe := t.Timeout * time.Duration(u.runs) / u.wall / 2
	return int(max(1, min(idle, safe, target.MostJobsPerCore)))
}
