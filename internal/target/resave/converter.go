package resave

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
)

// Converter returns a function that runs a command which turns the file {in} into the file {out}.
// Any number of goroutines may call it at once.
func Converter(command []string, dir string, timeout time.Duration, realHome bool) (func([]byte) ([]byte, error), error) {
	tool, err := newTarget("format", Options{Command: command, Dir: dir, Timeout: timeout, RealHome: realHome, Refusal: []int{}})
	if err != nil {
		return nil, err
	}
	return func(data []byte) ([]byte, error) {
		defer tool.homes.discard() // nobody closes a converter
		outcome, err := tool.Run(context.Background(), target.Request{Save: formats.SingleFile(data)})
		switch {
		case err != nil:
			return nil, err
		case outcome.Status != target.Loaded:
			return nil, fmt.Errorf("%s: %s", strings.Join(command, " "), outcome.Reason)
		case outcome.Saved.IsFolder():
			return nil, fmt.Errorf("%s: %s is a folder, not a file", strings.Join(command, " "), outPlaceholder)
		}
		return outcome.Saved.Data(), nil
	}, nil
}
