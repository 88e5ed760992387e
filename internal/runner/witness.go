package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

// hearWitness has an old build write saves for today's to load. It is given generated states, stored saves, and play.
func (r *run) hearWitness(ctx context.Context, old *other, v *version) error {
	const forCommands, forLongLived, mostPlays = 24, 200, 16
	s, err := r.sourceOf(v)
	if err != nil {
		return err
	}
	count := forCommands
	if old.Abilities().LongLived && r.game.Target.Abilities().LongLived {
		count = forLongLived
	}
	count = min(count, cmp.Or(r.Cases, count))
	var jobs []job
	told := func(c oracles.Case) trial { return trial{check: checkForward, Case: c, witness: old} }
	for i := 0; s != nil && i < count; i++ {
		jobs = append(jobs, func() (trial, error) {
			value, err := s.cases.At(i)
			return told(oracles.Case{Version: v.Label, Value: value}), err
		})
	}
	var plays []target.Request
	for i := 0; old.Abilities().Can(target.OpSave) && i < min(count, mostPlays); i++ {
		plays = append(plays, target.Request{Script: actionsThenSave(drawMoves(old.Abilities(), r.Seed, i))})
	}
	written := func(requests []target.Request) (jobs []job) {
		for _, request := range requests {
			if t, err := r.testimony(ctx, told(oracles.Case{Version: v.Label}), request); err == nil {
				jobs = append(jobs, ready([]trial{t})...)
			}
		}
		return jobs
	}
	tally := r.tallies[v]
	before, stopped := tally.judged, tally.stopped
	err = r.exercise(ctx, v, s, append(jobs, written(plays)...))
	// A game may refuse every save that was generated from a guessed schema.
	if err == nil && (s == nil || tally.judged == before) {
		err = r.exercise(ctx, v, s, written(r.storedUpTo(v, count)))
	}
	if err == nil && tally.judged == before && !stopped {
		err = errors.New("it wrote no save that it loads itself; it has to run, and its version needs a schema or stored saves that it loads")
	}
	return cmp.Or(ctx.Err(), err)
}

func (r *run) storedUpTo(last *version, most int) (requests []target.Request) {
	for _, v := range slices.Backward(r.versions[:r.indexOf(last.Label)+1]) {
		for _, stored := range v.Saves {
			if save, _, err := r.store.Read(stored); err == nil && len(requests) < most {
				requests = append(requests, target.Request{Save: save})
			}
		}
	}
	return requests
}

func actionsThenSave(sequence moves) (steps []target.Step) {
	for _, m := range sequence {
		if m.Op == target.OpAct {
			steps = append(steps, target.Step{Op: m.Op, Name: m.Name, Which: m.Which, Amount: m.Amount})
		}
	}
	return append(steps, target.Step{Op: target.OpSave})
}

// writtenByWitness gives a trial the save that its witness writes for its value.
func (r *run) writtenByWitness(ctx context.Context, t trial) (_ trial, err error) {
	request := target.Request{State: t.Value}
	if !t.witness.Abilities().State {
		request.State = noValue
		if request.Save, err = r.game.Encode(t.Case); err != nil {
			return t, err
		}
	}
	return r.testimony(ctx, t, request)
}

// testimony gives a trial what its witness saves, and as the value what the witness itself loads from that.
// A fault of the old build's own is not today's to answer for.
func (r *run) testimony(ctx context.Context, t trial, request target.Request) (trial, error) {
	written, err := t.witness.Run(ctx, request)
	t.Save = written.Saved
	if len(written.Results) > 0 {
		t.Save = written.Results[len(written.Results)-1].Saved
	}
	if err != nil || written.Status != target.Loaded || t.Save == nil {
		return t, cmp.Or(err, oracles.ErrNotApplicable)
	}
	read, err := t.witness.Run(ctx, target.Request{Save: t.Save})
	if err != nil || read.Status != target.Loaded {
		return t, cmp.Or(err, oracles.ErrNotApplicable)
	}
	v := r.version(t.Version)
	t.Value = read.State
	if !t.Value.Exists() {
		t.Value, _ = v.decode(t.Save)
	}
	if v.Schema == nil || (t.Value.Exists() && v.Schema.Validate(t.Value) != nil) {
		t.Value = noValue
	}
	return t, nil
}

// sampleOf returns one save of a version, or nil.
func (r *run) sampleOf(ctx context.Context, v *version) (save formats.Save) {
	if len(v.Saves) > 0 {
		save, _, _ = r.store.Read(v.Saves[0])
	} else if s := r.sources[v]; s != nil {
		value, _ := s.cases.At(0)
		save, _ = r.write(ctx, v.Label, value, false)
	}
	return save
}
