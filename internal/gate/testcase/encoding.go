package testcase

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// Fits reports whether the format can hold a value, and the game could both load it and write it again within its limit.
func (r *Runner) Fits(v *project.Version, value schema.Value) bool {
	limit := r.Project.Config.Limits.Size
	farBelow, justBelow := limit/16, limit-limit/8
	if holdsAnyValue(v) && value.Size() < farBelow {
		return true // not worth writing it
	}
	size, current := plainSize(v, value), r.Versions.Current()
	switch {
	case size < 0:
		return false
	case limit == 0 || size < farBelow:
		return true
	case v.IsCurrent || v.Retired || current.Schema == nil:
		return size <= justBelow
	}
	expected, _ := r.Game.Upgrader.Upgrade(v.Label, value)
	return max(size, plainSize(current, expected.Value)) <= justBelow
}

// holdsAnyValue reports whether the format of each of a save's files can hold every valid value.
func holdsAnyValue(v *project.Version) bool {
	isNarrow := func(f *schema.Field) bool { return !registry.Named(f.Format).HoldsAnyValue }
	return v.Traits().HoldsAnyValue && !slices.ContainsFunc(v.Schema.Root.Fields, isNarrow)
}

// plainSize returns a save's size before or after compression, whichever is more, or -1 if it cannot be written.
func plainSize(v *project.Version, value schema.Value) int {
	save, err := formats.EncodeSave(v.SaveFormat, value, v.Schema.Root)
	if err != nil {
		return -1
	}
	size := 0
	for _, file := range save {
		plain, _ := formats.Plain(v.SaveFormat, file.Data)
		size += max(len(file.Data), len(plain))
	}
	return size
}

// Calibrate has a version's generated saves take a stored save's dialect, and its byte-order
// mark and encoding if the game loads them only so.
func (r *Runner) Calibrate(ctx context.Context, v *project.Version) error {
	s, traits := r.sources[v], v.Traits()
	if (s == nil && !r.IsLearned(v.Label)) || len(v.Saves) == 0 || v.IsOpaque() || registry.IsOwn(traits.Name) || traits.Engine.NeedsRealSave {
		return nil
	}
	firstFrozen := slices.IndexFunc(v.Saves, func(s corpus.StoredSave) bool { return s.Frozen })
	sample, _, err := r.Project.Store.Read(v.Saves[max(0, firstFrozen)])
	if err != nil {
		return nil //nolint:nilerr // reported when the save has its turn
	}
	isInText := slices.ContainsFunc(registry.WrappersOf(v.SaveFormat.Name()), func(w *format.Wrapper) bool { return w.Text })
	if clean, _ := withoutMarks(sample); traits.Text && !isInText {
		v.SaveFormat = formats.Like(v.SaveFormat, clean.Data()) // the dialect, which a game may well misread without refusing
	}
	candidates := []formats.Format{v.SaveFormat, formats.Like(v.SaveFormat, sample.Data())}
	saves := make([]formats.Save, len(candidates))
	for i, candidate := range candidates {
		saves[i], _ = formats.EncodeSave(candidate, r.anyValueOf(v), r.rootOf(v, nil))
	}
	if saves[0].Equal(saves[1]) {
		return nil
	}
	for i, save := range saves {
		outcome, err := r.Game.Target.Run(ctx, target.Request{Save: save})
		if err != nil || outcome.Status == target.Loaded {
			v.SaveFormat = candidates[i]
			return err
		}
	}
	return nil
}

func (r *Runner) anyValueOf(v *project.Version) schema.Value {
	if s := r.sources[v]; s != nil {
		return s.At(Fullest)
	}
	return r.realSavesOf(v).samples[0].Value
}

// FixForMarks is the advice for a save that loads only without its byte-order mark.
const FixForMarks = "if the game itself wrote it so, make the loader accept it; if an editor did, save it as UTF-8"

// RunStored is [Runner.Run] for a case that may be a stored save. It tells one that the
// game cannot read from one whose byte-order mark or UTF-16 is all that it cannot read.
func (r *Runner) RunStored(ctx context.Context, c Case) (Result, error) {
	if c.Check == nil {
		return Result{}, nil
	}
	c.Real = c.Real || c.File != ""
	result, err := r.Run(ctx, c)
	isPlayers := c.File != "" && !c.Frozen && c.Check != Retired
	if _, isFatal := result.Fatal(); err != nil || !isFatal || !isPlayers {
		return result, err
	}
	clean, isMarked := withoutMarks(c.Save)
	if !isMarked {
		return result, nil
	}
	plain := c
	plain.Save = clean
	again, err := r.Run(ctx, plain)
	if _, isFatal := again.Fatal(); err != nil || isFatal {
		return again, err
	}
	if r.allHaveMarks(r.Versions.Find(c.Version)) {
		// Nothing shows that this version ever wrote a save without one, so the failure stands.
		result.LoadsUnmarked = true
		return result, nil
	}
	again.Verdict.Failures = append(again.Verdict.Failures, oracles.Failure{Finding: finding.Finding{
		Rule: finding.ForwardTextEncoding, Severity: finding.Warning, Version: c.Version, Source: c.File, Fix: FixForMarks,
		Message: fmt.Sprintf("The game does not load %s, which starts with a byte-order mark. It was tested as plain UTF-8.", c.File),
	}})
	return again, nil
}

func (r *Runner) allHaveMarks(v *project.Version) bool {
	return len(v.Saves) > 0 && !slices.ContainsFunc(v.Saves, func(stored corpus.StoredSave) bool {
		save, _, err := r.Project.Store.Read(stored)
		_, isMarked := withoutMarks(save)
		return err == nil && !isMarked
	})
}

// withoutMarks returns a save with its text files in plain UTF-8, and whether that changed any.
func withoutMarks(save formats.Save) (clean formats.Save, changed bool) {
	clean = slices.Clone(save)
	for i, file := range save {
		if text, err := textfile.UTF8(file.Data); err == nil && !slices.Equal(text, file.Data) {
			clean[i].Data, changed = text, true
		}
	}
	return clean, changed
}
