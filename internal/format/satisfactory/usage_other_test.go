//go:build !linux

package satisfactory_test

import (
	"testing"
	"time"
)

// Processor time and peak memory are measured only on Linux.

func cpuTime(*testing.B) time.Duration { return 0 }
func reportPeak(*testing.B, string)    {}
