package oracles

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/target"
)

// Apply gives hostile entries to the objects of a game that has played a case, and to those of a new game.
// A thorough case tries every sort, and another leaves out syntax, limits and nested types. A case with a Detail is one entry for one object.
func Apply(ctx context.Context, g *Game, c Case) (Verdict, error) {
	if !g.hasEntries() {
		return Verdict{}, ErrNotApplicable
	}
	if !c.Detail.Exists() {
		s := entrySearch{Game: g, runsAlone: map[string]int{}}
		if err := s.run(ctx, c); !errors.Is(err, errGameHangs) {
			return s.verdict.endedBy(err)
		}
		return s.verdict, nil
	}
	attempt, err := entries.FromDetail(c.Detail)
	if err != nil {
		return Verdict{}, err
	}
	failures, err := judgeAlone(ctx, g, c, attempt)
	return Verdict{Failures: failures}.endedBy(err)
}

// An entrySearch looks for entries that a game mishandles. It tries many in one script,
// and then runs each that seems to fail in a game of its own.
type entrySearch struct {
	*Game
	verdict Verdict
	// runsAlone counts the texts that were judged alone, by object, path and symptom.
	runsAlone map[string]int
	// crashedAt has the path of each text that ended the game.
	crashedAt []string
	// sentLarge means that the limits, which are costly and the same for every object, have been tested.
	sentLarge bool
}

var errGameHangs = errors.New("the game hangs")

func (s *entrySearch) run(ctx context.Context, c Case) error {
	played, err := s.snapshotOf(ctx, c)
	if err != nil {
		return err
	}
	fresh, err := s.snapshotOf(ctx, c.withSave(nil))
	if err != nil {
		return err
	}
	if c.Thorough {
		s.noteGaps(played)
	}
	// An entry shows what a refusal leaves behind only in an object that holds something else.
	for i, o := range played.oneOfEachShape(fresh) {
		receiver, entry := played, played.entries[o.ID]
		if fresh.canTake(played, o) {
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
		taken, err := s.tryAll(ctx, receiver, entry, attempts)
		if err == nil {
			err = s.checkTaken(ctx, receiver, taken)
		}
		if err != nil {
			return err
		}
	}
	// A played object has more to lose, also outside its save, and may be past capturing.
	for _, o := range fresh.oneOfEachShape(played) {
		now, _ := played.objects.find(o.ID)
		entry := fresh.entries[o.ID]
		mayHaveChanged := !now.State.Equal(o.State) || !now.Transient.Equal(o.Transient) || !o.State.Exists()
		if mayHaveChanged && played.canTake(fresh, o) {
			if _, err := s.tryAll(ctx, played, entry, entry.Mistyped()); err != nil {
				return err
			}
		}
	}
	return nil
}

// oneOfEachShape picks one object for each shape of entry. It prefers one that the other snapshot has in another state, and then the longest entry.
func (m snapshot) oneOfEachShape(other snapshot) (chosen objectList) {
	const most = 16
	worth := func(o target.Object) int {
		own := m.entries[o.ID].Text
		if other.canTake(m, o) && other.entries[o.ID].Text != own {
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

func (s *entrySearch) skip(check, reason string) {
	s.verdict.Skipped = append(s.verdict.Skipped, Skip{check, reason})
}

// noteGaps records the checks that the form of the game's entries rules out.
func (s *entrySearch) noteGaps(m snapshot) {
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

// textsAndTypes returns the attempts on an entry's syntax, type names and limits. It first probes which of them the game must refuse.
func (s *entrySearch) textsAndTypes(ctx context.Context, receiver snapshot, entry entries.Entry) ([]entries.Attempt, error) {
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

// tryAll gives the attempts to the receiver, and returns those that the game took and was free to take.
func (s *entrySearch) tryAll(ctx context.Context, receiver snapshot, entry entries.Entry, attempts []entries.Attempt) ([]entries.Attempt, error) {
	const mostAdded = 64 << 10
	var small []entries.Attempt
	for _, a := range attempts {
		if len(a.Text) <= 2*len(entry.Text)+mostAdded {
			small = append(small, entry.Classify(a, s.entryLimits()))
		} else if err := s.confirm(ctx, receiver, a, a.What); err != nil { // so that it is sent only once
			return nil, err
		}
	}
	taken, refused, err := s.screen(ctx, receiver, small)
	if err != nil {
		return nil, err
	}
	return taken, s.checkRefusals(ctx, receiver, refused)
}

func (m snapshot) otherGUID(entry entries.Entry) string {
	for _, o := range m.objects {
		if o.GUID != "" && o.GUID != entry.GUID() {
			return o.GUID
		}
	}
	return "compatcheck-other"
}

// screen learns which texts the game takes and which it refuses, without the cost of looking at its state.
// A text that shows a symptom is confirmed alone, and is in neither list.
func (s *entrySearch) screen(ctx context.Context, receiver snapshot, attempts []entries.Attempt) (taken, refused []entries.Attempt, err error) {
	err = s.runBatch(ctx, receiver, attempts, func(script *script, a entries.Attempt) symptomCheck {
		apply := script.apply(a.Object, a.Text)
		return func(results []target.Result) string {
			switch r := results[apply]; {
			case r.Canaries > 0:
				return "canary"
			case (r.Refused && a.Must == entries.Accept) || (!r.Refused && a.Must == entries.Refuse):
				return string(a.Must)
			case r.Refused:
				refused = append(refused, a)
			default:
				taken = append(taken, a)
			}
			return ""
		}
	})
	return taken, refused, err
}

// checkTaken checks that an object which took a text can be captured and applied again.
// It compares only the entries, and leaves it to confirm to tell a fault from noise.
func (s *entrySearch) checkTaken(ctx context.Context, receiver snapshot, attempts []entries.Attempt) error {
	return s.runBatch(ctx, receiver, attempts, func(script *script, a entries.Attempt) symptomCheck {
		script.apply(a.Object, a.Text)
		first := script.capture(a.Object)
		again, second := script.applyCaptured(a.Object, first), script.capture(a.Object)
		return func(results []target.Result) string {
			switch {
			case results[first].Refused:
				return "no entry"
			case results[again].Refused:
				return "own entry refused"
			case results[first].Text != results[second].Text:
				return "drift"
			}
			return ""
		}
	})
}

// A symptomCheck says what seems wrong with one attempt in a batch's results, or returns "".
type symptomCheck func([]target.Result) string

// runBatch puts the steps of all the attempts in one script, and confirms each that shows a symptom. After a crash it starts another script.
func (s *entrySearch) runBatch(ctx context.Context, receiver snapshot, attempts []entries.Attempt, add func(*script, entries.Attempt) symptomCheck) error {
	const mostCrashes = 12
	// Each crash costs a process, and texts with one path tend to crash alike. Those under /damage are too varied for that.
	wouldCrashAgain := func(a entries.Attempt) bool { return a.Path != "/damage" && slices.Contains(s.crashedAt, a.Path) }
	for {
		attempts = slices.DeleteFunc(slices.Clone(attempts), wouldCrashAgain)
		if len(attempts) == 0 || len(s.crashedAt) == mostCrashes {
			return nil
		}
		script := &script{steps: receiver.steps}
		checks, ends := make([]symptomCheck, len(attempts)), make([]int, len(attempts))
		for i, a := range attempts {
			checks[i] = add(script, a)
			ends[i] = len(script.steps)
		}
		results, err := s.playEntries(ctx, receiver.Case, script)
		broken, _ := errors.AsType[*scriptError](err)
		if err != nil && broken == nil {
			return err
		}
		finished, _ := slices.BinarySearch(ends, len(results)+1)
		for i, check := range checks[:finished] {
			if symptom := check(results); symptom != "" {
				if err := s.confirm(ctx, receiver, attempts[i], symptom); err != nil {
					return err
				}
			}
		}
		if broken == nil {
			return nil
		}
		s.crashedAt = append(s.crashedAt, attempts[finished].Path)
		if len(s.crashedAt) == mostCrashes {
			s.skip("apply, some hostile entries", fmt.Sprintf("the search stopped after %d crashes; mend those first", mostCrashes))
		}
		if err := s.confirm(ctx, receiver, attempts[finished], broken.CauseName); err != nil {
			return err
		}
		attempts = attempts[finished+1:]
	}
}

// checkRefusals checks that refused texts change nothing. It looks at the game once after them all, and after each only if something has changed.
func (s *entrySearch) checkRefusals(ctx context.Context, receiver snapshot, attempts []entries.Attempt) error {
	if len(attempts) == 0 {
		return nil
	}
	last := len(attempts) - 1
	together := newAttemptScript(receiver.steps, attempts[0].Object)
	before := len(together.steps) - 1
	for _, a := range attempts[:last] {
		together.apply(a.Object, a.Text)
	}
	all := together.try(attempts[last], false)
	all.before = before
	results, err := s.playEntries(ctx, receiver.Case, &together.script)
	if err == nil && results[all.apply].Refused && s.judgeAttempt(receiver.Case, together, all, results) == nil {
		return nil
	}
	apart := newAttemptScript(receiver.steps, attempts[0].Object)
	var each []attemptSteps
	for _, a := range attempts {
		each = append(each, apart.try(a, false))
	}
	results, err = s.playEntries(ctx, receiver.Case, &apart.script)
	broken, _ := errors.AsType[*scriptError](err)
	if err != nil && broken == nil {
		return err
	}
	for _, a := range each {
		if a.after >= len(results) {
			return s.confirm(ctx, receiver, a.Attempt, broken.CauseName)
		}
		for _, f := range s.judgeAttempt(receiver.Case, apart, a, results) {
			if err := s.confirm(ctx, receiver, a.Attempt, string(f.Rule)); err != nil {
				return err
			}
		}
	}
	return nil
}

// confirm judges a text alone, so that a finding never rests on the texts before it. A few with each symptom are enough.
func (s *entrySearch) confirm(ctx context.Context, receiver snapshot, a entries.Attempt, symptom string) error {
	const ofEachSort = 2
	sort := a.Object + a.Path + symptom
	s.runsAlone[sort]++
	if s.runsAlone[sort] > ofEachSort {
		return nil
	}
	failures, err := judgeAlone(ctx, s.Game, receiver.Case, a)
	s.verdict = s.verdict.with(failures...)
	if err == nil && slices.ContainsFunc(failures, Failure.IsHang) {
		return errGameHangs
	}
	return err
}
