package damaged

import (
	"context"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// isByChance reports whether damage only now and then comes back changed, as by the order of a hash map.
// That is no error, as a review would miss it in one run and the gate meet it in another.
func (s *search) isByChance(ctx context.Context, alike []*mutation) (bool, error) {
	const mostMutations, tries = 4, 8 // what many mutations show, every run shows
	if len(alike) > mostMutations {
		return false, nil
	}
	for _, m := range alike {
		f := *m.outcome.failure
		if f.Rule != finding.HostileUnstable || f.TakesLong() {
			return false, nil
		}
		repeats, err := s.found.Repeats(ctx, f, tries)
		if err != nil || repeats == 0 || repeats == tries {
			return false, err
		}
	}
	return true, nil
}

func makeWarnings(alike []*mutation) {
	for _, m := range alike {
		m.outcome.failure.Severity = finding.Warning
		m.outcome.failure.Message += " That happens only now and then."
	}
}
