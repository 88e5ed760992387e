//go:build !unix

package worker

import "os"

func requestPipe() *os.File { return os.Stdin }
