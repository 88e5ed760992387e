package gvas

import (
	"bytes"
	"encoding/binary"

	"github.com/compatcheck/compatcheck/internal/base/limit"
)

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

func unwrapPalworld(data []byte, limits limit.Limits) ([]byte, wrapper, error) {
	var w wrapper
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

func (w wrapper) wrapPalworld(plain []byte) []byte {
	packed := deflate(plain)
	data := binary.LittleEndian.AppendUint32([]byte(w.outerHeader), uint32(len(plain)))
	data = binary.LittleEndian.AppendUint32(data, uint32(len(packed)))
	if w.compression == palworldTwice {
		packed = deflate(packed)
	}
	return append(append(data, 'P', 'l', 'Z', palworldModes[w.compression]), packed...)
}
