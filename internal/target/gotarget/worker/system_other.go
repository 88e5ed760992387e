//go:build !unix

package worker

import (
	"errors"
	"os"
)

const canFillDisk = false

func withFullDisk(int, func() error) error { return machineError{errors.ErrUnsupported} }

func requestPipe() *os.File { return os.Stdin }
