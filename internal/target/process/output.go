package process

import (
	"fmt"
	"strings"
	"sync"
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

// Reset forgets what was written.
func (o *Output) Reset() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.head, o.tail, o.total = o.head[:0], o.tail[:0], 0
}
