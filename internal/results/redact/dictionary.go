package redact

import (
	"index/suffixarray"
	"sort"
	"strings"
	"sync"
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
