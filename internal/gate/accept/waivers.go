package accept

import (
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// Waivers are a configuration's, with a note of those that were used.
type Waivers struct {
	list []config.Waiver
	used map[int]bool
}

// WaiversOf starts with none used.
func WaiversOf(cfg *config.Config) *Waivers { return &Waivers{list: cfg.Waivers, used: map[int]bool{}} }

// covering returns the indexes of the waivers that cover f.
func (w *Waivers) covering(f finding.Finding) []int {
	var indexes []int
	for i, waiver := range w.list {
		if waiver.CoversAt(f.Rule, f.Version, f.Path, f.At) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Cover reports whether any waiver covers f.
func (w *Waivers) Cover(f finding.Finding) bool { return len(w.covering(f)) > 0 }

// CoverAlike reports whether the same waivers cover both. Failures that differ
// in this are kept apart, so that a waiver for one key leaves the other keys alone.
func (w *Waivers) CoverAlike(a, b finding.Finding) bool {
	return slices.Equal(w.covering(a), w.covering(b))
}

// CoverByKey reports whether a waiver covers f for its key, and not for its whole path.
func (w *Waivers) CoverByKey(f finding.Finding) bool {
	anywhere := f
	anywhere.At = f.Path
	return f.At != "" && !w.CoverAlike(f, anywhere)
}

// CausesCovered returns how many causes of a crash or refusal the waivers for f stand for: one each, or all if one is for a whole family.
func (w *Waivers) CausesCovered(f finding.Finding) int {
	indexes := w.covering(f)
	if slices.ContainsFunc(indexes, func(i int) bool { return w.list[i].Rule != f.Rule }) {
		return math.MaxInt
	}
	return len(indexes)
}

// Use returns the reason of a waiver that covers f, or "".
func (w *Waivers) Use(f finding.Finding) (reason string) {
	for _, i := range w.covering(f) {
		w.used[i] = true
		reason = w.list[i].Reason
	}
	return reason
}

// Unused returns the waivers that have covered nothing.
func (w *Waivers) Unused() (unused []config.Waiver) {
	for i, waiver := range w.list {
		if !w.used[i] {
			unused = append(unused, waiver)
		}
	}
	return unused
}
