package process

import (
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A family is a job object, which the system ends when its handle closes, also if this process dies.
type family struct {
	job    windows.Handle
	leader *os.Process
	most   int64 // bytes, noted before the job closes
}

func startFamily(cmd *exec.Cmd, _ string) (*family, error) {
	job, err := newJob()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	_ = cmd.Process.WithHandle(func(leader uintptr) {
		// This fails if the leader has exited already.
		_ = windows.AssignProcessToJobObject(job, windows.Handle(leader))
	})
	return &family{job: job, leader: cmd.Process}, nil
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
	}
	return job, err
}

func (f *family) awaitExit() bool {
	return f.leader.WithHandle(func(leader uintptr) {
		_, _ = windows.WaitForSingleObject(windows.Handle(leader), windows.INFINITE)
	}) == nil
}

func (f *family) kill() {
	f.most = f.resident()
	_ = f.leader.Kill()
	_ = windows.CloseHandle(f.job)
}

// resident returns the most memory that the job has had committed at once.
func (f *family) resident() int64 {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	_ = windows.QueryInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	return int64(limits.PeakJobMemoryUsed)
}

func (f *family) peak(*os.ProcessState) int64 { return f.most }

// Windows needs no reaper to end a tree, which is a job object.

func startReaper() {}

func reapIn(string) {}
