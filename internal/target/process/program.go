package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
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
	}
	program, err := exec.LookPath(name)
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

// ExplainStart puts right the system's "no such file" about a script that is there.
func ExplainStart(program string, err error) error {
	if errors.Is(err, fs.ErrNotExist) && exists(program) {
		return fmt.Errorf("the interpreter that %s names is missing, or its first line ends in CRLF: %w", program, err)
	}
	return err
}

// IsMissing reports whether a path, which may start from dir, leads nowhere.
func IsMissing(dir, path string) bool { return !exists(inDir(dir, path)) }
