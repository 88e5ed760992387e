package worker

import (
	"cmp"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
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

func (g *guard) begin(request *protocol.Message) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.busy, g.started, g.allowance = true, time.Now(), request.Allowance
	g.atStart, g.limit = g.usage(), cmp.Or(request.Memory, baseMemory+memoryPerByte*int64(request.Size()))
}

func (g *guard) end() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.busy = false
}

// checkMemory returns the reply for a request that took too much memory too quickly for watch to see, or nil.
func (g *guard) checkMemory() *protocol.Message {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.overLimit()
}

func (g *guard) overLimit() *protocol.Message {
	now := g.usage()
	added := max(now.objects-g.atStart.objects, now.held-g.atStart.held)
	if added <= g.limit {
		return nil
	}
	return protocol.Runaway(g.limit)
}

// watch ends the process when a request takes too long or too much memory, and says where the game was.
func (s *server) watch() {
	const interval, stackRoom = 20 * time.Millisecond, 1 << 20
	g := &s.guard
	for range time.Tick(interval) {
		g.mutex.Lock()
		var failure *protocol.Message
		switch {
		case !g.busy:
		case time.Since(g.started) > g.allowance:
			failure = protocol.Timeout(g.allowance)
		default:
			failure = g.overLimit()
		}
		if failure != nil {
			stacks := make([]byte, stackRoom)
			failure.Data = stacks[:runtime.Stack(stacks, true)]
			s.send(failure)
			exit()
		}
		g.mutex.Unlock()
	}
}
