package trace

import (
	"context"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/corpus"
)

// Repeat loads the real saves several times more, and takes whatever then varies out of the facts.
func (t *Trace) Repeat(ctx context.Context) error {
	const tick = 1100 * time.Millisecond // of a clock that counts seconds
	const fewest, inAll = 4, 12
	repeats := max(fewest, inAll/max(1, len(t.learnt.bases)))
	if slices.ContainsFunc(t.Facts, func(f Fact) bool { return f.When == "" }) {
		time.Sleep(time.Until(t.learnt.began.Add(tick)))
	}
	t.learnt.ctx = ctx
	for _, b := range t.learnt.bases {
		for i := 0; i < repeats && b.rewritten != nil; i++ {
			t.learnt.control(b)
		}
	}
	t.learnt.describe(t.learnt.newJudge())
	return t.learnt.failure()
}

// SteadyChanges is [Trace.Changes] less what follows the clock or the dice, which may not have shown in a quick trace.
func (t *Trace) SteadyChanges(ctx context.Context, record corpus.Trace) ([]Change, error) {
	const mostLookedInto = 24
	if len(t.Changes(record)) == 0 {
		return nil, nil
	}
	if err := t.Repeat(ctx); err != nil {
		return nil, err
	}
	varies, lookedInto := map[string]bool{}, 0
	changes := slices.DeleteFunc(t.Changes(record), func(c Change) bool {
		isOfRealSave := c.Base != "" && c.When == ""
		if _, isKnown := varies[c.Path]; !isKnown && !isOfRealSave && len(varies) < mostLookedInto {
			varies[c.Path] = t.learnt.throwsDice(c)
		}
		if c.round != nil && !varies[c.Path] && lookedInto < mostLookedInto {
			lookedInto++
			return t.learnt.agreesInOtherCompany(c)
		}
		return varies[c.Path] && !isOfRealSave
	})
	return changes, t.learnt.failure()
}

// agreesInOtherCompany reports whether an edge fares as recorded when it is tried alone, or with one value beside it.
// Health may be kept only if its maximum rises too, and which edges share a save follows from all else that the loader does.
func (t *tracer) agreesInOtherCompany(c Change) bool {
	const mostSets = 12
	b := t.bases[slices.IndexFunc(t.bases, func(b *base) bool { return b.Name == c.Base })]
	sets := [][]change{{c.made}}
	for _, other := range c.round {
		if other.parent == c.made.parent && other.node != c.made.node && kindOf(other.to) == kindOf(c.made.to) && len(sets) < mostSets {
			sets = append(sets, []change{c.made, other})
		}
	}
	return slices.ContainsFunc(sets, func(set []change) bool {
		e := t.run(b, set)
		if e.isAccepted() {
			return c.made.resultFor(t.landings(b, e)[0]) == c.Before && (len(set) == 1 || c.Before == string(Kept))
		}
		return len(set) == 1 && c.made.fact(b, string(rejection(e))).Result == c.Before
	})
}
