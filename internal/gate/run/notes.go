package run

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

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

	isListed map[reports.Skip]bool
}

// Skip lists a check that was not made, once.
func (n *Notes) Skip(check, version, format string, args ...any) {
	skip := reports.Skip{Kind: n.Kind, Check: check, Version: version, Reason: fmt.Sprintf(format, args...)}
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
