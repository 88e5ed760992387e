package hostile

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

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

// RecordIn is the reverse of [Charge.Value]. With no detail, the save has only to be survived.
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
