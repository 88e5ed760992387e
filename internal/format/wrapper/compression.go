// Package wrapper has the compressions, encodings and frames that go around any format.
package wrapper

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
)

// Gzip is RFC 1952.
var Gzip = format.Wrapper{
	Name: "gzip", Extension: ".gz", HasMagic: true, Compresses: true,
	Sniff: startsLikeGzip, Unwrap: unwrapGzip, Bomb: gzipBomb,
	Wrap: func(plain []byte) ([]byte, error) { return deflate(&gzipWriters, plain), nil },
}

// Zlib is RFC 1950.
var Zlib = format.Wrapper{
	Name: "zlib", Extension: ".zlib", HasChecksum: true, Compresses: true,
	Sniff: startsLikeZlib, Unwrap: unwrapZlib, Bomb: zlibBomb,
	Wrap: func(plain []byte) ([]byte, error) { return Deflate(plain), nil },
}

// RawDeflate is RFC 1951, with no header.
var RawDeflate = format.Wrapper{
	Name: "deflate", Extension: ".deflate", HasChecksum: true, Compresses: true,
	Sniff: func(data []byte) bool {
		return len(data) > 8 && data[0]&6 != 6 && !utf8.Valid(data[:min(len(data), 64)])
	},
	Wrap: func(plain []byte) ([]byte, error) { return deflate(&rawWriters, plain), nil },
	Unwrap: func(data []byte, limits limit.Limits) ([]byte, error) {
		return Inflate("deflate", data, limits, func(source io.Reader) (io.ReadCloser, error) { return flate.NewReader(source), nil })
	},
	Bomb: bombBlocks,
}

// Zstd is RFC 8878.
var Zstd = format.Wrapper{
	Name: "zstd", Extension: ".zst", HasMagic: true, Compresses: true,
	Sniff: func(data []byte) bool { return bytes.HasPrefix(data, []byte{0x28, 0xb5, 0x2f, 0xfd}) },
	Wrap:  func(plain []byte) ([]byte, error) { return zstdWriter().EncodeAll(plain, nil), nil },
	Unwrap: func(data []byte, limits limit.Limits) ([]byte, error) {
		return Inflate("zstd", data, limits, func(source io.Reader) (io.ReadCloser, error) {
			const largestWindow = 128 << 20 // as the reference decoder has it
			r, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow), zstd.WithDecoderLowmem(true))
			return r.IOReadCloser(), err
		})
	},
}

// A frame that is one segment states its size, which many readers need.
var zstdWriter = sync.OnceValue(func() *zstd.Encoder {
	w, _ := zstd.NewWriter(nil, zstd.WithSingleSegment(true), zstd.WithZeroFrames(true)) // the options are valid
	return w
})

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

// A new compressor costs about a megabyte, far more than most saves.
var (
	gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	zlibWriters = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}
	rawWriters  = sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, flate.DefaultCompression) // the level is valid
		return w
	}}
)

func unwrapGzip(data []byte, limits limit.Limits) ([]byte, error) {
	if !startsLikeGzip(data) {
		return nil, errors.New("the file is not gzip: it does not start with the bytes 1f 8b")
	}
	return Inflate("gzip", data, limits, func(source io.Reader) (io.ReadCloser, error) {
		r, err := gzip.NewReader(source)
		if err == nil {
			r.Multistream(false)
		}
		return r, err
	})
}

func startsLikeGzip(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

func unwrapZlib(data []byte, limits limit.Limits) ([]byte, error) {
	if !startsLikeZlib(data) {
		return nil, errors.New("the file is not zlib: it does not start with a zlib header")
	}
	return Inflate("zlib", data, limits, zlib.NewReader)
}

// startsLikeZlib checks the method, window size and check bits of RFC 1950.
func startsLikeZlib(data []byte) bool {
	return len(data) >= 2 && data[0]&0x8f == 8 && (int(data[0])<<8|int(data[1]))%31 == 0
}

// Deflate returns the data as one zlib stream.
func Deflate(plain []byte) []byte { return deflate(&zlibWriters, plain) }

func deflate(writers *sync.Pool, plain []byte) []byte {
	w, _ := writers.Get().(compressor)
	defer writers.Put(w)
	var packed bytes.Buffer
	w.Reset(&packed)
	_, _ = w.Write(plain) // a buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}

// Inflate only counts what lies past the first megabytes, so that a file past the limit costs no memory.
// A sound one that is so large is then read again.
func Inflate(name string, data []byte, limits limit.Limits, open func(io.Reader) (io.ReadCloser, error)) ([]byte, error) {
	limits = limits.Filled()
	plain := &cappedBuffer{most: 16 << 20}
	err := inflateInto(plain, name, data, limits, open)
	if err == nil && plain.total > plain.most {
		plain = &cappedBuffer{kept: make([]byte, 0, plain.total), most: plain.total}
		err = inflateInto(plain, name, data, limits, open)
	}
	return plain.kept, err
}

// A cappedBuffer keeps the start of what is written to it, and counts all.
type cappedBuffer struct {
	kept        []byte
	most, total int
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	b.kept, b.total = append(b.kept, data[:min(len(data), b.most-len(b.kept))]...), b.total+len(data)
	return len(data), nil
}

// inflateInto reads one stream after another. Zero bytes may follow, as from a writer that saves its whole buffer.
func inflateInto(plain *cappedBuffer, name string, data []byte, limits limit.Limits, open func(io.Reader) (io.ReadCloser, error)) error {
	source, scratch := bytes.NewReader(data), make([]byte, 4<<10)
	for rest := data; len(bytes.TrimLeft(rest, "\x00")) > 0; rest = data[len(data)-source.Len():] {
		stream, err := open(source)
		if err != nil && len(rest) < len(data) {
			return fmt.Errorf("the %s data ends at offset %d, but the file has %d bytes", name, len(data)-len(rest), len(data))
		}
		if err == nil {
			_, err = io.CopyBuffer(plain, io.LimitReader(stream, int64(limits.Inflated-plain.total)+1), scratch)
		}
		switch offset := len(data) - source.Len(); {
		case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
			return fmt.Errorf("the file is cut off: it ends in the middle of the %s data (offset %d)", name, offset)
		case err != nil:
			return fmt.Errorf("the %s data is damaged: %w (offset %d)", name, err, offset)
		case plain.total > limits.Inflated:
			return limits.CheckInflated(offset, int64(plain.total))
		}
	}
	return nil
}
