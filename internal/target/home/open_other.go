//go:build !linux && !windows

package home

// isOpen cannot tell. A game that has a file open goes on with its own copy once that is removed or replaced.
func isOpen(string) bool { return false }
