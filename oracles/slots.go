package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

const extraCause = "no check of the count"

// ExtraSlots checks that a save with more slots than its version had is refused.
// The case's Detail, if any, is the pattern of the lists to lengthen.
func ExtraSlots(ctx context.Context, g *Game, c Case) (Verdict, error) {
	outcome := ErrNotApplicable
	for _, list := range g.listsToTry(c) {
		longer := g.withExtraSlot(c, list)
		save, err := g.Encode(longer)
		if err != nil {
			continue // a format that stores no count cannot say it
		}
		longer.Save, outcome = save, nil
		count := len(list.Value.Items())
		verdict, err := g.mustRefuse(ctx, longer, Finding{
			Rule: finding.CountsExtraSlots, Path: list.Pattern, Fix: "refuse a save that has more slots than its version had, in any list",
		}, fmt.Sprintf("a version %s save with %d slots in %s, where that version has %d", c.Version, count+1, listName(list), count))
		if err != nil {
			return verdict, err
		}
		if verdict.Failures != nil {
			verdict.Failures[0].CauseName = extraCause
			return g.unlessFailsAnyway(ctx, c, verdict)
		}
	}
	return Verdict{}, outcome
}

// unlessFailsAnyway withdraws a verdict on a changed save if the case's own does not load either.
func (g *Game) unlessFailsAnyway(ctx context.Context, c Case, verdict Verdict) (Verdict, error) {
	_, control, err := g.attempt(ctx, c)
	if err == nil && control.Status != target.Loaded {
		err = ErrNotApplicable
	}
	return verdict, err
}

// listsToTry returns the lists of slots that the case's Detail names. As each costs a load, a command gets the first and the last of a pattern.
func (g *Game) listsToTry(c Case) (chosen []parts.Part) {
	s, _ := g.Describe(c.Version)
	all := parts.Slots(s, c.Value)
	atEachEnd := 1
	if g.Target.Abilities().LongLived {
		atEachEnd = 3
	}
	for _, pattern := range parts.Patterns(all) {
		if c.Detail.Exists() && c.Detail.Text() != pattern {
			continue
		}
		lists := slices.DeleteFunc(slices.Clone(all), func(p parts.Part) bool { return p.Pattern != pattern })
		if len(lists) > 2*atEachEnd {
			lists = slices.Delete(lists, atEachEnd, len(lists)-atEachEnd)
		}
		chosen = append(chosen, lists...)
	}
	return chosen
}

// withSlots returns the case's save with other slots in one list.
func (g *Game) withSlots(c Case, list parts.Part, slots []schema.Value) Case {
	s, _ := g.Describe(c.Version)
	return Case{Version: c.Version, Fresh: c.Fresh, Value: s.Settle(c.Value.WithAt(list.Pointer, schema.List(slots...)))}
}

// withExtraSlot repeats the last slot. The copy gets an id of its own, so that only the count is wrong.
func (g *Game) withExtraSlot(c Case, list parts.Part) Case {
	slots := list.Value.Items()
	extra := slots[len(slots)-1]
	if f := list.Type.Elem.IDField(); f != nil {
		extra = extra.With(f.Name, unusedID(f, slots))
	}
	return g.withSlots(c, list, append(slices.Clone(slots), extra))
}

func unusedID(f *schema.Field, slots []schema.Value) schema.Value {
	for n := int64(1); ; n++ {
		id := schema.Int(n)
		if !f.Type.Kind.IsInteger() {
			id = schema.String(fmt.Sprint("extra", n))
		}
		if !slices.ContainsFunc(slots, func(slot schema.Value) bool { return slot.Get(f.Name).Equal(id) }) {
			return id
		}
	}
}

// listName spells out the place of a nested list, since its name alone would not say which.
func listName(list parts.Part) string {
	if list.Pointer != list.Pattern {
		return list.Pointer
	}
	return fmt.Sprintf("%q", nameAt(list.Pointer))
}
