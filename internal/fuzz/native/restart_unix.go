//go:build unix

package native

import (
	"os"
	"syscall"
)

// restart runs this program from its beginning in dir, as the same process with the same pipes.
func restart(dir, variable string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	return syscall.Exec(program, os.Args, append(os.Environ(), variable))
}
