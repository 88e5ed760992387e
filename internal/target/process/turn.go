package process

import "time"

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
