// Package wrapper has the compressions and encodings that go around any format.
package wrapper

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
)

// Base64 reads every usual style.
var Base64 = format.Wrapper{
	Name: "base64", Extension: ".b64", Text: true,
	Sniff: func(data []byte) bool { return base64Start.Match(textfile.Head(data)) },
	Wrap:  base64Style{}.wrap, Unwrap: unwrapBase64,
	Like: func(sample []byte) func([]byte) ([]byte, error) { return base64Like(sample).wrap },
}

var base64Start = regexp.MustCompile(`^[\s\w+/=-]+$`)

// A base64Style is a way to write base64. The zero value is the standard one, on one line.
type base64Style struct {
	urlAlphabet, unpadded bool
	lineLength            int
	newline, ending       string
}

func base64Like(text []byte) base64Style {
	body := bytes.TrimRight(text, " \t\r\n")
	b := base64Style{urlAlphabet: bytes.ContainsAny(body, "-_"), ending: string(text[len(body):])}
	if end := bytes.IndexAny(body, "\r\n"); end > 0 {
		b.lineLength, b.newline = end, "\n"
		if body[end] == '\r' {
			b.newline = "\r\n"
		}
	}
	b.unpadded = len(withoutSpace(body))%4 != 0
	return b
}

func withoutSpace(text []byte) []byte { return bytes.Join(bytes.Fields(text), nil) }

func (b base64Style) encoding() *base64.Encoding {
	alphabet := base64.StdEncoding
	if b.urlAlphabet {
		alphabet = base64.URLEncoding
	}
	if b.unpadded {
		return alphabet.WithPadding(base64.NoPadding)
	}
	return alphabet
}

func (b base64Style) wrap(plain []byte) ([]byte, error) {
	text := b.encoding().AppendEncode(nil, plain)
	if b.lineLength > 0 {
		text = bytes.Join(slices.Collect(slices.Chunk(text, b.lineLength)), []byte(b.newline))
	}
	return append(text, b.ending...), nil
}

func unwrapBase64(data []byte, _ limit.Limits) ([]byte, error) {
	text, err := textfile.UTF8(data)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimRight(withoutSpace(text), "=")
	style := base64Style{urlAlphabet: bytes.ContainsAny(text, "-_"), unpadded: true}
	plain, err := style.encoding().AppendDecode(nil, text)
	if err != nil {
		return plain, fmt.Errorf("the file is not base64, or is cut off: %w", err)
	}
	return plain, nil
}

var byteOrderMarks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// TextEncodingOf returns the encoding of a text that starts with a byte-order mark. It has no name, as it is no part of a format's.
func TextEncodingOf(text []byte) (w format.Wrapper, isMarked bool) {
	for mark, charset := range byteOrderMarks {
		if bytes.HasPrefix(text, []byte(mark)) {
			w.Wrap = func(plain []byte) ([]byte, error) { return charset.NewEncoder().Bytes(plain) }
			w.Unwrap = func(data []byte, _ limit.Limits) ([]byte, error) { return textfile.UTF8(data) }
			return w, true
		}
	}
	return w, false
}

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

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

// A new compressor costs about a megabyte, far more than most saves.
var (
	gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	zlibWriters = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}
)

func unwrapGzip(data []byte, limits limit.Limits) ([]byte, error) {
	if !startsLikeGzip(data) {
		return nil, errors.New("the file is not gzip: it does not start with the bytes 1f 8b")
	}
	return inflate("gzip", data, limits, func(source io.Reader) (io.ReadCloser, error) {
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
	return inflate("zlib", data, limits, zlib.NewReader)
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

// inflate only counts what lies past the first megabytes, so that a file past the limit costs no memory.
// A sound one that is so large is then read again.
func inflate(name string, data []byte, limits limit.Limits, open func(io.Reader) (io.ReadCloser, error)) ([]byte, error) {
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

const megabyte = 1 << 20

// bombLetters is deflate blocks that stand alone, so that copies can follow one another and a bomb costs no time to make.
var bombLetters = sync.OnceValue(func() []byte { return deflated(bytes.Repeat([]byte("a"), megabyte)) })

func deflated(data []byte) []byte {
	var blocks bytes.Buffer
	w, _ := flate.NewWriter(&blocks, flate.DefaultCompression) // the level is valid, and a buffer takes all
	_, _ = w.Write(data)
	_ = w.Flush()
	return blocks.Bytes()
}

// The checksum of each bomb is wrong, which a loader learns only when the harm is done.

func gzipBomb(start []byte, megabytes int) []byte {
	header := []byte{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff}
	trailer := binary.LittleEndian.AppendUint32(make([]byte, 4), uint32(megabytes*megabyte+len(start)))
	return slices.Concat(header, bombBlocks(start, megabytes), trailer)
}

func zlibBomb(start []byte, megabytes int) []byte {
	return slices.Concat([]byte{0x78, 0x9c}, bombBlocks(start, megabytes), make([]byte, 4))
}

func bombBlocks(start []byte, megabytes int) []byte {
	lastBlock := []byte{1, 0, 0, 0xff, 0xff}
	return slices.Concat(deflated(start), bytes.Repeat(bombLetters(), megabytes), lastBlock)
}
