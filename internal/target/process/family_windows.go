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
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	_ = windows.QueryInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	f.most = int64(limits.PeakJobMemoryUsed)
	_ = f.leader.Kill()
	_ = windows.CloseHandle(f.job)
}

// A processList is a JOBOBJECT_BASIC_PROCESS_ID_LIST.
type processList struct {
	_, count uint32
	ids      [256]uintptr
}

// resident returns the memory that the job has committed now. Its own figure is a peak, which may date from the start.
func (f *family) resident() (total int64) {
	var list processList
	_ = windows.QueryInformationJobObject(f.job, windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil) // a list that is too long is cut
	for _, id := range list.ids[:min(int(list.count), len(list.ids))] {
		total += committed(uint32(id))
	}
	return total
}

// memoryCounters are PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	_, _          uint32
	_             [6]uintptr
	pagefileUsage uintptr
	_             uintptr
}

var getProcessMemoryInfo = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")

func committed(id uint32) int64 {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
	if err != nil {
		return 0
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var counters memoryCounters
	_, _, _ = getProcessMemoryInfo.Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	return int64(counters.pagefileUsage)
}

func (f *family) peak(*os.ProcessState) int64 { return f.most }

// Windows needs no reaper to end a tree, which is a job object.

func startReaper() {}

func reapIn(string) {}
