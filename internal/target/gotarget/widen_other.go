//go:build !linux

package gotarget

import "os"

func widen(...*os.File) {}
