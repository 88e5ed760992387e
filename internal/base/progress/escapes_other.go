//go:build !windows

package progress

func enableEscapes(int) bool { return true }
