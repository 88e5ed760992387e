//go:build unix && !linux

package process

import (
	"os/exec"
	"syscall"
)

// A family is a process group.
type family struct{ leader int }

func startFamily(cmd *exec.Cmd) (*family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &family{leader: cmd.Process.Pid}, nil
}

// awaitExit reports that this system cannot wait for the leader without reaping it.
func (*family) awaitExit() bool { return false }

func (f *family) kill() { _ = syscall.Kill(-f.leader, syscall.SIGKILL) }
