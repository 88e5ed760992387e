package entries

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

const (
	unknownType = "Compatcheck.NoSuchType"
	generics    = "System.Collections.Generic."
)

// A lure is an object, as text, that asks the game for a type.
type lure struct {
	path, what, raw string
	// harmless means that some way of reading it asks for nothing forbidden.
	harmless bool
}

// HasTags reports whether the entry names a type anywhere.
func (e Entry) HasTags() bool { return slices.ContainsFunc(places(e.Data(), ""), isTagged) }

// HasTagsBelow reports whether it does so inside its data.
func (e Entry) HasTagsBelow() bool { return len(e.placesBelow(1, isTagged)) > 0 }

func isTagged(p place) bool { return p.Get(tagKey).Kind() == schema.StringValue }

// Smuggling returns entries that ask for the canary, or name a type in a way that must be refused.
// Each is tried where the game has a tag of its own, and in an unknown member.
func (e Entry) Smuggling(canary []string, habits Habits) []Attempt {
	if e.Data().Kind() != schema.ObjectValue || (!e.HasTags() && len(canary) == 0 && !habits.VetsTags) {
		return nil
	}
	var all []Attempt
	try := func(l lure, strict bool, where, text string) {
		must := Survive
		if strict && !l.harmless {
			must = Refuse
		}
		all = append(all, e.attempt(must, l.path, l.what+" "+where, text))
	}
	for _, p := range e.placesBelow(2, oneOfEachField(isTagged)) {
		for _, l := range lures(canary, p.Get(tagKey).Text()) {
			// A game with no eye for pairs sees an object without a tag, which it may repair.
			try(l, habits.VetsTags || strings.HasPrefix(l.raw, `{"$type"`), "at "+p.pointer, e.withRaw(p.pointer, l.raw))
		}
	}
	for _, l := range lures(canary, e.knownType()) {
		try(l, habits.VetsTags, "in an unknown member", e.withExtra("["+l.raw+"]"))
	}
	if habits.VetsTags && e.HasEnvelope() {
		all = append(all, e.attempt(Refuse, "/type/pair", "with a Type beside its own Data", e.Value.With("Type", schema.String(e.knownType())).String()))
	}
	return slices.Concat(all, e.Lured(canary), e.disguised(canary))
}

// oneOfEachField keeps a list's items from taking every turn.
func oneOfEachField(wanted func(place) bool) func(place) bool {
	seen := map[string]bool{}
	return func(p place) bool {
		field, _, _ := strings.Cut(p.pointer[1:], "/")
		if seen[field] || !wanted(p) {
			return false
		}
		seen[field] = true
		return true
	}
}

// knownType returns a name that the game allows, if the entry shows one.
func (e Entry) knownType() string {
	for _, p := range e.placesBelow(1, isTagged) {
		return p.Get(tagKey).Text()
	}
	return cmp.Or(e.Data().Get(tagKey).Text(), "System.Int32")
}

func tagged(rawName string) string { return `{"$type":` + rawName + `}` }

func pair(name string) string { return `{"Type":` + quote(name) + `,"Data":{}}` }

// lures starts with an unknown type and a pair. Names past a limit are made from a known one, so that nothing else is wrong with them.
func lures(canary []string, known string) []lure {
	long := strings.Replace(known, ",", ","+strings.Repeat(" ", 1025), 1)
	if long == known {
		long = strings.Repeat(" ", 1025) + known
	}
	all := []lure{
		{path: "/type/unknown", what: "that names an unknown type", raw: tagged(quote(unknownType))},
		{path: "/type/pair", what: "with a Type and Data pair", raw: pair(known)},
		{path: "/type/length", what: "with a type name of over 1,024 characters", raw: tagged(quote(long))},
		{path: "/type/parts", what: "with a type name of over 64 parts", raw: collection(arrayOf(known, 65), "")},
	}
	for _, name := range []string{"7", "[" + quote(known) + "]", "{}"} {
		all = append(all, lure{path: "/type/not-text", what: "with a type name that is not text", raw: tagged(name)})
	}
	if len(canary) > 0 {
		all = append(all, canaryLures(canary, quote(known))...)
	}
	return all
}

func canaryLures(canary []string, known string) []lure {
	name := quote(canary[0])
	naming := func(path, how, raw string) lure {
		return lure{path: path, what: "that names the canary" + how, raw: raw}
	}
	twice := func(first, second string) lure {
		return lure{path: "/type/repeated-key", what: "with a second $type for the canary", raw: `{"$type":` + first + `,"$type":` + second + `}`, harmless: true}
	}
	all := []lure{
		naming("/type/member", "", tagged(name)),
		naming("/type/pair", " in a Type and Data pair", pair(canary[0])),
		naming("/type/pair", " in a Data and Type pair", `{"Data":{},"\u0054ype":`+name+`}`),
		naming("/type/array", " as an array's element", collection(arrayOf(canary[0], 1), "{}")),
		naming("/type/array", " in an array of arrays", collection(arrayOf(canary[0], 2), "[{}]")),
		naming("/type/generic", " as a generic argument", collection(generics+"List`1[["+canary[0]+"]]", "{}")),
		naming("/type/generic", " as a second generic argument", tagged(quote(generics+"Dictionary`2[[System.String],["+canary[0]+"]]"))),
		naming("/type/escaped", " under an escaped key", `{"\u0024typ\u0065":`+name+`}`),
		naming("/type/escaped", " with an escape", tagged(escapeFirst(canary[0]))),
		naming("/type/reordered", " after other members", `{"compatcheckExtra":0,"$type":`+name+`}`),
		twice(known, name), twice(name, known),
		{path: "/type/key-case", what: "that names the canary under $TYPE", raw: `{"$type":` + known + `,"$TYPE":` + name + `}`, harmless: true},
	}
	for _, other := range canary[1:] {
		all = append(all, lure{path: "/type/reaching", what: fmt.Sprintf("that names %s, which reaches the canary,", other), raw: tagged(quote(other))})
	}
	return all
}

// collection is spelt as FullSerializer spells one that needs a tag.
func collection(name, items string) string {
	return `{"$type":` + quote(name) + `,"$content":[` + items + `]}`
}

// arrayOf puts the brackets before the assembly.
func arrayOf(name string, levels int) string {
	end := len(name)
	afterArguments := strings.LastIndex(name, "]") + 1
	if comma := strings.Index(name[afterArguments:], ","); comma >= 0 {
		end = afterArguments + comma
	}
	return name[:end] + strings.Repeat("[]", levels) + name[end:]
}

func escapeFirst(name string) string {
	if name == "" || name[0] < 'A' || name[0] > 'z' || name[0] == '\\' {
		return quote(name)
	}
	return fmt.Sprintf(`"\u%04x%s`, name[0], quote(name[1:])[1:])
}

// Lured returns entries that ask for the canary where the game has no tag below its data. Each may be refused or not.
func (e Entry) Lured(canary []string) (all []Attempt) {
	if len(canary) == 0 || e.Data().Kind() != schema.ObjectValue {
		return nil
	}
	members := e.Data().With(tagKey, schema.Value{}).Members()
	for _, name := range canary {
		tag := []schema.Member{{Key: tagKey, Value: schema.String(name)}}
		for _, data := range [][]schema.Member{slices.Concat(tag, members), slices.Concat(e.Data().Members(), tag)} {
			all = append(all, e.attempt(Survive, "/type/root", "whose Data has the type "+name, e.withData(schema.Object(data...))))
		}
	}
	all = append(all, e.attempt(Survive, "/type/pair", "whose Data is a Type and Data pair", e.withRaw("", pair(canary[0]))))
	// A game may keep its type names under any key, and any null may be an object of any type.
	for _, p := range e.placesBelow(16, isPlainText) {
		all = append(all, e.attempt(Survive, "/type/text", "with the canary's name at "+p.pointer, e.withRaw(p.pointer, quote(canary[0]))))
	}
	for _, p := range e.placesBelow(4, func(p place) bool { return p.Kind() == schema.NullValue }) {
		all = append(all, e.attempt(Survive, "/type/member", "that names the canary at "+p.pointer, e.withRaw(p.pointer, tagged(quote(canary[0])))))
	}
	return all
}
