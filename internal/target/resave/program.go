package resave

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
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

var notFound = regexp.MustCompile(`(?i)no such file|not found|cannot find|can't open|cannot open|unable to access|permission denied`)

// neverReachedGame reports whether a launcher or an interpreter failed to find the game, which is not the game's crash.
func (t *loader) neverReachedGame(e ending) bool {
	const notExecutable, noSuchCommand = 126, 127
	code, cause := e.state.ExitCode(), e.cause()
	if !notFound.MatchString(cause) {
		return false
	}
	script := t.Command[1]
	isMissingScript := filepath.Ext(script) != "" && !strings.ContainsAny(script, "{=") &&
		strings.Contains(e.stderr, filepath.Base(script)) && process.IsMissing(t.Dir, script)
	return code == notExecutable || code == noSuchCommand || isMissingScript
}
