package oracles

import (
	"context"
	"errors"
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/target"
)

// Apply gives hostile entries to the objects of a game that has played a case, and to those of a new game.
// A thorough case tries every sort, and another leaves out syntax, limits and nested types. A case with a Detail is one entry for one object.
func Apply(ctx context.Context, g *Game, c Case) (Verdict, error) {
	if a := g.Target.Abilities(); !a.Objects || !a.Can(target.OpCapture, target.OpApply) {
		return Verdict{}, ErrNotApplicable
	}
	if !c.Detail.Exists() {
		s := siege{Game: g, accused: map[string]int{}}
		if err := s.run(ctx, c); !errors.Is(err, errSiegeOver) {
			return entryVerdict(s.verdict, err)
		}
		return s.verdict, nil
	}
	attempt, err := entries.FromDetail(c.Detail)
	if err != nil {
		return Verdict{}, err
	}
	failures, err := g.judgeAlone(ctx, c, attempt)
	return entryVerdict(Verdict{Failures: failures}, err)
}

// A siege is the search of one case for entries that a game mishandles.
type siege struct {
	*Game
	verdict Verdict
	// accused counts the texts that were judged alone, by what they were suspected of.
	accused map[string]int
	// crashedAt has the path of each text that ended the game.
	crashedAt []string
	// sentLarge means that the limits, which are costly and the same for every object, have been tested.
	sentLarge bool
}

var errSiegeOver = errors.New("the game hangs")

func (s *siege) run(ctx context.Context, c Case) error {
	played, err := s.survey(ctx, c)
	if err != nil {
		return err
	}
	fresh, err := s.survey(ctx, Case{Version: c.Version, Fresh: c.Fresh})
	if err != nil {
		return err
	}
	if c.Thorough {
		s.noteGaps(played)
	}
	// An entry shows what a refusal leaves behind only in an object that holds something else.
	for i, o := range played.oneOfEachShape(fresh) {
		receiver, entry := played, played.entries[o.ID]
		if fresh.takes(played, o) {
			receiver = fresh
		}
		attempts := slices.Concat(entry.Envelopes(receiver.otherGUID(entry)), entry.Edited())
		// The text and its type names are as a rule checked by the same code for every object.
		if c.Thorough && (i == 0 || entry.HasTagsBelow()) {
			more, err := s.textsAndTypes(ctx, receiver, entry)
			attempts = append(attempts, more...)
			if err != nil {
				return err
			}
		} else {
			attempts = append(attempts, entry.Lured(s.Target.Abilities().Canary)...)
		}
		taken, err := s.besiege(ctx, receiver, entry, attempts)
		if err == nil {
			err = s.watchTaken(ctx, receiver, taken)
		}
		if err != nil {
			return err
		}
	}
	// A played object has more to lose, also outside its save, and may be past capturing.
	for _, o := range fresh.oneOfEachShape(played) {
		now, _ := played.objects.find(o.ID)
		if entry := fresh.entries[o.ID]; played.takes(fresh, o) && (!now.State.Equal(o.State) || !now.Transient.Equal(o.Transient) || !o.State.Exists()) {
			if _, err := s.besiege(ctx, played, entry, entry.Mistyped()); err != nil {
				return err
			}
		}
	}
	return nil
}

// oneOfEachShape prefers an object that another moment has in another state, and then the longest entry.
func (m moment) oneOfEachShape(other moment) (chosen census) {
	const most = 16
	worth := func(o target.Object) int {
		own := m.entries[o.ID].Text
		if other.takes(m, o) && other.entries[o.ID].Text != own {
			return len(own) + 1<<30
		}
		return len(own)
	}
	objects := m.captured()
	slices.SortStableFunc(objects, func(a, b target.Object) int { return worth(b) - worth(a) })
	for _, o := range objects {
		alike := func(c target.Object) bool { return m.entries[c.ID].Shape() == m.entries[o.ID].Shape() }
		if len(chosen) < most && !slices.ContainsFunc(chosen, alike) {
			chosen = append(chosen, o)
		}
	}
	return chosen
}

func (s *siege) skip(check, reason string) {
	s.verdict.Skipped = append(s.verdict.Skipped, Skip{check, reason})
}

func (s *siege) noteGaps(m moment) {
	var all []entries.Entry
	for _, o := range m.captured() {
		all = append(all, m.entries[o.ID])
	}
	switch {
	case len(all) == 0:
	case !slices.ContainsFunc(all, func(e entries.Entry) bool { return e.Value.Exists() }):
		s.skip("apply/limit, malformed, wrong-guid, wrong-type, smuggled", "they need entries that are JSON")
	case !slices.ContainsFunc(all, entries.Entry.HasEnvelope):
		s.skip("apply/entry-form, wrong-guid, wrong-type", `they need entries of the form {"GUID":..,"Data":{..}}`)
	}
	if len(s.Target.Abilities().Canary) == 0 && slices.ContainsFunc(all, entries.Entry.HasTags) {
		s.skip("apply/smuggled, with a forbidden type", "it needs Game.Canary")
	}
}

// textsAndTypes first learns what the game can be held to.
func (s *siege) textsAndTypes(ctx context.Context, receiver moment, entry entries.Entry) ([]entries.Attempt, error) {
	canary := s.Target.Abilities().Canary
	probes := entry.Probes(canary)
	taken, refused, err := s.screen(ctx, receiver, probes)
	if err != nil || !slices.Contains(taken, probes[0]) {
		return nil, err // that the game refuses its own entry is for another check to say
	}
	habits := entries.HabitsFrom(probes, taken, refused)
	attempts := slices.Concat(entry.Malformed(habits), entry.Smuggling(canary, habits))
	if s.sentLarge {
		return attempts, nil
	}
	s.sentLarge = true
	if !habits.SkipsUnknown && s.entryLimits().Depth > 0 {
		s.skip("apply/refused, at the depth limit", "the game refuses any unknown member, so there is no way to pad an entry")
	}
	return append(attempts, entry.Large(s.entryLimits(), habits)...), nil
}

// besiege returns the texts that the game took, and was free to.
func (s *siege) besiege(ctx context.Context, receiver moment, entry entries.Entry, attempts []entries.Attempt) ([]entries.Attempt, error) {
	const mostAdded = 64 << 10
	var small []entries.Attempt
	for _, a := range attempts {
		if len(a.Text) <= 2*len(entry.Text)+mostAdded {
			small = append(small, entry.Classify(a, s.entryLimits()))
		} else if err := s.accuse(ctx, receiver, a, a.What); err != nil { // so that it is sent only once
			return nil, err
		}
	}
	taken, refused, err := s.screen(ctx, receiver, small)
	if err != nil {
		return nil, err
	}
	return taken, s.watchRefusals(ctx, receiver, refused)
}

func (m moment) otherGUID(entry entries.Entry) string {
	for _, o := range m.objects {
		if o.GUID != "" && o.GUID != entry.GUID() {
			return o.GUID
		}
	}
	return "compatcheck-other"
}
