//go:build !linux

package process

import "time"

// queueing returns a gauge that stays at 0, as only Linux keeps the figure.
func (*Tree) queueing() func() time.Duration { return func() time.Duration { return 0 } }
