package runner

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/config"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// A sieve sorts a run's findings by the configuration's waivers, severities and baseline.
type sieve struct {
	*run
	waivers *waivers
	// known is this kind's part of the baseline, as far as this run could show it. Others is the rest.
	known, others []corpus.Known
	seen          []corpus.Known
}

// A fate is what a sieve does with a finding.
type fate int

const (
	isNew fate = iota
	isWaived
	isKnown
	isOff
)

// neverKnown lists the rules of which one finding stands for any number of faults, or for the configuration itself.
var neverKnown = []string{"schema/frozen-edited", "schema/unbumped", "schema/unused-waiver"}

func (r *run) newSieve() (*sieve, error) {
	s := &sieve{run: r, waivers: r.newWaivers()}
	all, err := corpus.ReadBaseline(r.config.BaselineFile())
	if errors.Is(err, fs.ErrNotExist) {
		if err = nil; r.config.Baseline != "" && !r.UpdateBaseline {
			r.skip("baseline", "", "%s does not exist; `compatcheck check --update-baseline` writes it", r.relative(r.config.Baseline))
		}
	}
	for _, known := range all {
		if known.Kind == r.config.Kind && r.couldShow(known.Rule) {
			s.known = append(s.known, known)
		} else {
			s.others = append(s.others, known)
		}
	}
	return s, err
}

// sort gives f its waiver or its severity. It comes before findings are
// merged, so a new fault cannot pass as part of a known one.
func (s *sieve) sort(f *oracles.Finding) fate {
	if f.Waiver = s.waivers.reasonFor(*f); f.Waiver != "" {
		return isWaived
	}
	switch f.Severity = s.config.Severity.Of(*f); {
	case f.Severity == config.Off:
		return isOff
	case f.Severity != oracles.Error || slices.Contains(neverKnown, f.Rule):
		return isNew
	}
	entry := corpus.Known{ID: s.finish(*f).ID, Rule: f.Rule, Version: f.Version, Path: f.Path, Kind: s.config.Kind}
	if !s.UpdateBaseline && !holds(s.known, entry) && !holds(s.others, entry) {
		return isNew
	}
	if !holds(s.seen, entry) {
		s.seen = append(s.seen, entry)
	}
	return isKnown
}

func holds(baseline []corpus.Known, entry corpus.Known) bool {
	return slices.ContainsFunc(baseline, func(k corpus.Known) bool {
		k.ID = entry.ID
		return k == entry
	})
}

// close writes the baseline if that was asked for, and else lists what is gone from it.
func (s *sieve) close(result *reports.Result) error {
	if s.UpdateBaseline {
		result.Baseline = s.relative(s.config.BaselineFile())
		others := slices.DeleteFunc(s.others, func(k corpus.Known) bool { return holds(s.seen, k) })
		return corpus.WriteBaseline(s.config.BaselineFile(), append(others, s.seen...))
	}
	for _, k := range s.known {
		if !holds(s.seen, k) {
			result.Gone = append(result.Gone, reports.Gone(k))
		}
	}
	return nil
}

// sift puts into the result what needs no more work, and returns the leads that are left.
func (s *sieve) sift(result *reports.Result) (open []*lead) {
	lists := map[fate]*[]oracles.Finding{isNew: &result.Findings, isWaived: &result.Waived, isKnown: &result.Known}
	add := func(f oracles.Finding) {
		if s.isSettledByOracles(f) && s.waivers.reasonFor(f) == "" {
			return
		}
		if list := lists[s.sort(&f)]; list != nil {
			*list = append(*list, s.finish(f))
		}
	}
	for _, f := range s.static {
		add(f)
	}
	var known []*lead
	for _, l := range s.leads {
		switch s.sort(&l.Finding) {
		case isNew:
			open = append(open, l)
		case isKnown:
			known = append(known, l)
		case isWaived:
			result.Waived = append(result.Waived, s.finish(l.Finding))
		case isOff:
		}
	}
	for _, l := range s.merge(known) {
		result.Known = append(result.Known, s.finish(l.placed()))
	}
	return open
}

// atChosenSeverity gives findings the severity that the configuration does, and leaves out those that are off.
func (p *Project) atChosenSeverity(findings []oracles.Finding) []oracles.Finding {
	for i, f := range findings {
		findings[i].Severity = p.config.Severity.Of(f)
	}
	return slices.DeleteFunc(findings, func(f oracles.Finding) bool { return f.Severity == config.Off })
}

func hasError(findings []oracles.Finding) bool {
	return slices.ContainsFunc(findings, func(f oracles.Finding) bool { return f.Severity == oracles.Error })
}
