//go:build unix

package worker

import (
	"fmt"
	"os"
	"syscall"
)

const canFillDisk = true

// withFullDisk has every write fail that would take a file past this size.
func withFullDisk(size int, work func() error) error {
	var usual syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)
	if tight := usual; err == nil {
		setLimit(&tight.Cur, size)
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &tight)
	}
	if err != nil {
		return machineError{fmt.Errorf("cannot limit the size of files: %w", err)}
	}
	defer syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual) //nolint:errcheck // a soft limit can always go back
	return work()
}

// A limit is signed on some systems.
func setLimit[T int64 | uint64](limit *T, n int) { *limit = T(n) }

// requestPipe returns standard input as a file that the runtime polls. A blocking read
// would hold on to its processor, and on one core keep the request just read waiting.
func requestPipe() *os.File {
	fd, err := syscall.Dup(syscall.Stdin)
	if err != nil || syscall.SetNonblock(fd, true) != nil {
		return os.Stdin
	}
	syscall.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), "requests")
}
