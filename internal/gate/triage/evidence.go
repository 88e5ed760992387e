package triage

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

func (t *Triage) evidenceOf(g *Group) related.Evidence {
	best := g.Best()
	return related.Evidence{
		Rule: g.Rule, Severity: g.Severity, Version: g.Version, Path: g.Path, FoundAt: g.FoundAt, From: best.From, Status: g.Status(),
		Cause: related.FingerprintOf(g.cause()), CauseName: related.DigestOf(best.CauseName), Field: t.digestOf(best.Field),
		Fatal: best.Fatal, NeedsLongText: g.needsLongText, Age: t.age(g), Turn: g.Turn,
		IsTraced: best.Test.Check == testcase.Traced, HasPlayersSlots: g.hasPlayersSlots(), LacksPlugin: best.Test.Check == testcase.MissingPlugin,
		IsOfLoader: g.IsOfLoader, IsBlind: g.IsBlind, IsUntried: g.Cause != nil && !t.policy.Baseline.WasTried(g.CaseID),
	}
}

func (t *Triage) age(g *Group) int {
	check := g.Best().Test.Check
	isCutShort := g.Family() == finding.Counts && (check == testcase.ShortSave || check == testcase.RunningSlots)
	if isCutShort && g.Version == t.runner.Versions.Current().Label {
		return 1 // no player has such a save, so an old version's comes first
	}
	return -t.runner.Versions.IndexOf(g.Version)
}

// CauseKey is the same for the failures of one cause, in any run. One field that is lost in many places is one cause.
func (t *Triage) CauseKey(f oracles.Failure) string {
	if f.Fatal || !f.Rule.IsAboutValue() || f.CauseName != "" || t.digestOf(f.Field) == 0 {
		return f.Cause().Key()
	}
	return fmt.Sprint("field ", t.digestOf(f.Field))
}

// digestOf goes by a field's place in today's schema, which is the same in every shard. A field that may hold anything has none.
func (t *Triage) digestOf(field *schema.Field) related.Digest {
	if field == nil || field.Type.Kind == schema.KindAny {
		return 0
	}
	if today := t.runner.Versions.Current().Schema; len(t.fields) == 0 && today != nil {
		for _, owner := range today.Types() {
			for _, f := range owner.Fields {
				t.fields[f] = len(t.fields) + 1
			}
		}
	}
	if t.fields[field] == 0 {
		t.fields[field] = len(t.fields) + 1
	}
	return related.DigestOf(fmt.Sprint(t.fields[field], field.Name))
}

// Listed returns a group's finding. In a shard's result it also leaves the evidence behind that, for the merge.
func (t *Triage) Listed(result *reports.Result, g *Group, f finding.Finding) finding.Finding {
	if result.Shard != nil {
		result.Shard.Grounds = append(result.Shard.Grounds, reports.Grounds{ID: f.ID, Waiver: f.Waiver, IsKnown: g.Fate == accept.Known, Evidence: g.allEvidence()})
	}
	return f
}

// allEvidence has the group's own first.
func (g *Group) allEvidence() []related.Evidence {
	all := []related.Evidence{g.evidence}
	for _, other := range g.absorbed {
		all = append(all, other.allEvidence()...)
	}
	return all
}
