package gate_test

import (
	"testing"
	"time"
)

// A meter gives a benchmark's figures for each op that it has counted. They include the
// processor time of both compatcheck and the game, which a busy machine hardly changes.
type meter struct {
	cpuBefore  time.Duration
	ops, bytes float64
}

func startMeter() *meter { return &meter{cpuBefore: cpuTime()} }

func (m *meter) count(saveBytes int) { m.ops, m.bytes = m.ops+1, m.bytes+float64(saveBytes) }

// report has to come after the game has ended.
func (m *meter) report(b *testing.B) {
	b.ReportMetric(float64(b.Elapsed())/m.ops, "ns/op")
	if cpu := cpuTime() - m.cpuBefore; cpu > 0 {
		b.ReportMetric(float64(cpu)/m.ops, "cpu-ns/op")
	}
	if m.bytes > 0 {
		b.ReportMetric(m.bytes/m.ops, "save-B/op")
	}
}
