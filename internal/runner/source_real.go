package runner

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// realSaves returns the stored saves to vary, the smallest first, or nothing if
// the version's saves are better built from its schema alone.
func (r *run) realSaves(v *version) []schema.Value {
	const mostVaried, largeSize = 4, 1 << 20
	isEngines := v.traits().Engine.NeedsRealSave
	if (!isEngines && !v.Schema.Inferred) || v.isCustom() {
		return nil
	}
	var saves []schema.Value
	for _, stored := range v.Saves {
		save, _, err := r.store.Read(stored)
		if err != nil {
			continue // reported when the save has its turn
		}
		if value, err := v.decode(save); err == nil && value.Exists() && v.Schema.Validate(value) == nil {
			saves = append(saves, value)
			slices.SortStableFunc(saves, func(a, b schema.Value) int { return a.Size() - b.Size() })
			saves = saves[:min(len(saves), mostVaried)]
		}
	}
	// An inferred schema does not say what a link may point at, nor all that holds a large save together.
	if len(saves) == 0 || (!isEngines && saves[0].Size() < largeSize && !slices.ContainsFunc(saves, v.traits().Graph.HasIDs)) {
		return nil
	}
	most := max(largeSize, 2*saves[0].Size())
	return slices.DeleteFunc(saves, func(save schema.Value) bool { return save.Size() > most })
}

// needsRealSave reports whether the schema alone says too little to build a save: of an engine's header, or of what a link may point at.
func (v *version) needsRealSave() bool {
	hasHeader := v.traits().Engine.NeedsRealSave && !v.isFolder()
	return v.Schema.Inferred && (hasHeader || v.traits().Graph.HasLinks(v.Schema))
}

// affordable returns how many variations the gate has time for.
func (s *source) affordable() int {
	const budget, fewest = 32 << 20, 3
	return max(fewest, budget/s.realSize)
}

// noteVariation says in the result that a version's cases are few, and why.
func (r *run) noteVariation(v *version, s *source) {
	if count := r.caseCount(v, s); r.Cases == 0 && count == s.affordable() {
		r.skip("generated saves", v.Label, "only %d are varied from its real saves, as each holds about %d KB; --cases sets the number", count, s.realSize>>10)
	}
}
