// Package hostile damages valid saves, and says what a loader owes each result.
//
// [Edits] change a value, [SyntaxDamage] and [ByteDamage] change bytes, and a
// [BaseSave] applies them all to a whole save, inside and outside its wrappers.
// The same input always gives the same mutations in the same order.
//
// A size limit is tested with white space inside the root, or with a long text in a format that has none, and a depth limit with
// an unknown member. If the loader refuses the least of such padding too, only the refusal is tested.
package hostile

import (
	"errors"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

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

// A Record is what it takes to judge a damaged save again. It is stored with a finding.
type Record struct {
	Mutation
	File string
	// Memory is the most bytes that the loader may take, or 0 for the target's own cap.
	Memory int64
	// Unsteady lists the paths at which valid saves already change from one load to the next. "" is all.
	Unsteady []string
}

// Value returns the record, under these limits, as a case's detail.
func (c Record) Value(limits Limits) schema.Value {
	unsteady := make([]schema.Value, len(c.Unsteady))
	for i, path := range c.Unsteady {
		unsteady[i] = schema.String(path)
	}
	text := func(key, text string) schema.Member { return schema.Member{Key: key, Value: schema.String(text)} }
	return schema.Object(
		text("mutation", c.Name), text("path", c.Pattern), text("what", c.What), text("file", c.File),
		text("demand", string(c.Demand)), text("breach", string(c.Breach)),
		schema.Member{Key: "limit", Value: schema.Int(limits.of(c.Breach))}, schema.Member{Key: "large", Value: schema.Bool(c.Large)},
		schema.Member{Key: "memory", Value: schema.Int(c.Memory)}, schema.Member{Key: "unsteady", Value: schema.List(unsteady...)},
	)
}

// RecordIn is the reverse of [Record.Value]. With no detail, the save has only to be survived.
// It returns false if the record rests on a limit that has changed since.
func RecordIn(detail schema.Value, limits Limits) (Record, bool) {
	if !detail.Exists() {
		return Record{Mutation: Mutation{What: "that is damaged", Demand: MustSurvive}}, true
	}
	text := func(key string) string { return detail.Get(key).Text() }
	c := Record{File: text("file"), Mutation: Mutation{
		Name: text("mutation"), Pattern: text("path"), What: text("what"),
		Demand: Demand(text("demand")), Breach: Breach(text("breach")), Large: detail.Get("large").Bool(),
	}}
	c.Count = slices.ContainsFunc(falseCounts, func(count falseCount) bool { return count.name == c.Name })
	c.Memory, _ = detail.Get("memory").Int()
	for _, path := range detail.Get("unsteady").Items() {
		c.Unsteady = append(c.Unsteady, path.Text())
	}
	limit, _ := detail.Get("limit").Int()
	return c, limit == limits.of(c.Breach)
}

func (l Limits) of(b Breach) int64 {
	switch b {
	case TooLarge:
		return int64(l.Size)
	case TooDeep:
		return int64(l.Depth)
	default:
		return 0
	}
}
