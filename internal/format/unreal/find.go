package unreal

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
)

// FindProperties returns the offset of the first tag or empty property list in data, or -1.
func FindProperties(data []byte) int {
	first := bytes.Index(data, []byte("\x05\x00\x00\x00"+endOfList+"\x00"))
	ending := bytes.Index(data, []byte(typeEnding+"\x00"))
	if ending < 0 || (first >= 0 && first < ending) {
		return first
	}
	return FindTag(data)
}

// FindTag returns the offset of the first tag in data, or -1.
func FindTag(data []byte) int {
	ending := bytes.Index(data, []byte(typeEnding+"\x00"))
	if ending < 0 {
		return -1
	}
	typeAt := textEndingAt(data, ending+len(typeEnding)+1)
	next := Decoder{data: data, at: ending + len(typeEnding) + 1, end: len(data)}
	if typeAt >= 0 && !strings.Contains(next.typeName(), "\x00") && next.err == nil {
		return typeAt // it was a name that ends like a type
	}
	return textEndingAt(data, typeAt)
}

// textEndingAt returns the offset of the length of a name that ends there, or -1.
func textEndingAt(data []byte, end int) int {
	const longestName = 2048
	for size := 2; size <= longestName && size+4 <= end; size++ {
		if n := int(int32(binary.LittleEndian.Uint32(data[end-size-4:]))); n == size || -2*n == size {
			return end - size - 4
		}
	}
	return -1
}

// LooksEncrypted reports whether the bytes are as evenly spread as those of a cipher or a compressor.
func LooksEncrypted(data []byte) bool {
	const shortest, enough = 128, 1 << 16
	data = data[:min(len(data), enough)]
	var counts [256]float64
	for _, b := range data {
		counts[b]++
	}
	size, entropy := float64(len(data)), 0.0
	for _, n := range counts {
		if n > 0 {
			entropy -= n / size * math.Log2(n/size)
		}
	}
	// A short sample of random bytes falls below 8 bits by about 184/size.
	return size >= shortest && entropy > 7.7-220/size
}
