package oracles

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// tryLoad gives the game a save, and passes no judgement. The verdict has a state if the save loaded and that can be seen.
func (g *Game) tryLoad(ctx context.Context, c Case) (Verdict, target.Outcome, error) {
	save, err := g.Encode(c)
	if err != nil {
		return Verdict{}, target.Outcome{}, ErrNotApplicable // a format that stores no count cannot say another
	}
	outcome, err := g.Target.Run(ctx, target.Request{Save: save, Fresh: c.Fresh})
	verdict := Verdict{Save: save}
	if err == nil && outcome.Status == target.Loaded {
		verdict.State, _ = g.stateAfter(outcome) // what it writes is for the round trip to judge
	}
	return verdict, outcome, err
}

// loadFailure describes a save that the game refused, which breaks the given rule, or crashed or hung on.
func loadFailure(rule finding.Rule, version, path, save, fix string, outcome target.Outcome) Failure {
	verb := "refuses"
	switch outcome.Status {
	case target.Crashed:
		rule, verb = finding.Counts.Rule(finding.Crash), "crashes on"
	case target.Hung:
		rule, verb = finding.Counts.Rule(finding.Hang), "hangs on"
	}
	f := fatal(rule, version, fmt.Sprintf("The game %s %s%s", verb, save, because(outcome.Reason)), fix, outcome)
	f.Fatal, f.Path = false, path
	return f
}

const (
	fewerFix   = "restore only the slots that the save has, and leave the others in their initial state"
	fewerCause = "fewer slots"
)

// blameCount judges a valid save that did not load. The failure has a CauseName only if the count is shown to be why.
func blameCount(ctx context.Context, g *Game, c Case, short []restoredList, verdict Verdict, outcome target.Outcome) (Verdict, error) {
	if len(short) == 0 {
		return Verdict{}, ErrNotApplicable
	}
	if loads, err := loadsMinimalSave(ctx, g, c, len(short)); err != nil || loads {
		return Verdict{}, err
	}
	culprit, cause := short[0], ""
	for _, l := range short {
		alike, err := failsAlikeToday(ctx, g, c, l, outcome)
		if err != nil {
			return verdict, err
		}
		if alike {
			culprit, cause = l, fewerCause
			break
		}
	}
	f := loadFailure(finding.CountsFewerSlots, c.Version, culprit.Pattern, culprit.describe(c.Version)+", which is all that version had", fewerFix, outcome)
	f.CauseName = cause
	return verdict.with(f), nil
}

// loadsMinimalSave reports whether a save with as many short lists, and nothing else in it, loads.
func loadsMinimalSave(ctx context.Context, g *Game, c Case, shortLists int) (bool, error) {
	s, _ := g.Describe(c.Version)
	bare := c.withValue(s.Settle(s.Root.Zero()))
	expected, err := g.expectation(bare)
	if err != nil || s.Validate(bare.Value) != nil || len(g.shortLists(bare, expected)) < shortLists {
		return false, nil //nolint:nilerr // there is then no such save to try
	}
	_, outcome, err := g.tryLoad(ctx, bare)
	return outcome.Status == target.Loaded, err
}

// failsAlikeToday reports whether Case.Before, a save of today's that loads, fails with the same words once one list is cut as short.
func failsAlikeToday(ctx context.Context, g *Game, c Case, l restoredList, failed target.Outcome) (bool, error) {
	today := Case{Version: g.Current.Label, Save: c.Before, Detail: schema.String(l.Pattern), Fresh: c.Fresh}
	if c.Before != nil {
		today.Value, _ = g.stateAfter(target.Outcome{Saved: c.Before}) // if it cannot be read, it has no lists
	}
	lists := g.listsToResize(today)
	if len(lists) == 0 || len(lists[0].Value.Items()) < l.saved || failed.Reason == "" || failed.Status == target.Hung {
		return false, nil
	}
	_, cut, err := g.tryLoad(ctx, g.withSlots(today, lists[0], lists[0].Value.Items()[:l.saved]))
	hasSameWords := number.ReplaceAllString(cut.Reason, "") == number.ReplaceAllString(failed.Reason, "")
	if err != nil || cut.Status != failed.Status || !hasSameWords {
		return false, unlessInapplicable(err)
	}
	_, whole, err := g.tryLoad(ctx, today)
	return whole.Status == target.Loaded, err
}

func unlessInapplicable(err error) error {
	if errors.Is(err, ErrNotApplicable) {
		return nil
	}
	return err
}

// ShortSave checks that a save of today's version with fewer slots is refused, or else
// restored as an older one would be. The case's Detail, if any, is the pattern of the lists to cut.
func ShortSave(ctx context.Context, g *Game, c Case) (Verdict, error) {
	for i, list := range g.listsToResize(c) {
		// Each load costs a command a process, so it gets only one of the two counts for each list, in turn.
		counts := []int{len(list.Value.Items()) - 1, 0}
		if counts[0] == 0 || !g.Target.Abilities().LongLived {
			counts = counts[i%2:][:1]
		}
		for _, count := range counts {
			verdict, err := cutShort(ctx, g, c, restoredList{list, count, list.Pointer})
			err = unlessInapplicable(err)
			if err != nil || verdict.Failures != nil {
				return verdict, err
			}
		}
	}
	return Verdict{}, nil
}

func cutShort(ctx context.Context, g *Game, c Case, l restoredList) (Verdict, error) {
	verdict, outcome, err := g.tryLoad(ctx, g.withSlots(c, l.Part, l.Value.Items()[:l.saved]))
	if brokeDown(outcome) {
		f := loadFailure("", c.Version, l.Pattern, l.describe(c.Version), fewerFix+"; or refuse the save", outcome)
		f.CauseName = fewerCause
		return unlessFailsAnyway(ctx, g, c, verdict.with(f))
	}
	// Other slots may refer to those that were cut, and there is no saying what becomes of that.
	isRef := func(t *schema.Type) bool { return t.Kind == schema.KindRef }
	if err != nil || !verdict.State.Exists() || hasType(l.Type, isRef) {
		return verdict, err
	}
	wrong, err := wrongAfterCut(g, c, l, verdict.State)
	if err != nil || len(wrong) == 0 {
		return verdict, err
	}
	whole, _, err := g.tryLoad(ctx, c)
	if err != nil || !whole.State.Exists() {
		return verdict, err
	}
	expected, err := g.afterTidying(c.Value)
	wrong = without(wrong, g.compare(expected, whole.State))
	if len(wrong) == 0 {
		return verdict, err
	}
	d := wrong[0]
	if slot := l.slotOf(d.Path); slot < 0 || slot >= l.saved {
		return verdict.with(g.wrongStart(c, l, d)), err
	}
	f := wrongPosition(g, c, l, d, verdict.State)
	f.CauseName = movedCause
	return verdict.with(f), err
}

// without returns the differences at patterns that the others do not have.
func without(differences, others []schema.Difference) []schema.Difference {
	return slices.DeleteFunc(slices.Clone(differences), func(d schema.Difference) bool {
		return slices.ContainsFunc(others, func(o schema.Difference) bool { return o.Pattern == d.Pattern })
	})
}

// wrongAfterCut compares the slots that were kept, and of those that were cut, what the schema says of their start.
func wrongAfterCut(g *Game, c Case, l restoredList, state schema.Value) ([]schema.Difference, error) {
	expected, judged := c.Value, []string{}
	for i := range l.Type.SlotNames {
		slot := fmt.Sprint(l.Pointer, "/", i)
		if i < l.saved {
			judged = append(judged, slot)
		} else if i == len(l.Type.SlotNames)-1 && hasGrown(g, l.Pattern) {
			for _, start := range statedStart(l.Type.Elem, l.Type.SlotDefault, slot) {
				expected, judged = expected.WithAt(start.Key, start.Value), append(judged, start.Key)
			}
		}
	}
	expected, err := g.afterTidying(expected)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(g.compare(expected, state), func(d schema.Difference) bool {
		isDerived := d.Field != nil && (d.Field.Is != "" || d.Field.AtLeast != "" || d.Field.AtMost != "")
		isJudged := d.Path == l.Pointer || slices.ContainsFunc(judged, func(outer string) bool { return parts.Within(d.Path, outer) })
		return isDerived || !isJudged
	}), nil
}

// hasGrown reports whether some version appended to a list. Until then, its defaults need not be meant for whole slots.
func hasGrown(g *Game, pattern string) bool {
	return slices.ContainsFunc(g.Upgrader.Changes(), func(c schema.Change) bool { return c.Rule == finding.SchemaSlotsAdded && c.Path == pattern })
}

// statedStart returns, by pointer, the simple values that a slot's defaults give.
func statedStart(t *schema.Type, given schema.Value, pointer string) (starts []schema.Member) {
	if given.Exists() && given.Kind() != schema.ObjectValue && given.Kind() != schema.ListValue {
		return []schema.Member{{Key: pointer, Value: given}}
	}
	for _, f := range t.Fields {
		start := given.Get(f.Name)
		if !start.Exists() {
			start = f.Default
		}
		if !f.Omittable {
			starts = append(starts, statedStart(f.Type, start, schema.Join(pointer, f.Name))...)
		}
	}
	return starts
}

const extraCause = "no check of the count"

// ExtraSlots checks that a save with more slots than its version had is refused.
// The case's Detail, if any, is the pattern of the lists to lengthen.
func ExtraSlots(ctx context.Context, g *Game, c Case) (Verdict, error) {
	outcome := ErrNotApplicable
	for _, list := range g.listsToResize(c) {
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
			return unlessFailsAnyway(ctx, g, c, verdict)
		}
	}
	return Verdict{}, outcome
}

// unlessFailsAnyway withdraws a verdict on a changed save if the case's own does not load either.
func unlessFailsAnyway(ctx context.Context, g *Game, c Case, verdict Verdict) (Verdict, error) {
	_, control, err := g.tryLoad(ctx, c)
	if err == nil && control.Status != target.Loaded {
		err = ErrNotApplicable
	}
	return verdict, err
}

// listsToResize returns the lists of slots that the case's Detail names. As each costs a load, a command gets the first and the last of a pattern.
func (g *Game) listsToResize(c Case) (chosen []parts.Part) {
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
	return c.withValue(s.Settle(c.Value.WithAt(list.Pointer, schema.List(slots...))))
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
