package testcase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A Source makes and shrinks one version's saves.
type Source struct {
	*generators.Generator
	Cases *generators.Cases
	// RealSize is that of the largest real save that is varied, or 0 if saves are built from the schema.
	RealSize int
}

// The first planned cases of a source.
const (
	Fullest  = 0 // has everything in it
	Emptiest = 1
	Other    = 2 // has other things than the fullest
)

// At returns a case's value, or the zero Value if it cannot be made.
func (s *Source) At(index int) schema.Value {
	value, _ := s.Cases.At(index)
	return value
}

// Job returns the job of a generated case, which is like another but for its value.
func (s *Source) Job(like Case, index int) Job {
	return func() (_ Case, err error) {
		c := like
		c.Value, err = s.Cases.At(index)
		return c, err
	}
}

// Samples returns three values that are far apart: the fullest, another and the first that is not planned.
func (s *Source) Samples() ([]schema.Value, error) {
	var values []schema.Value
	for _, index := range []int{Fullest, Other, s.Cases.Planned()} {
		value, err := s.Cases.At(index)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// Source returns what [Runner.OpenSource] has made for a version, or nil.
func (r *Runner) Source(v *project.Version) *Source { return r.sources[v] }

// OpenSource makes a version's source on its first call. It returns nil for a version whose saves cannot be made.
func (r *Runner) OpenSource(ctx context.Context, v *project.Version) (*Source, error) {
	if r.sources[v] != nil || v.Schema == nil || !r.canMakeSaves(v) {
		return r.sources[v], nil
	}
	options := r.generatorOptions(v, r.savesToVary(ctx, v))
	if options.From == nil && (needsRealSave(v) || r.IsLearned(v.Label)) {
		return nil, nil
	}
	generator := generators.New(v.Schema, options)
	cases, err := generator.Cases(r.Seed)
	if errors.Is(err, generators.ErrTooManyValues) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("version %s: %w", v.Label, err)
	}
	s := &Source{Generator: generator, Cases: cases}
	r.sources[v] = s
	if options.From == nil {
		return s, nil
	}
	s.RealSize = options.From[len(options.From)-1].Size()
	if count := r.CaseCount(v); r.Cases == 0 && count == s.affordable() {
		r.Notes.Skip("generated saves", v.Label, "only %d are varied from its real saves, as each holds about %d KB; --cases sets the number", count, s.RealSize>>10)
	}
	return s, nil
}

func (r *Runner) canMakeSaves(v *project.Version) bool {
	if v.IsCurrent && r.Abilities().State {
		return !r.Abilities().OwnOnly
	}
	return !v.IsOpaque() && !v.HasSharedStructs() && v.Traits() != registry.Dump
}

func (r *Runner) generatorOptions(v *project.Version, from []schema.Value) generators.Options {
	limits := r.Project.Config.Limits
	options := generators.Options{
		Format: v.SaveFormat, MaxSize: limits.Size, MaxDepth: limits.Depth, MaxText: limits.Text,
		Custom: r.customGenerators(v), From: from, Varies: v.Traits().Engine.Varies,
	}
	if !v.IsOpaque() && (limits.Size > 0 || !holdsAnyValue(v)) {
		options.Fits = func(value schema.Value) bool { return r.Fits(v, value) }
	}
	return options
}

// Variations returns round trips of changed copies of the first few states that the game shows for some requests.
func (r *Runner) Variations(ctx context.Context, requests []target.Request) (jobs []Job, err error) {
	const mostVaried, usualCases, casesEach = 8, 500, 5
	v := r.Versions.Current()
	var states []schema.Value
	for _, request := range requests {
		outcome, err := r.Game.Target.Run(ctx, request)
		if err != nil {
			return nil, err
		}
		if outcome.Status == target.Loaded && v.Schema.Validate(outcome.State) == nil {
			states = append(states, outcome.State)
		}
		if len(states) == mostVaried {
			break
		}
	}
	if states == nil || r.Source(v) == nil {
		return nil, nil
	}
	slices.SortStableFunc(states, func(a, b schema.Value) int { return a.Size() - b.Size() })
	varied := &Source{Generator: generators.New(v.Schema, r.generatorOptions(v, states)), RealSize: states[len(states)-1].Size()}
	if varied.Cases, err = varied.Generator.Cases(r.Seed); err != nil {
		return nil, err
	}
	for i := range min(cmp.Or(r.Cases, usualCases)/casesEach, varied.affordable()) {
		jobs = append(jobs, varied.Job(Of(RoundTrip, v, schema.Value{}), len(states)+i))
	}
	return jobs, nil
}

// CaseCount is the number of generated cases for a version that has a source.
func (r *Runner) CaseCount(v *project.Version) int {
	const besideTrace, ofRealSaves, forLongLived = 24, 200, 500
	s := r.sources[v]
	planned, pairs := s.Cases.Planned(), s.Cases.Paired()
	switch {
	case r.Cases > 0:
		return r.Cases
	case r.IsLearned(v.Label):
		return min(besideTrace, s.affordable())
	case s.RealSize > 0:
		return min(ofRealSaves, s.affordable())
	case r.Abilities().LongLived:
		return max(planned+pairs, forLongLived)
	case v.IsCurrent:
		// A command starts once a case, and does without the random ones to leave time for damaged saves.
		return planned + pairs
	default:
		return planned + pairs - pairs/4 // the seed chooses which
	}
}

// affordable returns how many variations of real saves the gate has time for.
func (s *Source) affordable() int {
	const budget, fewest = 32 << 20, 3
	return max(fewest, budget/s.RealSize)
}

// savesToVary returns a few stored saves, the smallest first, or nothing for a version whose saves are built from its schema.
func (r *Runner) savesToVary(ctx context.Context, v *project.Version) (saves []schema.Value) {
	const mostVaried, largeSize = 4, 1 << 20
	if !v.Schema.Inferred && !v.Traits().Engine.NeedsRealSave {
		return nil
	}
	for _, sample := range r.triedSavesOf(ctx, v).samples {
		if v.Schema.Validate(sample.Value) == nil && len(saves) < mostVaried {
			saves = append(saves, sample.Value)
		}
	}
	if saves == nil {
		return nil
	}
	slices.SortStableFunc(saves, func(a, b schema.Value) int { return a.Size() - b.Size() })
	most := max(largeSize, 2*saves[0].Size())
	return slices.DeleteFunc(saves, func(save schema.Value) bool { return save.Size() > most })
}

// needsRealSave reports whether the schema alone says too little to build a save: of an engine's header, or of what a link may point at.
func needsRealSave(v *project.Version) bool {
	hasHeader := v.Traits().Engine.NeedsRealSave && !v.IsFolder()
	return v.Schema.Inferred && (hasHeader || v.Traits().Graph.HasLinks(v.Schema))
}

// customGenerators draws from what the game's own generators made.
func (r *Runner) customGenerators(v *project.Version) map[string]gopter.Gen {
	sampler, has := r.Game.Target.(target.Sampler)
	if !has {
		return nil
	}
	custom := map[string]gopter.Gen{}
	for name, samples := range sampler.Samples() {
		i := slices.IndexFunc(v.Schema.Types(), func(t *schema.Type) bool { return t.Name == name })
		if i < 0 {
			continue
		}
		if !v.IsCurrent {
			// An old version's type of the same name may allow fewer.
			part := &schema.Schema{Root: v.Schema.Types()[i]}
			samples = slices.DeleteFunc(slices.Clone(samples), func(sample schema.Value) bool { return part.Validate(sample) != nil })
		}
		if len(samples) > 0 {
			custom[name] = func(parameters *gopter.GenParameters) *gopter.GenResult {
				return gopter.NewGenResult(samples[parameters.Rng.Intn(len(samples))], gopter.NoShrinker)
			}
		}
	}
	return custom
}
