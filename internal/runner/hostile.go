package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

const (
	checkNewer       = "newer"
	checkHostileSave = "hostile"
)

var hostileChecks = map[string]judge{checkNewer: {"hostile", oracles.Newer}, checkHostileSave: {"hostile", oracles.Hostile}}

func (r *run) checkHostile(ctx context.Context) error {
	if err := r.checkNewer(ctx); err != nil {
		return err
	}
	s := &siege{run: r}
	var err error
	for _, step := range []func(context.Context) error{s.plan, s.attack, s.checkRefusals} {
		if err == nil {
			err = step(ctx)
		}
	}
	r.hostile = s.coverage()
	for _, k := range s.strikes {
		if k.result.done && k.result.fits {
			r.tallies[k.victim.version].byFamily["hostile"]++
			r.excuses.noteTried("hostile", k.id())
		}
	}
	// What has failed so far is reported even if the search could not go on.
	return cmp.Or(err, s.report(ctx))
}

func (r *run) checkNewer(ctx context.Context) error {
	v := r.current()
	s := r.sources[v]
	if len(r.game.Stamps) == 0 || s == nil || formats.IsOpaque(v.format) {
		r.skip("hostile/newer-version", "", "it needs a `stamp` in a format that can be written")
	}
	if s == nil || r.tallies[v].stopped || r.loadsNothing(v) {
		return nil
	}
	value, _ := s.cases.At(0)
	return r.hearAll(ctx, "hostile", ready([]trial{{check: checkNewer, Case: oracles.Case{Version: v.Label, Value: value}}}))
}

// A siege is the damaged saves of one run.
type siege struct {
	*run
	strikes []*strike
	novelty *novelty // of the version that is being planned
	// firsts holds the first victim of each version that has one.
	firsts []*victim
}

// A strike is an attack on one valid save, and what came of it.
type strike struct {
	hostile.Attack
	victim *victim
	// chosen is false for a strike that --cases leaves out.
	chosen bool
	result strikeResult
}

// id is "" for a strike whose aim is a matter of chance.
func (k *strike) id() caseID {
	if k.isBlind() {
		return ""
	}
	return idOf(k.victim.version.Label, k.Name, k.Pattern)
}

type strikeResult struct {
	done, fits, accepted bool
	// refused holds the save, if it is small and was refused.
	refused formats.Save
	failure *sighting
}

// charged returns the trial of a save that an attack made of a victim.
func (r *run) charged(v *victim, a hostile.Attack, save formats.Save) trial {
	charge := hostile.Charge{Mutation: a.Mutation, File: a.File, Unsteady: v.unsteady}
	if !a.Large {
		charge.Memory = v.memory
	}
	return trial{check: checkHostileSave, Case: oracles.Case{Version: v.version.Label, Save: save, Before: v.Save, Detail: charge.Value(v.Limits)}}
}

// attack runs the strikes. A hang or a runaway allocation is slow, so the rest of its kind are left out, and a second hang ends the search.
// The first few that are waived or known cost nothing but their time.
func (s *siege) attack(ctx context.Context) error {
	const mostHangs, mostAccepted = 2, 24
	hangs, accepted, total := 0, 0, 0
	var finished atomic.Int64
	queue := s.volleys()
	for _, volley := range queue {
		total += len(volley)
	}
	for len(queue) > 0 && hangs < mostHangs {
		n, err := inParallel(ctx, s.Jobs, len(queue), func(i int) error {
			err := s.fire(ctx, queue[i])
			s.Progress(fmt.Sprintf("hostile: save %d of %d", min(total, int(finished.Add(int64(len(queue[i]))))), total))
			return err
		})
		if err != nil {
			return err
		}
		last := slices.IndexFunc(queue[n-1], s.wasCostly)
		if last < 0 {
			return nil
		}
		costly := queue[n-1][last]
		// What other workers had begun is forgotten, so that the result is the same at any number of jobs.
		for _, begun := range slices.Concat(queue[n:]...) {
			begun.result = strikeResult{}
		}
		failure := costly.result.failure.Failure
		isAccepted := s.excuses.accepts(failure, costly.id())
		if isAccepted && failure.Severity == finding.Error && accepted < mostAccepted {
			accepted++
			queue[n-1] = queue[n-1][last+1:]
			queue = slices.DeleteFunc(queue[n-1:], func(volley []*strike) bool { return len(volley) == 0 })
			continue
		}
		if isHang(failure) && !isAccepted {
			hangs++
		}
		queue = slices.DeleteFunc(queue[n:], func(volley []*strike) bool { return volley[0].Name == costly.Name })
	}
	if len(queue) > 0 {
		s.stoppedEarly("hostile", "", "the search stopped at its second hang; mend those first")
	}
	return nil
}

// wasCostly also counts the death of a served game, whose engine may take many seconds to start again.
func (s *siege) wasCostly(k *strike) bool {
	f := k.result.failure
	return f != nil && (isCostly(f.Failure) || f.CostsRestart)
}

func isCostly(f oracles.Failure) bool { return isHang(f) || f.Rule == finding.HostileMemory }

// fire runs a volley. While the game accepts what it is given, twice as many strikes go into each save.
// A refusal could hide what comes after it, so the strikes of a save that is not accepted are run alone.
func (s *siege) fire(ctx context.Context, volley []*strike) error {
	for size := 1; len(volley) > 0; {
		group := apart(volley, size)
		result, err := s.try(ctx, group)
		if err != nil {
			return err
		}
		if passed := result.accepted && result.failure == nil; passed {
			size *= 2
		} else if size = 1; len(group) > 1 {
			continue
		}
		for _, k := range group {
			k.result = result
		}
		volley = volley[len(group):]
		if s.wasCostly(group[0]) {
			return errEnough
		}
	}
	return nil
}

// apart returns up to that many strikes from the start of a volley, of which none is inside another.
func apart(volley []*strike, most int) []*strike {
	n := 1
	for n < min(most, len(volley)) && !slices.ContainsFunc(volley[:n], func(k *strike) bool { return k.Edit.Overlaps(*volley[n].Edit) }) {
		n++
	}
	return volley[:n]
}

func (s *siege) try(ctx context.Context, group []*strike) (strikeResult, error) {
	first := group[0]
	a := first.Attack
	if len(group) > 1 {
		var edits []hostile.Edit
		for _, k := range group {
			edits = append(edits, *k.Edit)
		}
		a.Make = func() (formats.Save, error) { return first.victim.With(edits...) }
	}
	return s.judgeAttack(ctx, first.victim, a)
}

func (r *run) judgeAttack(ctx context.Context, v *victim, a hostile.Attack) (strikeResult, error) {
	save, err := a.Make()
	if errors.Is(err, hostile.ErrDoesNotFit) {
		return strikeResult{done: true}, r.converted.or(nil)
	}
	t := r.charged(v, a, save)
	t.id = (&strike{Attack: a, victim: v}).id()
	h, err := r.hear(ctx, t)
	if err != nil {
		return strikeResult{}, err
	}
	result := strikeResult{done: true, fits: true, accepted: h.verdict.Resaved != nil}
	switch {
	case len(h.verdict.Failures) > 0:
		isNew := func(f oracles.Failure) bool { return !r.excuses.accepts(f, t.id) }
		result.failure = new(h.sighting(h.verdict.Failures[max(0, slices.IndexFunc(h.verdict.Failures, isNew))]))
	case !result.accepted && !a.Large:
		result.refused = save
	}
	if result.failure != nil && result.failure.CauseName == "within" && a.Control != nil {
		return r.judgeControl(ctx, a, result)
	}
	return result, nil
}

// judgeControl excuses a refusal within a limit if the game refuses the least of such padding too.
func (r *run) judgeControl(ctx context.Context, a hostile.Attack, refusal strikeResult) (strikeResult, error) {
	control, err := a.Control()
	if err != nil {
		return strikeResult{done: true}, nil //nolint:nilerr // without it, the demand cannot be made
	}
	outcome, err := r.game.Target.Run(ctx, target.Request{Save: control})
	if outcome.Status != target.Loaded {
		refusal.failure = nil
	}
	return refusal, err
}
