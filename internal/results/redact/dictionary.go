package redact

import (
	"html"
	"index/suffixarray"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// How many folded bytes must match, for the match to be more than chance.
const (
	shortestWhole  = 3  // of a whole text, or next to a cut
	shortestStart  = 6  // of a text's first words
	shortestMiddle = 12 // of any part, even within a word
)

// A dictionary finds its texts, and the parts of them that cutting, shrinking or damage leaves.
type dictionary struct {
	texts map[string]bool

	once  sync.Once
	index *suffixarray.Index // of the folded texts, with a zero byte at either end of each
}

// add must not follow find.
func (d *dictionary) add(text string) {
	if d.texts == nil {
		d.texts = map[string]bool{}
	}
	if len(text) >= shortestWhole && !d.texts[text] {
		d.texts[strings.Clone(text)] = true // or it would keep a whole save in memory
	}
}

func (d *dictionary) build() {
	all := []byte{0}
	for text := range d.texts {
		all = append(append(all, key(text)...), 0)
		// Printed as it is, a backslash reads as an escape. Printed in quotes, it does not.
		if strings.Contains(text, `\`) {
			all = append(append(all, key(strings.ReplaceAll(text, `\`, `\\`))...), 0)
		}
	}
	d.index = suffixarray.New(all)
}

func (d *dictionary) has(part string) bool {
	d.once.Do(d.build)
	return len(d.index.Lookup([]byte(part), 1)) > 0
}

func (d *dictionary) hasWhole(part string) bool { return d.has("\x00" + part + "\x00") }

// An exemption says whether some words, which are a whole text of the dictionary or only part of one, may be shown.
type exemption func(words []string, whole bool) bool

func (d *dictionary) find(text string, exempt exemption) (spans []span) {
	if len(d.texts) == 0 {
		return nil
	}
	f := fold(text)
	for at := 0; at < len(f.text); {
		from, to := d.matchAt(text, f, at, exempt)
		if to > from {
			spans = append(spans, span{f.source[from].from, f.source[to-1].to})
		}
		at = max(at+1, to)
	}
	return spans
}

// matchAt returns the longest match that starts at an offset, as whole words.
func (d *dictionary) matchAt(text string, f folded, at int, exempt exemption) (from, to int) {
	least := shortestMiddle
	if f.isEdge(at) {
		least = shortestWhole
	}
	rest := f.text[at:]
	if len(rest) < least || !d.has(string(rest[:least])) {
		return at, at
	}
	length := sort.Search(len(rest), func(n int) bool { return !d.has(string(rest[:n+1])) })
	for ; length >= least; length-- {
		part := string(rest[:length])
		from, to = f.wordsAround(at, at+length)
		isWords := from == at && to == at+length
		isTelling := length >= shortestMiddle || (isWords && d.isTelling(part, text[:f.source[from].from], text[f.source[to-1].to:]))
		if isTelling && !exempt(f.words(from, to), isWords && d.hasWhole(part)) {
			return from, to
		}
	}
	return at, at
}

// isTelling judges a short part by where it is in a text of the dictionary, and by whether an excerpt was cut there.
func (d *dictionary) isTelling(part, before, after string) bool {
	const cut = "…"
	mayBeStart := len(part) >= shortestStart || strings.HasPrefix(after, cut)
	mayBeEnd := strings.HasSuffix(before, cut+"\n")
	return d.hasWhole(part) || (mayBeStart && d.has("\x00"+part)) || (mayBeEnd && d.has(part+"\x00"))
}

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
