package gvas

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
	"github.com/compatcheck/compatcheck/schema"
)

// errPacked ends the error for a save that may well be sound, but cannot be unpacked here.
var errPacked error = packedError{}

type packedError struct{}

func (packedError) Is(target error) bool { return target == errors.ErrUnsupported }

func (packedError) Error() string {
	return "have the game write a plain save, or give commands that unpack and pack one as `format: {decode, encode}`"
}

// An envelope is all that lies around the header and properties. The zero value is none.
type envelope struct {
	compression string
	outerHeader string // before Palworld's own, in saves from the Xbox store
	blockSize   int    // of the engine's chunks

	// Inside any compression, the magic may come after its size or after bytes of the game's own.
	sized bool
	lead  string
}

// unwrap returns the save inside the data, as a copy that values may point into.
func unwrap(data []byte, limits limit.Limits) (plain []byte, w envelope, err error) {
	switch {
	case bytes.HasPrefix(data, []byte(magic)):
		return bytes.Clone(data), w, nil
	case isPalworld(data):
		plain, w, err = unwrapPalworld(data, limits)
	case isChunked(data):
		var inflated bytes.Buffer
		err = w.readChunks(data, &inflated, limits)
		plain = inflated.Bytes()
	default:
		plain = bytes.Clone(data)
	}
	switch at := magicOffset(plain); {
	case err != nil:
		return nil, w, err
	case at == 4 && int(binary.LittleEndian.Uint32(plain)) == len(plain)-at:
		w.sized = true
		return plain[at:], w, nil
	case at >= 0:
		w.lead = string(plain[:at])
		return plain[at:], w, nil
	case startsAtClass(plain):
		return plain, w, nil
	}
	return nil, w, w.locate(notASave(plain))
}

func notASave(data []byte) error {
	switch {
	case bytes.HasPrefix([]byte(magic), data):
		return limit.Errorf(len(data), "the file is cut off before the end of the magic %q", magic)
	case startsLikeOodle(data):
		return oodle(0)
	case unreal.LooksEncrypted(data):
		return limit.Errorf(0, "there is no GVAS header, and the data looks encrypted; %w", errPacked)
	}
	return limit.Errorf(0, "this is no GVAS save: it starts with %q and not %q", data[:min(len(data), len(magic))], magic)
}

func startsLikeOodle(data []byte) bool {
	return len(data) >= 2 && data[0]&0xbf == 0x8c && data[1]&0x7f <= 12
}

func oodle(offset int) error {
	return limit.Errorf(offset, "the save is compressed with Oodle, which is proprietary and cannot be read here; %w", errPacked)
}

// locate says what an error's offset counts from, if that is not the start of the file.
func (w envelope) locate(err error) error {
	switch {
	case w.compression != "":
		return fmt.Errorf("in the inflated data, %w", err)
	case w != envelope{}:
		return fmt.Errorf("counting from the magic %q, %w", magic, err)
	}
	return err
}

func (w envelope) wrap(plain []byte) []byte {
	if w.sized {
		plain = append(binary.LittleEndian.AppendUint32(nil, uint32(len(plain))), plain...)
	}
	if w.lead != "" {
		plain = append([]byte(w.lead), plain...)
	}
	switch w.compression {
	case "":
		return plain
	case palworldOnce, palworldTwice:
		return w.wrapPalworld(plain)
	}
	var file []byte
	blockSize := cmp.Or(max(w.blockSize, 0), usualBlockSize)
	for block := range slices.Chunk(plain, blockSize) {
		file = unreal.AppendChunk(file, block, blockSize, chunkTags[w.compression])
	}
	return file
}

func (w envelope) value() schema.Value {
	var v schema.Value
	add := func(key string, isSet bool, part schema.Value) {
		if isSet {
			v = v.With(key, part)
		}
	}
	add("compression", w.compression != "", schema.String(w.compression))
	add("outerHeader", w.outerHeader != "", schema.Bytes([]byte(w.outerHeader)))
	add("blockSize", w.blockSize != 0, schema.Int(int64(w.blockSize)))
	add("sized", w.sized, schema.Bool(true))
	add("lead", w.lead != "", schema.Object(member(unreal.RawKey, schema.Bytes([]byte(w.lead)))))
	return v
}

func envelopeOf(v schema.Value) (envelope, error) {
	outer, _ := v.Get("outerHeader").Bytes()
	lead, _ := unreal.RawBytes(v.Get("lead"))
	w := envelope{v.Get("compression").Text(), string(outer), int(number(v.Get("blockSize"))), v.Get("sized").Bool(), string(lead)}
	if w.compression != "" && palworldModes[w.compression] == 0 && chunkTags[w.compression] == "" {
		return w, fmt.Errorf("/wrapper/compression: %q is not one that GVAS saves have", w.compression)
	}
	return w, nil
}

// inflate appends one zlib stream, which lies at an offset of the file and must give the size stated.
func inflate(plain *bytes.Buffer, packed []byte, offset int, size int64, limits limit.Limits) error {
	if err := limits.CheckInflated(offset, int64(plain.Len())+size); err != nil {
		return err
	}
	source, got := bytes.NewReader(packed), int64(0)
	stream, err := zlib.NewReader(source)
	if err == nil {
		got, err = plain.ReadFrom(io.LimitReader(stream, size+1))
	}
	switch {
	case err != nil && startsLikeOodle(packed):
		return oodle(offset)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return limit.Errorf(offset+len(packed), "the file is cut off: it ends in the middle of the zlib data")
	case err != nil:
		return limit.Errorf(offset, "the zlib data is damaged: %w", err)
	case got != size:
		return limit.Errorf(offset, "the zlib data does not inflate to the %d bytes that its header states", size)
	case source.Len() > 0:
		return limit.Errorf(offset+len(packed)-source.Len(), "%d bytes follow the zlib data", source.Len())
	}
	return nil
}

// The engine's own compression.
const (
	chunks    = "engine-chunks-zlib"
	oldChunks = "engine-chunks-zlib-old"

	methodOodle    = 2
	usualBlockSize = 128 << 10
)

var chunkTags = map[string]string{chunks: unreal.ChunkTag, oldChunks: unreal.OldChunkTag}

func isChunked(data []byte) bool {
	return bytes.HasPrefix(data, []byte(unreal.ChunkTag)) || bytes.HasPrefix(data, []byte(unreal.OldChunkTag))
}

func (w *envelope) readChunks(data []byte, plain *bytes.Buffer, limits limit.Limits) (err error) {
	for d := unreal.NewDecoder(data, unreal.Dialect{}, limits); d.Left() > 0 && err == nil; {
		err = w.readChunk(d, plain, limits)
	}
	return err
}

func (w *envelope) readChunk(d *unreal.Decoder, plain *bytes.Buffer, limits limit.Limits) error {
	start, tag, blockSize := d.Offset(), d.Take(len(unreal.ChunkTag)), d.I64()
	method := uint8(unreal.MethodZlib)
	w.compression = oldChunks
	if string(tag) == unreal.ChunkTag {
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
	case method != unreal.MethodZlib:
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

// Palworld's header is the plain size, the packed size, three letters and a mode.
const (
	palworldHeaderSize = 12
	palworldLettersAt  = 8

	palworldOnce  = "palworld-PlZ-zlib"
	palworldTwice = "palworld-PlZ-zlib-twice"
)

var palworldModes = map[string]byte{palworldOnce: '1', palworldTwice: '2'}

func palworldLetters(data []byte) string {
	if len(data) < palworldHeaderSize {
		return ""
	}
	return string(data[palworldLettersAt : palworldHeaderSize-1])
}

func isPalworld(data []byte) bool {
	letters := palworldLetters(data)
	// The last bytes of the sizes keep text from matching.
	return (letters == "PlZ" || letters == "PlM" || letters == "CNK") && data[7] < '\t'
}

func unwrapPalworld(data []byte, limits limit.Limits) ([]byte, envelope, error) {
	var w envelope
	if palworldLetters(data) == "CNK" {
		w.outerHeader, data = string(data[:palworldHeaderSize]), data[palworldHeaderSize:]
	}
	lettersAt, start := len(w.outerHeader)+palworldLettersAt, len(w.outerHeader)+palworldHeaderSize
	switch letters := palworldLetters(data); {
	case letters == "PlM":
		return nil, w, limit.Errorf(lettersAt, "this is a Palworld save of version 0.6 or later, compressed with Oodle, which is proprietary and cannot be read here; %w", errPacked)
	case letters != "PlZ":
		return nil, w, limit.Errorf(lettersAt, "the Palworld header is cut off or damaged: it has %q and not \"PlZ\"", letters)
	}
	plainSize, packedSize := int64(binary.LittleEndian.Uint32(data)), int64(binary.LittleEndian.Uint32(data[4:]))
	var plain, inner bytes.Buffer
	switch mode, packed := data[palworldHeaderSize-1], data[palworldHeaderSize:]; mode {
	case palworldModes[palworldOnce]:
		w.compression = palworldOnce
		err := inflate(&plain, packed, start, plainSize, limits)
		if err == nil && packedSize != int64(len(packed)) {
			err = limit.Errorf(start-8, "the header states %d compressed bytes, and there are %d", packedSize, len(packed))
		}
		return plain.Bytes(), w, err
	case palworldModes[palworldTwice]:
		w.compression = palworldTwice
		err := inflate(&inner, packed, start, packedSize, limits)
		if err == nil {
			err = inflate(&plain, inner.Bytes(), start, plainSize, limits)
		}
		return plain.Bytes(), w, err
	default:
		return nil, w, limit.Errorf(start-1, "the Palworld compression mode is %#x, and only 0x31 and 0x32 are known; %w", mode, errPacked)
	}
}

func (w envelope) wrapPalworld(plain []byte) []byte {
	packed := wrapper.Deflate(plain)
	data := binary.LittleEndian.AppendUint32([]byte(w.outerHeader), uint32(len(plain)))
	data = binary.LittleEndian.AppendUint32(data, uint32(len(packed)))
	if w.compression == palworldTwice {
		packed = wrapper.Deflate(packed)
	}
	return append(append(data, 'P', 'l', 'Z', palworldModes[w.compression]), packed...)
}
