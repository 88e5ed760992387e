package generators

import (
	"fmt"

	"github.com/compatcheck/compatcheck/schema"
)

// mostValues bounds the simplest value of any type in a schema. Several cases are held at once, and each is at least so large.
const mostValues = 1 << 21

// ErrTooManyValues is why no save is built from a schema that asks for more memory than it may have.
var ErrTooManyValues = fmt.Errorf("even its simplest save, or a part that a save may have, holds more than %d values", mostValues)

// IsTooLarge reports whether a schema is such a one.
func IsTooLarge(s *schema.Schema) bool { return weightOf(s) > mostValues }

// A scale counts the values in the simplest value of a type, and builds none.
type scale map[*schema.Type]float64

// weightOf returns the count of a schema's heaviest type, or more if there are many like it, as the simplest of each is kept.
func weightOf(s *schema.Schema) float64 {
	const likeHeaviest = 4
	weights, heaviest, all := scale{}, 0.0, 0.0
	for _, t := range s.Types() {
		heaviest = max(heaviest, weights.of(t))
		all += weights.of(t)
	}
	return max(heaviest, all/likeHeaviest)
}

func (s scale) of(t *schema.Type) float64 {
	if _, isKnown := s[t]; !isKnown && t != nil {
		s[t] = 1 // where it is inside itself
		s[t] = 1 + s.inside(t)
	}
	return s[t]
}

func (s scale) inside(t *schema.Type) (weight float64) {
	const charactersEach = 8
	switch least := float64(allowedLengths(t).Min); {
	case t.Kind == schema.KindString || t.Kind == schema.KindBytes:
		return least / charactersEach
	case t.Elem != nil && least > 0:
		return least * (s.of(t.Key) + s.of(t.Elem))
	}
	for _, f := range t.Fields {
		if !f.Omittable || f.Absent.Exists() {
			weight += s.of(f.Type)
		}
	}
	for _, arm := range t.Choices {
		weight = max(weight, s.of(arm.Type))
	}
	return weight
}
