package runner

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// A sieve sorts a run's findings by the configuration's waivers, severities and baseline.
// A nil one accepts nothing.
type sieve struct {
	*run
	waivers *waivers
	// known is this kind's part of the baseline, and triedBefore the reference cases that were tried when it was written.
	known       []*entry
	triedBefore map[caseID]bool
	stored      corpus.Baseline
	renames     map[[2]string]bool

	// tried holds this run's reference cases by family, and recorded its errors, for a new baseline.
	tried    map[string][]caseID
	recorded corpus.Baseline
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
var neverKnown = []finding.Rule{finding.SchemaFrozenEdited, finding.SchemaUnbumped, finding.SchemaUnusedWaiver}

// newSieve reads the baseline, by which the run goes from then on.
func (r *run) newSieve() (*sieve, error) {
	s := &sieve{run: r, waivers: r.newWaivers(), renames: r.allRenames(), triedBefore: map[caseID]bool{}, tried: map[string][]caseID{}}
	r.excuses = s
	var err error
	s.stored, err = corpus.LoadBaseline(r.config.BaselineFile())
	switch {
	case errors.Is(err, fs.ErrNotExist) && r.config.Baseline != "" && !r.UpdateBaseline:
		r.skip("baseline", "", "%s does not exist; `compatcheck check --update-baseline` writes it", r.relative(r.config.Baseline))
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	if r.UpdateBaseline {
		return s, nil
	}
	for _, k := range s.stored.Findings {
		if k.Kind == r.config.Kind {
			s.known = append(s.known, &entry{Known: k, marks: parseMarks(k.Saves)})
		}
	}
	for _, t := range s.stored.Tried {
		if t.Kind == r.config.Kind {
			maps.Copy(s.triedBefore, setOf(t.Saves))
		}
	}
	return s, nil
}

func (s *sieve) needsIDs() bool { return s != nil && (s.UpdateBaseline || len(s.known) > 0) }

// wasTried reports whether a reference case was tried when the baseline was written. A valid save counts only if it loaded.
func (s *sieve) wasTried(id caseID) bool { return s != nil && s.triedBefore[id] }

func (s *sieve) noteTried(family string, id caseID) {
	if id != "" {
		s.tried[family] = append(s.tried[family], id)
	}
}

// isKnown reports whether the baseline has a failure, or is about to.
func (s *sieve) isKnown(f oracles.Failure, id caseID) bool {
	if s == nil || slices.Contains(neverKnown, f.Rule) {
		return false
	}
	return s.UpdateBaseline || slices.ContainsFunc(s.known, func(e *entry) bool { return s.covers(e, f, id) })
}

// excuse names what lets a failure leave the gate green, or returns "". Such a one must not hide another, or end the search.
func (s *sieve) excuse(f oracles.Failure, id caseID) string {
	switch {
	case s == nil:
		return ""
	case s.config.Severity.Of(f.Finding) != finding.Error:
		return "severity"
	case len(s.waiversOf(f.Finding)) > 0:
		return "waiver"
	case s.isKnown(f, id):
		return "baseline"
	}
	return ""
}

func (s *sieve) accepts(f oracles.Failure, id caseID) bool { return s.excuse(f, id) != "" }

func (s *sieve) acceptsLead(l *lead) bool {
	return s.accepts(l.failure(), l.id) || len(s.entriesFor(l)) > 0
}

// entriesFor returns the entries that cover a lead: at its path, or at another value that its failure needs.
func (s *sieve) entriesFor(l *lead) []*entry {
	if s == nil || slices.Contains(neverKnown, l.Rule) {
		return nil
	}
	if l.sameCauseAs != nil {
		return s.entriesFor(l.sameCauseAs)
	}
	return slices.DeleteFunc(slices.Clone(s.known), func(e *entry) bool {
		f := l.failure()
		if slices.Contains(l.needed, e.Path) {
			f.Path = e.Path
		}
		return !s.covers(e, f, l.id)
	})
}

// sort gives f its waiver or its severity, for a finding that no reference case showed.
func (s *sieve) sort(f *finding.Finding) fate {
	l := &lead{Finding: *f, sightings: []sighting{{}}}
	lot := s.sortLead(l)
	*f = l.Finding
	return lot
}

// sortLead comes before leads are merged, so a new fault cannot pass as part of a known one.
func (s *sieve) sortLead(l *lead) fate {
	isTotal := l.failsValidSave() && s.loadsNothing(s.version(l.Version))
	if isTotal {
		l.preface = "No save of this version loads. "
		l.Fix = "check that the target handles this version and writes its save where it is asked to, and that `format`, the stamp and the schema match the game's saves; " +
			"to give the version up, set `oldest`"
	}
	isIgnored := l.isAboutAValue() && s.version(l.Version) == s.current() && s.ignoresInput()
	if isIgnored {
		l.preface = "No value of a save comes back. "
		l.Fix = "check that the target loads the file that it is given, and saves that game and not a new one"
	}
	// A waiver names no cause, so one for a few saves would cover them all.
	l.Waiver = s.waivers.reasonFor(l.Finding)
	if l.Waiver != "" && !isTotal && !isIgnored {
		if !s.isBeyondWaivers(l) {
			return isWaived
		}
		l.preface = "The waiver for this place is taken up by another cause. "
		l.Fix += "; if this cause is accepted too, give it a waiver of its own"
	}
	l.Waiver = ""
	if isIgnored || (isTotal && s.gameLoadsNothing()) {
		l.Severity = finding.Error
		return isNew
	}
	l.Severity = s.config.Severity.Of(l.Finding)
	switch {
	case l.Severity == config.Off:
		return isOff
	case l.Severity != finding.Error || slices.Contains(neverKnown, l.Rule):
		return isNew
	case s.UpdateBaseline:
		s.record(l)
		return isKnown
	}
	entries := s.entriesFor(l)
	if len(entries) == 0 {
		return isNew
	}
	for _, e := range s.known {
		e.seen = e.seen || slices.Contains(entries, e)
		for id := range l.marks {
			e.seen = e.seen || s.covers(e, l.failure(), id)
		}
	}
	return isKnown
}

// gameLoadsNothing reports whether the game loads none of today's saves, or none at all.
func (r *run) gameLoadsNothing() bool {
	loadsSome := slices.ContainsFunc(r.versions, func(v *version) bool { return !v.retired && r.tallies[v].loaded > 0 })
	return !loadsSome || r.loadsNothing(r.current())
}

// record adds a lead to the new baseline, with the reference cases that could have shown it.
func (s *sieve) record(l *lead) {
	s.recorded.Findings = append(s.recorded.Findings, s.entryOf(l))
	for _, family := range l.checkedIn {
		isThere := slices.ContainsFunc(s.recorded.Tried, func(t corpus.Tried) bool { return string(t.Family) == family })
		if !isThere && len(s.tried[family]) > 0 {
			s.recorded.Tried = append(s.recorded.Tried, corpus.Tried{Kind: s.config.Kind, Family: finding.Family(family), Saves: listOf(s.tried[family])})
		}
	}
}

// wouldHaveShown reports whether this run went far enough to say that a known fault is gone.
func (s *sieve) wouldHaveShown(k corpus.Known) bool {
	v, marks := s.version(k.Version), parseMarks(k.Saves)
	switch {
	case !s.couldShow(k.Rule):
		return false
	case v == nil || strings.HasPrefix(string(k.Rule), "schema/"):
		return true
	}
	for _, ids := range s.tried {
		if slices.ContainsFunc(ids, marks.has) {
			return true
		}
	}
	// Its saves were not tried, or did not load.
	isInTheWay := func(l *lead) bool { return l.Version == k.Version && l.best().Fatal && l.fate == isNew }
	return s.Cases == 0 && !slices.ContainsFunc(s.leads, isInTheWay)
}

// close writes the baseline if that was asked for, and else lists what is gone from it.
func (s *sieve) close(result *reports.Result) error {
	if !s.UpdateBaseline {
		for _, e := range s.known {
			if !e.seen && s.wouldHaveShown(e.Known) {
				result.Gone = append(result.Gone, reports.Gone{ID: e.ID, Rule: e.Rule, Version: e.Version, Path: e.Path, Kind: e.Kind})
			}
		}
		return nil
	}
	// What this run could not show is kept.
	all := s.recorded
	for _, k := range s.stored.Findings {
		isRecorded := slices.ContainsFunc(s.recorded.Findings, func(other corpus.Known) bool { return other.ID == k.ID })
		if k.Kind != s.config.Kind || (!isRecorded && !s.wouldHaveShown(k)) {
			all.Findings = append(all.Findings, k)
		}
	}
	for _, t := range s.stored.Tried {
		if t.Kind != s.config.Kind || !s.wants(string(t.Family)) {
			all.Tried = append(all.Tried, t)
		}
	}
	if err := all.Write(s.config.BaselineFile()); err != nil {
		return err
	}
	result.Baseline = s.relative(s.config.BaselineFile())
	return nil
}

// sift puts into the result what needs no more work, and returns the leads that are left.
func (s *sieve) sift(result *reports.Result) (open []*lead) {
	lists := map[fate]*[]finding.Finding{isNew: &result.Findings, isWaived: &result.Waived, isKnown: &result.Known}
	for _, f := range s.static {
		if s.isSettledByOracles(f) && s.waivers.reasonFor(f) == "" {
			continue
		}
		if list := lists[s.sort(&f)]; list != nil {
			*list = append(*list, s.finish(f))
		}
	}
	var known []*lead
	for _, l := range s.leads {
		l.fate = s.sortLead(l)
		switch l.fate {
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
func (p *Project) atChosenSeverity(findings []finding.Finding) []finding.Finding {
	for i, f := range findings {
		findings[i].Severity = p.config.Severity.Of(f)
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Severity == config.Off })
}

func hasError(findings []finding.Finding) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
}
