package resave

import (
	"cmp"
	"os"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// An ending is how one run of the command ended.
type ending struct {
	state          *os.ProcessState
	timedOut       bool
	stdout, stderr string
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

func joinReason(how, cause string) string {
	if cause == "" {
		return how
	}
	return cause + " (" + how + ")"
}
