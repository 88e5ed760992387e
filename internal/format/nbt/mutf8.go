package nbt

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// Java's modified UTF-8 spells NUL in two bytes, and a character above U+FFFF as two surrogates of three bytes each.
// Whatever else a string holds, such as a surrogate alone, is kept as it is.
const longNUL = "\xc0\x80"

func fromModifiedUTF8(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	var text []byte
	for len(data) > 0 {
		size := 1
		switch r := utf16.DecodeRune(surrogateAt(data, 0), surrogateAt(data, 3)); {
		case bytes.HasPrefix(data, []byte(longNUL)):
			text, size = append(text, 0), len(longNUL)
		case r != utf8.RuneError:
			text, size = utf8.AppendRune(text, r), 6
		default:
			text = append(text, data[0])
		}
		data = data[size:]
	}
	return string(text)
}

func surrogateAt(data []byte, i int) rune {
	if len(data) < i+3 || data[i] != 0xed || data[i+1]&0xe0 != 0xa0 || data[i+2]&0xc0 != 0x80 {
		return 0
	}
	return 0xd000 | rune(data[i+1]&0x3f)<<6 | rune(data[i+2]&0x3f)
}

func toModifiedUTF8(text string) (data []byte) {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == 0:
			data = append(data, longNUL...)
		case size == utf8.UTFMax:
			for _, half := range utf16.AppendRune(nil, r) {
				data = append(data, 0xed, 0x80|byte(half>>6&0x3f), 0x80|byte(half&0x3f))
			}
		default:
			data = append(data, text[:size]...)
		}
		text = text[size:]
	}
	return data
}
