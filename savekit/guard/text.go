package guard

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// The usual limits for [CheckText].
const (
	MaxLength = 4 << 20 // in UTF-16 units, as C# counts a string
	MaxDepth  = 256
)

// What [CheckText] refuses. They are fixed values, so that a flood of bad entries makes no garbage.
var (
	ErrTooLong    = errors.New("the text is too long")
	ErrTooDeep    = errors.New("the text nests too deeply")
	ErrUnbalanced = errors.New("the text closes more brackets than it opens")
	ErrSlash      = errors.New("the text has a / outside a string")
)

// CheckText refuses text that is not safe to hand to a parser. Text exactly at a limit passes. It allocates nothing.
func CheckText(text string, maxLength, maxDepth int) error {
	if isLonger(text, maxLength) {
		return ErrTooLong
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		if !structural[text[i]] {
			continue
		}
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '[', '{':
			depth++
			if depth > maxDepth {
				return ErrTooDeep
			}
		case ']', '}':
			depth--
			if depth < 0 {
				return ErrUnbalanced
			}
		default:
			return ErrSlash
		}
	}
	return nil
}

var structural = [256]bool{'"': true, '[': true, ']': true, '{': true, '}': true, '/': true}

// closingQuote returns where the string that opens at start ends, or len(text) if it does not.
func closingQuote(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i
		case '\\':
			i++
		}
	}
	return len(text)
}

// isLonger is exact for UTF-8, and [CheckSpelling] passes nothing else.
func isLonger(text string, most int) bool {
	// A unit takes from one to three bytes, so most texts need no counting.
	if len(text) <= most || len(text)/3 > most {
		return len(text) > most
	}
	units := 0
	for ; len(text) >= 8; text = text[8:] {
		units += unitsIn(binary.LittleEndian.Uint64([]byte(text[:8])))
	}
	for i := range len(text) {
		units += int(unitsByHighBits[text[i]>>4])
	}
	return units > most
}

// A character is counted at its first byte, and twice if it takes four.
var unitsByHighBits = [16]uint8{1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 2}

// unitsIn counts eight bytes at once: one each, less those that start 10, plus those that start 1111.
func unitsIn(word uint64) int {
	high := word & 0x8080808080808080
	return 8 - bits.OnesCount64(high&^(word<<1)) + bits.OnesCount64(high&(word<<1)&(word<<2)&(word<<3))
}
