package trace

import (
	"cmp"
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// A Survey is what the real saves of one version show, with no game running.
type Survey struct {
	root *schema.Type
	// values holds a few of the scalars at each pattern and at each place.
	values map[string][]schema.Value
	// examples holds the first value at each place that is neither null nor empty.
	examples map[string]schema.Value
	habits   map[string]*habit
	kinds    map[string]kinds
	lengths  map[string]schema.Range
	// objects counts the objects at each pattern, and members how often each pattern occurs.
	objects, members map[string]int
}

// NewSurvey reads some saves of a version, which the root describes.
func NewSurvey(root *schema.Type, saves []schema.Value) *Survey {
	s := &Survey{
		root: root, values: map[string][]schema.Value{}, examples: map[string]schema.Value{},
		habits: map[string]*habit{}, kinds: map[string]kinds{},
		lengths: map[string]schema.Range{}, objects: map[string]int{}, members: map[string]int{},
	}
	for _, save := range saves {
		planter{}.plant(address{typ: root}, save, nil, nil).each(s.note)
	}
	return s
}

// Places counts the different places that the saves have.
func (s *Survey) Places() int { return len(s.members) }

func (s *Survey) note(n *node) {
	const mostValues = 12
	s.members[n.pattern]++
	s.kinds[n.pattern] |= kindOf(n.value)
	if !s.examples[n.place].Exists() && !n.holdsNothing() {
		s.examples[n.place] = n.value
	}
	if n.value.Kind() == schema.ObjectValue {
		s.objects[n.pattern]++
	}
	if n.value.IsContainer() {
		span, isKnown := s.lengths[n.place]
		if !isKnown {
			span.Min = n.value.Len()
		}
		s.lengths[n.place] = schema.Range{Min: min(span.Min, n.value.Len()), Max: max(span.Max, n.value.Len())}
	}
	if n.value.IsContainer() || n.holdsNothing() {
		return
	}
	for _, path := range []string{n.place, n.pattern} {
		if seen := s.values[path]; len(seen) < mostValues && !slices.ContainsFunc(seen, n.value.Equal) {
			s.values[path] = append(seen, n.value)
		}
	}
	if n.column != nil && n.row == 0 {
		s.habits[n.place] = s.habits[n.place].after(n.column)
	}
}

// kinds is a set of what JSON tells apart. Null and what is empty are in none.
type kinds uint8

const (
	booleans kinds = 1 << iota
	numbers
	texts
	lists
	objects
)

func kindOf(v schema.Value) kinds {
	switch {
	case isEmpty(v), v.HoldsBytes() && v.Equal(schema.String("")): // a format may read fuller bytes as an object
		return 0
	case isNumber(v):
		return numbers
	}
	return map[schema.ValueKind]kinds{schema.BoolValue: booleans, schema.StringValue: texts, schema.ListValue: lists, schema.ObjectValue: objects}[v.Kind()]
}

// A habit is what holds for a column in every real save. Nil allows anything.
type habit struct {
	repeats, rises, falls bool
	// longest is the most values that a column had. A short one shows no habit.
	longest int
}

func (h *habit) after(c *column) *habit {
	next := *cmp.Or(h, &habit{})
	next.longest = max(next.longest, len(c.values))
	next.repeats = next.repeats || len(c.has) < len(c.values)
	for i := 1; i < len(c.values); i++ {
		order := compareScalars(c.values[i-1], c.values[i])
		next.rises = next.rises || order < 0
		next.falls = next.falls || order > 0
	}
	return &next
}

func compareScalars(a, b schema.Value) int {
	x, _ := a.Float()
	y, _ := b.Float()
	return cmp.Or(cmp.Compare(x, y), cmp.Compare(a.Text(), b.Text()))
}

func (h *habit) isDistinct() bool { return h != nil && !h.repeats }

// direction is 1 for a column that is always sorted upwards, -1 for downwards, and else 0.
func (h *habit) direction() int {
	const fewest = 3
	switch {
	case h == nil || h.longest < fewest || h.rises == h.falls:
		return 0
	case h.rises:
		return 1
	}
	return -1
}

// allows reports whether a leaf can take a value, with its column as distinct and as sorted as ever.
func (h *habit) allows(n *node, v schema.Value) bool {
	if n.column == nil || v.Kind() == schema.BoolValue {
		return true
	}
	if h.isDistinct() && n.column.has[v.String()] {
		return false
	}
	values, direction := n.column.values, h.direction()
	if !n.isBack && !n.isGone {
		direction = 0 // or the value could not be looked into at all
	}
	isAfterPrevious := n.row == 0 || compareScalars(v, values[n.row-1])*direction >= 0
	return isAfterPrevious && (n.row == len(values)-1 || compareScalars(values[n.row+1], v)*direction >= 0)
}

// surveys are those of every version, the one that is traced first.
type surveys []*Survey

func (all surveys) own() *Survey { return all[0] }

func (all surveys) habitAt(n *node) *habit { return all.own().habits[n.place] }

// known returns the values of a leaf's kind that real saves have at its place, or that the schema lists.
func (all surveys) known(n *node) (values []schema.Value) {
	for _, s := range all {
		values = append(values, s.values[n.place]...)
	}
	if t := n.withoutOptional(); t != nil {
		values = slices.Concat(values, t.Values, t.ContentIDs)
		for i := 0; t.Kind == schema.KindEnum && i < len(t.Choices); i++ {
			values = append(values, t.Stored(&t.Choices[i]))
		}
	}
	values = append(values, all.own().values[n.pattern]...)
	return slices.DeleteFunc(values, func(v schema.Value) bool {
		isFractionForInteger := v.Kind() == schema.FloatValue && n.value.Kind() == schema.IntValue
		return kindOf(v) != kindOf(n.value) || isFractionForInteger
	})
}

// hasFraction reports whether some real save has a number that is not whole at one of the places.
func (all surveys) hasFraction(places ...string) bool {
	isFraction := func(v schema.Value) bool {
		x, _ := v.Float()
		return x != math.Trunc(x) && !math.IsNaN(x)
	}
	return slices.ContainsFunc(all, func(s *Survey) bool {
		return slices.ContainsFunc(places, func(place string) bool { return slices.ContainsFunc(s.values[place], isFraction) })
	})
}
