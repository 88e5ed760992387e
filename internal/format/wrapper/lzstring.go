package wrapper

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
)

// The forms of JavaScript's lz-string, which is LZW over UTF-16 units. Its ports to Go set no limit on what they inflate.
var (
	// LZString is compressToBase64, as RPG Maker MV uses it. It also reads compressToEncodedURIComponent.
	LZString = lzForm{width: 6, symbolOf: base64Symbol, letterOf: base64Letter}.wrapper("lz-string", regexp.MustCompile(`^[A-Za-z0-9+/$-]{4,}[=\s]*$`))
	// LZStringUTF16 is compressToUTF16, which suits a browser's storage.
	LZStringUTF16 = lzForm{
		width:    15,
		symbolOf: func(letter rune) int { return int(letter) - ' ' },
		letterOf: func(symbol int) rune { return rune(symbol) + ' ' },
	}.wrapper("lz-string-utf16", regexp.MustCompile(`^[\x{100}-\x{801f}]`))
)

const base64Letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

func base64Letter(symbol int) rune { return rune(base64Letters[symbol]) }

func base64Symbol(letter rune) int {
	if letter == '-' {
		return 63
	}
	return strings.IndexRune(base64Letters, letter)
}

// An lzForm spells the bits of the codes, so many to a letter.
type lzForm struct {
	width    int
	symbolOf func(letter rune) int
	letterOf func(symbol int) rune
}

func (f lzForm) wrapper(name string, start *regexp.Regexp) format.Wrapper {
	return format.Wrapper{
		Name: name, Extension: ".lz", Text: true, Compresses: true,
		Sniff: func(data []byte) bool { return start.Match(textfile.Head(data)) },
		Wrap:  f.wrap, Unwrap: f.unwrap,
	}
}

// The codes that stand for no phrase.
const (
	narrowUnit = iota
	wideUnit
	endOfText
	firstPhrase
)

// An lzStream holds the bits of the letter in hand. A number's lowest bit comes first, and a letter's highest.
type lzStream struct {
	lzForm
	text          []byte
	symbol, count int
}

func (s *lzStream) write(number, width int) {
	for i := range width {
		s.symbol, s.count = s.symbol<<1|number>>i&1, s.count+1
		if s.count == s.width {
			s.text, s.symbol, s.count = utf8.AppendRune(s.text, s.letterOf(s.symbol)), 0, 0
		}
	}
}

// read returns -1 past the end.
func (s *lzStream) read(width int) (number int) {
	for i := range width {
		if s.count == 0 {
			letter, size := utf8.DecodeRune(s.text)
			s.text, s.symbol, s.count = s.text[size:], s.symbolOf(letter), s.width
			if size == 0 || s.symbol < 0 || s.symbol >= 1<<s.width {
				s.text, s.count = nil, 0
				return -1
			}
		}
		s.count--
		number |= s.symbol >> s.count & 1 << i
	}
	return number
}

func (f lzForm) wrap(plain []byte) ([]byte, error) {
	type phrase struct{ start, last int } // the code of all but its last unit, or 0
	s, units, codes := &lzStream{lzForm: f}, utf16.Encode(bytes.Runes(plain)), map[phrase]int{}
	var latest phrase
	for i := 0; i < len(units); {
		unit := int(units[i])
		code, width := codes[phrase{0, unit}], max(2, bits.Len(uint(firstPhrase+len(codes)-1)))
		i++
		if code == 0 {
			size := min(unit>>8, 1)
			s.write(narrowUnit+size, width)
			s.write(unit, 8<<size)
			code = firstPhrase + len(codes)
			if i > 1 { // a new unit is numbered before the phrase that it ends
				code, codes[latest] = codes[latest], code
			}
			codes[phrase{0, unit}] = code
		} else {
			for ; i < len(units) && codes[phrase{code, int(units[i])}] != 0; i++ {
				code = codes[phrase{code, int(units[i])}]
			}
			s.write(code, width)
		}
		next := -1
		if i < len(units) {
			next = int(units[i])
		}
		latest = phrase{code, next}
		codes[latest] = firstPhrase + len(codes)
	}
	s.write(endOfText, max(2, bits.Len(uint(firstPhrase+len(codes)-1))))
	// Old readers of base64 take 16 bits at a time, and the reader of UTF-16 wants one more letter.
	for range 16 {
		s.write(0, 1)
	}
	for s.count > 0 || (f.width == 6 && len(s.text)%4 != 0) {
		s.write(0, 1)
	}
	return s.text, nil
}

func (f lzForm) unwrap(data []byte, limits limit.Limits) ([]byte, error) {
	text, err := textfile.UTF8(data)
	if err != nil {
		return nil, err
	}
	s := &lzStream{lzForm: f, text: text}
	units, err := s.expand(limits, len(text))
	return inUTF8(units), err
}

// inUTF8 needs no slice of runes, which would take four times the text.
func inUTF8(units []uint16) []byte {
	text := make([]byte, 0, len(units))
	for i := 0; i < len(units); i++ {
		letter := rune(units[i])
		if utf16.IsSurrogate(letter) && i+1 < len(units) {
			letter = utf16.DecodeRune(letter, rune(units[i+1]))
		}
		if letter > math.MaxUint16 {
			i++
		}
		text = utf8.AppendRune(text, letter)
	}
	return text
}

// expand keeps each phrase as a part of the units so far, and so needs no memory for them.
func (s *lzStream) expand(limits limit.Limits, size int) (units []uint16, err error) {
	type span struct{ start, end int }
	var phrases []span
	for {
		code, start := s.read(max(2, bits.Len(uint(firstPhrase+len(phrases)-1)))), len(units)
		if code == narrowUnit || code == wideUnit {
			unit := s.read(8 << code)
			units, phrases = append(units, uint16(unit)), slices.Insert(phrases, max(0, len(phrases)-1), span{start, start + 1})
			code = min(unit, code)
		}
		switch {
		case code < 0:
			return units[:start], errors.New("the file is cut off, or is not lz-string: its data has no end")
		case code == endOfText:
			return units, nil
		case code >= firstPhrase+len(phrases):
			return units, limit.Errorf(size-len(s.text), "the lz-string data is damaged: it has a code that stands for nothing")
		case code >= firstPhrase:
			for known := phrases[code-firstPhrase]; known.start < known.end; known.start++ {
				units = append(units, units[known.start])
			}
		}
		offset := size - len(s.text)
		if err := cmp.Or(limits.CheckInflated(offset, 2*int64(len(units))), limits.CheckValues(offset, len(phrases))); err != nil {
			return units, err
		}
		phrases = append(phrases, span{start, len(units) + 1}) // with the first unit of what comes next
	}
}
