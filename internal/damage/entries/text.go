package entries

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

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
