package redact

import (
	"html"
	"regexp"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// A folded text is only its letters and digits, in lower case, with escapes undone.
// So a text folds alike however it was quoted, escaped or broken into lines.
type folded struct {
	text []byte
	// source gives the place of each byte in the original, and starts whether it begins a word.
	source []span
	starts []bool
}

func fold(text string) folded {
	f := folded{make([]byte, 0, len(text)), make([]span, 0, len(text)), make([]bool, 0, len(text))}
	inWord := false
	for at := 0; at < len(text); {
		char, size := nextCharacter(text[at:])
		r, _ := utf8.DecodeRuneInString(char)
		// A byte that was escaped by itself is part of some letter.
		isByte := size > len(char) && !utf8.ValidString(char)
		isLetter := isByte || unicode.In(r, unicode.L, unicode.N, unicode.M)
		// These scripts have no spaces, so a word may start and end anywhere.
		standsAlone := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
		if isLetter {
			if !isByte {
				char = string(unicode.ToLower(r))
			}
			f.add(char, span{at, at + size}, !inWord || standsAlone)
		}
		inWord = isLetter && !standsAlone
		at += size
	}
	return f
}

func (f *folded) add(char string, source span, startsWord bool) {
	f.text = append(f.text, char...)
	for i := range len(char) {
		f.source = append(f.source, source)
		f.starts = append(f.starts, startsWord && i == 0)
	}
}

var (
	percentEscape = regexp.MustCompile(`^%[0-9A-F]{2}`)
	entity        = regexp.MustCompile(`^&#?\w{2,8};`)
)

// nextCharacter returns the first character of the text, and the size of its spelling.
func nextCharacter(text string) (char string, size int) {
	switch {
	case text[0] == '\\':
		r, isRune, rest, err := strconv.UnquoteChar(text, '"')
		if err == nil && isRune {
			return string(r), len(text) - len(rest)
		}
		if err == nil {
			return string([]byte{byte(r)}), len(text) - len(rest)
		}
	case text[0] == '%' && percentEscape.MatchString(text):
		b, _ := strconv.ParseUint(text[1:3], 16, 8) // the pattern lets only two digits through
		return string([]byte{byte(b)}), len("%00")
	case text[0] == '&' && entity.MatchString(text):
		spelling := entity.FindString(text)
		return html.UnescapeString(spelling), len(spelling)
	}
	_, size = utf8.DecodeRuneInString(text)
	return text[:size], size
}

// key returns what is the same in every spelling of a text.
func key(text string) string { return string(fold(text).text) }

// isEdge reports whether a word starts or ends at an offset.
func (f folded) isEdge(at int) bool { return at == len(f.text) || f.starts[at] }

// words returns those of a part of the text.
func (f folded) words(from, to int) (words []string) {
	for at := from + 1; at <= to; at++ {
		if at == to || f.starts[at] {
			words = append(words, string(f.text[from:at]))
			from = at
		}
	}
	return words
}

// wordsAround widens a part of the text to whole words.
func (f folded) wordsAround(from, to int) (int, int) {
	for !f.isEdge(from) {
		from--
	}
	for !f.isEdge(to) {
		to++
	}
	return from, to
}
