package process

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
)

const keptAtEachEnd = 8 << 10

// An Output keeps the start and the end of what a program prints. It is safe for concurrent use.
type Output struct {
	mu         sync.Mutex
	head, tail []byte
	total      int64
}

// NewOutput returns an empty Output.
func NewOutput() *Output { return &Output{} }

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.total += int64(len(p))
	room := min(len(p), keptAtEachEnd-len(o.head))
	o.head = append(o.head, p[:room]...)
	o.tail = append(o.tail, lastKept(p[room:])...)
	if len(o.tail) > 2*keptAtEachEnd {
		o.tail = append(o.tail[:0], lastKept(o.tail)...)
	}
	return len(p), nil
}

func lastKept(p []byte) []byte { return p[max(0, len(p)-keptAtEachEnd):] }

// String returns what was kept, as valid UTF-8, with a line in the place of the rest.
func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	tail, gap := lastKept(o.tail), ""
	if skipped := o.total - int64(len(o.head)+len(tail)); skipped > 0 {
		gap = fmt.Sprintf("\n… %d bytes left out …\n", skipped)
	}
	return strings.ToValidUTF8(string(o.head)+gap+string(tail), "\uFFFD")
}

// Bounded returns what an Output would keep of a text, such as the megabytes that a stack overflow prints.
func Bounded(text string) string {
	var o Output
	_, _ = o.Write([]byte(text))
	return o.String()
}

// Reset forgets what was written.
func (o *Output) Reset() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.head, o.tail, o.total = o.head[:0], o.tail[:0], 0
}

// Excerpt returns both ends of a program's output, indented and safe to print in an error.
func Excerpt(output string) string {
	const head, tail, columns = 6, 10, 200
	lines := termtext.Ends(output, head, tail)
	for i, line := range lines {
		lines[i] = "  " + termtext.Cut(termtext.Safe(line), columns)
	}
	return strings.Join(lines, "\n")
}

// PathReplacer takes pairs of a path and what to show for it. It also finds
// a Windows path that a game has printed with slashes, or with its backslashes escaped.
func PathReplacer(pairs ...string) *strings.Replacer {
	var spellings []string
	for pair := range slices.Chunk(pairs, 2) {
		path, shown := pair[0], pair[1]
		spellings = append(spellings, path, shown, filepath.ToSlash(path), shown, strings.ReplaceAll(path, `\`, `\\`), shown)
	}
	return strings.NewReplacer(spellings...)
}

// SkipTo reads past the next marker, and passes all that comes before it to noise.
func SkipTo(from *bufio.Reader, marker string, noise io.Writer) error {
	for {
		next, err := from.Peek(len(marker))
		if string(next) == marker {
			_, err = from.Discard(len(marker))
			return err
		}
		if err != nil {
			_, _ = noise.Write(next)
			return err
		}
		next, _ = from.Peek(from.Buffered())
		if i := bytes.IndexByte(next[1:], marker[0]); i >= 0 {
			next = next[:i+1]
		}
		_, _ = noise.Write(next)
		_, _ = from.Discard(len(next))
	}
}
