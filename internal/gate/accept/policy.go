package accept

import (
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// A Policy is what the user accepts in one kind of save.
type Policy struct {
	Waivers  *Waivers
	Baseline *Baseline
	severity config.Severities
}

// A Fate is what a policy does with a finding.
type Fate int

// The fates.
const (
	New Fate = iota
	Waived
	Meant // by `review`
	Known
	Off
)

// ListIn returns the result's list for findings of this fate, or nil if they are left out.
func (f Fate) ListIn(result *reports.Result) *[]finding.Finding {
	return map[Fate]*[]finding.Finding{New: &result.Findings, Waived: &result.Waived, Meant: &result.Waived, Known: &result.Known}[f]
}

// Open reads the baseline. If that is to be written anew, it accepts every error that a baseline can hold.
func Open(p *project.Project, updateBaseline bool, notes *run.Notes) (*Policy, error) {
	baseline, err := openBaseline(p, updateBaseline, notes)
	return &Policy{Waivers: WaiversOf(p.Config), Baseline: baseline, severity: p.Config.Severity}, err
}

// Excuse names what lets a failure leave the gate green, or returns "". Such a one must not hide another, or end the search.
func (p *Policy) Excuse(f oracles.Failure, id CaseID) string {
	switch {
	case p.severity.Of(f.Finding) != finding.Error:
		return "severity"
	case p.Waivers.Cover(f.Finding):
		return "waiver"
	case p.Baseline.willHold(f.Rule) || p.Baseline.Knows(Fault{Failure: f, CaseID: id}):
		return "baseline"
	}
	return ""
}

// Accepts reports whether a failure has an excuse.
func (p *Policy) Accepts(f oracles.Failure, id CaseID) bool { return p.Excuse(f, id) != "" }

// AcceptsAny reports whether there is any waiver, accepted finding or baseline.
func (p *Policy) AcceptsAny() bool {
	return len(p.Waivers.list) > 0 || len(p.Baseline.meant) > 0 || p.Baseline.IsInUse()
}

// Sort gives a finding that no reference case showed its waiver or its severity.
func (p *Policy) Sort(f *finding.Finding) Fate {
	fault := Fault{Failure: oracles.Failure{Finding: *f}}
	fate := p.SortFault(&fault)
	*f = fault.Finding
	return fate
}

// SortFault gives a fault its waiver or its severity.
func (p *Policy) SortFault(f *Fault) Fate {
	f.Waiver = p.Waivers.Use(f.Finding)
	if f.Waiver != "" {
		return Waived
	}
	f.Severity = p.severity.Of(f.Finding)
	f.Waiver = p.Baseline.WhyMeant(*f)
	if f.Waiver != "" {
		return Meant
	}
	return p.SortUnwaived(*f)
}

// SortUnwaived takes a fault that is at the severity which the user chose.
func (p *Policy) SortUnwaived(f Fault) Fate {
	switch {
	case f.Severity == config.Off:
		return Off
	case f.Severity != finding.Error:
		return New
	case p.Baseline.willHold(f.Rule):
		p.Baseline.record(f)
		return Known
	case p.Baseline.Knows(f):
		p.Baseline.noteSeen(f)
		return Known
	}
	return New
}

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
