package gotarget

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a whole save into a pipe at once, where the system allows it.
func widen(pipes ...*os.File) {
	const size = 256 << 10
	for _, pipe := range pipes {
		_, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, size)
	}
}
