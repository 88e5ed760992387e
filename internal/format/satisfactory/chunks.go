package satisfactory

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
)

const (
	chunkTag   = 0x9E2A83C1
	chunkSize  = 128 << 10
	oldFraming = 48
)

var le = binary.LittleEndian

// A chunk is one zlib stream of a file.
type chunk struct {
	offset   int
	framed   []byte
	stream   []byte // the end of framed
	inflated int
}

// findChunks reads the framing of every chunk from an offset on, and inflates none.
func findChunks(file []byte, offset int, limits limit.Limits) (chunks []chunk, total int, err error) {
	for offset < len(file) || chunks == nil {
		c, err := chunkAt(file, offset)
		if err == nil {
			err = limits.CheckInflated(offset, int64(total)+int64(c.inflated))
		}
		if err != nil {
			return nil, 0, err
		}
		chunks, total, offset = append(chunks, c), total+c.inflated, offset+len(c.framed)
	}
	return chunks, total, nil
}

func chunkAt(file []byte, offset int) (chunk, error) {
	const bestRatio = 1032 // that deflate can reach
	rest, framing := file[offset:], oldFraming
	if len(rest) >= 4 && le.Uint32(rest) != chunkTag {
		return chunk{}, limit.Errorf(offset, "a compressed chunk should start here with c1 83 2a 9e, but the bytes are % x", rest[:4])
	}
	if bytes.HasPrefix(rest, []byte(unreal.ChunkTag)) { // a byte names the compression
		framing++
	}
	if len(rest) < framing {
		return chunk{}, limit.Errorf(offset, "the file is cut off: a chunk starts with %d bytes, and %d are left", framing, len(rest))
	}
	if framing > oldFraming && rest[16] != unreal.MethodZlib {
		return chunk{}, limit.Errorf(offset+16, "the chunk has compression method %d, and only zlib (3) can be read", rest[16])
	}
	sizes := rest[framing-32 : framing]
	packed, inflated := le.Uint64(sizes), le.Uint64(sizes[8:])
	switch left := uint64(len(rest) - framing); {
	case !bytes.Equal(sizes[:16], sizes[16:]):
		return chunk{}, limit.Errorf(offset, "the chunk's two copies of its sizes differ")
	case packed > left:
		return chunk{}, limit.Errorf(offset, "the file is cut off: the chunk has %d compressed bytes, and %d are left", packed, left)
	case inflated > packed*bestRatio:
		return chunk{}, limit.Errorf(offset, "the chunk claims that %d bytes inflate to %d, which none can", packed, inflated)
	}
	framed := rest[:framing+int(packed)]
	return chunk{offset, framed, framed[framing:], int(inflated)}, nil
}

// inflateAll joins the chunks from an offset on.
func inflateAll(file []byte, offset int, limits limit.Limits) ([]byte, error) {
	const plausibleRatio = 40 // real saves stay under 25; past it, memory follows the data and not its claim
	chunks, total, err := findChunks(file, offset, limits)
	if err != nil {
		return nil, err
	}
	body := make([]byte, 0, min(total, plausibleRatio*len(file)))
	for _, c := range chunks {
		if body, err = c.inflate(body); err != nil {
			return nil, limit.Errorf(c.offset, "the chunk's zlib data is damaged: %w", err)
		}
	}
	return body, nil
}

// inflate appends the chunk's content to a body.
func (c chunk) inflate(body []byte) ([]byte, error) {
	stream, err := zlib.NewReader(bytes.NewReader(c.stream))
	if err != nil {
		return nil, err
	}
	for left := c.inflated; left > 0; left -= chunkSize {
		start, n := len(body), min(left, chunkSize)
		body = slices.Grow(body, n)[:start+n]
		if _, err := io.ReadFull(stream, body[start:]); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errors.New("it holds less than its stated size")
		} else if err != nil {
			return nil, err
		}
	}
	// Only reading to the end checks the stream's checksum.
	switch n, err := stream.Read(make([]byte, 1)); {
	case n > 0:
		return nil, errors.New("it holds more than its stated size")
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return body, nil
}

// holds reports whether a chunk inflates to exactly the payload.
func (c chunk) holds(payload []byte) bool {
	if len(c.stream) < 4 || binary.BigEndian.Uint32(c.stream[len(c.stream)-4:]) != adler32.Checksum(payload) {
		return false
	}
	inflated, err := c.inflate(nil)
	return err == nil && bytes.Equal(inflated, payload)
}

// appendChunks compresses a body. As deflaters differ, a part that is the same as in one of the old chunks keeps those bytes.
func appendChunks(file, body []byte, withCodec bool, old []chunk) []byte {
	tag, oldTotal := unreal.OldChunkTag, 0
	if withCodec {
		tag = unreal.ChunkTag
	}
	for _, c := range old {
		oldTotal += c.inflated
	}
	sameLength := oldTotal == len(body) // otherwise, a short chunk may no longer be the last
	for i := 0; len(body) > 0 || i == 0; i++ {
		if i < len(old) {
			c := old[i]
			if c.inflated <= len(body) && (sameLength || c.inflated == chunkSize) && c.holds(body[:c.inflated]) {
				file, body = append(file, c.framed...), body[c.inflated:]
				continue
			}
		}
		n := min(len(body), chunkSize)
		file, body = unreal.AppendChunk(file, body[:n], chunkSize, tag), body[n:]
	}
	return file
}
