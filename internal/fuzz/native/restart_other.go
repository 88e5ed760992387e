//go:build !unix

package native

// restart does nothing, as a process here cannot run another program in its own place.
func restart(_, _ string) error { return nil }
