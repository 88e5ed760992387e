//go:build !linux

package process

// HighWater returns a gauge that stays at 0, as only Linux keeps the figure.
func (*Tree) HighWater() func() int64 { return func() int64 { return 0 } }
