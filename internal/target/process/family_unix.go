//go:build unix && !linux

package process

import (
	"fmt"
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

// survivors returns the run's processes that are still alive: those that ps
// shows with its variable, their children, and the others of their groups.
func (r run) survivors() map[int]bool {
	table, _ := exec.Command("ps", "axeww", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "command=").Output()
	found, groups := map[int]bool{}, map[int]bool{}
	for count := -1; count < len(found); {
		count = len(found)
		for line := range strings.Lines(string(table)) {
			var pid, parent, group int
			if _, err := fmt.Sscan(line, &pid, &parent, &group); err != nil {
				continue
			}
			if found[parent] || groups[group] || strings.Contains(line, r.variablePrefix()) {
				found[pid], groups[group] = true, true
			}
		}
	}
	return found
}
