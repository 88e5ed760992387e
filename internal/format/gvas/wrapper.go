package gvas

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// errPacked ends the error for a save that may well be sound, but cannot be unpacked here.
var errPacked error = packedError{}

type packedError struct{}

func (packedError) Is(target error) bool { return target == errors.ErrUnsupported }

func (packedError) Error() string {
	return "have the game write a plain save, or give commands that unpack and pack one as `format: {decode, encode}`"
}

// A wrapper is all that lies around the header and properties. The zero value is none.
type wrapper struct {
	compression string
	outerHeader string // before Palworld's own, in saves from the Xbox store
	blockSize   int    // of the engine's chunks

	// Inside any compression, the magic may come after its size or after bytes of the game's own.
	sized bool
	lead  string
}

// unwrap returns the save inside the data, as a copy that values may point into.
func unwrap(data []byte, limits limit.Limits) (plain []byte, w wrapper, err error) {
	switch {
	case bytes.HasPrefix(data, []byte(magic)):
		return bytes.Clone(data), w, nil
	case isPalworld(data):
		plain, w, err = unwrapPalworld(data, limits)
	case isChunked(data):
		plain, w, err = unwrapChunks(data, limits)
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
func (w wrapper) locate(err error) error {
	switch {
	case w.compression != "":
		return fmt.Errorf("in the inflated data, %w", err)
	case w != wrapper{}:
		return fmt.Errorf("counting from the magic %q, %w", magic, err)
	}
	return err
}

func (w wrapper) wrap(plain []byte) []byte {
	if w.sized {
		plain = append(binary.LittleEndian.AppendUint32(nil, uint32(len(plain))), plain...)
	}
	if w.lead != "" {
		plain = append([]byte(w.lead), plain...)
	}
	switch w.compression {
	case "":
		return plain
	case chunks, oldChunks:
		return w.wrapChunks(plain)
	}
	return w.wrapPalworld(plain)
}

func (w wrapper) value() schema.Value {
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

func wrapperOf(v schema.Value) (wrapper, error) {
	outer, _ := v.Get("outerHeader").Bytes()
	lead, _ := unreal.RawBytes(v.Get("lead"))
	w := wrapper{v.Get("compression").Text(), string(outer), int(number(v.Get("blockSize"))), v.Get("sized").Bool(), string(lead)}
	if _, isPalworld := palworldModes[w.compression]; !isPalworld && w.compression != "" && w.compression != chunks && w.compression != oldChunks {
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

func deflate(plain []byte) []byte {
	var packed bytes.Buffer
	stream := zlib.NewWriter(&packed)
	_, _ = stream.Write(plain) // a buffer takes everything
	_ = stream.Close()
	return packed.Bytes()
}
