// Package hostile damages valid saves, and says what a loader owes each result.
//
// [Edits] change a value, [SyntaxDamage] and [ByteDamage] change bytes, and a
// [Subject] applies them all to a whole save, inside and outside its wrappers.
// The same input always gives the same mutations in the same order.
package hostile

import "errors"

// A Demand is what a loader has to do with a mutated save.
type Demand string

// The demands. Under each, the loader must not crash, hang or exhaust memory.
const (
	MustSurvive Demand = "survive" // it may refuse, repair or accept
	MustRefuse  Demand = "refuse"
	MustLoad    Demand = "load"
)

// A Breach is why a save must be refused, or the limit that a save which must load comes up to.
type Breach string

// The breaches.
const (
	Empty     Breach = "empty"
	Truncated Breach = "truncated"
	TooLarge  Breach = "size-limit"
	TooDeep   Breach = "depth-limit"
)

// A Mutation names one kind of damage at one place.
type Mutation struct {
	Name string
	// Pattern is a JSON pointer with * for any index or key. It is empty for the save as a whole.
	Pattern string
	// What completes "a save ...", as in "with null at /chests".
	What   string
	Demand Demand
	// Breach is empty under [MustSurvive].
	Breach Breach
	// Large means that the save may be megabytes long, and so may take a loader time and memory.
	Large bool
	// Blind means that what it hits is a matter of chance.
	Blind bool
	// Canary means that it asks for a type that a save must not get built.
	Canary bool
	// Count means that it makes a length or a count promise more than the file holds.
	Count bool
}

// Limits are what a loader promises to refuse more than. Zero makes no promise.
type Limits struct{ Size, Depth int }

// A Damage is a mutation of bytes.
type Damage struct {
	Mutation
	Make func() []byte
	// Control, if set, is the mildest damage of the kind. [MustLoad] holds only for a loader that accepts it.
	Control func() []byte
}

// ErrDoesNotFit means that a save's format cannot express a mutation.
var ErrDoesNotFit = errors.New("the mutation does not fit the format")

func survived(name, what string, data func() []byte) Damage {
	return Damage{Mutation: Mutation{Name: name, What: what, Demand: MustSurvive}, Make: data}
}

func blind(name, what string, data func() []byte) Damage {
	d := survived(name, what, data)
	d.Blind = true
	return d
}

func refused(name, what string, breach Breach, data func() []byte) Damage {
	return Damage{Mutation: Mutation{Name: name, What: what, Demand: MustRefuse, Breach: breach}, Make: data}
}

// relaxed returns the mutation with no demand but survival.
func (m Mutation) relaxed() Mutation {
	m.Demand, m.Breach = MustSurvive, ""
	return m
}
