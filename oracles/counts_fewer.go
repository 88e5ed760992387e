package oracles

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A restoredList is one of today's lists of slots, and how many of them a save holds at which pointer.
type restoredList struct {
	parts.Part
	saved   int
	savedAt string
}

func (l restoredList) isShort() bool { return l.saved < len(l.Type.SlotNames) }

func (l restoredList) describe(version string) string {
	return fmt.Sprintf("a version %s save with %d of the %d slots in %s", version, l.saved, len(l.Type.SlotNames), listName(l.Part))
}

// slotOf returns the index of the slot that a pointer is in, or -1 if it is in none of this list's.
func (l restoredList) slotOf(pointer string) int {
	rest, isInside := strings.CutPrefix(pointer, l.Pointer+"/")
	index, err := strconv.Atoi(strings.SplitN(rest, "/", 2)[0])
	if !isInside || err != nil {
		return -1
	}
	return index
}

// expectation returns what the history makes of a case, or ErrNotApplicable if it has no answer.
func (g *Game) expectation(c Case) (schema.Value, error) {
	if s, _ := g.Describe(c.Version); s == nil || g.Current.Schema == nil || !c.Value.Exists() {
		return schema.Value{}, ErrNotApplicable
	}
	expected, err := g.Upgrader.Upgrade(c.Version, c.Value)
	if err != nil || len(expected.Stranded) > 0 {
		return schema.Value{}, ErrNotApplicable
	}
	return g.afterTidying(expected.Value)
}

// traceList follows one of today's lists back to the case's save. One that a step made or worked out counts as whole.
func traceList(g *Game, c Case, list parts.Part) restoredList {
	origin := g.Upgrader.Origin(c.Version, c.Value, list.Pointer)
	l := restoredList{list, len(origin.Saved.Items()), origin.Path}
	firstMissing := fmt.Sprint(list.Pointer, "/", l.saved)
	isFilledIn := l.isShort() && g.Upgrader.Origin(c.Version, c.Value, firstMissing).Event != schema.Added
	if origin.Saved.Kind() != schema.ListValue || isFilledIn {
		l.saved = len(list.Type.SlotNames)
	}
	return l
}

// shortLists returns the first list of each pattern that has grown since the case's version.
func (g *Game) shortLists(c Case, expected schema.Value) (short []restoredList) {
	all := parts.Slots(g.Current.Schema, expected)
	for _, pattern := range parts.Patterns(all) {
		first := slices.IndexFunc(all, func(p parts.Part) bool { return p.Pattern == pattern })
		if l := traceList(g, c, all[first]); l.isShort() {
			short = append(short, l)
		}
	}
	return short
}

// FewerSlots checks that a valid save's slots land by position, and that those which its version lacked start at their initial state.
// Case.Before, if any, is a save of today's version, which helps to tell why one does not load.
func FewerSlots(ctx context.Context, g *Game, c Case) (Verdict, error) {
	expected, err := g.expectation(c)
	if err != nil {
		return Verdict{}, err
	}
	verdict, outcome, err := g.tryLoad(ctx, c)
	if err == nil && outcome.Status != target.Loaded {
		return blameCount(ctx, g, c, g.shortLists(c, expected), verdict, outcome)
	}
	if !verdict.State.Exists() {
		return verdict, err
	}
	for _, d := range g.compare(expected, verdict.State) {
		for _, list := range parts.Slots(g.Current.Schema, expected) {
			if !parts.Within(d.Path, list.Pointer) {
				continue
			}
			if f, isOfCounts := slotFailure(g, c, traceList(g, c, list), d, verdict.State); isOfCounts {
				verdict = verdict.withOnePerPath(f)
				break
			}
		}
	}
	return verdict, nil
}

// slotFailure explains a difference in a list of slots, unless it is only a conversion that went wrong there.
func slotFailure(g *Game, c Case, l restoredList, d schema.Difference, state schema.Value) (Failure, bool) {
	slot := l.slotOf(d.Path)
	if slot >= l.saved || (slot < 0 && l.isShort()) {
		return g.wrongStart(c, l, d), true
	}
	if slot < 0 {
		return Failure{}, false
	}
	f := wrongPosition(g, c, l, d, state)
	innermost := !slices.ContainsFunc(parts.Slots(&schema.Schema{Root: l.Type.Elem}, l.Value.Items()[slot]), func(inner parts.Part) bool {
		return parts.Within(d.Path, fmt.Sprint(l.Pointer, "/", slot, inner.Pointer))
	})
	event := g.Upgrader.Origin(c.Version, c.Value, d.Path).Event
	return f, (f.CauseName != "" && event != schema.Computed) || (innermost && event == 0)
}

func (g *Game) wrongStart(c Case, l restoredList, d schema.Difference) Failure {
	f := g.differs(finding.CountsInitialState, c.Version, d)
	f.Path, f.At, f.CauseName = l.Pattern, "", "the start of new slots"
	f.Fix = "begin with every slot in its initial state, and then overwrite those that the save has"
	f.Message = fmt.Sprintf("After the load of %s, the game does not have the others.", l.describe(c.Version))
	if slot := l.slotOf(d.Path); slot >= 0 {
		f.Message = fmt.Sprintf("After the load of %s, the slot %q is not in its initial state.", l.describe(c.Version), l.Type.SlotNames[slot])
	}
	return f
}

// wrongPosition describes a saved slot that has the wrong state. It has a CauseName only if that state turned up in another slot.
func wrongPosition(g *Game, c Case, l restoredList, d schema.Difference, state schema.Value) Failure {
	f, slot := g.differs(finding.CountsSlotPosition, c.Version, d), l.slotOf(d.Path)
	f.Path, f.At, f.Fix = l.Pattern, "", "restore the save's first slot into the game's first, and so on, however many the save has"
	f.Message = fmt.Sprintf("After the load of %s, the slot %q does not have its saved state.", l.describe(c.Version), l.Type.SlotNames[slot])
	expected, loaded := l.Value.Items(), state.At(l.Pointer).Items()
	alike := func(a, b schema.Value) bool { return len((&schema.Schema{Root: l.Type.Elem}).Compare(a, b)) == 0 }
	for i := range min(len(expected), len(loaded)) {
		if i != slot && alike(expected[slot], loaded[i]) && !alike(expected[i], loaded[i]) {
			f.Message, f.CauseName = fmt.Sprintf("%s That went to %q.", f.Message, l.Type.SlotNames[i]), movedCause
			break
		}
	}
	return f
}

func (v Verdict) withOnePerPath(f Failure) Verdict {
	if slices.ContainsFunc(v.Failures, func(o Failure) bool { return o.Path == f.Path && (o.Rule == f.Rule || o.CauseName == movedCause) }) {
		return v
	}
	return v.with(f)
}

const movedCause = "positions"
