package results

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/reports"
)

// A standing says which list a finding is in. Only findings of one standing are merged.
type standing struct {
	kind, waiver string
	isKnown      bool
}

func (s standing) isNew() bool { return s.waiver == "" && !s.isKnown }

func (s standing) listIn(r *reports.Result) *[]finding.Finding {
	switch {
	case s.isKnown:
		return &r.Known
	case s.waiver != "":
		return &r.Waived
	}
	return &r.Findings
}

// A shown is one shard's finding, with the failures behind it.
type shown struct {
	finding.Finding
	standing
	part     Part
	evidence []related.Evidence
}

// regroup makes one finding of those that several shards have for one cause, by the rules of a whole run.
func (m *Merged) regroup() {
	var all []*shown
	m.Findings, m.Waived, m.Known, m.Saves = nil, nil, nil, map[string]string{}
	for _, part := range m.Parts {
		all = append(all, m.takeGrounded(part)...)
	}
	answers := m.answers()
	for _, s := range all {
		if answers[s.Kind].Answers.CatchesNothing() {
			s.blameOnNoHandler()
		}
	}
	all = withoutBlindRepeats(all)
	excuseByKnownCauses(all)
	for len(all) > 0 {
		standing := all[0].standing
		isOther := func(s *shown) bool { return s.standing != standing }
		for _, first := range onePerCause(slices.DeleteFunc(slices.Clone(all), isOther)) {
			if damage := answers[first.Kind]; first.evidence[0].IsOfLoader && damage.Answers.CatchesNothing() {
				damage.Answers.SayUncaught(&first.Finding, damage.Fix)
			}
			first.Waiver = standing.waiver
			*standing.listIn(m.Result) = append(*standing.listIn(m.Result), first.Finding)
			if standing.isNew() {
				m.noteOrigin(first.ID, first.part)
			}
		}
		all = slices.DeleteFunc(all, func(s *shown) bool { return !isOther(s) })
	}
}

// takeGrounded returns the part's findings that came of its cases, and lists the others as they are.
func (m *Merged) takeGrounded(part Part) (grounded []*shown) {
	for _, list := range []struct {
		from    []finding.Finding
		to      *[]finding.Finding
		isKnown bool
	}{{part.Findings, &m.Findings, false}, {part.Waived, &m.Waived, false}, {part.Known, &m.Known, true}} {
		for _, f := range list.from {
			i := slices.IndexFunc(part.Shard.Grounds, func(g reports.Grounds) bool {
				return g.ID == f.ID && g.Waiver == f.Waiver && g.IsKnown == list.isKnown && len(g.Evidence) > 0
			})
			if i < 0 {
				*list.to = union(*list.to, []finding.Finding{f}, findingKey)
				continue
			}
			grounded = append(grounded, &shown{f, standing{f.Kind, f.Waiver, list.isKnown}, part, part.Shard.Grounds[i].Evidence})
		}
	}
	return grounded
}

func (m *Merged) answers() map[string]reports.Damage {
	byKind := map[string]reports.Damage{}
	for _, part := range m.Parts {
		for _, damage := range part.Shard.Damage {
			damage.Answers.Add(byKind[damage.Kind].Answers)
			byKind[damage.Kind] = damage
		}
	}
	return byKind
}

func (s *shown) blameOnNoHandler() {
	for i, e := range s.evidence {
		if e.IsOfLoader {
			s.evidence[i].Cause = related.FingerprintOf(related.Uncaught)
		}
	}
}

// hasCauseOf reports whether some damaged save behind a finding has the cause of another failure, and is such.
func (s *shown) hasCauseOf(e related.Evidence, is func(related.Evidence) bool) bool {
	return slices.ContainsFunc(s.evidence, func(own related.Evidence) bool { return own.Rule == e.Rule && own.Cause.Same(e.Cause) && is(own) })
}

// withoutBlindRepeats leaves out blind damage where an aimed one shows the same.
func withoutBlindRepeats(all []*shown) []*shown {
	isAimed := func(e related.Evidence) bool { return !e.IsBlind }
	return slices.DeleteFunc(slices.Clone(all), func(s *shown) bool {
		return !slices.ContainsFunc(s.evidence, func(e related.Evidence) bool {
			return isAimed(e) || !slices.ContainsFunc(all, func(other *shown) bool { return other.Kind == s.Kind && other.hasCauseOf(e, isAimed) })
		})
	})
}

// excuseByKnownCauses accepts a finding whose cause is accepted in another shard, unless the game used to stand its damage.
func excuseByKnownCauses(all []*shown) {
	anyFailure := func(related.Evidence) bool { return true }
	accepted := slices.DeleteFunc(slices.Clone(all), func(s *shown) bool { return s.isNew() })
	for _, s := range all {
		i := slices.IndexFunc(accepted, func(known *shown) bool {
			return known.Kind == s.Kind && !slices.ContainsFunc(s.evidence, func(e related.Evidence) bool { return !e.IsUntried || !known.hasCauseOf(e, anyFailure) })
		})
		if s.isNew() && i >= 0 {
			s.standing, s.Input, s.InputSize, s.Replay = accepted[i].standing, "", 0, ""
		}
	}
}

// onePerCause returns the findings that are left once each has taken in the others of its cause.
func onePerCause(findings []*shown) (left []*shown) {
	type failure struct {
		related.Evidence
		of *shown
	}
	var failures []failure
	for _, s := range findings {
		for _, e := range s.evidence {
			failures = append(failures, failure{e, s})
		}
		s.AlsoPaths, s.AlsoVersions = nil, nil
	}
	// A whole run meets them in the order of their cases.
	slices.SortStableFunc(failures, func(a, b failure) int { return a.Turn - b.Turn })
	// A shard has made one finding of all the fields of a struct, so a finding can lead several sets.
	takenBy := map[*shown]*shown{}
	for _, set := range related.Sets(failures, func(f failure) related.Evidence { return f.Evidence }) {
		first := cmp.Or(takenBy[set[0].of], set[0].of)
		if !slices.Contains(left, first) {
			left = append(left, first)
		}
		for _, f := range set {
			takenBy[f.of] = cmp.Or(takenBy[f.of], first)
			first.Absorb(finding.Finding{Version: f.Version, Path: f.Path})
		}
	}
	return left
}
