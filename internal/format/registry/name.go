package registry

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
)

const quotedText = `"(?:[^"\\]|\\.)*"`

var (
	textOrPlus = regexp.MustCompile(quotedText + `|\+`)
	argument   = regexp.MustCompile(quotedText + `|\d+`)
	arguments  = regexp.MustCompile(`^\s*(?:` + argument.String() + `)\s*(?:,\s*(?:` + argument.String() + `)\s*)*\)$`)
)

// Words parts a name such as `prefix("A+")+gzip+json` at each plus that is not in quotes.
func Words(name string) (words []string) {
	start := 0
	for _, at := range textOrPlus.FindAllStringIndex(name, -1) {
		if name[at[0]] == '+' {
			words, start = append(words, strings.TrimSpace(name[start:at[0]])), at[1]
		}
	}
	return append(words, strings.TrimSpace(name[start:]))
}

// WrappersOf returns the wrappers that a name lists, outermost first.
func WrappersOf(name string) (wrappers []*format.Wrapper) {
	for _, word := range Words(name) {
		if w := Wrapper(word); w != nil {
			wrappers = append(wrappers, w)
		}
	}
	return wrappers
}

// Wrapper returns the wrapper that one word names, or nil.
func Wrapper(word string) *format.Wrapper {
	w, _ := ParseWrapper(word)
	return w
}

// ParseWrapper returns an error only for a known wrapper whose arguments are wrong.
func ParseWrapper(word string) (*format.Wrapper, error) {
	name, list, isCall := strings.Cut(word, "(")
	for _, w := range Wrappers {
		switch {
		case !strings.EqualFold(w.Name, name):
		case !isCall && w.Unwrap != nil:
			return w, nil
		case w.With == nil:
			return nil, fmt.Errorf("%s takes no arguments", w.Name)
		default:
			return called(w, list)
		}
	}
	return nil, nil
}

func called(w *format.Wrapper, list string) (*format.Wrapper, error) {
	texts, isSound := argument.FindAllString(list, -1), arguments.MatchString(list)
	for i, text := range texts {
		if text[0] == '"' {
			unquoted, err := strconv.Unquote(text)
			texts[i], isSound = unquoted, isSound && err == nil
		}
	}
	if !isSound {
		return nil, fmt.Errorf("%s needs its arguments in brackets, and text in double quotes, as in %s", w.Name, w.Example)
	}
	made, err := w.With(texts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w, as in %s", w.Name, err, w.Example)
	}
	return &made, nil
}
