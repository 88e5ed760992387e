package testcase

import (
	"cmp"
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/schema"
)

// An excerpt is of a stored save.
type excerpt struct {
	*trace.Excerpt
	stored corpus.StoredSave
}

// shortSampleOf is [Runner.sampleOf], but gives an excerpt in place of a large save.
func (r *Runner) shortSampleOf(v *project.Version, stored corpus.StoredSave) (trace.Sample, bool) {
	sample, isSample := r.sampleOf(v, stored)
	if !isSample || r.Game.Target == nil || !r.showsValues() || v.Retired {
		return sample, isSample
	}
	cut := trace.ExcerptOf(r.Game.Traceable(v.Label), r.rootOf(v, nil), sample)
	if cut == nil || (v.Schema != nil && v.Schema.Validate(cut.Value) != nil) {
		return sample, true
	}
	r.real[v].excerpts = append(r.real[v].excerpts, excerpt{cut, stored})
	return cut.Sample, true
}

// triedSavesOf is [Runner.realSavesOf], once each whole save that its excerpt cannot stand for has been put back.
func (r *Runner) triedSavesOf(ctx context.Context, v *project.Version) *realSaves {
	real := r.realSavesOf(v)
	real.tried.Do(func() { real.err = cmp.Or(real.err, r.tryExcerpts(ctx, v)) })
	return real
}

func (r *Runner) tryExcerpts(ctx context.Context, v *project.Version) error {
	real, game := r.realSavesOf(v), r.Game.Traceable(v.Label)
	for _, cut := range real.excerpts {
		r.Progress("version " + v.Label + ": loading " + cut.Name)
		save, _, err := r.Project.Store.Read(cut.stored)
		if err != nil {
			return err
		}
		whole, err := game.Load(ctx, save, game.View(cut.Value))
		if err != nil {
			return err
		}
		stands, err := cut.StandsFor(ctx, game, r.rootOf(r.Versions.Current(), []schema.Value{whole.Value}), whole.Value)
		if err != nil {
			return err
		}
		if !stands {
			i := slices.IndexFunc(real.samples, func(sample trace.Sample) bool { return sample.Name == cut.Name })
			real.samples[i], _ = r.sampleOf(v, cut.stored)
			real.survey = r.surveyOf(v, real.samples)
		}
	}
	real.excerpts = nil
	return nil
}
