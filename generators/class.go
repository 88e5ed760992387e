package generators

import (
	"encoding/base64"
	"fmt"
	"math"
	"math/rand"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/schema"
)

// Lengths just past what one and two bytes can count or index.
const (
	long = 1<<8 + 1
	huge = 1<<16 + 1
)

func leafClasses(s *site) (core, others []class) {
	t := s.typ
	switch {
	case s.custom != nil:
		return []class{{draw: s.drawCustom}}, nil
	case s.listed != nil:
		for _, v := range s.listed {
			c := fixed(v, edge)
			if member := t.ChoiceOf(v); member != nil {
				c.name, c.role = member.Name, choice
			} else if len(t.ContentIDs) > 0 {
				c.role = choice
			}
			core = append(core, c)
		}
		return withoutRepeats(core, nil)
	case t.Kind == schema.KindString || t.Kind == schema.KindBytes:
		return withoutRepeats(textClasses(t))
	case t.Kind == schema.KindTime:
		return timeClasses(), nil
	}
	return numberClasses(t)
}

// listedValues returns the values of a type that has only a few.
func listedValues(t *schema.Type) []schema.Value {
	switch {
	case t.Const.Exists():
		return []schema.Value{t.Const}
	case len(t.ContentIDs) > 0:
		return t.ContentIDs
	case len(t.Usual()) > 0:
		return t.Usual()
	case len(t.Values) > 0:
		return t.Values
	case t.Kind == schema.KindBool:
		return []schema.Value{schema.Bool(false), schema.Bool(true)}
	case t.Kind == schema.KindAny:
		return []schema.Value{schema.Null(), schema.Bool(true), schema.Float(1.5), schema.String("a")}
	}
	var members []schema.Value
	for i := range t.Choices {
		members = append(members, t.Stored(&t.Choices[i]))
	}
	return members
}

// drawCustom gives null for a generator that will not give a value, which validation then reports.
func (s *site) drawCustom(b *builder) schema.Value {
	const tries = 100
	parameters := &gopter.GenParameters{MaxSize: 8, Rng: rand.New(rand.NewSource(b.rng.Int64()))}
	for range tries {
		drawn, _ := s.custom(parameters).Retrieve()
		if v, ok := drawn.(schema.Value); ok {
			return v
		}
	}
	return schema.Null()
}

func allowedLengths(t *schema.Type) schema.Range {
	switch {
	case t.Kind == schema.KindSlots:
		return schema.Range{Min: len(t.SlotNames), Max: len(t.SlotNames)}
	case t.SeenLength != nil:
		return *t.SeenLength
	case t.Length != nil:
		return *t.Length
	case t.Wire == "uint8":
		return schema.Range{Max: math.MaxUint8}
	case t.Wire == "uint16":
		return schema.Range{Max: math.MaxUint16}
	}
	return schema.Range{Max: schema.NoMaxLength}
}

// text returns s as a string or as bytes, cut or padded to an allowed length.
func text(t *schema.Type, s string) schema.Value {
	allowed := allowedLengths(t)
	if t.Kind == schema.KindBytes {
		s = s[:min(len(s), allowed.Max)] + strings.Repeat("\x00", max(0, allowed.Min-len(s)))
		return schema.String(base64.StdEncoding.EncodeToString([]byte(s)))
	}
	if allowed.Min > 0 || len(s) > allowed.Max {
		runes := []rune(s)
		s = string(runes[:min(len(runes), allowed.Max)]) + strings.Repeat("a", max(0, allowed.Min-len(runes)))
	}
	return schema.String(s)
}

func textClasses(t *schema.Type) (core, others []class) {
	named := func(name, s string) class { return class{name: name, value: text(t, s), role: edge} }
	word := func(b *builder) schema.Value {
		var room [10]byte
		letters := room[:1+b.rng.IntN(len(room))]
		for i := range letters {
			letters[i] = byte('a' + b.rng.IntN(26))
		}
		return text(t, b.letters.Copy(letters))
	}
	repeat := func(b *builder) schema.Value { return text(t, b.earlierText()) }
	core = []class{named("empty", ""), {draw: word}, {draw: word}}
	if t.Kind == schema.KindBytes {
		core = append(core, named("NUL", "\x00a\x00"), named("not UTF-8", "\xfb\xff\xfe\r\n"))
	} else {
		core = append(core, class{draw: repeat}, named("spaces at its ends", " Ab "), named("quotes", `a"b'c\d`),
			named("accents", "Zoë ßİ 勇者"), named("beyond the BMP", "a🐉𝄞"), named("digits", "007"))
		others = []class{
			named("NUL", "a\x00b"), named("line ends", "a\r\nb\tc\n"), named("brackets and slashes", "]}[{/<&>,:;=|%s"),
			named("a keyword", "null"), named("a number", "1.50"), named("combining marks", "e\u0301\u2028"),
		}
	}
	allowed := allowedLengths(t)
	for _, length := range []int{long, huge, allowed.Max} {
		if allowed.Min < length && length <= min(allowed.Max, 16*huge) {
			c := named(fmt.Sprintf("%d long", length), strings.Repeat("abcdefg", length/7+1)[:length])
			c.huge = length > 4*long
			others = append(others, c)
		}
	}
	return core, others
}

func timeClasses() []class {
	var classes []class
	for _, instant := range []string{
		"0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "1969-12-31T23:59:59Z", "2024-02-29T12:30:45.123456789Z",
		"2021-10-31T02:30:00+05:30", "2038-01-19T03:14:08Z", "9999-12-30T23:59:59Z",
	} {
		classes = append(classes, fixed(schema.String(instant), edge))
	}
	return append(classes, class{draw: func(b *builder) schema.Value { return nthTime(b.rng.IntN(10000)) }})
}

func nthTime(n int) schema.Value {
	return schema.String(time.Unix(1e9+int64(n)*90061, 0).UTC().Format(time.RFC3339))
}

// nth returns the nth of a run of different values for a leaf, or false past their end.
func (s *site) nth(n int) (schema.Value, bool) {
	switch t := s.typ; {
	case s.custom != nil:
		const mostTried = 1000
		return s.drawCustom(newPlainBuilder(simplest{}, 0, uint64(n))), n < mostTried
	case s.classes[s.core-1].value.Exists() && s.listed != nil:
		// The first is the simplest, and the one most easily taken for a default.
		return s.classes[(n+1)%s.core].value, n < s.core
	case t.Kind == schema.KindTime:
		return nthTime(n), true
	case t.Kind == schema.KindString || t.Kind == schema.KindBytes:
		digits, allowed := strconv.FormatInt(int64(n), 36), allowedLengths(t)
		if len(digits) < allowed.Max {
			digits = "s" + digits
		}
		return text(t, strings.Repeat("_", max(0, allowed.Min-len(digits)))+digits), len(digits) <= allowed.Max
	}
	return nthNumber(s.typ, n)
}

// variety returns how many different values a site has, or more.
func (s *site) variety() int {
	if s.shape != leaf || s.custom != nil || len(s.classes) == 0 {
		return schema.NoMaxLength
	}
	if s.listed != nil {
		return s.core
	}
	if r := floatInterval(s.typ); s.typ.Kind.IsInteger() && r.high-r.low < huge {
		return int(r.high-r.low) + 1
	}
	return schema.NoMaxLength
}

// mostItems returns how long a list or set can get before its items or their ids must repeat.
func (s *site) mostItems() int {
	items := s.parts[0]
	unique := items.typ.IDField()
	if len(s.typ.ItemKey) == 1 {
		unique = items.typ.Field(s.typ.ItemKey[0])
	}
	if i := slices.Index(items.typ.Fields, unique); items.shape == record && i >= 0 && i < len(items.parts) {
		return items.parts[i].variety()
	}
	if s.typ.Kind == schema.KindSet {
		return items.variety()
	}
	return schema.NoMaxLength
}

func lengthClasses(t *schema.Type, mostItems int) (core, others []class) {
	allowed := allowedLengths(t)
	if t.SeenLength != nil && t.Length == nil {
		allowed.Min = min(allowed.Min, mostItems)
	}
	allowed.Max = max(allowed.Min, min(allowed.Max, mostItems))
	within := func(n int) int { return min(max(n, allowed.Min), allowed.Max) }
	named := func(n int) class {
		return class{name: fmt.Sprintf("%d items", n), count: n, role: edge, huge: n > max(allowed.Min, 4*long)}
	}
	core = []class{named(allowed.Min)}
	if allowed.Min == allowed.Max {
		return core, nil
	}
	for _, n := range []int{1, 2, 3, 1, 2, 5, 1, 2, 3, 8} {
		core = append(core, class{count: within(allowed.Min + n)})
	}
	core[1] = named(core[1].count)
	for _, n := range []int{long, huge} {
		if core[1].count < n && n < allowed.Max {
			others = append(others, named(n))
		}
	}
	if core[1].count < allowed.Max && allowed.Max <= 2*huge {
		others = append(others, named(allowed.Max))
	}
	return core, others
}
