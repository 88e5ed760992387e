//go:build !windows

package process

import "syscall"

// ownProgram returns "", as a bare name is here always that of a program on PATH.
func ownProgram(_, _ string) string { return "" }

// errNoProgram is how the system refuses a file that is neither a program nor a script which names its interpreter.
const errNoProgram = syscall.ENOEXEC
