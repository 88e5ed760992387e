package savekit

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

// ErrDamaged means that a slot's file is cut short or changed.
var ErrDamaged = errors.New("the file is not a whole save")

// maxFile keeps a stray huge file from being read into memory.
const maxFile = 1 << 30

// headerFor gives a file's first line: the container's version, then the save's length and checksum.
func headerFor(save []byte) []byte {
	return fmt.Appendf(nil, "savekit 1 %d %08x\n", len(save), crc32.ChecksumIEEE(save))
}

// readContainer works the header out again and compares, so nothing in it is trusted.
func readContainer(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil, fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	end := bytes.IndexByte(data, '\n') + 1
	if !bytes.Equal(data[:end], headerFor(data[end:])) {
		return nil, fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	return data[end:], nil
}

// writeContainer returns once the file is on the disk.
func writeContainer(path string, save []byte) error {
	header := headerFor(save)
	if len(header)+len(save) > maxFile {
		return fmt.Errorf("a save of %d bytes is too large for a slot", len(save))
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, io.MultiReader(bytes.NewReader(header), bytes.NewReader(save)))
	if err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}
