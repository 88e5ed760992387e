package headroom

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Cap keeps garbage from taking the process past 2 GB, or past a quarter more than is in use if that is more.
// A fixed limit would have the collector run without pause once it cannot be kept. It is for a program's main function.
func Cap() {
	const least = 2 << 30
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(least, int64(live[0].Value.Uint64())/4*5))
	runtime.AddCleanup(new(*byte), func(struct{}) { Cap() }, struct{}{}) // after the next collection
}
