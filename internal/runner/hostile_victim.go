package runner

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A victim is a valid save that the game loads, ready to be damaged.
type victim struct {
	hostile.Subject
	version *version
	// loads is false for a stand-in, where the game loads no valid save.
	loads bool
	// memory is the most that the game may take over a damaged copy.
	memory int64
	// unsteady lists the paths that do not hold steady even in valid saves.
	unsteady []string
}

func (r *run) subjectOf(v *version, value schema.Value, save formats.Save) hostile.Subject {
	return hostile.Subject{
		Format: v.format, Schema: v.Schema, Value: value, Save: save,
		Limits: hostile.Limits{Size: r.game.MaxSize, Depth: r.game.MaxDepth}, Canaries: r.game.Target.Abilities().Canary,
	}
}

// writtenSubject returns a subject with no Save if the value cannot be written.
func (r *run) writtenSubject(ctx context.Context, v *version, value schema.Value) hostile.Subject {
	if !formats.IsOpaque(v.format) {
		save, _ := r.game.Encode(oracles.Case{Version: v.Label, Value: value})
		return r.subjectOf(v, value, save)
	}
	outcome, _ := r.game.Target.Run(ctx, target.Request{State: value})
	return r.subjectOf(v, noValue, outcome.Saved)
}

// storedSubjects is for a version whose saves cannot be made. The smallest comes first.
func (r *run) storedSubjects(v *version) []hostile.Subject {
	const mostRead = 16
	var subjects []hostile.Subject
	for _, stored := range v.Saves[:min(len(v.Saves), mostRead)] {
		if save, _, err := r.store.Read(stored); err == nil && save.Size() > 0 && !v.isProjectFile(save) {
			subjects = append(subjects, r.subjectOf(v, noValue, save))
		}
	}
	slices.SortStableFunc(subjects, func(a, b hostile.Subject) int { return a.Save.Size() - b.Save.Size() })
	return subjects
}

// withValue reads a stored save, if its format needs no schema for that.
func withValue(s hostile.Subject) hostile.Subject {
	if s.Schema == nil && !s.Save.IsFolder() && formats.SelfDescribing(s.Format) {
		s.Format = formats.Like(s.Format, s.Save.Data())
		s.Value, _ = s.Format.Decode(s.Save.Data(), nil)
	}
	return s
}

// victimOf returns nil if the game does not load the save as it is, since its damage would then prove nothing.
func (r *run) victimOf(ctx context.Context, v *version, subject hostile.Subject) (*victim, error) {
	const spare, perByte = 192 << 20, 128
	if subject.Save == nil {
		return nil, nil
	}
	outcome, err := r.game.Target.Run(ctx, target.Request{Save: subject.Save})
	if err != nil || outcome.Status != target.Loaded {
		return nil, err
	}
	size := max(subject.Save.Size(), subject.Value.Size())
	found := &victim{Subject: subject, version: v, loads: true, memory: 2*outcome.Memory + spare + perByte*int64(size), unsteady: r.unsteadyPaths()}
	intact := r.charged(found, hostile.Attack{Mutation: hostile.Mutation{Demand: hostile.MustSurvive}}, subject.Save)
	intact.Thorough = true
	h, err := r.hear(ctx, intact)
	if len(h.verdict.Failures) > 0 || slices.Contains(found.unsteady, "") {
		found.unsteady = []string{""}
		r.skip("hostile/unstable", v.Label, "valid saves do not yet load again to the same state")
	}
	return found, err
}

// unsteadyPaths are those at which today's saves lose values, which the valid saves have already shown.
func (r *run) unsteadyPaths() []string {
	var paths []string
	for _, l := range r.leads {
		path := l.Path
		if l.Rule == finding.RoundTripLeak || (l.best().Fatal && !r.excuses.acceptsLead(l)) {
			path = ""
		} else if l.best().Fatal || l.Rule == finding.RoundTripFileChanged {
			continue
		}
		if l.Family() == "roundtrip" && l.Severity == finding.Error && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
