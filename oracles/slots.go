package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// ExtraSlots checks that a save with more slots than its version had is refused.
func ExtraSlots(ctx context.Context, g *Game, c Case) (Verdict, error) {
	s, _ := g.Describe(c.Version)
	if s == nil {
		return Verdict{}, ErrNotApplicable
	}
	var all Verdict
	err := ErrNotApplicable
	for _, slots := range findSlots(s.Root, c.Value, "", "") {
		items := c.Value.At(slots.pointer).Items()
		longer := Case{Version: c.Version, Fresh: c.Fresh, Value: s.Settle(c.Value.WithAt(slots.pointer, schema.List(slices.Concat(items, items[:1])...)))}
		if _, err := g.Encode(longer); err != nil {
			continue // a format that stores no count cannot say it
		}
		var verdict Verdict
		if verdict, err = g.mustRefuse(ctx, longer, Finding{
			Rule: "counts/extra-slots", Path: slots.pattern, Fix: "refuse a save that has more slots than its version had",
		}, fmt.Sprintf("a version %s save with %d slots in %q, where that version has %d", c.Version, len(items)+1, nameAt(slots.pointer), len(items))); err != nil {
			return all, err
		}
		all = all.joined(verdict)
	}
	return all, err
}

type slotsAt struct{ pointer, pattern string }

// findSlots looks into the first item of each list, and no further.
func findSlots(t *schema.Type, v schema.Value, pointer, pattern string) []slotsAt {
	var found []slotsAt
	switch {
	case t.Kind == schema.KindOptional:
		return findSlots(t.Elem, v, pointer, pattern)
	case t.Kind == schema.KindUnion && t.ChoiceOf(v) != nil:
		return findSlots(t.ChoiceOf(v).Type, v, pointer, pattern)
	case t.Kind == schema.KindMap && len(v.Members()) > 0:
		return findSlots(t.Elem, v.Members()[0].Value, schema.Join(pointer, v.Members()[0].Key), pattern+"/*")
	case t.Elem != nil && len(v.Items()) > 0:
		if t.Kind == schema.KindSlots {
			found = append(found, slotsAt{pointer, pattern})
		}
		return append(found, findSlots(t.Elem, v.Items()[0], pointer+"/0", pattern+"/*")...)
	}
	for _, m := range v.Members() {
		if f := t.Field(m.Key); f != nil {
			found = append(found, findSlots(f.Type, m.Value, schema.Join(pointer, m.Key), schema.Join(pattern, m.Key))...)
		}
	}
	return found
}
