package runner

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A source makes and shrinks one version's saves.
type source struct {
	*generators.Generator
	cases *generators.Cases
	// realSize is that of the largest real save that is varied, or 0 if saves are built from the schema.
	realSize int
}

// sourceOf returns nil for a version whose saves cannot be made.
func (r *run) sourceOf(v *version) (*source, error) {
	writesItself := v == r.current() && r.game.Target.Abilities().State
	if s := r.sources[v]; s != nil || v.Schema == nil || (formats.IsOpaque(v.format) && !writesItself) {
		return s, nil
	}
	limits := r.config.Limits
	options := generators.Options{Format: v.format, MaxSize: limits.Size, MaxDepth: limits.Depth, Custom: r.customGenerators(v)}
	options.From, options.Varies = r.realSaves(v), v.traits().Engine.Varies
	if options.From == nil && v.needsRealSave() {
		return nil, nil
	}
	if !formats.IsOpaque(v.format) && (limits.Size > 0 || !v.holdsAnyValue()) {
		options.Fits = func(value schema.Value) bool { return r.fits(v, value) }
	}
	generator := generators.New(v.Schema, options)
	cases, err := generator.Cases(r.Seed)
	if err != nil {
		return nil, fmt.Errorf("version %s: %w", v.Label, err)
	}
	s := &source{Generator: generator, cases: cases}
	r.sources[v] = s
	if options.From != nil {
		s.realSize = options.From[len(options.From)-1].Size()
		r.noteVariation(v, s)
	}
	return s, nil
}

// fits reports whether the format can hold a value, and the game could both load it and write it again within its limit.
func (r *run) fits(v *version, value schema.Value) bool {
	limit := r.config.Limits.Size
	if v.holdsAnyValue() && value.Size() < limit/16 {
		return true // not worth writing it
	}
	size := plainSize(v, value)
	switch {
	case size < 0:
		return false
	case limit == 0 || size < limit/16:
		return true
	case v == r.current() || v.retired || r.current().Schema == nil:
		return size <= limit-limit/8
	}
	expected, _ := r.game.Upgrader.Upgrade(v.Label, value)
	return max(size, plainSize(r.current(), expected.Value)) <= limit-limit/8
}

// plainSize returns a save's size before or after compression, whichever is more, or -1 if it cannot be written.
func plainSize(v *version, value schema.Value) int {
	save, err := formats.EncodeSave(v.format, value, v.Schema.Root)
	if err != nil {
		return -1
	}
	size := 0
	for _, file := range save {
		plain, _ := formats.Plain(v.format, file.Data)
		size += max(len(file.Data), len(plain))
	}
	return size
}

// calibrate has generated saves take a stored save's byte-order mark and
// encoding, if the game loads them only so.
func (r *run) calibrate(ctx context.Context, v *version, s *source) error {
	if len(v.Saves) == 0 || formats.IsOpaque(v.format) || v.isCustom() || v.traits().Engine.NeedsRealSave {
		return nil
	}
	sample, _, err := r.store.Read(v.Saves[max(0, slices.IndexFunc(v.Saves, func(s corpus.StoredSave) bool { return s.Frozen }))])
	if err != nil {
		return nil //nolint:nilerr // reported when the save has its turn
	}
	value, _ := s.cases.At(0)
	isInText := slices.ContainsFunc(registry.WrappersOf(v.format.Name()), func(w *format.Wrapper) bool { return w.Text })
	if clean, _ := withoutMarks(sample); v.traits().Text && !isInText {
		v.format = formats.Like(v.format, clean.Data()) // the dialect, which a game may well misread without refusing
	}
	alike := formats.Like(v.format, sample.Data())
	plain, _ := formats.EncodeSave(v.format, value, v.Schema.Root)
	dressed, _ := formats.EncodeSave(alike, value, v.Schema.Root)
	if slices.EqualFunc(plain, dressed, func(a, b formats.File) bool { return bytes.Equal(a.Data, b.Data) }) {
		return nil
	}
	for i, save := range []formats.Save{plain, dressed} {
		outcome, err := r.game.Target.Run(ctx, target.Request{Save: save})
		if err != nil || outcome.Status == target.Loaded {
			v.format = []formats.Format{v.format, alike}[i]
			return err
		}
	}
	return nil
}
