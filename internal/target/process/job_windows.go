package process

import (
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A job is a job object: some processes, and all that they start.
type job windows.Handle

func newJob() (job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// A crash that waited at a dialog would look like a hang.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	withAddress(&limits, func(address uintptr, size uint32) {
		_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation, address, size)
	})
	if err != nil {
		_ = windows.CloseHandle(handle)
	}
	return job(handle), err
}

// withAddress is for a function that takes an address as a number, which would go stale if the stack moved.
func withAddress[T any](value *T, call func(address uintptr, size uint32)) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(value)
	call(uintptr(unsafe.Pointer(value)), uint32(unsafe.Sizeof(*value)))
}

// query returns as much as the system says. A list that is too long is cut.
func query[T any](j job, class int32) *T {
	answer := new(T)
	withAddress(answer, func(address uintptr, size uint32) {
		_ = windows.QueryInformationJobObject(windows.Handle(j), class, address, size, nil)
	})
	return answer
}

func (j job) add(process windows.Handle) error {
	return windows.AssignProcessToJobObject(windows.Handle(j), process)
}

// A processList is a JOBOBJECT_BASIC_PROCESS_ID_LIST.
type processList struct {
	_, count uint32
	ids      [256]uintptr
}

// members returns handles, which the caller closes.
func (j job) members() (processes []windows.Handle) {
	list := query[processList](j, windows.JobObjectBasicProcessIdList)
	for _, id := range list.ids[:min(int(list.count), len(list.ids))] {
		if process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(id)); err == nil {
			processes = append(processes, process)
		}
	}
	return processes
}

// end kills the processes, and closes the job. It waits for them, as their files cannot be removed before they have gone.
func (j job) end() {
	const patience = 5 * time.Second
	members, deadline := j.members(), time.Now().Add(patience)
	_ = windows.TerminateJobObject(windows.Handle(j), 1)
	for _, process := range members {
		_, _ = windows.WaitForSingleObject(process, uint32(max(0, time.Until(deadline).Milliseconds())))
		_ = windows.CloseHandle(process)
	}
	_ = windows.CloseHandle(windows.Handle(j))
}

// peak returns the most bytes that the job has had committed.
func (j job) peak() int64 {
	return int64(query[windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION](j, windows.JobObjectExtendedLimitInformation).PeakJobMemoryUsed)
}

// memoryCounters are PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	_, _          uint32
	_             [6]uintptr
	pagefileUsage uintptr
	_             uintptr
}

var getProcessMemoryInfo = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")

// committed returns the bytes that the job has committed now.
func (j job) committed() (total int64) {
	for _, process := range j.members() {
		var counters memoryCounters
		_, _, _ = getProcessMemoryInfo.Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
		_ = windows.CloseHandle(process)
		total += int64(counters.pagefileUsage)
	}
	return total
}
