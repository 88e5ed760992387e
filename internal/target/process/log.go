package process

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// Faults finds, in what a game prints, the lines that the user has said mean a fault.
type Faults struct {
	texts []string

	mutex   sync.Mutex
	streams []*faultStream
	first   string
}

// NewFaults looks for lines that hold any of the texts.
func NewFaults(texts []string) *Faults { return &Faults{texts: texts} }

// AreNamed reports whether there is any text to look for.
func (f *Faults) AreNamed() bool { return len(f.texts) > 0 }

// Watching returns a writer for one of the game's streams, which passes all on to another.
func (f *Faults) Watching(to io.Writer) io.Writer {
	if !f.AreNamed() {
		return to
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	s := &faultStream{faults: f}
	f.streams = append(f.streams, s)
	return io.MultiWriter(to, s)
}

// Note looks at a line that the game reported in another way.
func (f *Faults) Note(line string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.note(line)
}

func (f *Faults) note(line string) {
	line = terminalCode.ReplaceAllString(line, "")
	if f.first == "" && slices.ContainsFunc(f.texts, func(text string) bool { return strings.Contains(line, text) }) {
		f.first = oneLine(strings.ToValidUTF8(line, "\uFFFD"))
	}
}

// Take returns the first such line since the last call, or "".
func (f *Faults) Take() string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, s := range f.streams {
		s.endLine()
	}
	first := f.first
	f.first = ""
	return first
}

type faultStream struct {
	faults *Faults
	line   []byte // as far as it has come
}

func (s *faultStream) Write(p []byte) (int, error) {
	const longestLine = 64 << 10
	s.faults.mutex.Lock()
	defer s.faults.mutex.Unlock()
	for part := range bytes.Lines(p) {
		s.line = append(s.line, part...)
		if part[len(part)-1] == '\n' || len(s.line) > longestLine {
			s.endLine()
		}
	}
	return len(p), nil
}

func (s *faultStream) endLine() {
	if len(s.line) > 0 {
		s.faults.note(string(s.line))
	}
	s.line = s.line[:0]
}

// A Tap is a pipe for a long-lived game to print to. What it prints travels apart from its
// replies, so a mark is sent down the same pipe to learn when all before it has arrived.
type Tap struct {
	// File is the end to give the game.
	File *os.File

	from   *os.File
	mark   string
	marked chan string
	closed chan struct{}
}

// NewTap passes what is printed to a writer. The mark must not repeat its own first byte.
func NewTap(mark string, to io.Writer, faults *Faults) (*Tap, error) {
	from, file, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	t := &Tap{File: file, from: from, mark: mark, marked: make(chan string), closed: make(chan struct{})}
	go t.read(faults.Watching(to), faults)
	return t, nil
}

func (t *Tap) read(to io.Writer, faults *Faults) {
	for from := bufio.NewReader(t.from); SkipTo(from, t.mark, to) == nil; {
		select {
		case t.marked <- faults.Take():
		case <-t.closed:
			return
		}
	}
}

// Drain waits for all that has been printed, and returns its first fault.
func (t *Tap) Drain() (fault string) {
	go t.File.WriteString(t.mark) //nolint:errcheck // it fails only once the tap is closed, and may wait behind a mark of the game's
	return t.AwaitMark()
}

// AwaitMark is [Tap.Drain] for a mark that the game has printed itself.
func (t *Tap) AwaitMark() (fault string) {
	const patience = 10 * time.Second // a game may have closed its end, or sent it elsewhere
	select {
	case fault = <-t.marked:
	case <-t.closed:
	case <-time.After(patience):
	}
	return fault
}

// Close must be called once, after the game has ended.
func (t *Tap) Close() {
	close(t.closed)
	_, _ = t.File.Close(), t.from.Close()
}
