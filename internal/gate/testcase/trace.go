package testcase

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// Traced is the check of a version's trace.
var Traced = Declare(Check{Name: "trace", Family: finding.RoundTrip, Oracle: oracles.Traced})

// A tracing is one version's trace, which is made once.
type tracing struct {
	mutex sync.Mutex
	trace *trace.Trace
	// tried holds a hash of each changed save that the game was given.
	tried map[uint64]bool
}

// HasRecord reports whether what the loader does with a version has been recorded. A record that cannot be read counts.
func (r *Runner) HasRecord(v *project.Version) bool {
	record, err := r.Project.Store.Trace(v.Label)
	return record != nil || err != nil
}

// Prepare makes a version's source, and finds how its saves must be spelt.
func (r *Runner) Prepare(ctx context.Context, v *project.Version) error {
	if _, err := r.OpenSource(ctx, v); err != nil {
		return err
	}
	return r.Calibrate(ctx, v)
}

// Trace returns what the loader does with a version's saves. It is empty for a version that has none with values.
// A trace that is cut off comes with the error, and is not kept.
func (r *Runner) Trace(ctx context.Context, version string) (*trace.Trace, error) {
	v := r.Versions.Find(version)
	t := r.traces[v]
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.trace != nil {
		return t.trace, nil
	}
	options, err := r.traceOptions(ctx, v)
	if err != nil {
		return nil, err
	}
	t.tried = map[uint64]bool{}
	options.Tried = func(save formats.Save) {
		t.tried[HashOfSave(save)] = true
		r.Progress(fmt.Sprintf("version %s: tracing, save %d", v.Label, len(t.tried)))
	}
	game := *r.Game
	game.Target = takingTurns{game.Target, r.turns}
	made, err := trace.Run(ctx, game.Traceable(v.Label), options)
	if err = cmp.Or(r.Project.ConverterError(), err); err != nil {
		return made, err
	}
	t.trace = made
	return made, nil
}

// TriedByTrace returns the hashes of the changed saves that a version's trace has given the game.
func (r *Runner) TriedByTrace(v *project.Version) map[uint64]bool { return r.traces[v].tried }

func (r *Runner) traceOptions(ctx context.Context, v *project.Version) (trace.Options, error) {
	const bytesToLoad, fewestLoads, mostLoads, ofDeclared = 256 << 20, 24, 4000, 200
	own := r.triedSavesOf(ctx, v)
	options := trace.Options{
		Samples: own.samples, Own: own.survey, Today: r.triedSavesOf(ctx, r.Versions.Current()).survey, Stamps: r.Game.Stamps,
		FatesOnly: r.FatesOnly || !isInferred(v), MostLoads: mostLoads, MostToIsolate: 24, Jobs: r.Jobs,
		IsLate:    func() bool { return r.IsLate() || (!r.TracesEnd.IsZero() && time.Now().After(r.TracesEnd)) },
		IsGivenUp: func(a, b schema.Value) bool { return r.Game.IsGivenUp(v.Label, a, b) },
		IsTidied:  r.Game.Normalizer.Covers,
	}
	if !v.IsCurrent {
		options.IsDerivedToday = func(place string) bool { return r.isDerivedToday(ctx, place) }
	}
	if r.Abilities().LongLived {
		options.MostToIsolate = 96
	}
	if !isInferred(v) {
		options.MostLoads = ofDeclared
	}
	if len(options.Samples) == 0 && !isInferred(v) {
		options.Samples = r.generatedSample(v)
	}
	if !r.showsValues() {
		options.Samples = nil
	}
	for _, sample := range options.Samples {
		options.MostLoads = min(options.MostLoads, max(fewestLoads, bytesToLoad/max(1, sample.Value.Size())))
	}
	for _, other := range slices.Backward(r.Versions) {
		// A version that came after the record was made must not change what is tried.
		if other != v && !other.Retired && isInferred(v) && (own.record == nil || r.HasRecord(other)) {
			options.Others = append(options.Others, r.triedSavesOf(ctx, other).survey)
		}
	}
	return options, own.err
}

func (r *Runner) isDerivedToday(ctx context.Context, place string) bool {
	today, err := r.Trace(ctx, r.Versions.Current().Label) // what ends that trace ends the one that asks too
	return err == nil && slices.Contains(today.Places, trace.Place{Path: place, Fate: trace.Recomputed})
}

// generatedSample stands in for the real saves of a version that has only a schema.
func (r *Runner) generatedSample(v *project.Version) []trace.Sample {
	source := r.Source(v)
	if source == nil || v.IsOpaque() {
		return nil
	}
	value := source.At(Fullest)
	if save := r.Game.Traceable(v.Label).Write(value); save != nil {
		return []trace.Sample{{Name: "a generated save", Save: save, Value: value}}
	}
	return nil
}

// Changes returns how a version's trace differs from its record, if it has one.
func (r *Runner) Changes(ctx context.Context, version string) ([]trace.Change, error) {
	record := r.realSavesOf(r.Versions.Find(version)).record
	made, err := r.Trace(ctx, version)
	if record == nil || err != nil {
		return nil, err
	}
	return made.SteadyChanges(ctx, *record)
}

// Glance traces only the values that a version's first real save does not get back. It takes a few loads, and leaves the version's trace as it is.
func (r *Runner) Glance(ctx context.Context, v *project.Version) (Result, error) {
	result := Result{Case: Case{Check: Traced}}
	options, err := r.traceOptions(ctx, v)
	if err != nil {
		return result, err
	}
	options.Samples, options.FatesOnly, options.IsDerivedToday = options.Samples[:1], true, nil
	options.IsLate = func() bool { return true }
	options.Tried = func(formats.Save) {}
	game := *r.Game
	game.Target = takingTurns{game.Target, r.turns}
	made, err := trace.Run(ctx, game.Traceable(v.Label), options)
	result.Verdict.Failures = game.Violated(v.Label, made)
	return result, err
}
