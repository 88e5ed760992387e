package limit

import (
	"bytes"
	"io"
	"os"

	"github.com/compatcheck/compatcheck/internal/base/lfs"
)

// ReadFile is [os.ReadFile] for a save. It refuses one that is too large without reading it, and a Git LFS pointer.
func (l Limits) ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := l.CheckFile(info.Size()); err != nil {
		return nil, err
	}
	// A pipe tells no size, and may have no end.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(file, int64(l.Filled().File)+1))
	if err != nil {
		return nil, err
	}
	if lfs.IsPointer(data.Bytes()) {
		return nil, lfs.ErrPointer
	}
	return data.Bytes(), l.CheckFile(size)
}
