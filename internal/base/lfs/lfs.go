// Package lfs recognises the pointers that stand in for files which Git LFS has not fetched.
package lfs

import (
	"errors"
	"os"
	"regexp"
)

// ErrPointer reads well after a file's name and a colon.
var ErrPointer = errors.New("this is a Git LFS pointer, and not the file that it stands for: fetch that with `git lfs pull`")

// MaxSize is the size from which Git LFS takes no file for a pointer.
const MaxSize = 1024

// pointer follows https://github.com/git-lfs/git-lfs/blob/main/docs/spec.md: a version, then other keys in alphabetical order.
// Like Git LFS itself, it allows the two earlier version URLs, CRLF and empty lines.
var pointer = regexp.MustCompile(`\A\x{FEFF}?\s*` +
	`version (https://git-lfs\.github\.com/spec/v1|https://hawser\.github\.com/spec/v1|http://git-media\.io/v/2)\s+` +
	`([a-z0-9.-]+ \S.*\s+)*` +
	`oid [a-z0-9]+:[0-9a-fA-F]+\s+` +
	`([a-z0-9.-]+ \S.*\s+)*` +
	`size [0-9]+(\s|\z)`)

// IsPointer reports whether data is all of a pointer file.
func IsPointer(data []byte) bool {
	return len(data) < MaxSize && pointer.Match(data)
}

// IsPointerFile reports whether the file at a path is a pointer.
func IsPointerFile(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() >= MaxSize {
		return false
	}
	data, _ := os.ReadFile(path) // what cannot be read is no pointer
	return IsPointer(data)
}
