package headroom

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Cap keeps garbage from taking the process past so many bytes, or past a quarter more than is in use if that is more.
// A fixed limit would have the collector run without pause once it cannot be kept. It is for a program's main function.
func Cap(least int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(least, int64(live[0].Value.Uint64())/4*5))
	runtime.AddCleanup(new(*byte), func(struct{}) { Cap(least) }, struct{}{}) // after the next collection
}
