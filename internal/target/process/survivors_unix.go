//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"strings"
)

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
