package process

import (
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// ownProgram returns the program of that bare name in dir, or "". As in cmd.exe, it comes before those on PATH.
// A script does not count, although PATHEXT lets "node" stand for node.js.
func ownProgram(name, dir string) string {
	path, err := exec.LookPath(filepath.Join(dir, name))
	if err == nil && (isBatchFile(path) || strings.EqualFold(filepath.Ext(path), ".exe")) {
		return path
	}
	return ""
}

// errNoProgram is how the system refuses a file that is no program.
const errNoProgram = windows.ERROR_BAD_EXE_FORMAT
