package resave

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func checkCommand(role string, command []string) error {
	const example = `[python3, game.py, "{in}", "{out}"]`
	if len(command) == 0 {
		return fmt.Errorf("the %s command is empty; write it as in %s", role, example)
	}
	for _, placeholder := range []string{inPlaceholder, outPlaceholder} {
		if !slices.ContainsFunc(command[1:], func(arg string) bool { return strings.Contains(arg, placeholder) }) {
			return fmt.Errorf("the %s command has no argument with %s; write it as in %s", role, placeholder, example)
		}
	}
	return nil
}

// ErrCannotStart marks a command that never ran, as against one that failed on a file.
var ErrCannotStart = errors.New("cannot start")

func cannotStart(role string, command []string, cause error) error {
	return fmt.Errorf("%w the %s command %q: %w", ErrCannotStart, role, strings.Join(command, " "), cause)
}

func findProgram(name, dir string) (string, error) {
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

// explainStart puts right the system's "no such file" about a script that is there.
func explainStart(program string, err error) error {
	if errors.Is(err, fs.ErrNotExist) && exists(program) {
		return fmt.Errorf("the interpreter that %s names is missing, or its first line ends in CRLF: %w", program, err)
	}
	return err
}

var notFound = regexp.MustCompile(`(?i)no such file|not found|cannot find|can't open|cannot open|unable to access|permission denied`)

// neverReachedGame reports whether a launcher or an interpreter failed to find the game, which is not the game's crash.
func (t *target) neverReachedGame(e ending) bool {
	const notExecutable, noSuchCommand = 126, 127
	code, cause := e.state.ExitCode(), e.cause()
	if !notFound.MatchString(cause) {
		return false
	}
	script := t.Command[1]
	isMissingScript := filepath.Ext(script) != "" && !strings.ContainsAny(script, "{=") &&
		strings.Contains(e.stderr, filepath.Base(script)) && !exists(inDir(t.Dir, script))
	return code == notExecutable || code == noSuchCommand || isMissingScript
}
