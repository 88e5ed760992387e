package process

import (
	"os/exec"
	"sync"

	"golang.org/x/sys/unix"
)

// A daemon may leave its parent, its session and its environment behind, but keeps its limits.
// So the run's number is also its games' limit on file locks, which Linux stores and does not enforce.
const markLimit = unix.RLIMIT_LOCKS

// survivors returns the run's processes that are still alive.
func (r run) survivors() map[int]bool {
	found := map[int]bool{}
	for _, pid := range listPids(1) {
		p, alive := readStat(pid)
		if alive && (found[p.parent] || r.isLimitOf(pid) || hasVariable(pid, r.variablePrefix())) {
			found[pid] = true
		}
	}
	return found
}

func (r run) isLimitOf(pid int) bool {
	var limit unix.Rlimit
	return unix.Prlimit(pid, markLimit, nil, &limit) == nil && limit.Cur == uint64(r)
}

var marking struct {
	sync.Mutex
	starts int
	was    unix.Rlimit
}

// startMarked has this process hold the limit only while it starts games, so that its other children do not get it.
func startMarked(cmd *exec.Cmd) error {
	countStarts(1)
	defer countStarts(-1)
	return cmd.Start()
}

func countStarts(change int) {
	marking.Lock()
	defer marking.Unlock()
	before := marking.starts
	marking.starts += change
	switch {
	case before == 0:
		_ = unix.Getrlimit(markLimit, &marking.was)
		_ = unix.Setrlimit(markLimit, &unix.Rlimit{Cur: uint64(thisRun), Max: marking.was.Max})
	case marking.starts == 0:
		_ = unix.Setrlimit(markLimit, &marking.was)
	}
}
