package oracles

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/target"
)

// screen learns which texts the game takes, without the cost of looking at it. It leaves out those that it has accused.
func (s *siege) screen(ctx context.Context, receiver moment, attempts []entries.Attempt) (taken, refused []entries.Attempt, err error) {
	err = s.eachInTurn(ctx, receiver, attempts, func(script *script, a entries.Attempt) suspector {
		apply := script.add(target.Step{Op: target.OpApply, Name: a.Object, Text: a.Text})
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

// watchTaken goes by the entries alone, and leaves it to the closer look of accuse to tell a fault from noise.
func (s *siege) watchTaken(ctx context.Context, receiver moment, attempts []entries.Attempt) error {
	return s.eachInTurn(ctx, receiver, attempts, func(script *script, a entries.Attempt) suspector {
		script.add(target.Step{Op: target.OpApply, Name: a.Object, Text: a.Text})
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

// A suspector says what a script's results suggest is wrong with one attempt, or "".
type suspector func([]target.Result) string

// eachInTurn puts the steps for all the attempts in one script, and starts another after a crash.
func (s *siege) eachInTurn(ctx context.Context, receiver moment, attempts []entries.Attempt, add func(*script, entries.Attempt) suspector) error {
	const mostCrashes = 12
	for {
		// Each crash costs a process, and texts of one sort tend to crash alike. Damage is too varied for that.
		attempts = slices.DeleteFunc(slices.Clone(attempts), func(a entries.Attempt) bool { return a.Path != "/damage" && slices.Contains(s.crashedAt, a.Path) })
		if len(attempts) == 0 || len(s.crashedAt) == mostCrashes {
			return nil
		}
		script, _ := s.played(receiver.Case)
		suspectors, ends := make([]suspector, len(attempts)), make([]int, len(attempts))
		for i, a := range attempts {
			suspectors[i] = add(script, a)
			ends[i] = len(script.steps)
		}
		results, err := s.playEntries(ctx, receiver.Case, script)
		broken, _ := errors.AsType[*brokenScript](err)
		if err != nil && broken == nil {
			return err
		}
		finished, _ := slices.BinarySearch(ends, len(results)+1)
		for i, suspect := range suspectors[:finished] {
			if suspicion := suspect(results); suspicion != "" {
				if err := s.accuse(ctx, receiver, attempts[i], suspicion); err != nil {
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
		if err := s.accuse(ctx, receiver, attempts[finished], broken.CauseName); err != nil {
			return err
		}
		attempts = attempts[finished+1:]
	}
}

// watchRefusals looks at the game once after all the texts, and after each only if something has changed.
func (s *siege) watchRefusals(ctx context.Context, receiver moment, attempts []entries.Attempt) error {
	if len(attempts) == 0 {
		return nil
	}
	last := len(attempts) - 1
	together, _ := s.newAttemptScript(receiver.Case, attempts[0].Object)
	before := len(together.steps) - 1
	for _, a := range attempts[:last] {
		together.add(target.Step{Op: target.OpApply, Name: a.Object, Text: a.Text})
	}
	together.try(attempts[last], false)
	together.attempts[0].before = before
	results, err := s.playEntries(ctx, receiver.Case, &together.script)
	if err == nil && results[together.attempts[0].apply].Refused && len(s.judgeAttempt(receiver.Case, together, together.attempts[0], results)) == 0 {
		return nil
	}
	apart, _ := s.newAttemptScript(receiver.Case, attempts[0].Object)
	for _, a := range attempts {
		apart.try(a, false)
	}
	results, err = s.playEntries(ctx, receiver.Case, &apart.script)
	broken, _ := errors.AsType[*brokenScript](err)
	if err != nil && broken == nil {
		return err
	}
	for _, a := range apart.attempts {
		if a.after >= len(results) {
			return s.accuse(ctx, receiver, a.Attempt, broken.CauseName)
		}
		for _, f := range s.judgeAttempt(receiver.Case, apart, a, results) {
			if err := s.accuse(ctx, receiver, a.Attempt, string(f.Rule)); err != nil {
				return err
			}
		}
	}
	return nil
}

// accuse judges a suspect text alone, so that a finding never rests on the texts before it. A few of each sort are enough.
func (s *siege) accuse(ctx context.Context, receiver moment, a entries.Attempt, suspicion string) error {
	const ofEachSort = 2
	sort := a.Object + a.Path + suspicion
	s.accused[sort]++
	if s.accused[sort] > ofEachSort {
		return nil
	}
	failures, err := s.judgeAlone(ctx, receiver.Case, a)
	s.verdict = s.verdict.with(failures...)
	if err == nil && slices.ContainsFunc(failures, Failure.IsHang) {
		return errSiegeOver
	}
	return err
}
