package schema

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Marshal writes s as a schema file, which [Parse] reads back to the same types.
func (s *Schema) Marshal() []byte {
	s = s.withNames()
	w := &writer{}
	if s.Inferred {
		w.WriteString("inferred: true\n")
	}
	w.entry("", "root", "", s.Root, nil)
	named := slices.DeleteFunc(s.Types(), func(t *Type) bool { return t.Name == "" })
	if len(named) > 0 {
		w.WriteString("types:\n")
	}
	for _, t := range named {
		definition := *t
		definition.Name = ""
		w.entry("  ", t.Name, "", &definition, nil)
	}
	w.identities(s.Identities)
	return []byte(w.String())
}

type writer struct{ strings.Builder }

// entry writes "key: type", on one line unless the type has fields or arms.
func (w *writer) entry(indent, key, note string, t *Type, extra []string) {
	for line := range strings.Lines(note) {
		fmt.Fprintf(w, "%s# %s\n", indent, strings.Map(printableOrSpace, strings.TrimSpace(line)))
	}
	if t.Name != "" || (t.Kind != KindStruct && t.Kind != KindUnion) || len(t.Fields)+len(t.Choices) == 0 {
		fmt.Fprintf(w, "%s%s: %s\n", indent, quote(key), inPlace(t, extra, false))
		return
	}
	fmt.Fprintf(w, "%s%s:\n%s  %s:\n", indent, quote(key), indent, partsKey[t.Kind])
	for _, p := range t.parts() {
		w.entry(indent+"    ", p.name, p.note, p.typ, p.extra)
	}
	for _, pair := range slices.Concat(companionsOf(t), t.attributes(), extra) {
		fmt.Fprintf(w, "%s  %s\n", indent, pair)
	}
}

func printableOrSpace(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return ' '
}

// A part is a field or an arm, ready to write.
type part struct {
	name, note string
	typ        *Type
	extra      []string
}

var partsKey = map[Kind]string{KindStruct: "fields", KindUnion: "union"}

func (t *Type) parts() []part {
	var parts []part
	for _, f := range t.Fields {
		var extra pairs
		extra.flag("id", f.ID)
		extra.flag("volatile", f.Volatile)
		extra.flag("omittable", f.Omittable && !f.Absent.Exists())
		extra.value("absent", f.Absent)
		extra.value("default", f.Default)
		extra.word("was", f.Was)
		extra.word("from", f.From)
		extra.nested("entries", f.Entries.pairs())
		extra.word("is", f.Is)
		extra.word("check", f.Check)
		extra.word("file", f.File)
		extra.word("format", f.Format)
		t, bounds := f.withBounds()
		parts = append(parts, part{f.Name, f.Note, t, append(bounds, extra...)})
	}
	for _, arm := range t.Choices {
		var extra pairs
		extra.addIf(t.Numbered && !isOrdinal(t), "number", Int(arm.Number).String())
		parts = append(parts, part{arm.Name, arm.Note, arm.Type, extra})
	}
	return parts
}

// withBounds writes the bounds that are expressions, each with the fixed one that shares its key.
func (f *Field) withBounds() (*Type, pairs) {
	t := *f.Type
	var bounds pairs
	add := func(key, source string, fixed *Value) {
		if source != "" && fixed.Exists() && t.Name == "" {
			bounds.value(key, List(*fixed, String(source)))
			*fixed = Value{}
		} else {
			bounds.word(key, source)
		}
	}
	add("min", f.AtLeast, &t.Min)
	add("max", f.AtMost, &t.Max)
	return &t, bounds
}

func (e *Entries) pairs() (all pairs) {
	if e != nil {
		all.word("where", e.Where)
		all.word("key", e.Key)
		all.word("value", e.Value)
		all.word("merge", e.Merge)
		all.words("dropped", e.Dropped)
	}
	return all
}

func isOrdinal(t *Type) bool {
	for i, c := range t.Choices {
		if c.Number != int64(i) {
			return false
		}
	}
	return t.Numbered
}

// inPlace returns a type on one line: its spelling if that says all, else a mapping.
func inPlace(t *Type, extra []string, inFlow bool) string {
	all := extra
	if t.Name == "" {
		all = slices.Concat(companionsOf(t), t.attributes(), extra)
	}
	var head string
	switch {
	case t.Name != "" || !needsDefinition(t):
		if len(all) == 0 && !inFlow && !needsQuotes(strings.ReplaceAll(t.String(), ",", "")) {
			return t.String()
		}
		head = quote(t.String())
		if len(all) == 0 {
			return head
		}
		head = "type: " + head
	case t.Kind == KindEnum:
		head = "enum: " + enumMembers(t)
	case t.Kind == KindSlots:
		var initial pairs
		initial.value("default", t.SlotDefault)
		head = "slots: " + inPlace(t.Elem, initial, true)
	default:
		var parts pairs
		for _, p := range t.parts() {
			parts.add(quote(p.name), inPlace(p.typ, p.extra, true))
		}
		head = partsKey[t.Kind] + ": " + parts.mapping()
	}
	return append(pairs{head}, all...).mapping()
}

func needsDefinition(t *Type) bool {
	return t.Kind == KindStruct || t.Kind == KindUnion || t.Kind == KindEnum || t.Kind == KindSlots
}

func enumMembers(t *Type) string {
	if !t.Numbered || isOrdinal(t) {
		return wordList(t.choiceNames())
	}
	var members pairs
	for _, c := range t.Choices {
		members.value(quote(c.Name), Int(c.Number))
	}
	return members.mapping()
}

func companionsOf(t *Type) pairs {
	var all pairs
	all.word("tag", t.Tag)
	all.addIf(isOrdinal(t), "stored", "ordinal")
	all.flag("open", t.Open)
	all.addIf(t.Kind == KindSlots, "names", wordList(t.SlotNames))
	if t.Constants == nil {
		all.nested("replaced", t.replacedPairs())
	}
	all.words("dropped", t.Dropped)
	return all
}

func (t *Type) replacedPairs() (all pairs) {
	for _, name := range slices.Sorted(maps.Keys(t.Replaced)) {
		all.add(quote(name), quote(t.Replaced[name]))
	}
	return all
}

func (t *Type) attributes() pairs {
	var all pairs
	all.value("min", t.Min)
	all.value("max", t.Max)
	all.flag("nonfinite", t.NonFinite)
	all.span("length", t.Length)
	all.span("seenLength", t.SeenLength)
	all.word("wire", t.Wire)
	all.word("in", t.In)
	all.value("none", t.None)
	all.word("content", t.Content)
	all = append(all, t.constantPairs()...)
	all.words("key", t.ItemKey)
	all.words("always", t.Always)
	all.value("const", t.Const)
	all.values("values", t.Values)
	all.values("seen", t.Seen)
	if t.Key != nil && t.Key.Name == "" {
		all.nested("keys", t.Key.attributes())
	}
	if t.Elem != nil && t.Elem.Name == "" && t.Kind != KindSlots {
		all.nested("items", t.Elem.attributes())
	}
	return all
}

// pairs are the "key: value" entries of a mapping. Its methods leave out what is unset.
type pairs []string

func (p *pairs) add(key, text string) { *p = append(*p, key+": "+text) }

func (p *pairs) addIf(set bool, key, text string) {
	if set {
		p.add(key, text)
	}
}

func (p *pairs) flag(key string, set bool)        { p.addIf(set, key, "true") }
func (p *pairs) word(key, word string)            { p.addIf(word != "", key, quote(word)) }
func (p *pairs) words(key string, words []string) { p.addIf(len(words) > 0, key, wordList(words)) }
func (p *pairs) value(key string, v Value)        { p.addIf(v.Exists(), key, yamlValue(v)) }
func (p *pairs) values(key string, vs []Value)    { p.addIf(len(vs) > 0, key, yamlValue(List(vs...))) }
func (p *pairs) nested(key string, inner pairs)   { p.addIf(len(inner) > 0, key, inner.mapping()) }

func (p *pairs) span(key string, r *Range) {
	switch {
	case r == nil:
	case r.Min == r.Max:
		p.add(key, strconv.Itoa(r.Min))
	case r.Max >= NoMaxLength:
		p.add(key, fmt.Sprintf("[%d, null]", r.Min))
	default:
		p.add(key, fmt.Sprintf("[%d, %d]", r.Min, r.Max))
	}
}

func (p pairs) mapping() string { return "{" + strings.Join(p, ", ") + "}" }

func flowList(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func wordList(words []string) string { return flowList(mapped(words, quote)) }

func yamlValue(v Value) string { return string(appendYAML(nil, v)) }

func appendYAML(dst []byte, v Value) []byte {
	switch f, _ := v.Float(); {
	case v.Kind() == StringValue:
		return append(dst, quote(v.Text())...)
	case v.Kind() == ListValue:
		dst = append(dst, '[')
		for i, item := range v.Items() {
			dst = appendYAML(appendSeparator(dst, i), item)
		}
		return append(dst, ']')
	case v.Kind() == ObjectValue:
		dst = append(dst, '{')
		for i, m := range v.Members() {
			dst = append(appendSeparator(dst, i), quote(m.Key)+": "...)
			dst = appendYAML(dst, m.Value)
		}
		return append(dst, '}')
	case math.IsNaN(f):
		return append(dst, ".nan"...)
	case math.IsInf(f, 1):
		return append(dst, ".inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-.inf"...)
	}
	return v.AppendJSON(dst)
}

func appendSeparator(dst []byte, index int) []byte {
	if index > 0 {
		return append(dst, ", "...)
	}
	return dst
}

var (
	plainWord     = regexp.MustCompile(`^[A-Za-z_$][-A-Za-z0-9_$./<>+*]*( [-A-Za-z0-9_$./<>+*]+)*$`)
	reservedWords = []string{"true", "false", "null", "yes", "no", "on", "off"}
)

func needsQuotes(word string) bool {
	return !plainWord.MatchString(word) || slices.Contains(reservedWords, strings.ToLower(word)) ||
		strings.Contains(word, " -") || strings.Contains(word, "<<") || strings.Count(word, "<") != strings.Count(word, ">")
}

func quote(word string) string {
	if needsQuotes(word) {
		return strconv.Quote(word)
	}
	return word
}
