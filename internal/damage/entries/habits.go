package entries

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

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
