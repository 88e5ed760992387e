package process

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

type stat struct {
	parent, group int
	born          uint64
	resident      int64
}

// readStat reads the fields that proc_pid_stat(5) numbers 3, 4, 5, 9, 22 and 24.
func readStat(pid int) (p stat, alive bool) {
	const exiting, kernelThread = 0x4, 0x200000
	var buffer [1024]byte
	line := readStart("/proc/"+strconv.Itoa(pid)+"/stat", buffer[:])
	fields := strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
	if len(fields) < 22 {
		return p, false
	}
	p.parent, _ = strconv.Atoi(fields[1])
	p.group, _ = strconv.Atoi(fields[2])
	p.born, _ = strconv.ParseUint(fields[19], 10, 64)
	pages, _ := strconv.ParseInt(fields[21], 10, 64)
	p.resident = pages * int64(os.Getpagesize())
	flags, _ := strconv.ParseUint(fields[6], 10, 64)
	return p, fields[0] != "Z" && flags&(exiting|kernelThread) == 0
}

// readStart reads as much of a file in /proc as fits, with a third of the system calls of [os.ReadFile].
func readStart(path string, buffer []byte) []byte {
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = unix.Close(file) }()
	n, _ := unix.Read(file, buffer)
	return buffer[:max(0, n)]
}

func hasVariable(pid int, variable string) bool {
	const tries = 5
	for range tries {
		environment, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
		if err != nil || len(environment) > 0 {
			return bytes.Contains(environment, []byte(variable))
		}
		time.Sleep(time.Millisecond) // it reads as empty in the middle of an exec
	}
	return false
}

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

// latestPid falls back on loadavg, which some containers replace with one that lags.
func latestPid() (pid int, exact bool) {
	var buffer [128]byte
	line := readStart("/proc/sys/kernel/ns_last_pid", buffer[:])
	exact = len(line) > 0
	if !exact {
		line = readStart("/proc/loadavg", buffer[:])
	}
	pid, _ = strconv.Atoi(string(bytes.TrimSpace(line[bytes.LastIndexByte(line, ' ')+1:])))
	return pid, exact
}
