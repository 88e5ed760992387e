package gvas

import (
	"bytes"
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
)

// The engine's own compression. Only the newer framing names its method.
const (
	chunks    = "engine-chunks-zlib"
	oldChunks = "engine-chunks-zlib-old"

	chunkTag    = "\xc1\x83\x2a\x9e\x22\x22\x22\x22"
	oldChunkTag = "\xc1\x83\x2a\x9e\x00\x00\x00\x00"

	methodOodle, methodZlib = 2, 3
	usualBlockSize          = 128 << 10
)

func isChunked(data []byte) bool {
	return bytes.HasPrefix(data, []byte(chunkTag)) || bytes.HasPrefix(data, []byte(oldChunkTag))
}

func unwrapChunks(data []byte, limits limit.Limits) ([]byte, wrapper, error) {
	var w wrapper
	var plain bytes.Buffer
	for d := unreal.NewDecoder(data, unreal.Dialect{}, limits); d.Left() > 0; {
		if err := w.readChunk(d, &plain, limits); err != nil {
			return nil, w, err
		}
	}
	return plain.Bytes(), w, nil
}

func (w *wrapper) readChunk(d *unreal.Decoder, plain *bytes.Buffer, limits limit.Limits) error {
	start, tag, blockSize := d.Offset(), d.Take(len(chunkTag)), d.I64()
	method := uint8(methodZlib)
	w.compression = oldChunks
	if string(tag) == chunkTag {
		w.compression, method = chunks, d.U8()
	}
	_, total := d.I64(), d.I64()
	switch {
	case d.Err() != nil:
		return d.Err()
	case !isChunked(tag) || blockSize <= 0 || blockSize > math.MaxInt32 || total < 0 || total > math.MaxInt32:
		return limit.Errorf(start, "the header of a compressed chunk is damaged")
	case method == methodOodle:
		return oodle(start)
	case method != methodZlib:
		return limit.Errorf(start, "a chunk is compressed with the engine's method %d, and only zlib (3) can be read; %w", method, errPacked)
	}
	w.blockSize = int(blockSize)
	var blocks [][2]int64 // the packed and the plain size of each
	for ; total > 0 && d.Err() == nil; total -= blockSize {
		blocks = append(blocks, [2]int64{d.I64(), d.I64()})
	}
	for _, sizes := range blocks {
		at, packed := d.Offset(), d.Take(int(min(sizes[0], math.MaxInt32)))
		if d.Err() != nil {
			break
		}
		if err := inflate(plain, packed, at, min(max(sizes[1], 0), blockSize), limits); err != nil {
			return err
		}
	}
	return d.Err()
}

// wrapChunks writes one block to a chunk, as the engine's archives do.
func (w wrapper) wrapChunks(plain []byte) []byte {
	var e unreal.Encoder
	blockSize := w.blockSize
	if blockSize <= 0 {
		blockSize = usualBlockSize
	}
	for block := range slices.Chunk(plain, blockSize) {
		if w.compression == chunks {
			e.Out = append(e.Out, chunkTag...)
			e.I64(int64(blockSize))
			e.U8(methodZlib)
		} else {
			e.Out = append(e.Out, oldChunkTag...)
			e.I64(int64(blockSize))
		}
		packed := deflate(block)
		for range 2 { // the totals, and then the one block's sizes
			e.I64(int64(len(packed)))
			e.I64(int64(len(block)))
		}
		e.Out = append(e.Out, packed...)
	}
	return e.Out
}
