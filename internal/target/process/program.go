package process

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/compatcheck/compatcheck/internal/base/onpath"
)

// FindProgram returns the path of a command's program. A relative one starts from dir.
func FindProgram(name, dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err != nil {
		return "", err
	}
	if filepath.Base(name) != name {
		name = inDir(dir, name)
	} else {
		name = cmp.Or(ownProgram(name, dir), onpath.Of(name))
	}
	program, err := exec.LookPath(name)
	if errors.Is(err, exec.ErrDot) { // it is only in the folder that compatcheck was started from
		program, err = "", &exec.Error{Name: name, Err: exec.ErrNotFound}
	}
	switch {
	case errors.Is(err, exec.ErrNotFound) && exists(inDir(dir, name)):
		return "", fmt.Errorf("%s is not on PATH; for the file in %s write ./%s, or put its interpreter first", name, dir, name)
	case errors.Is(err, fs.ErrPermission):
		return "", fmt.Errorf("%s is not executable; make it so, or put its interpreter first", name)
	}
	return program, err
}

func inDir(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ExplainStart puts right what the system says about a script, such as "no such file" about one that is there.
func ExplainStart(program string, err error) error {
	if errors.Is(err, errNoProgram) {
		return fmt.Errorf("%s is no program for this system; if it is a script, put its interpreter first: %w", program, err)
	}
	if errors.Is(err, fs.ErrNotExist) && exists(program) {
		return fmt.Errorf("the interpreter that %s names is missing, or its first line ends in CRLF: %w", program, err)
	}
	return err
}

// IsMissing reports whether a path, which may start from dir, leads nowhere.
func IsMissing(dir, path string) bool { return !exists(inDir(dir, path)) }
