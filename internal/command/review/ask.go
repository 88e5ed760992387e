package review

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/compatcheck/compatcheck/reports"
)

// A Console is where a person answers.
type Console struct {
	in    *bufio.Reader
	out   io.Writer
	style reports.Style
	// raw lets a key count without Enter, until the function that it returns is called.
	raw func() (restore func())
}

// Terminal returns the console of the process, or nil if it is not on a terminal.
func Terminal(style reports.Style) *Console {
	in := int(os.Stdin.Fd())
	if !term.IsTerminal(in) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return nil
	}
	c := NewConsole(os.Stdin, os.Stdout)
	c.style = style
	c.raw = func() func() {
		before, err := term.MakeRaw(in)
		return func() {
			if err == nil {
				_ = term.Restore(in, before) // there is nothing more to try
			}
		}
	}
	return c
}

// NewConsole reads keys and lines as they come.
func NewConsole(in io.Reader, out io.Writer) *Console {
	return &Console{in: bufio.NewReader(in), out: out, raw: func() func() { return func() {} }}
}

const (
	yes  = 'y'
	no   = 'n'
	quit = 'q'
)

// key waits for yes, no or quit. Ctrl-C, Ctrl-D and the end of the input are quit.
func (c *Console) key(prompt string) rune {
	const interrupt, endOfInput = 3, 4
	fmt.Fprint(c.out, prompt)
	restore := c.raw()
	var answer rune
	for !slices.Contains([]rune{yes, no, quit}, answer) {
		typed, _, err := c.in.ReadRune()
		answer = unicode.ToLower(typed)
		if err != nil || typed == interrupt || typed == endOfInput {
			answer = quit
		}
	}
	// An Enter that follows the key out of habit is no answer to the next question.
	if next, _ := c.in.Peek(min(1, c.in.Buffered())); len(next) == 1 && (next[0] == '\r' || next[0] == '\n') {
		_, _ = c.in.Discard(1) // it is in the buffer
	}
	restore()
	fmt.Fprintln(c.out, string(answer))
	return answer
}

// reason waits for a line of text. An empty one repeats the last, and "" means that there is no more input.
func (c *Console) reason(ctx context.Context, last string) string {
	for {
		if last == "" {
			fmt.Fprint(c.out, "Why? ")
		} else {
			fmt.Fprintf(c.out, "Why? (Enter for %q) ", last)
		}
		lines := make(chan string, 1)
		go func() {
			defer close(lines)
			if line, err := c.in.ReadString('\n'); err == nil || (line != "" && errors.Is(err, io.EOF)) {
				lines <- line
			}
		}()
		select {
		case <-ctx.Done():
			return ""
		case line, isRead := <-lines:
			if !isRead {
				return ""
			}
			if answer := cmp.Or(strings.TrimSpace(line), last); answer != "" {
				return answer
			}
		}
	}
}

// Ask goes through the open questions, and keeps each answer at once. It then offers to record the versions that have no record.
func (r *Review) Ask(ctx context.Context, c *Console) error {
	questions, reason := r.Open, ""
	for i, q := range questions {
		fmt.Fprintln(c.out)
		if err := reports.WriteQuestion(c.out, c.style, q.Finding); err != nil {
			return err
		}
		answer := c.key(fmt.Sprintf("%d of %d. Is this meant? y yes, n no, q quit: ", i+1, len(questions)))
		if answer == yes && !q.losesNothing() {
			reason = c.reason(ctx, reason)
		}
		switch {
		case answer == quit || (answer == yes && reason == "" && !q.losesNothing()):
			return nil
		case answer == yes:
			if err := r.accept(ctx, q, reason); err != nil {
				return err
			}
		}
	}
	// To record now would take in the changes that were just turned down.
	if len(r.Unrecorded()) == 0 || slices.ContainsFunc(r.Open, Question.losesNothing) {
		return nil
	}
	if c.key("\nRecord all else that the loader does, so that a change to it fails the gate? y yes, n no: ") != yes {
		return nil
	}
	return r.Record(ctx)
}
