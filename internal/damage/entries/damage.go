package entries

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// Edited returns entries that a game may refuse or repair: each mutation that fits each of its values.
func (e Entry) Edited() []Attempt { return e.edited("/damage", hostile.Edits(nil, e.Data())) }

// Mistyped returns only those with a value of the wrong type, which make a load fail at that value.
func (e Entry) Mistyped() []Attempt {
	return e.edited("/damage", slices.DeleteFunc(hostile.Edits(nil, e.Data()), func(edit hostile.Edit) bool { return edit.Name != "wrong-type" }))
}

func (e Entry) edited(path string, edits []hostile.Edit) []Attempt {
	all := make([]Attempt, len(edits))
	for i, edit := range edits {
		all[i] = e.attempt(Survive, path, edit.What, e.withRaw("", string(edit.JSON(e.Data()))))
	}
	return all
}

// damaged leaves it to Classify to say which of these must be refused.
func (e Entry) damaged(damage []hostile.Damage) []Attempt {
	var all []Attempt
	for _, d := range damage {
		all = append(all, e.attempt(Survive, "/damage", d.What, string(d.Make())))
	}
	return all
}

// disguised asks for the canary in the ways that a hostile save does, at the root of the data and in each object below it.
func (e Entry) disguised(canary []string) []Attempt {
	edits := hostile.Smuggling(nil, e.Data(), canary[:min(len(canary), 1)])
	return e.edited("/type/member", slices.DeleteFunc(edits, func(edit hostile.Edit) bool {
		return edit.Pointer == "" && edit.Part.Get(tagKey).Equal(schema.String(canary[0])) // Lured has it
	}))
}

// Envelopes returns entries whose GUID or whose data as a whole is not what the game wrote.
func (e Entry) Envelopes(otherGUID string) []Attempt {
	if !e.HasEnvelope() {
		return nil
	}
	var all []Attempt
	// Classify finds the GUID wanting in these.
	for _, guid := range []schema.Value{schema.String(otherGUID), schema.String(e.GUID() + "0"), schema.String(""), schema.Null(), schema.Int(1), {}} {
		all = append(all, e.attempt(Survive, "/guid", "with another GUID", e.Value.With(e.guidKey, guid).String()))
	}
	other := schema.Member{Key: e.guidKey, Value: schema.String(otherGUID)}
	reversed := slices.Clone(e.Value.Members())
	slices.Reverse(reversed)
	all = append(all,
		e.attempt(Survive, "/damage", "with two GUIDs", schema.Object(append(slices.Clone(reversed), other)...).String()),
		e.attempt(Survive, "/damage", "with its GUID last", schema.Object(reversed...).String()))
	if e.Data().Kind() != schema.ObjectValue {
		return all
	}
	for _, data := range []schema.Value{schema.List(), schema.String("text"), schema.Int(1)} {
		all = append(all, e.attempt(Refuse, "/data", "whose Data is "+data.Brief(), e.withData(data)))
	}
	// Without type tags, null may fairly stand for an object with nothing set.
	typeless := Survive
	if e.Data().Get(tagKey).Exists() {
		typeless = Refuse
		all = append(all, e.attempt(Accept, "/data", "whose Data has no $type", e.withData(e.Data().With(tagKey, schema.Value{}))))
	}
	return append(all,
		e.attempt(typeless, "/data", "whose Data is null", e.withData(schema.Null())),
		e.attempt(typeless, "/data", "with no Data", e.withData(schema.Value{})))
}

// Malformed returns texts that are broken, and texts that only look it.
func (e Entry) Malformed(habits Habits) []Attempt {
	text := strings.TrimSpace(e.Text)
	// Classify gives these their demands, if the entry is JSON.
	all := e.damaged(hostile.ByteDamage([]byte(text), nil))
	for _, broken := range []string{
		text + "]", text + "}", text + "}{", "]" + text, text + "/", text + "// note\n", "/* note */" + text, "[/]",
	} {
		all = append(all, e.attempt(Survive, "/damage", "that is damaged", broken))
	}
	if e.Data().Kind() != schema.ObjectValue {
		return all
	}
	for _, raw := range []string{"/1", "/* note */ 1", `"\\"/* note */`} {
		all = append(all, e.attempt(Survive, "/damage", "that is damaged", e.withExtra(raw)))
	}
	if habits.SkipsUnknown {
		for _, inside := range []string{"a/b // c /* d", "]]]]}}}}", `\"]]]] /\`, strings.Repeat("[{", 150)} {
			all = append(all, e.attempt(Accept, "/string", "with brackets or slashes inside a string", e.withExtra(quote(inside))))
		}
	}
	return all
}

// Large returns texts on both sides of each limit, and far past them.
func (e Entry) Large(limits Limits, habits Habits) []Attempt {
	var all []Attempt
	if limits.Length > length(e.Text) && e.Value.Exists() {
		all = e.long(limits.Length, habits)
	}
	if e.Data().Kind() != schema.ObjectValue {
		return all
	}
	around := 1
	if e.HasEnvelope() {
		around = 2
	}
	nested := func(must Must, depth int, open, end string) Attempt {
		raw := strings.Repeat(open, depth-around) + "0" + strings.Repeat(end, depth-around)
		return e.attempt(must, "/limit/depth", fmt.Sprintf("that nests %d levels deep", depth), e.withExtra(raw))
	}
	for _, brackets := range [][2]string{{"[", "]"}, {`{"a":`, "}"}} {
		if limits.Depth >= around && habits.SkipsUnknown {
			all = append(all, nested(Accept, limits.Depth, brackets[0], brackets[1]))
		}
		if limits.Depth >= around {
			all = append(all, nested(Refuse, limits.Depth+1, brackets[0], brackets[1]))
		}
	}
	all = append(all, nested(Survive, 1_000_000, "[", "]"))
	// A size of a few kilobytes leaves out its deepest texts, which the one above stands for.
	return append(all, e.damaged(hostile.SyntaxDamage(&json.Definition, []byte(e.Text), hostile.Limits{Size: len(e.Text) + 4096, Depth: limits.Depth}))...)
}

// long pads with white space. A few astral characters make the text longer in bytes
// and shorter in characters than in UTF-16 units, so that one pair tests how it is counted.
func (e Entry) long(limit int, habits Habits) []Attempt {
	const astral = `"😀😀😀😀"`
	text := e.Text
	if habits.SkipsUnknown && length(e.withExtra(astral)) <= limit {
		text = e.withExtra(astral)
	}
	padded := func(must Must, text string, units int) Attempt {
		what := fmt.Sprintf("of %d UTF-16 units, where the limit is %d", units, limit)
		return e.attempt(must, "/limit/length", what, text+strings.Repeat(" ", max(0, units-length(text))))
	}
	all := []Attempt{padded(Accept, text, limit), padded(Refuse, text, limit+1)}
	if !habits.SkipsUnknown {
		// The game may refuse such a name for reasons of its own, so only the refusal can be asked for.
		for _, p := range e.placesBelow(1, isPlainText) {
			all = append(all, padded(Refuse, e.withRaw(p.pointer, astral), limit+1))
		}
	}
	return all
}

func isPlainText(p place) bool {
	return p.Kind() == schema.StringValue && !strings.HasSuffix(p.pointer, "/"+tagKey)
}
