package entries

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// Limits are what Apply promises to refuse more than. Zero is no promise.
type Limits struct {
	// Length is in UTF-16 units.
	Length, Depth int
}

// Classify makes an attempt one that must be refused if its text alone shows that. The entry is the object's own.
func (e Entry) Classify(a Attempt, limits Limits) Attempt {
	if a.Must == Refuse {
		return a
	}
	if path, what := e.objection(a.Text, limits); path != "" {
		a.Must, a.Path, a.What = Refuse, path, what
	}
	a.Path, a.What = cmp.Or(a.Path, "/entry"), cmp.Or(a.What, "that was given")
	return a
}

func (e Entry) objection(text string, limits Limits) (path, what string) {
	if limits.Length > 0 && len(text) > limits.Length && length(text) > limits.Length {
		return "/limit/length", fmt.Sprintf("of over %d UTF-16 units", limits.Length)
	}
	if !e.Value.Exists() {
		return "", ""
	}
	switch o := outline(text); {
	case limits.Depth > 0 && o.deepest > limits.Depth:
		return "/limit/depth", fmt.Sprintf("that nests over %d levels deep", limits.Depth)
	case o.overclosed:
		return "/malformed/unbalanced", "that closes more brackets than it opens"
	case o.slash:
		return "/malformed/slash", "with a / outside a string"
	case o.open:
		return "/malformed/truncated", "that is cut short"
	case e.HasEnvelope() && e.lacksGUID(text):
		return "/guid", "without the object's GUID"
	}
	return "", ""
}

// lacksGUID leaves the game free to choose among repeated keys, and to ignore case.
func (e Entry) lacksGUID(text string) bool {
	if strings.HasPrefix(text, "{"+quote(e.guidKey)+":"+quote(e.GUID())) {
		return false
	}
	v, err := json.Parse([]byte(text))
	return err == nil && !slices.ContainsFunc(v.Members(), func(m schema.Member) bool {
		return strings.EqualFold(m.Key, e.guidKey) && strings.EqualFold(m.Value.Text(), e.GUID())
	})
}

func length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// A textOutline is what shows of a text outside its strings.
type textOutline struct {
	deepest                         int
	overclosed, slash, open, spaced bool
}

func outline(text string) (o textOutline) {
	depth, inString, ended := 0, false, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c <= ' ':
			o.spaced = true
		case c == '[' || c == '{':
			depth++
			o.deepest = max(o.deepest, depth)
		case c == ']' || c == '}':
			depth--
			o.overclosed, ended = o.overclosed || depth < 0, ended || depth == 0
		case c == '/':
			o.slash = true
		}
	}
	o.open = !ended && (depth > 0 || inString || strings.TrimSpace(text) == "")
	return o
}

// IsCompact reports whether the entry has no white space outside its strings, but for a line's end.
func (e Entry) IsCompact() bool { return !outline(strings.TrimRight(e.Text, "\r\n")).spaced }
