package runner

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
)

// Conclude confirms, shrinks and stores what has failed. Of Go's own run it knows no more, so the result has no versions or times.
func (z *Fuzzer) Conclude(ctx context.Context) (*reports.Result, error) {
	result, _, err := z.conclude(ctx, time.Minute)
	if err == nil {
		result.Versions, result.Fuzz = nil, &reports.Search{Executions: z.judged}
	}
	return result, err
}

// conclude stops shrinking when the context ends or the time is up, and still confirms and stores the rest.
func (z *Fuzzer) conclude(ctx context.Context, shrinking time.Duration) (*reports.Result, []reports.Cause, error) {
	calm := context.WithoutCancel(ctx)
	if slices.ContainsFunc(slices.Collect(maps.Values(z.suspects)), func(s *suspect) bool { return s.fate == isNew && hasNoFixedPath(s.failure) }) {
		if _, err := z.Excused(calm); err != nil {
			z.leftUndone("the findings were not held against the waivers and the baseline: %v", err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, shrinking)
	defer cancel()
	result, statuses := &reports.Result{Seed: z.Seed}, map[string]string{}
	var causes []reports.Cause
	for _, s := range slices.SortedFunc(maps.Values(z.suspects), func(a, b *suspect) int { return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.key, b.key)) }) {
		l, err := z.leadOf(ctx, calm, s)
		if err != nil {
			z.leftUndone("a failure is shown as it was first seen, since it could not be run again: %v", err)
			seen := s.hearing.sighting(s.failure)
			l = &lead{Finding: seen.Finding, sightings: []sighting{seen}}
		}
		if l == nil {
			z.skip(string(s.failure.Rule), s.failure.Version, "a failure did not repeat in a fresh process: %s", s.failure.Message)
			continue
		}
		for version, status := range s.statuses {
			statuses[version] = worse(cmp.Or(statuses[version], status), status)
		}
		id, err := z.file(result, l, s)
		if err != nil {
			z.leftUndone("a finding was not stored: %v", err)
		}
		if id != "" {
			causes = append(causes, reports.Cause{Key: s.key, Order: s.order, Finding: id, Versions: slices.Sorted(maps.Keys(s.statuses))})
		}
	}
	for _, v := range z.versions {
		result.Versions = append(result.Versions, z.rowOf(v, statuses[v.Label]))
	}
	result.Skipped, result.Incomplete = z.skipped, z.incomplete
	result.OK = !hasError(result.Findings) && len(result.Incomplete) == 0
	results.NoteOtherVersions(result.Findings, causes)
	return result, causes, nil
}

func (z *Fuzzer) rowOf(v *version, status string) reports.Version {
	row := reports.Version{Kind: z.config.Kind, Version: v.Label, Status: finding.Status(cmp.Or(status, "loads")), Cases: z.tried[v.Label]}
	switch {
	case v.retired:
		row.Status = "unsupported"
	case row.Cases == 0 && row.Status == "loads":
		row.Status = "untested"
	}
	return row
}

// file puts a lead where the configuration has it go, and returns its id if that is among the findings.
func (z *Fuzzer) file(result *reports.Result, l *lead, s *suspect) (id string, err error) {
	lot := z.sort(&l.Finding, s.failure)
	if excuse := z.excused[causeOf(s.failure)]; excuse != nil && s.fate == isNew {
		l.Finding, lot = excuse.Finding, excuse.fate
	}
	list, f := map[fate]*[]finding.Finding{isNew: &result.Findings, isWaived: &result.Waived, isKnown: &result.Known}[lot], z.finish(l.placed())
	if lot == isNew && hasID(*list, f.ID) && l.Family() != "schema" {
		z.skip("finding "+f.ID, "", "another failure has its rule, version and path, and shows once it is mended: %s", f.Message)
	}
	if list != nil && !hasID(*list, f.ID) {
		if lot == isNew {
			f, err = z.keep(l)
		}
		*list = append(*list, f)
	}
	if lot != isNew {
		return "", nil
	}
	return f.ID, err
}

func hasID(findings []finding.Finding, id string) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.ID == id })
}

// leadOf returns nil for a failure that does not repeat.
func (z *Fuzzer) leadOf(ctx, calm context.Context, s *suspect) (*lead, error) {
	seen := s.hearing.sighting(s.failure)
	if _, excused := z.excused[causeOf(s.failure)]; excused || s.fate != isNew {
		return &lead{Finding: seen.Finding, sightings: []sighting{seen}}, nil
	}
	if l, err := z.smallLead(ctx, s, seen); ctx.Err() == nil && (l != nil || err != nil) {
		return l, err
	}
	seen, repeats, err := z.again(calm, seen)
	if !repeats {
		return nil, err
	}
	return &lead{Finding: seen.Finding, sightings: []sighting{seen}}, err
}

func (z *Fuzzer) smallLead(ctx context.Context, s *suspect, seen sighting) (*lead, error) {
	if _, fatal := s.hearing.fatal(); fatal && seen.Fatal && z.isShrinkable(s.hearing.trial) {
		l, _, err := z.diagnose(ctx, z.sources[z.version(s.hearing.Version)], s.hearing)
		if err != nil || !l.confirmed {
			return nil, err
		}
		return l, nil
	}
	cut := &cutter{Fuzzer: z, cause: causeOf(s.failure), best: s.specimen, seen: seen, budget: z.shrinkBudget()}
	if takesLong(s.failure) || isCostly(s.failure) {
		cut.budget = mostWaits / 2
	}
	small, err := z.shrink(ctx, cut.down(ctx), z.shrinkBudget())
	if err != nil {
		return nil, err
	}
	small, repeats, err := z.again(ctx, small)
	if !repeats {
		return nil, err
	}
	return &lead{Finding: small.Finding, sightings: []sighting{small}}, err
}
