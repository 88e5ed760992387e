package infer

import (
	"regexp"
	"slices"
	"strings"
)

var wordPattern = regexp.MustCompile(`\p{Lu}+s?\b|\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)

// A run of capitals ends where the next word starts: HTTPPort is HTTP and Port.
var wordStart = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// words splits a name in any style into lower-case words, less the m of m_Name.
func words(name string) []string {
	found := wordPattern.FindAllString(wordStart.ReplaceAllString(strings.TrimPrefix(name, "m_"), "$1 $2"), -1)
	for i, word := range found {
		found[i] = strings.ToLower(word)
	}
	return found
}

// plain returns a name without its style: save_time and SaveTime give savetime.
func plain(name string) string { return strings.Join(words(name), "") }

func lastWord(name string) string {
	if all := words(name); len(all) > 0 {
		return all[len(all)-1]
	}
	return ""
}

// A vocabulary is a list of plain words.
type vocabulary []string

func (v vocabulary) has(word string) bool { return slices.Contains(v, word) }

func vocabularyOf(spaced string) vocabulary { return strings.Fields(spaced) }

func singular(word string) string {
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(word, e) })
	}
	switch {
	case word == "children":
		return "child"
	case len(word) < 4 || !endsIn("s") || endsIn("ss", "us", "is"):
		return word
	case endsIn("ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case endsIn("sses", "xes", "ches", "shes"):
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}
