//go:build !unix

package gate_test

import "time"

// cpuTime stays at 0, as only Unix adds up the time of a process's children.
func cpuTime() time.Duration { return 0 }
