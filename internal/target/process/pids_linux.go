package process

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// pidsSince lists, parents first as a rule, the processes that may be as new
// as first. Skipping the others keeps a short run cheap on a busy machine.
func pidsSince(first int, age time.Duration) (pids []int) {
	const idsMayHaveLapped, mostToTry = 2 * time.Second, 512
	latest, exact := latestPid()
	switch {
	case age > idsMayHaveLapped || latest < first:
		return listPids(1)
	case !exact || latest-first > mostToTry:
		return listPids(first)
	}
	for pid := first; pid <= latest; pid++ {
		if isProcess(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// isProcess is false for the id of a thread too. Signal 0 is never sent.
func isProcess(pid int) bool { return !errors.Is(unix.Tgkill(pid, pid, 0), unix.ESRCH) }

func listPids(first int) []int {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer func() { _ = proc.Close() }()
	names, _ := proc.Readdirnames(0)
	var pids []int
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil && pid >= first {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	return pids
}

// lastPidFile stays open, as finding it takes longer than reading it.
var lastPidFile = sync.OnceValues(func() (int, error) {
	return unix.Open("/proc/sys/kernel/ns_last_pid", unix.O_RDONLY|unix.O_CLOEXEC, 0)
})

// latestPid falls back on loadavg, which some containers replace with one that lags.
func latestPid() (pid int, exact bool) {
	var buffer [128]byte
	var line []byte
	if file, err := lastPidFile(); err == nil {
		n, _ := unix.Pread(file, buffer[:], 0)
		line = buffer[:max(0, n)]
	}
	exact = len(line) > 0
	if !exact {
		line = readStart("/proc/loadavg", buffer[:])
	}
	pid, _ = strconv.Atoi(string(bytes.TrimSpace(line[bytes.LastIndexByte(line, ' ')+1:])))
	return pid, exact
}
