package gate

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
)

// CheckKinds runs the gate on each kind of save. One that cannot run does not cost the others their findings.
func CheckKinds(ctx context.Context, kinds project.Kinds, options run.Options) (*reports.Result, error) {
	var each []*reports.Result
	var failures []error
	for i, p := range kinds {
		if result, err := Check(ctx, p, withTimeFor(options, len(kinds)-i)); err != nil {
			failures = append(failures, p.Config.InKind(err))
		} else {
			each = append(each, result)
		}
	}
	hasFindings := slices.ContainsFunc(each, func(r *reports.Result) bool { return finding.HasError(r.Findings) })
	if failures != nil && !hasFindings {
		return nil, errors.Join(failures...)
	}
	all := Combine(kinds, each)
	for _, err := range failures {
		all.Incomplete = append(all.Incomplete, err.Error())
	}
	return all, nil
}

// withTimeFor gives the first of so many kinds its part of the time that is left.
func withTimeFor(options run.Options, kinds int) run.Options {
	if !options.Deadline.IsZero() {
		options.Deadline = time.Now().Add(time.Until(options.Deadline) / time.Duration(kinds))
	}
	return options
}

// Combine makes one result of those of several kinds.
func Combine(kinds project.Kinds, each []*reports.Result) *reports.Result {
	all := results.Join(each...)
	list := unlessAnyShardSettles(all)
	*list = settleSharedWaivers(kinds, *list)
	all.Settle()
	return all
}

// settleSharedWaivers reports a waiver that stands above the kinds once, and only if none of them used it.
func settleSharedWaivers(kinds project.Kinds, findings []finding.Finding) []finding.Finding {
	for _, waiver := range kinds[0].Config.Waivers {
		unused := unusedWaiver(kinds[0], waiver)
		isIt := func(f finding.Finding) bool {
			return f.Source == unused.Source && f.Message == unused.Message && f.Path == unused.Path && f.Version == unused.Version
		}
		i := slices.IndexFunc(findings, isIt)
		if i < 0 || !waiver.Shared {
			continue
		}
		unused.Severity, unused.Kind = findings[i].Severity, ""
		before := len(findings)
		findings = slices.DeleteFunc(findings, isIt)
		if before-len(findings) >= len(kinds) {
			findings = append(findings, unused.Identified())
		}
	}
	return findings
}
