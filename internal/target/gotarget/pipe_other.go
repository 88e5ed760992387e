//go:build !unix

package gotarget

import "os"

func requestPipe() *os.File { return os.Stdin }
