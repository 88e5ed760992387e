// Package entries makes the texts that a game's Apply is tried with, from an entry that the game captured.
//
// A finding's path names the attempt, and Apply must:
//
//   - take an entry exactly at a limit, and refuse one past it (/limit/length, /limit/depth);
//   - take brackets and slashes inside a string (/string), and refuse broken syntax (/malformed/...);
//   - refuse another GUID, none, or one that is not text (/guid);
//   - refuse Data that is not an object, and take Data without its $type (/data);
//   - refuse the canary in any disguise (/type/member, array, generic, reaching, escaped, reordered);
//   - refuse a type name that is unknown, too long or not text, and a Type and Data pair (/type/unknown, length, parts, not-text,
//     pair);
//   - not build the canary, though it may take the entry (/type/root, repeated-key, key-case, text);
//   - refuse or repair any other damage (/damage).
//
// A game may refuse unknown members or pass over them unread, and may refuse an entry that links to an object which is not there.
package entries

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// Must is what a game has to do with a text. Whatever it is, the game has to survive it.
type Must string

// The demands.
const (
	Survive Must = "" // refuse it or take it
	Accept  Must = "accept"
	Refuse  Must = "refuse"
)

// An Attempt is one text for one object. Only Object and Text are required.
type Attempt struct {
	// Object is an ID.
	Object string
	Text   string
	Must   Must
	// Path sorts attempts by what they test, as in /limit/depth. It is a finding's path.
	Path string
	// What ends the words "an entry".
	What string
}

// Sort returns the first part of the path.
func (a Attempt) Sort() string {
	sort, _, _ := strings.Cut(strings.TrimPrefix(a.Path, "/"), "/")
	return sort
}

// Detail returns the attempt as a case stores it.
func (a Attempt) Detail() schema.Value {
	const mostPlain = 16 << 10
	key, text := "entry", a.Text
	if len(text) > mostPlain || !utf8.ValidString(text) {
		key, text = "entryGzip", pack(text)
	}
	detail := schema.Object()
	for _, member := range [][2]string{{"object", a.Object}, {"must", string(a.Must)}, {"path", a.Path}, {"what", a.What}, {key, text}} {
		detail = detail.With(member[0], schema.String(member[1]))
	}
	return detail
}

// FromDetail is the reverse of [Attempt.Detail].
func FromDetail(detail schema.Value) (Attempt, error) {
	text := func(key string) string { return detail.Get(key).Text() }
	a := Attempt{Object: text("object"), Text: text("entry"), Must: Must(text("must")), Path: text("path"), What: text("what")}
	var err error
	if detail.Get("entry").Kind() != schema.StringValue {
		a.Text, err = unpack(text("entryGzip"))
	}
	if err != nil || a.Object == "" {
		return a, errors.New("the stored case needs an object, and an entry as text or as gzip in base64")
	}
	return a, nil
}

func pack(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func unpack(packed string) (string, error) {
	const most = 1 << 30
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(r, most))
	return string(text), err
}

// Habits are choices that a sound game is free to make. They decide what it can be held to.
type Habits struct {
	// SkipsUnknown means that a member which the game does not know is no cause for refusal.
	SkipsUnknown bool
	// VetsTags means that the game looks at type tags even in such a member, where they could build nothing.
	VetsTags bool
}

// Probes returns the texts that show a game's habits. The first is the entry itself.
func (e Entry) Probes(canary []string) []Attempt {
	probes := []Attempt{e.attempt(Survive, "/entry", "that the game captured", e.Text)}
	if e.Data().Kind() != schema.ObjectValue {
		return probes
	}
	probes = append(probes, e.attempt(Survive, "/damage", "with an unknown member", e.withExtra(`{"a":[1]}`)))
	for _, l := range lures(nil, e.knownType())[:2] {
		probes = append(probes, e.attempt(Survive, l.path, l.what, e.withExtra(l.raw)))
	}
	if len(canary) > 0 {
		probes = append(probes, e.attempt(Survive, "/type/member", "that names the canary", e.withExtra(tagged(quote(canary[0])))))
	}
	return probes
}

// HabitsFrom reads which of the probes the game took, and which it refused.
func HabitsFrom(probes, taken, refused []Attempt) Habits {
	if len(probes) < 2 || !slices.Contains(taken, probes[1]) {
		return Habits{}
	}
	return Habits{SkipsUnknown: true, VetsTags: len(refused) > 0}
}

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
