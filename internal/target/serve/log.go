package serve

import (
	"bytes"
	"strings"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A log is what a game prints. Some engines report an error there and carry on.
type log struct {
	output *process.Output
	home   *home.Home

	mutex  sync.Mutex
	faults []string
	fence  string
	line   []byte // as far as it has come
	fault  string
	fences chan struct{}
}

func newLog(h *home.Home) *log {
	return &log{output: process.NewOutput(), home: h, fences: make(chan struct{}, 1)}
}

func (l *log) watchFor(faults []string, fence string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.faults, l.fence = faults, strings.TrimSpace(fence)
}

func (l *log) Write(p []byte) (int, error) {
	const longestLine = 4 << 10
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.faults == nil {
		return l.output.Write(p)
	}
	for part := range bytes.Lines(p) {
		l.line = append(l.line, part...)
		if part[len(part)-1] == '\n' || len(l.line) > longestLine {
			l.endLine()
		}
	}
	return len(p), nil
}

func (l *log) endLine() {
	line := l.line
	l.line = l.line[:0]
	if bytes.Contains(line, []byte(l.fence)) {
		select {
		case l.fences <- struct{}{}:
		default:
		}
		return
	}
	for _, fault := range l.faults {
		if l.fault == "" && bytes.Contains(line, []byte(fault)) {
			l.fault = process.Cause(l.home.Hide(string(bytes.TrimSpace(line))))
		}
	}
	_, _ = l.output.Write(line)
}

// firstFault waits for the line that the game prints before each reply, since what it printed travels apart from that reply.
func (l *log) firstFault(patience time.Duration) (fault string, inStep bool) {
	select {
	case <-l.fences:
		inStep = true
	case <-time.After(patience):
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	fault, l.fault = l.fault, ""
	return fault, inStep
}

func (l *log) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.home.Hide(l.output.String() + strings.ToValidUTF8(string(l.line), "\uFFFD"))
}
