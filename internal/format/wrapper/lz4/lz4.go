// Package lz4 has the two usual forms of that compression.
package lz4

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/pierrec/lz4/v4"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
)

// Frame is the form that the lz4 command writes.
var Frame = format.Wrapper{
	Name: "lz4", Extension: ".lz4", HasMagic: true, Compresses: true,
	Sniff: func(data []byte) bool { return bytes.HasPrefix(data, []byte{0x04, 0x22, 0x4d, 0x18}) },
	Wrap: func(plain []byte) ([]byte, error) {
		var packed bytes.Buffer
		w := lz4.NewWriter(&packed)
		errOptions := w.Apply(lz4.BlockSizeOption(lz4.Block64Kb), lz4.SizeOption(uint64(len(plain))))
		_, errWriting := w.Write(plain)
		err := errors.Join(errOptions, errWriting, w.Close())
		return packed.Bytes(), err
	},
	Unwrap: func(data []byte, limits limit.Limits) ([]byte, error) {
		return wrapper.Inflate("lz4", data, limits, func(source io.Reader) (io.ReadCloser, error) { return io.NopCloser(lz4.NewReader(source)), nil })
	},
}

// Block is one block after the size that it inflates to, as LÖVE and Python write it.
var Block = format.Wrapper{
	Name: "lz4-block", Extension: ".lz4", HasChecksum: true, Compresses: true,
	Sniff: func(data []byte) bool { return statedSize(data) > 0 }, Wrap: wrapBlock, Unwrap: unwrapBlock,
}

const sizeBytes = 4

// statedSize returns -1 for a size that so long a block cannot have.
func statedSize(data []byte) int {
	const bestRatio = 255
	if len(data) <= sizeBytes {
		return -1
	}
	size := int(binary.LittleEndian.Uint32(data))
	if size > bestRatio*len(data) || lz4.CompressBlockBound(size) < len(data)-sizeBytes {
		return -1
	}
	return size
}

func wrapBlock(plain []byte) ([]byte, error) {
	packed := make([]byte, sizeBytes+lz4.CompressBlockBound(len(plain)))
	binary.LittleEndian.PutUint32(packed, uint32(len(plain)))
	size, err := lz4.CompressBlock(plain, packed[sizeBytes:], nil)
	return packed[:sizeBytes+size], err
}

func unwrapBlock(data []byte, limits limit.Limits) ([]byte, error) {
	size := statedSize(data)
	if size < 0 {
		return nil, errors.New("the file is cut off, or does not start with the size of an lz4 block")
	}
	if err := limits.CheckInflated(0, int64(size)); err != nil {
		return nil, err
	}
	plain := make([]byte, size)
	if written, err := lz4.UncompressBlock(data[sizeBytes:], plain); err != nil || written != size {
		return nil, fmt.Errorf("the lz4 block is damaged or cut off: it does not inflate to the %d bytes that it states", size)
	}
	return plain, nil
}
