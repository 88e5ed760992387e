package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

var noValue schema.Value

// A sighting is one failure, with the trial and the save that showed it.
type sighting struct {
	oracles.Failure
	trial
	input formats.Save
}

// A lead gathers the sightings of one rule at one path in one version.
type lead struct {
	finding.Finding
	// sightings holds the few smallest, the best first.
	sightings []sighting
	confirmed bool
	shrunk    bool

	// A baseline goes by these. The id and extents are of the case that first showed the lead,
	// and marks holds every reference case that did.
	id        caseID
	extents   []oracles.Extent
	marks     marks
	checkedIn []string // the families of the checks that showed it
	// failures counts the cases that showed it.
	failures int
	// needed holds the path of each value that a fatal failure needs.
	needed []string
	// sameCauseAs, if set, is a lead that stands for this one.
	sameCauseAs *lead
	// unsteady means that the same save does not always give the same failure.
	unsteady bool
	// fate is set once the run's result is made.
	fate fate
	// preface is what the run as a whole adds to the message of any one sighting.
	preface string
}

// failure returns the lead as one failure, at its own path.
func (l *lead) failure() oracles.Failure {
	f := l.best().Failure
	f.Finding, f.Extents = l.Finding, l.extents
	return f
}

func (l *lead) failsValidSave() bool { return l.best().Fatal && l.best().isOrdinary() }

func (l *lead) noteCase(id caseID, extents ...oracles.Extent) {
	if l.marks == nil {
		l.marks = marks{}
	}
	l.marks.add(id, extents)
	l.failures++
}

// noteSighting keeps what a baseline needs to know of another lead's case.
func (l *lead) noteSighting(of *lead) {
	l.noteCase(of.id, of.extents...)
	if family := checks[of.best().check].family; !slices.Contains(l.checkedIn, family) {
		l.checkedIn = append(l.checkedIn, family)
	}
}

func (l *lead) best() sighting { return l.sightings[0] }

func (h hearing) sighting(f oracles.Failure) sighting {
	s := sighting{f, h.trial, h.verdict.Save}
	if f.Case != nil {
		s.trial = trial{check: h.check, Case: *f.Case, minimal: h.minimal}
		s.Fresh = h.Fresh
	}
	if f.Shown != nil {
		s.input = f.Shown
	}
	return s
}

func (h hearing) size() int { return h.sighting(oracles.Failure{}).size() }

func (s sighting) size() int {
	if s.input == nil {
		return s.Value.Size()
	}
	return s.input.Size()
}

// shows returns the hearing's failure of the same kind as f, and at the same key if there is one.
func (r *run) shows(h hearing, f oracles.Failure) (sighting, bool) {
	alike := slices.DeleteFunc(slices.Clone(h.verdict.Failures), func(other oracles.Failure) bool {
		if f.Fatal && other.Fatal {
			return other.Rule != f.Rule || (h.isOrdinary() && errorKind(other) != errorKind(f))
		}
		return other.Rule != f.Rule || other.Path != f.Path || !r.waivedAlike(other.Finding, f.Finding)
	})
	if len(alike) == 0 {
		return sighting{}, false
	}
	atKey := slices.IndexFunc(alike, func(other oracles.Failure) bool { return other.At == f.At })
	return h.sighting(alike[max(0, atKey)]), true
}

func (r *run) record(h hearing) {
	for _, skip := range h.verdict.Skipped {
		r.skip(skip.Check, "", "%s", skip.Reason)
	}
	for _, f := range h.verdict.Failures {
		if r.wants(string(f.Family())) || f.Family() != "schema" {
			r.addLead(&lead{Finding: f.Finding, sightings: []sighting{h.sighting(f)}})
		}
	}
}

// addLead returns the lead that now stands for the one found.
func (r *run) addLead(found *lead) *lead {
	const mostSightings = 3
	found.id, found.extents = cmp.Or(found.id, found.best().id), found.best().Extents
	i := slices.IndexFunc(r.leads, func(l *lead) bool { return r.isSameLead(l, found) })
	if i < 0 {
		found.noteSighting(found)
		r.leads = append(r.leads, found)
		return found
	}
	l := r.leads[i]
	l.noteSighting(found)
	switch {
	case found.confirmed && !l.confirmed:
		found.marks, found.failures, found.checkedIn = l.marks, l.failures, l.checkedIn
		*l = *found
	case !l.confirmed && found.FoundAt == l.FoundAt:
		// Only the first case, whose values all differ, is trusted on where a value went.
		l.sightings = append(l.sightings, found.best())
		slices.SortStableFunc(l.sightings, func(a, b sighting) int { return a.cost() - b.cost() })
		l.sightings = l.sightings[:min(len(l.sightings), mostSightings)]
	}
	return l
}

// isSameLead keeps what is waived or known apart from what is not. A new baseline, and a waiver, also go by what the game says.
func (r *run) isSameLead(a, b *lead) bool {
	if a.Rule != b.Rule || a.Version != b.Version || a.Path != b.Path || !r.waivedAlike(a.Finding, b.Finding) {
		return false
	}
	if r.UpdateBaseline || (a.failsValidSave() && len(r.waiversOf(a.Finding)) > 0) {
		return causeID(a.failure()) == causeID(b.failure())
	}
	return (len(r.excuses.entriesFor(a)) == 0) == (len(r.excuses.entriesFor(b)) == 0)
}

// cost puts a case that an earlier run has shrunk first, and then the smallest.
func (s sighting) cost() int {
	if s.minimal {
		return 0
	}
	if _, plays := playChecks[s.check]; plays {
		return len(s.Moves) + 1
	}
	return s.size()
}

// again runs a sighting's trial in a fresh process, a few times if need be.
func (r *run) again(ctx context.Context, s sighting) (sighting, bool, error) {
	tries := 3
	if takesLong(s.Failure) || slices.ContainsFunc(r.leads, func(l *lead) bool { return l.Rule == finding.RoundTripLeak }) {
		tries = 1
	}
	s.Fresh = true
	for range tries {
		h, err := r.hear(ctx, s.trial)
		if seen, ok := r.shows(h, s.Failure); ok || err != nil {
			return seen, ok, err
		}
	}
	return s, false, nil
}

// confirmLeads keeps a failure that an earlier case caused from being blamed on the case that showed it.
func (r *run) confirmLeads(ctx context.Context) error {
	_, err := inParallel(ctx, r.Jobs, len(r.leads), func(i int) error {
		l := r.leads[i]
		l.confirmed = l.confirmed || l.Severity != finding.Error
		for _, s := range l.sightings {
			if l.confirmed {
				break
			}
			seen, ok, err := r.again(ctx, s)
			if err != nil {
				return err
			}
			if ok {
				l.sightings, l.confirmed = []sighting{seen}, true
			}
		}
		return nil
	})
	if err == nil {
		r.settleUnconfirmed()
	}
	return err
}

// settleUnconfirmed leaves at most one finding for the failures that did not repeat, and none if a leak explains them.
func (r *run) settleUnconfirmed() {
	i := slices.IndexFunc(r.leads, func(l *lead) bool { return !l.confirmed && !isHang(l.best().Failure) })
	if i < 0 {
		i = slices.IndexFunc(r.leads, func(l *lead) bool { return !l.confirmed })
	}
	explained := slices.ContainsFunc(r.leads, func(l *lead) bool {
		return l.confirmed && (l.Rule == finding.RoundTripLeak || l.best().check == checkRunningSlots)
	})
	if i >= 0 && !explained {
		l := r.leads[i]
		l.confirmed, l.shrunk = true, true
		if isHang(l.best().Failure) {
			l.Severity = finding.Warning // a busy machine does that
		}
		l.Rule, l.Message = finding.RoundTripFlaky, "This failure did not repeat in a fresh process. "+l.Message
		l.Fix = "look for state that outlives a load, and for what depends on time, threads or the order of a hash map; if copies of the game share a file, use --jobs 1"
	}
	r.leads = slices.DeleteFunc(r.leads, func(l *lead) bool { return !l.confirmed })
}
