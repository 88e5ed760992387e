package hostile

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

const (
	// prototypeMark starts a canary's name that is no type, but a member which the game watches for on JavaScript's Object.prototype.
	prototypeMark = "__proto__."
	pollution     = "canary-prototype-"
)

// IsPollution reports whether the mutation tries to give every object in a JavaScript game a member.
func (m Mutation) IsPollution() bool { return strings.HasPrefix(m.Name, pollution) }

// splitCanaries tells the names of types from that of a member of the prototype, of which one is enough.
func splitCanaries(canaries []string) (types []string, member string) {
	for _, name := range canaries {
		if rest, isMember := strings.CutPrefix(name, prototypeMark); isMember {
			member = rest
		} else {
			types = append(types, name)
		}
	}
	return types, member
}

// pollutingEdits give an object each key by which a deep merge reaches Object.prototype.
func (s *site) pollutingEdits(member string) []Edit {
	if member == "" || s.value.Kind() != schema.ObjectValue {
		return nil
	}
	planted := schema.Object().With(member, schema.Bool(true))
	var all []Edit
	for _, c := range []change{
		{name: "proto", words: "__proto__", part: s.value.With("__proto__", planted)},
		{name: "constructor", words: "constructor.prototype", part: s.value.With("constructor", schema.Object().With("prototype", planted))},
	} {
		c.name, c.words = pollution+c.name, fmt.Sprintf("the member %q under %s", member, c.words)
		e := s.edit(c)
		e.Canary = true
		all = append(all, e)
	}
	return all
}
