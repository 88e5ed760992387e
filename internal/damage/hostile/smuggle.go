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

const usualTag = "$type"

// Smuggling returns edits that ask for a canary type: in every struct, and wherever the save
// chooses a type in each disguise and by each of its other names. The type may be nil.
func Smuggling(t *schema.Type, v schema.Value, canaries []string) []Edit {
	var all []Edit
	for _, s := range sitesOf(t, v) {
		for i, name := range canaries {
			changes := s.smugglingChanges(name)
			if i > 0 {
				changes = slices.DeleteFunc(changes, func(c change) bool {
					return c.name != "member-tag" && (c.name != "tag" || !s.is(schema.KindAny, schema.KindUnion))
				})
			}
			for j := range changes {
				changes[j].isCanary = true
				changes[j].name = "canary-" + changes[j].name
				if i > 0 {
					changes[j].name += "-" + strconv.Itoa(i+1)
				}
				changes[j].words = fmt.Sprintf("the type %q named %s", name, changes[j].words)
			}
			all = append(all, s.edits(changes)...)
		}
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
