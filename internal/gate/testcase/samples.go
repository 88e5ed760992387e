package testcase

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/schema"
)

// realSaves are the stored saves of a version that are traced and varied. Any others are only examined.
type realSaves struct {
	once, tried sync.Once
	samples     []trace.Sample
	survey      *trace.Survey
	// excerpts holds those of the samples that are cut from large saves, until the game has been asked if they can stand for those.
	excerpts []excerpt
	// record is nil if the version has none, or it is to be made anew.
	record *corpus.Trace
	err    error
}

// realSavesOf reads a version's saves on its first call.
func (r *Runner) realSavesOf(v *project.Version) *realSaves {
	real := r.real[v]
	real.once.Do(func() {
		if !r.Rerecord {
			real.record, real.err = r.Project.Store.Trace(v.Label)
		}
		real.samples = r.recordedSamples(v, real.record)
		if real.samples == nil {
			real.samples = r.richestSamples(v)
		}
		real.survey = r.surveyOf(v, real.samples)
	})
	return real
}

func (r *Runner) surveyOf(v *project.Version, samples []trace.Sample) *trace.Survey {
	values := make([]schema.Value, len(samples))
	for i, sample := range samples {
		values[i] = r.Game.Traceable(v.Label).View(sample.Value)
	}
	return trace.NewSurvey(r.rootOf(v, values), values)
}

// rootOf returns the root of a version's schema, or else one that is inferred from its saves, or nil.
func (r *Runner) rootOf(v *project.Version, saves []schema.Value) *schema.Type {
	switch {
	case v.Schema != nil:
		return v.Schema.Root
	case len(saves) == 0:
		return nil
	}
	return infer.Series(v.Traits(), []infer.Version{{Saves: saves}}, r.Project.Config.Stamp).History[0].Schema.Root
}

// SampleName is what a record calls a stored save.
func SampleName(stored corpus.StoredSave) string {
	_, name, _ := strings.Cut(stored.Path, "/saves/")
	return name
}

// sampleOf returns false for a save that has no values, or is of another version.
func (r *Runner) sampleOf(v *project.Version, stored corpus.StoredSave) (trace.Sample, bool) {
	read := r.readStored(v, stored, v)
	isSample := read.unfetched == nil && !read.isSideFile && read.Version == v.Label && read.Value.Exists() && !v.IsProjectFile(read.Save)
	if isSample && stored.Frozen && !v.IsOpaque() {
		// What the file holds counts, and not the state that the game made it from.
		read.Value, _ = r.contentOf(v, read.Save)
	}
	return trace.Sample{Name: SampleName(stored), Save: read.Save, Value: read.Value}, isSample && read.Value.Exists() && !v.IsOpaque()
}

// recordedSamples returns the saves that a record was made from, so that a save which is added later changes nothing in it.
func (r *Runner) recordedSamples(v *project.Version, record *corpus.Trace) (samples []trace.Sample) {
	for i := 0; record != nil && i < len(record.Saves); i++ {
		at := slices.IndexFunc(v.Saves, func(stored corpus.StoredSave) bool { return SampleName(stored) == record.Saves[i].Name })
		if at < 0 {
			continue
		}
		if sample, isSample := r.shortSampleOf(v, v.Saves[at]); isSample {
			samples = append(samples, sample)
		}
	}
	return samples
}

// richestSamples returns the saves with the most places first, as the later ones then have few that are new.
func (r *Runner) richestSamples(v *project.Version) (samples []trace.Sample) {
	const mostSaves, mostBytes = 24, 16 << 20
	most := mostSaves
	if !isInferred(v) && !v.Traits().Engine.NeedsRealSave {
		most = 1 // its schema says what must hold, and the trace only shows it
	}
	places, bytes := map[string]int{}, 0
	for _, stored := range v.Saves {
		if len(samples) == most || bytes > mostBytes {
			break
		}
		if sample, isSample := r.shortSampleOf(v, stored); isSample {
			samples = append(samples, sample)
			bytes += sample.Value.Size()
			places[sample.Name] = trace.NewSurvey(r.rootOf(v, nil), []schema.Value{sample.Value}).Places()
		}
	}
	slices.SortStableFunc(samples, func(a, b trace.Sample) int {
		return cmp.Or(places[b.Name]-places[a.Name], a.Value.Size()-b.Value.Size())
	})
	return samples
}

// readPlayersStates returns what the first few of today's stored saves hold, but for those that were frozen from made-up states.
func (r *Runner) readPlayersStates() (states []schema.Value) {
	const most = 24
	today := r.Versions.Current()
	for _, stored := range today.Saves {
		if stored.Frozen || len(states) == most {
			continue
		}
		if sample, isSample := r.sampleOf(today, stored); isSample {
			states = append(states, sample.Value)
		}
	}
	return states
}

func isInferred(v *project.Version) bool { return v.Schema == nil || v.Schema.Inferred }

// IsLearned reports whether a version's upgrade is learned from the loader: it has real saves with values, and no hand-written schema.
func (r *Runner) IsLearned(version string) bool {
	v := r.Versions.Find(version)
	return r.Game.Target != nil && v != nil && !v.Retired && isInferred(v) && r.showsValues() && len(r.realSavesOf(v).samples) > 0
}

// showsValues reports whether what the game makes of a save can be read.
func (r *Runner) showsValues() bool {
	today := r.Versions.Current()
	return r.Abilities().State || (!today.IsOpaque() && (today.Schema != nil || formats.SelfDescribing(today.SaveFormat)))
}

// IsTraced reports whether the trace has a stored save among its own.
func (r *Runner) IsTraced(v *project.Version, stored corpus.StoredSave) bool {
	isIt := func(sample trace.Sample) bool { return sample.Name == SampleName(stored) }
	return r.IsLearned(v.Label) && slices.ContainsFunc(r.realSavesOf(v).samples, isIt)
}
