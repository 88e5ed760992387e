package gotarget

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

// A request may take this much memory, and more in step with its size.
const (
	baseMemory    = 1 << 30
	memoryPerByte = 256
)

// A guard knows what the request in hand may spend.
type guard struct {
	mutex     sync.Mutex
	busy      bool
	started   time.Time
	allowance time.Duration
	limit     uint64
	heap      [1]metrics.Sample
	atStart   uint64
}

func (g *guard) heapSize() uint64 {
	g.heap[0].Name = "/memory/classes/heap/objects:bytes"
	metrics.Read(g.heap[:])
	return g.heap[0].Value.Uint64()
}

func (g *guard) begin(request *message) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.busy, g.started, g.allowance = true, time.Now(), request.allowance
	g.atStart, g.limit = g.heapSize(), baseMemory+memoryPerByte*uint64(len(request.data)+request.save.Size()+request.before.Size())
}

func (g *guard) end() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.busy = false
}

// review returns the reply for a request that took too much memory too quickly for watch to see, or nil.
func (g *guard) review() *message {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.overdrawn()
}

func (g *guard) overdrawn() *message {
	if g.heapSize() <= g.atStart+g.limit {
		return nil
	}
	return &message{kind: crashed, text: fmt.Sprintf("runaway allocation: the game took more than %d MB", g.limit>>20)}
}

// watch ends the process when a request takes too long or too much memory, and says where the game was.
func (s *server) watch() {
	const interval, stackRoom = 20 * time.Millisecond, 1 << 20
	g := &s.guard
	for range time.Tick(interval) {
		g.mutex.Lock()
		var verdict *message
		switch {
		case !g.busy:
		case time.Since(g.started) > g.allowance:
			verdict = &message{kind: hung, text: hangReason(g.allowance)}
		default:
			verdict = g.overdrawn()
		}
		if verdict != nil {
			stacks := make([]byte, stackRoom)
			verdict.data = stacks[:runtime.Stack(stacks, true)]
			s.send(verdict)
			leave()
		}
		g.mutex.Unlock()
	}
}

func hangReason(allowance time.Duration) string {
	return fmt.Sprintf("still running after %s", allowance)
}
