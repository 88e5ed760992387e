package process

import (
	"bytes"
	"os"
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
