package results

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

// mergeGate joins the shards of one check.
func mergeGate(parts []Part) (*Merged, error) {
	parts = slices.SortedStableFunc(slices.Values(parts), func(a, b Part) int { return indexOf(a) - indexOf(b) })
	for i, part := range parts {
		if _, err := ParseShard(part.Shard.Part); err != nil || part.Shard.Part == "" {
			return nil, fmt.Errorf("%s does not say which shard it is", part.Path)
		}
		if i > 0 && part.Shard.Part == parts[i-1].Shard.Part {
			return nil, fmt.Errorf("%s holds shard %s, which %s has too", part.Path, part.Shard.Part, parts[i-1].Path)
		}
	}
	all, err := joinParts(parts)
	if err != nil {
		return nil, err
	}
	m := &Merged{Result: all, Parts: parts, Origins: map[string]Part{}}
	m.Shard, m.Gone = nil, nil
	m.addUpCounts()
	m.regroup()
	// Only a whole run shows that a fault is gone.
	if len(m.Incomplete) == 0 && !m.OutOfTime {
		m.Gone = inAll(parts, func(p Part) []reports.Gone { return p.Gone }, itself)
	}
	pending := inAll(parts, func(p Part) []finding.Finding { return p.Shard.Pending }, findingKey)
	m.Findings = append(m.Findings, slices.DeleteFunc(pending, func(f finding.Finding) bool {
		return f.Rule == finding.SchemaUnusedWaiver && len(m.Incomplete) > 0
	})...)
	m.Incomplete = append(m.Incomplete, inAll(parts, func(p Part) []string { return p.Shard.Idle }, itself)...)
	m.Settle()
	return m, nil
}

func indexOf(p Part) int {
	shard, _ := ParseShard(p.Shard.Part)
	return shard.Index
}

// withGateMerged leaves the other parts as they are.
func withGateMerged(parts []Part) ([]Part, error) {
	first := slices.IndexFunc(parts, func(p Part) bool { return p.Shard != nil })
	if first < 0 {
		return parts, nil
	}
	merged, err := mergeGate(slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return p.Shard == nil }))
	if err != nil {
		return nil, err
	}
	parts[first].Result = merged.Result
	return slices.DeleteFunc(parts, func(p Part) bool { return p.Shard != nil }), nil
}

// inAll returns the items that every part has.
func inAll[T any, K comparable](parts []Part, list func(Part) []T, key func(T) K) []T {
	return slices.DeleteFunc(slices.Clone(list(parts[0])), func(item T) bool {
		isIt := func(other T) bool { return key(other) == key(item) }
		return slices.ContainsFunc(parts, func(p Part) bool { return !slices.ContainsFunc(list(p), isIt) })
	})
}

// addUpCounts takes the sum where [Join] has the largest, as no two shards count one case.
func (m *Merged) addUpCounts() {
	const mostMissed = 100
	m.Hostile = nil
	for i := range m.Versions {
		m.Versions[i].Cases, m.Versions[i].StoredSaves, m.Versions[i].Checks = 0, 0, map[finding.Family]int{}
	}
	for _, part := range m.Parts {
		m.Versions = fold(m.Versions, part.Versions, versionKey, func(sum *reports.Version, v reports.Version) {
			sum.Cases += v.Cases
			sum.StoredSaves += v.StoredSaves
			for family, n := range v.Checks {
				sum.Checks[family] += n
			}
		})
		m.Hostile = fold(m.Hostile, part.Hostile, func(h reports.HostileCoverage) string { return h.Kind }, func(sum *reports.HostileCoverage, h reports.HostileCoverage) {
			sum.Mutations, sum.Fields = plus(sum.Mutations, h.Mutations), plus(sum.Fields, h.Fields)
			sum.Refused += h.Refused
			sum.Missed = slices.Concat(sum.Missed, h.Missed)
			sum.Missed = sum.Missed[:min(len(sum.Missed), mostMissed)]
		})
	}
}

func plus(a, b reports.Count) reports.Count {
	return reports.Count{Covered: a.Covered + b.Covered, Total: a.Total + b.Total}
}

// bothKinds joins what one shard has to say of two kinds of save.
func bothKinds(a, b *reports.Shard) *reports.Shard {
	if b == nil {
		return a
	}
	if a == nil {
		return new(*b)
	}
	a.Grounds = slices.Concat(a.Grounds, b.Grounds)
	a.Damage = slices.Concat(a.Damage, b.Damage)
	a.Pending = slices.Concat(a.Pending, b.Pending)
	a.Idle = slices.Concat(a.Idle, b.Idle)
	return a
}
