package home

import (
	"errors"

	"golang.org/x/sys/unix"
)

// isOpen reports whether any process has the file open, in which case Linux grants no lease on it.
func isOpen(path string) bool {
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(file) }()
	_, err = unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_WRLCK)
	return errors.Is(err, unix.EAGAIN)
}
