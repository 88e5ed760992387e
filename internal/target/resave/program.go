package resave

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// findProgram checks the command, and returns the path of its program.
func (o Options) findProgram(role string, placeholders ...string) (string, error) {
	const example = `[python3, game.py, "{in}", "{out}"]`
	if len(o.Command) == 0 {
		return "", fmt.Errorf("the %s command is empty; write it as in %s", role, example)
	}
	for _, placeholder := range placeholders {
		if !o.hasPlaceholder(placeholder) {
			return "", fmt.Errorf("the %s command has no argument with %s; write it as in %s", role, placeholder, example)
		}
	}
	program, err := process.FindProgram(o.Command[0], o.Dir)
	if err != nil {
		return "", cannotStart(role, o.Command, err)
	}
	return program, nil
}

func (o Options) hasPlaceholder(placeholder string) bool {
	return slices.ContainsFunc(o.Command[1:], func(arg string) bool { return strings.Contains(arg, placeholder) })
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

// An ending is how one run of the command ended.
type ending struct {
	state          *os.ProcessState
	timedOut       bool
	stdout, stderr string
	fault          string // the first line that the user has said means one
	memory         int64
	canaries       int
}

func (e ending) cause() string { return cmp.Or(process.Cause(e.stderr), process.Cause(e.stdout)) }

func (e ending) output() string {
	if e.stdout == "" || e.stderr == "" {
		return e.stdout + e.stderr
	}
	return strings.TrimSuffix(e.stdout, "\n") + "\n" + e.stderr
}

// A stream takes what a command prints. It keeps only the ends, but counts a mark in all of it.
type stream struct {
	kept         process.Output
	mark, recent []byte
	marks        int
}

func (s *stream) Write(p []byte) (int, error) {
	if len(s.mark) > 0 {
		s.recent = append(s.recent, p...)
		s.marks += bytes.Count(s.recent, s.mark)
		s.recent = append(s.recent[:0], s.recent[max(0, len(s.recent)-len(s.mark)+1):]...)
	}
	return s.kept.Write(p)
}
