package gotarget

import (
	"errors"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// ErrRecovered is how Load says that it fell back on a backup.
var ErrRecovered = errors.New("the save is damaged, and a backup was loaded in its place")

// notLoaded is the reply for an error from Load.
func notLoaded(err error) *message {
	if errors.Is(err, ErrRecovered) {
		return &message{kind: recovered, text: err.Error()}
	}
	return &message{kind: refused, text: err.Error()}
}

func (r result) outcome() target.Outcome {
	return target.Outcome{
		Status: statuses[r.kind], Reason: firstLine(r.text), Output: r.output,
		Exhausted: r.kind == crashed && (strings.HasPrefix(r.text, process.Runaway) || strings.Contains(r.text, "out of memory")),
	}
}
