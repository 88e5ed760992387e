// Package headroom makes the garbage collector run less often while the heap is small, and more often once it is large.
package headroom

import "runtime"

// Size is the least that is allocated between two collections. Go's own least, 4 MB, is
// a few saves, and the collector would take a third of the time.
const Size = 16 << 20

// Keep counts as live, until release is called, memory that is never touched and so never
// resident. It changes no setting of the process, which may be a user's test.
func Keep() (release func()) {
	ballast := make([]byte, Size)
	return func() {
		runtime.KeepAlive(ballast)
		ballast = nil
	}
}
