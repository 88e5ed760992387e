//go:build unix && !linux

package process

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// A family is a process group.
type family struct{ leader int }

func startFamily(cmd *exec.Cmd, _ string) (*family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &family{leader: cmd.Process.Pid}, nil
}

// awaitExit reports that this system cannot wait for the leader without reaping it.
func (*family) awaitExit() bool { return false }

func (f *family) kill() { _ = syscall.Kill(-f.leader, syscall.SIGKILL) }

// resident asks ps, as there is no /proc to read.
func (f *family) resident() (total int64) {
	table, _ := exec.Command("ps", "-A", "-o", "pgid=", "-o", "rss=").Output()
	for line := range strings.Lines(string(table)) {
		if columns := strings.Fields(line); len(columns) == 2 && columns[0] == strconv.Itoa(f.leader) {
			kilobytes, _ := strconv.ParseInt(columns[1], 10, 64)
			total += kilobytes << 10
		}
	}
	return total
}
