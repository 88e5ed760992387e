package profile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
)

const magic = "RPG\x1a"

// pack lays out the magic, a varint length, the scrambled text and its checksum.
func pack(text []byte) ([]byte, error) {
	file := binary.AppendUvarint([]byte(magic), uint64(len(text)))
	file = append(file, scramble(text)...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(text)), nil
}

func unpack(file []byte) ([]byte, error) {
	rest, ok := bytes.CutPrefix(file, []byte(magic))
	if !ok {
		return nil, errors.New("not a profile")
	}
	length, width := binary.Uvarint(rest)
	end := len(rest) - crc32.Size
	if width <= 0 || end < width || length != uint64(end-width) {
		return nil, errors.New("the profile is cut off")
	}
	text := scramble(rest[width:end])
	if crc32.ChecksumIEEE(text) != binary.BigEndian.Uint32(rest[end:]) {
		return nil, errors.New("the profile is damaged")
	}
	return text, nil
}

// scramble keeps trophies from being added with a text editor. It is its own inverse.
func scramble(data []byte) []byte {
	out := make([]byte, len(data))
	for i, b := range data {
		out[i] = b ^ byte(0x5a+7*i)
	}
	return out
}
