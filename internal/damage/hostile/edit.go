package hostile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// An Edit is a mutation of a value. It asks only to be survived.
type Edit struct {
	Mutation
	// Pointer is the place that changes, and Part what goes there: the zero Value removes it.
	Pointer string
	Part    schema.Value
	// Site names the place in the same way in every version, as in "Chest.loot/*".
	Site string
	// Type and Field are those of the place, if there is a schema.
	Type  *schema.Type
	Field *schema.Field

	// isEscaped means that Part has a key with [escapeMark].
	isEscaped bool
}

// Apply returns the edited value.
func (e Edit) Apply(v schema.Value) schema.Value { return v.WithAt(e.Pointer, e.Part) }

// JSON returns the edited value as text, with any key that the edit escapes spelt so.
func (e Edit) JSON(v schema.Value) []byte { return withEscapes(e.Apply(v).AppendJSON(nil)) }

// Overlaps reports whether one of two edits is inside the other.
func (e Edit) Overlaps(other Edit) bool {
	return strings.HasPrefix(e.Pointer+"/", other.Pointer+"/") || strings.HasPrefix(other.Pointer+"/", e.Pointer+"/")
}

// Edits returns, for each field that v has, every mutation that fits its type.
// With a nil type they go by the values alone.
func Edits(t *schema.Type, v schema.Value) []Edit {
	var all []Edit
	for _, s := range sitesOf(t, v) {
		for _, c := range slices.Concat(s.shapeChanges(), s.leafChanges(), s.containerChanges(), s.referenceChanges()) {
			all = append(all, s.edit(c))
		}
	}
	return all
}

// A change is an edit without its place. If it has no words of its own, its part speaks for it.
type change struct {
	name, words string
	part        schema.Value
	// at is where the part goes, if not at the site.
	at        *site
	isEscaped bool
}

func to(name string, part schema.Value) change { return change{name: name, part: part} }

func (s *site) edit(c change) Edit {
	what := fmt.Sprintf("with %s at %s", cmp.Or(c.words, c.part.Brief()), cmp.Or(s.pattern, "its root"))
	return Edit{
		Mutation: Mutation{Name: c.name, Pattern: s.pattern, What: what, Demand: MustSurvive},
		Pointer:  cmp.Or(c.at, s).pointer, Part: c.part, Site: s.name, Type: s.typ, Field: s.field, isEscaped: c.isEscaped,
	}
}

func (s *site) shapeChanges() []change {
	var changes []change
	if s.isMember {
		changes = append(changes, change{name: "missing", words: "nothing"})
	}
	if !s.nullable && s.value.Kind() != schema.NullValue {
		changes = append(changes, to("null", schema.Null()))
	}
	if s.is(schema.KindAny) {
		return changes
	}
	otherType, otherShape := schema.Int(7), schema.List(schema.Int(7))
	switch s.value.Kind() {
	case schema.BoolValue, schema.IntValue, schema.FloatValue:
		otherType = schema.String("x")
		if !s.is(schema.KindRef, schema.KindEnum) {
			return append(changes, to("wrong-type", otherType)) // what is never looked up fails alike on a list
		}
	case schema.ListValue:
		otherShape = schema.Object().With("x", schema.Int(7))
	}
	return append(changes, to("wrong-type", otherType), to("wrong-shape", otherShape))
}

func (s *site) containerChanges() []change {
	items, members := s.value.Items(), s.value.Members()
	switch {
	case s.is(schema.KindAny):
		return nil
	case s.is(schema.KindUnion):
		return s.tagChanges()
	case len(items) > 0:
		return s.listChanges(items)
	case len(members) == 0 || (s.is(schema.KindStruct) && s.parent != nil):
		return nil
	}
	changes := []change{{name: "duplicate-key", words: "a repeated key", part: schema.Object(slices.Concat(members, members[:1])...)}}
	switch {
	case s.parent == nil:
		changes = append(changes, change{name: "unknown-member", words: "an unknown member", part: s.value.With(strangeKey, schema.Int(7))})
	case s.is(schema.KindMap):
		for _, key := range (&site{typ: s.typ.Key, value: s.typ.Key.KeyValue(members[0].Key)}).keyChanges() {
			part := schema.Object(slices.Concat([]schema.Member{{Key: key.part.Key(), Value: members[0].Value}}, members[1:])...)
			changes = append(changes, change{name: key.name + "-key", words: "the key " + cmp.Or(key.words, key.part.Brief()), part: part})
		}
	}
	return changes
}

func (s *site) keyChanges() []change {
	changes := slices.Concat(s.leafChanges(), s.referenceChanges())
	if s.value.Kind() != schema.StringValue {
		changes = append(changes, to("wrong-type", schema.String("x")))
	}
	return changes
}

func (s *site) listChanges(items []schema.Value) []change {
	const longestLimit = 1 << 16
	changes := []change{to("emptied", schema.List())}
	if s.is(schema.KindSlots) {
		return changes // one too many is the business of the counts family
	}
	changes = append(changes, change{name: "duplicate-item", words: "the same item twice", part: schema.List(slices.Concat(items, items[:1])...)})
	if s.typ != nil && s.typ.Length != nil && s.typ.Length.Max < longestLimit {
		n := s.typ.Length.Max + 1
		changes = append(changes, change{name: "too-long", words: fmt.Sprintf("%d items", n), part: schema.List(slices.Repeat(items[:1], n)...)})
	}
	return changes
}

func (s *site) tagChanges() []change {
	var changes []change
	tagged := func(name, words string, tag schema.Value) {
		changes = append(changes, change{name: name, words: cmp.Or(words, fmt.Sprintf("%q: %s", s.typ.Tag, tag.Brief())), part: s.value.With(s.typ.Tag, tag)})
	}
	for _, c := range unknownChoices(s.typ) {
		tagged(c.name, "", c.part)
	}
	tagged("missing-tag", fmt.Sprintf("no %q", s.typ.Tag), schema.Value{})
	tagged("tag-not-text", "", schema.List(schema.Int(7)))
	if i := slices.IndexFunc(s.typ.Choices, func(c schema.Choice) bool { return !s.typ.Stored(&c).Equal(s.value.Get(s.typ.Tag)) }); i >= 0 {
		tagged("other-tag", "", s.typ.Stored(&s.typ.Choices[i]))
	}
	if !s.typ.Numbered {
		for _, c := range oddTypeNames() {
			tagged(c.name, "", c.part)
		}
	}
	return changes
}

const usualTag = "$type"

// Smuggling returns edits that ask for a canary type: in every struct, and wherever the save
// chooses a type in each disguise and by each of its other names. The type may be nil.
func Smuggling(t *schema.Type, v schema.Value, canaries []string) []Edit {
	canaries, member := splitCanaries(canaries)
	var all []Edit
	for _, s := range sitesOf(t, v) {
		for i, name := range canaries {
			for _, c := range slices.Concat(s.smugglingChanges(name), s.pythonChanges(name), s.javaChanges(name)) {
				if i > 0 {
					if isPlainest := c.name == "member-tag" || (c.name == "tag" && s.is(schema.KindAny, schema.KindUnion)); !isPlainest {
						continue
					}
					c.name += "-" + strconv.Itoa(i+1)
				}
				c.name, c.words = "canary-"+c.name, fmt.Sprintf("the type %q named %s", name, c.words)
				e := s.edit(c)
				e.Canary = true
				all = append(all, e)
			}
		}
		all = append(all, s.pollutingEdits(member)...)
	}
	return all
}

func (s *site) smugglingChanges(name string) []change {
	switch {
	case s.is(schema.KindAny):
		return disguises(usualTag, name, schema.Object())
	case s.is(schema.KindUnion):
		return disguises(s.typ.Tag, name, s.value)
	case s.value.Kind() != schema.ObjectValue:
		return nil
	}
	changes := disguises(usualTag, name, s.value)[:1]
	if s.parent != nil {
		return changes
	}
	for _, c := range disguises(usualTag, name, schema.Object()) {
		c.name, c.words, c.part = "member-"+c.name, c.words+", in an unknown member", s.value.With(strangeKey, c.part)
		changes = append(changes, c)
	}
	return changes
}

// disguises returns the ways to make an object name a type, the plainest first.
func disguises(tag, name string, object schema.Value) []change {
	rest := object.With(tag, schema.Value{}).Members()
	member := func(key, text string) []schema.Member { return []schema.Member{{Key: key, Value: schema.String(text)}} }
	join := func(parts ...[]schema.Member) schema.Value { return schema.Object(slices.Concat(parts...)...) }
	canary, innocent := member(tag, name), member(tag, cmp.Or(object.Get(tag).Text(), "System.Object"))
	plain := join(canary, rest)
	holding := func(container string) schema.Value {
		return join(member(tag, container)).With("$values", schema.List(plain)).With("$content", schema.List(plain))
	}
	return []change{
		{name: "tag", words: "in the tag", part: plain},
		{name: "last-tag", words: "in a tag that comes last", part: join(rest, canary)},
		{name: "second-tag", words: "in the second of two tags", part: join(innocent, canary, rest)},
		{name: "first-tag", words: "in the first of two tags", part: join(canary, innocent, rest)},
		{name: "escaped-tag", words: "in a tag with an escaped key", part: join(member(escapeMark+tag, name), rest), isEscaped: true},
		{name: "item", words: "in a list's item", part: schema.List(plain)},
		{name: "array", words: "as an array's element", part: holding(name + "[]")},
		{name: "generic", words: "as a generic argument", part: holding("System.Collections.Generic.List`1[[" + name + "]]")},
		{name: "pair", words: "in a Type and Data pair", part: join(member("Type", name)).With("Data", schema.Object())},
		{name: "easy-save", words: "in a __type and value pair", part: join(member("__type", name)).With("value", schema.Object())},
	}
}

func oddTypeNames() []change {
	const length, parts = 5000, 1000
	return []change{
		to("long-tag", schema.String(strings.Repeat("A", length))),
		to("nested-tag", schema.String(strings.Repeat("A`1[[", parts)+"A"+strings.Repeat("]]", parts))),
	}
}

// escapeMark starts a key whose first character is to be written as an escape, which a value cannot say.
const escapeMark = "\x01escaped:"

var markedKey = regexp.MustCompile(`\\u0001escaped:[ -~]?`)

func withEscapes(text []byte) []byte {
	return markedKey.ReplaceAllFunc(text, func(match []byte) []byte {
		if first := match[len(match)-1]; len(match) > len(`\u0001escaped:`) {
			return fmt.Appendf(nil, `\u%04x`, first)
		}
		return nil
	})
}
