package process

import (
	"errors"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A family is a process group, and the descendants that left it. Those are
// known by their parent, or once they are orphans by an inherited variable.
type family struct {
	leader  int
	mark    string
	started time.Time
	born    func() uint64 // the leader's start, in the kernel's ticks
	exited  chan struct{}
}

// leaders holds the id of each running family's leader, so that the others need not read up on it.
var leaders sync.Map

func startFamily(cmd *exec.Cmd, mark string) (*family, error) {
	f := &family{mark: mark, started: time.Now(), exited: make(chan struct{})}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	started := make(chan error)
	go f.runLeader(cmd, started)
	return f, <-started
}

// runLeader holds its thread, because Pdeathsig fires when the thread that started the child ends.
func (f *family) runLeader(cmd *exec.Cmd, started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(f.exited)
	if err := startMarked(cmd); err != nil {
		started <- err
		return
	}
	f.leader = cmd.Process.Pid
	f.born = sync.OnceValue(func() uint64 {
		leader, _ := readStat(f.leader)
		return leader.born
	})
	leaders.Store(f.leader, nil)
	defer leaders.Delete(f.leader)
	started <- nil
	// The leader is not reaped here, so its id, which is the group's, cannot be reused yet.
	var err error = unix.EINTR
	for errors.Is(err, unix.EINTR) {
		err = unix.Waitid(unix.P_PID, f.leader, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil)
	}
}

func (f *family) awaitExit() bool {
	<-f.exited
	return true
}

func (f *family) hasExited() bool { return isClosed(f.exited) }

// kill goes on until none is left, since one may fork while the others are ended.
func (f *family) kill() {
	for range mostKillRounds {
		living := f.living() // before any dies and leaves orphans
		_ = unix.Kill(-f.leader, unix.SIGKILL)
		if len(living) == 0 {
			return
		}
		for pid := range living {
			_ = unix.Kill(pid, unix.SIGKILL)
		}
		f.letDie()
	}
}

// letDie pauses, but no longer than a running leader takes to end, as it is mostly alone.
func (f *family) letDie() {
	exited := f.exited
	if f.hasExited() {
		exited = nil
	}
	select {
	case <-exited:
	case <-time.After(time.Millisecond):
	}
}

func (f *family) resident() (total int64) {
	for _, p := range f.living() {
		total += p.resident
	}
	return total
}

func (f *family) living() map[int]stat {
	members := map[int]stat{}
	for _, pid := range pidsSince(f.leader, time.Since(f.started)) {
		if _, leads := leaders.Load(pid); (leads && pid != f.leader) || (pid == f.leader && f.hasExited()) {
			continue
		}
		p, alive := readStat(pid)
		_, isChild := members[p.parent]
		if alive && (pid == f.leader || (p.born >= f.born() && (p.group == f.leader || isChild || hasVariable(pid, f.mark)))) {
			members[pid] = p
		}
	}
	return members
}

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
