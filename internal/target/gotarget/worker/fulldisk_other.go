//go:build !unix

package worker

import "errors"

const canFillDisk = false

func withFullDisk(int, func() error) error { return machineError{errors.ErrUnsupported} }
