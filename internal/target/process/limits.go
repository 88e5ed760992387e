package process

import (
	"fmt"
	"sync"
	"time"
)

// Budget is how much memory a save may add to what a game holds anyway: the game's cap, or a default that grows with the save.
func Budget(limit int64, saveBytes int) int64 {
	const base, perByte = 2 << 30, 256
	if limit > 0 {
		return limit
	}
	return base + perByte*int64(saveBytes)
}

// RunawayReason says that a game went past a cap.
func RunawayReason(limit int64) string {
	return fmt.Sprintf("runaway allocation: the game took more than %d MB", limit>>20)
}

// Watch kills the tree if all its processes together hold more than limit bytes. It goes by resident
// memory, as runtimes reserve far more address space than they use. Stop returns the most that was seen.
func (t *Tree) Watch(limit int64) (stop func() (peak int64)) {
	var mutex sync.Mutex
	var timer *time.Timer
	var peak int64
	stopped, started := false, time.Now()
	mutex.Lock()
	defer mutex.Unlock()
	timer = time.AfterFunc(firstLook, func() {
		mutex.Lock()
		defer mutex.Unlock()
		if stopped {
			return
		}
		peak = max(peak, t.resident())
		if peak > limit {
			t.Kill()
			return
		}
		// A look costs a little, so a slow game gets fewer.
		timer.Reset(min(max(firstLook/2, time.Since(started)/8), 2*firstLook))
	})
	return func() int64 {
		mutex.Lock()
		defer mutex.Unlock()
		stopped = true
		timer.Stop()
		return peak
	}
}

const firstLook = 100 * time.Millisecond

func (t *Tree) resident() int64 {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.killed {
		return 0
	}
	return t.family.resident()
}

// Peak returns, after [Tree.Wait], the most memory that one of the tree's processes held, or 0 if the system does not say.
func (t *Tree) Peak() int64 { return t.family.peak(t.cmd.ProcessState) }

// AfterTurn calls expire once the tree has had that much time, unless stop is called first.
// Time spent queueing for a processor does not count, so that a busy machine does not look like a hang.
func (t *Tree) AfterTurn(allowance time.Duration, expire func()) (stop func()) {
	const mostTimesOver = 20
	start, stopped := time.Now(), make(chan struct{})
	// Nearly every request is over before there is anything to measure.
	timer := time.AfterFunc(allowance/10, func() {
		queued := t.queueing()
		for left := allowance - time.Since(start); left > 0; left = min(allowance+queued(), mostTimesOver*allowance) - time.Since(start) {
			select {
			case <-stopped:
				return
			case <-time.After(max(left, allowance/10)):
			}
		}
		expire()
	})
	return func() {
		timer.Stop()
		close(stopped)
	}
}
