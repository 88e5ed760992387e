//go:build unix

package process

import (
	"os"
	"runtime"
	"syscall"
)

// peak ignores a figure that is no more than this process's own, which a child inherits.
func (*family) peak(ended *os.ProcessState) int64 {
	var own syscall.Rusage
	child, ok := ended.SysUsage().(*syscall.Rusage)
	if !ok || syscall.Getrusage(syscall.RUSAGE_SELF, &own) != nil || child.Maxrss <= own.Maxrss+own.Maxrss/8 {
		return 0
	}
	most := int64(child.Maxrss) //nolint:unconvert // it has 32 bits on some systems
	if runtime.GOOS == "darwin" {
		return most
	}
	return most << 10
}
