package runner

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
)

// A tally counts what a version was put through.
type tally struct {
	// generated counts the cases that the game had not been given before, and witnessed those that an old build wrote.
	generated, witnessed, stored int
	// judged counts all of those and the repeats, and loaded and compared those that got so far.
	judged, loaded, compared int
	// drawn is how many cases were taken from the generator.
	drawn    int
	byFamily map[finding.Family]int
	// unconverted counts the generated saves for which a formula had no result.
	unconverted  int
	values       *valueCoverage
	storedValues storedValues
	causes       []*cause
	// stopped means that the search gave up on the version, and finished that it came to the end.
	stopped, finished bool
	costs             []loadCost
}

func (t *tally) countInFamily(h hearing) {
	if h.applied {
		t.byFamily[finding.Family(checks[h.check].family)]++
	}
}

func (t trial) isOrdinary() bool {
	return t.check == checkRoundTrip || t.check == checkForward || t.check == checkRetired
}

// count adds a hearing to its version's tally. One that is run again, without what made it fail, is no further case.
func (r *run) count(t *tally, h hearing, again bool) {
	if !h.applied || !h.isOrdinary() || h.minimal {
		t.countInFamily(h)
		return
	}
	if !h.endsBatch() {
		t.loaded++
	}
	if h.verdict.Compared {
		t.compared++
	}
	if again {
		return
	}
	t.judged++
	isRepeat := r.given[h.saveHash] && h.file == ""
	r.given[h.saveHash] = h.saveHash != 0
	if isRepeat {
		return
	}
	t.countInFamily(h)
	if h.cost.measured {
		t.costs = append(t.costs, h.cost)
	}
	switch {
	case h.witness != nil:
		t.witnessed++
	case h.file != "":
		t.stored++
	default:
		t.generated++
		if slices.ContainsFunc(h.verdict.Failures, func(f oracles.Failure) bool { return f.Rule == ruleConversionFailed && f.Version == h.Version }) {
			t.unconverted++
		}
	}
}

// loadsNothing reports whether a supported version's saves were tried, and all failed outright.
func (r *run) loadsNothing(v *version) bool {
	t := r.tallies[v]
	return !v.retired && t.judged > 0 && t.loaded == 0
}
