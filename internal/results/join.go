package results

import (
	"cmp"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/reports"
)

// ReadAll joins stored results of one build, such as its gate's and its nightly search's, for publishing.
func ReadAll(paths []string) (*reports.Result, error) {
	var parts []Part
	for _, path := range paths {
		result, err := Read(path)
		if err != nil {
			return nil, err
		}
		redact.Stored(result)
		parts = append(parts, Part{path, result})
	}
	undone, err := Undone(parts)
	if err != nil {
		return nil, err
	}
	all := parts[0].Result
	for _, part := range parts[1:] {
		add(all, part.Result)
	}
	all.Incomplete = undone
	all.OK = len(undone) == 0 && !hasError(all.Findings)
	return all, nil
}

func hasError(findings []finding.Finding) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
}

// Checks returns a version's cases by family. A search does not count by family, so its cases are under "fuzz".
func Checks(result *reports.Result, v reports.Version) map[string]int {
	if result.Fuzz != nil && len(v.Checks) == 0 && v.Cases > 0 {
		return map[string]int{"fuzz": v.Cases}
	}
	return v.Checks
}

func add(all, more *reports.Result) {
	for _, result := range []*reports.Result{all, more} {
		for i, v := range result.Versions {
			result.Versions[i].Checks = Checks(result, v)
		}
	}
	all.Config = cmp.Or(all.Config, more.Config)
	if len(all.Only) == 0 || len(more.Only) == 0 {
		all.Only = nil
	} else {
		all.Only = union(all.Only, more.Only, itself)
	}
	for _, v := range more.Versions {
		if i := slices.IndexFunc(all.Versions, func(own reports.Version) bool { return own.Kind == v.Kind && own.Version == v.Version }); i >= 0 {
			addVersion(&all.Versions[i], v)
		} else {
			all.Versions = append(all.Versions, v)
		}
	}
	byID := func(f finding.Finding) [2]string { return [2]string{f.Identified().ID, string(f.Severity)} }
	all.Findings, all.Waived, all.Known = union(all.Findings, more.Findings, byID), union(all.Waived, more.Waived, byID), union(all.Known, more.Known, byID)
	all.Skipped, all.Gone = union(all.Skipped, more.Skipped, itself), union(all.Gone, more.Gone, itself)
	all.Hostile = union(all.Hostile, more.Hostile, func(h reports.HostileCoverage) string { return h.Kind })
	all.Builds = union(all.Builds, more.Builds, func(b reports.Build) [2]string { return [2]string{b.Kind, b.Name} })
	saves := map[string]string{}
	maps.Copy(saves, more.Saves)
	maps.Copy(saves, all.Saves)
	all.Saves, all.Fuzz = saves, bothSearches(all.Fuzz, more.Fuzz)
}

// addVersion takes the larger of two counts and not their sum, as two runs may have had the same cases.
func addVersion(v *reports.Version, more reports.Version) {
	switch {
	case v.Status == "untested":
		v.NoneLoaded = more.NoneLoaded
	case more.Status != "untested" && more.Status != "unsupported":
		v.NoneLoaded = v.NoneLoaded && more.NoneLoaded
	}
	if slices.Index(statuses, string(more.Status)) > slices.Index(statuses, string(v.Status)) {
		v.Status, v.Note = more.Status, more.Note
	}
	checks := map[string]int{}
	maps.Copy(checks, v.Checks)
	for family, cases := range more.Checks {
		checks[family] = max(checks[family], cases)
	}
	v.Checks, v.Cases, v.StoredSaves = checks, max(v.Cases, more.Cases), max(v.StoredSaves, more.StoredSaves)
	v.Coverage, v.Measured, v.Parent = cmp.Or(v.Coverage, more.Coverage), cmp.Or(v.Measured, more.Measured), cmp.Or(v.Parent, more.Parent)
	if len(v.Changes) == 0 {
		v.Changes = more.Changes
	}
}

func bothSearches(a, b *reports.Search) *reports.Search {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	a.Executions, a.Seconds, a.Interrupted = a.Executions+b.Executions, a.Seconds+b.Seconds, a.Interrupted || b.Interrupted
	a.Rate = float64(a.Executions) / max(a.Seconds, 0.001)
	a.Shards, a.Fuzzers, a.Causes = union(a.Shards, b.Shards, itself), append(a.Fuzzers, b.Fuzzers...), append(a.Causes, b.Causes...)
	return a
}

// union adds the items whose keys the list does not have.
func union[T any, K comparable](list, more []T, key func(T) K) []T {
	has := map[K]bool{}
	for _, item := range list {
		has[key(item)] = true
	}
	for _, item := range more {
		if !has[key(item)] {
			list = append(list, item)
		}
	}
	return list
}

func itself[T comparable](item T) T { return item }
