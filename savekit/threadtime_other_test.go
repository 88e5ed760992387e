//go:build !linux

package savekit_test

import "time"

// threadTime is not measured here.
func threadTime() time.Duration { return 0 }
