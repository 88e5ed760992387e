//go:build !unix

package gotarget

import "errors"

const canFillDisk = false

func withFullDisk(int, func() error) error { return machineError{errors.ErrUnsupported} }
