//go:build !linux

package process

import (
	"os"
	"time"
)

// HighWater returns a gauge that stays at 0, as only Linux keeps the figure.
func (*Tree) HighWater() func() int64 { return func() int64 { return 0 } }

// queueing returns a gauge that stays at 0, as only Linux keeps the figure.
func (*Tree) queueing() func() time.Duration { return func() time.Duration { return 0 } }

func widen(...*os.File) {}
