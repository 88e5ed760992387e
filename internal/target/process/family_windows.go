package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// A family is a job object, which the system ends when its handle closes, also if this process dies.
type family struct {
	job    job
	leader *os.Process
	most   int64 // bytes, noted before the job closes
}

func startFamily(cmd *exec.Cmd, _ string) (*family, error) {
	// In a group of its own the leader ignores Ctrl-C. It starts suspended, or a quick child would be born outside the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if isBatchFile(cmd.Path) {
		if err := runByShell(cmd); err != nil {
			return nil, err
		}
	}
	j, err := newJob()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		j.end()
		return nil, err
	}
	f := &family{job: j, leader: cmd.Process}
	if err := f.releaseLeader(); err != nil {
		f.kill()
		_ = cmd.Wait() // it was killed
		return nil, fmt.Errorf("cannot run it in a job object: %w", err)
	}
	return f, nil
}

// ResumeThread would need the thread's handle, which os/exec closes. To find that again takes a list of the system's every thread.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// releaseLeader puts the leader in the job, and lets it run.
func (f *family) releaseLeader() (err error) {
	noHandle := f.leader.WithHandle(func(leader uintptr) {
		if err = f.job.add(windows.Handle(leader)); err != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(leader); status != 0 {
			err = windows.NTStatus(status)
		}
	})
	return errors.Join(noHandle, err)
}

func (f *family) awaitExit() bool {
	return f.leader.WithHandle(func(leader uintptr) {
		_, _ = windows.WaitForSingleObject(windows.Handle(leader), windows.INFINITE)
	}) == nil
}

func (f *family) kill() {
	f.most = f.job.peak()
	f.job.end()
	_ = f.leader.Kill() // in case it never joined
}

func (f *family) resident() int64 { return f.job.committed() }

func (f *family) peak(*os.ProcessState) int64 { return f.most }

// Windows needs no reaper to end a tree, which is a job object.

func startReaper() {}

func reapIn(string) {}
