//go:build unix

package worker

import (
	"os"
	"syscall"
)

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
