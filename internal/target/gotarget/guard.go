package gotarget

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A request may take this much memory, and more in step with its size.
const (
	baseMemory    = 1 << 30
	memoryPerByte = 256
)

// CapMemory sets the most bytes that a worker and its children may hold. Call it before any request.
func (t *Target) CapMemory(limit int64) { t.pool.memory = limit }

// memoryFor returns the lower of a request's cap and the configured one, or 0 if there is neither.
func (p *pool) memoryFor(requested int64) int64 {
	return min(cmp.Or(requested, p.memory), cmp.Or(p.memory, requested))
}

// A guard knows what the request in hand may spend.
type guard struct {
	mutex     sync.Mutex
	busy      bool
	started   time.Time
	allowance time.Duration
	limit     int64
	samples   [3]metrics.Sample
	atStart   usage
}

// usage is the bytes in live or unswept objects, and all that the runtime holds, which still shows a block that was freed at once.
type usage struct{ objects, held int64 }

func (g *guard) usage() usage {
	for i, class := range [...]string{"/memory/classes/heap/objects:bytes", "/memory/classes/total:bytes", "/memory/classes/heap/released:bytes"} {
		g.samples[i].Name = class
	}
	metrics.Read(g.samples[:])
	return usage{int64(g.samples[0].Value.Uint64()), int64(g.samples[1].Value.Uint64() - g.samples[2].Value.Uint64())}
}

func (g *guard) begin(request *message) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.busy, g.started, g.allowance = true, time.Now(), request.allowance
	g.atStart, g.limit = g.usage(), cmp.Or(request.memory, baseMemory+memoryPerByte*int64(request.size()))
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
	if now := g.usage(); max(now.objects-g.atStart.objects, now.held-g.atStart.held) <= g.limit {
		return nil
	}
	return &message{kind: crashed, text: process.RunawayReason(g.limit)}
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
