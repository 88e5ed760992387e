// Package run holds what every part of a run shares: its options, and its notes of what was left out.
package run

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
)

// Options adjust a run. The zero value is the default gate, with seed 0.
type Options struct {
	Seed  int64
	Cases int // for each version
	Jobs  int
	// Only names the families to run, if not all.
	Only []string
	// Against is a git ref at which the released versions must have been as they are.
	// For a scan with no project, it is the path of a save or a project that stands for today's build.
	Against string
	// Engine is the release of the engine that loads, where its rules differ between releases.
	Engine string
	// Saves is the most saves that a freeze keeps; 0 means 16.
	Saves int
	// NextVersions holds, by kind, a listed version that has nothing in the history, for a freeze to start.
	NextVersions map[string]string
	// UpdateBaseline records the errors that a check finds as known.
	UpdateBaseline bool
	// Shard is the part of a check to run. The zero value is all of it.
	Shard results.Shard
	// Deadline, if set, is when a check starts no more work, but for stored saves and findings.
	Deadline time.Time
	// Rerecord traces each version as if it had no record.
	Rerecord bool
	// FatesOnly keeps a trace to the fates, and leaves out the changes that only the laws need.
	FatesOnly bool
	// OnError, if set, is given each error that can be meant, with the faults that it stands for.
	OnError func(id string, faults []corpus.Known)
	// ForReport adds to a result what only a report shows: changes, measurements and the text of small saves.
	ForReport bool
	// ReplayCommand returns the command that replays a finding. If it is nil, no finding is stored.
	ReplayCommand func(id string) string
	Progress      func(string)
	// Preview, if set, is given each new error when it is first seen. It may yet turn out not to repeat, or to be one with another.
	Preview func(finding.Finding)
}

// Checked returns the options with their defaults, or what is wrong with them.
func (o Options) Checked() (Options, error) {
	families := finding.FamilyNames()
	for _, family := range o.Only {
		if !slices.Contains(families, family) {
			return o, fmt.Errorf("--only: there is no family %q%s", family, suggest.Hint(family, families))
		}
	}
	if o.Cases < 0 || o.Jobs < 0 {
		return o, errors.New("--cases and --jobs cannot be negative")
	}
	if o.Saves < 0 {
		return o, errors.New("--saves cannot be negative")
	}
	if o.UpdateBaseline && (o.IsSharded() || !o.Deadline.IsZero()) {
		return o, errors.New("--update-baseline needs the whole gate, so it cannot go with --shard or --time")
	}
	if o.Jobs == 0 {
		o.Jobs = runtime.GOMAXPROCS(0)
	}
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	return o, nil
}

// IsSharded reports whether the result is for a merge.
func (o Options) IsSharded() bool { return o.Shard.Count > 0 }

// IsLate reports whether the deadline has passed.
func (o Options) IsLate() bool { return !o.Deadline.IsZero() && time.Now().After(o.Deadline) }

// WithOnly returns the options for some families alone.
func (o Options) WithOnly(families ...finding.Family) Options {
	o.Only = nil
	for _, family := range families {
		o.Only = append(o.Only, string(family))
	}
	return o
}

// Notes gather what a run has to say beside its failures.
type Notes struct {
	Kind string
	// Findings are those that no case of the game shows, such as the static rules'.
	Findings []finding.Finding
	Skipped  []reports.Skip
	// Incomplete holds the reasons that the run did not do all that it was asked to.
	Incomplete []string
	// CutOff holds the searches that gave up early. That is in order only if the gate fails anyway.
	CutOff []string
	// OutOfTime means that the deadline kept some work from being done.
	OutOfTime bool

	isListed map[reports.Skip]bool
}

// Skip lists a check that was not made, once.
func (n *Notes) Skip(check, version, format string, args ...any) {
	n.list(reports.Skip{Kind: n.Kind, Check: check, Version: version, Reason: fmt.Sprintf(format, args...)})
}

// SkipOptional lists a check that needs a hook or a promise which a game need not have.
func (n *Notes) SkipOptional(check, reason string) {
	n.list(reports.Skip{Kind: n.Kind, Check: check, Reason: reason, Optional: true})
}

func (n *Notes) list(skip reports.Skip) {
	if n.isListed[skip] {
		return
	}
	if n.isListed == nil {
		n.isListed = map[reports.Skip]bool{}
	}
	n.isListed[skip] = true
	n.Skipped = append(n.Skipped, skip)
}

// LeftUndone records work that was asked for and not done, which keeps the run from passing.
func (n *Notes) LeftUndone(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(n.Incomplete, reason) {
		n.Incomplete = append(n.Incomplete, reason)
	}
}

// StoppedEarly lists a search that gave up on a failure.
func (n *Notes) StoppedEarly(check, version, format string, args ...any) {
	n.Skip(check, version, format, args...)
	n.CutOff = append(n.CutOff, fmt.Sprintf(format, args...))
}

// LeftOut lists the part of a check, if any, that there was no time for.
func (n *Notes) LeftOut(check, version string, count, total int, things string) {
	if count > 0 {
		n.HadNoTime(check, version, "%d of %d %s", count, total, things)
	}
}

// HadNoTime lists work that the deadline kept from being done.
func (n *Notes) HadNoTime(check, version, format string, args ...any) {
	n.OutOfTime = true
	n.Skip(check, version, "there was no time for "+format, args...)
}
