// Package freeze records a version as it ships, and amends that record.
package freeze

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// Run records the current version of each kind. It refuses all if one breaks a static rule or does not round-trip,
// since that mistake could never be taken back.
func Run(ctx context.Context, kinds project.Kinds, options run.Options) (*Frozen, error) {
	byKind := map[*project.Project]*Frozen{}
	var current project.Kinds
	for _, p := range kinds {
		r, err := testcase.NewRunner(p, options)
		if err == nil {
			byKind[p], err = freezeNext(ctx, r, options.NextVersions[p.Config.Kind])
		}
		if err != nil {
			return nil, p.Config.InKind(err)
		}
		if byKind[p] == nil {
			current = append(current, p)
		}
	}
	result, err := freezeCurrent(ctx, current, options, byKind)
	if err != nil || kinds[0].Config.Kind == "" {
		return byKind[kinds[0]], err
	}
	all := &Frozen{ResultFormat: 1, OK: result.OK, Status: alreadyFrozen, Findings: result.Findings, check: result}
	for _, p := range kinds {
		frozen := byKind[p]
		if frozen.Status != alreadyFrozen {
			all.Status = frozen.Status
		}
		all.Kinds = append(all.Kinds, frozen)
		all.Saves += frozen.Saves
		all.Content = all.Content || frozen.Content
	}
	return all, nil
}

// freezeCurrent adds the kinds whose version is in the history already, and returns the result of their check.
func freezeCurrent(ctx context.Context, kinds project.Kinds, options run.Options, byKind map[*project.Project]*Frozen) (*reports.Result, error) {
	if len(kinds) == 0 {
		return &reports.Result{OK: true}, nil
	}
	var runners []*testcase.Runner
	var each []*reports.Result
	for _, p := range kinds {
		g, err := gate.New(p, options.WithOnly(finding.Schema, finding.RoundTrip))
		if err != nil {
			return nil, p.Config.InKind(err)
		}
		result, err := g.Run(ctx)
		if err != nil {
			return nil, p.Config.InKind(err)
		}
		runners, each = append(runners, g.Runner), append(each, result)
	}
	result := gate.Combine(kinds, each)
	for i, p := range kinds {
		each[i].OK = result.OK
		each[i].Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool { return f.Kind != p.Config.Kind })
		frozen, err := freezeKind(ctx, runners[i], each[i])
		if err != nil {
			return nil, p.Config.InKind(err)
		}
		byKind[p] = frozen
	}
	return result, nil
}

func freezeKind(ctx context.Context, r *testcase.Runner, result *reports.Result) (frozen *Frozen, err error) {
	p, v := r.Project, r.Versions.Current()
	frozen = newFrozen(p, v, newlyFrozen)
	frozen.OK, frozen.Findings, frozen.check = result.OK, result.Findings, result
	switch {
	case !result.OK:
		frozen.Status = refused
		return frozen, nil
	case v.Frozen:
		frozen.Status = alreadyFrozen
		frozen.Identities, err = freezeIdentities(p)
	default:
		frozen.Saves, err = freezeVersion(ctx, r, v)
	}
	if err != nil {
		return nil, err
	}
	frozen.Content, err = freezeContent(p, v.Label)
	return frozen, err
}

func freezeVersion(ctx context.Context, r *testcase.Runner, v *project.Version) (saves int, err error) {
	snapshot := corpus.Snapshot{Label: v.Label, Format: v.SaveFormat.Name(), Extension: v.SaveFormat.Extension()}
	if r.Project.Describer != nil && v.Schema != nil {
		snapshot.Schema = v.Schema.Marshal()
	}
	if r.Game.Target != nil {
		if snapshot.Saves, err = savesToFreeze(ctx, r, v); err != nil {
			return 0, err
		}
	}
	return len(snapshot.Saves), r.Project.Store.Freeze(snapshot)
}

// These many are frozen of generated or stored saves, and of those that play has reached, unless the user gives a total.
const mostSaves, mostPlayed = 16, 8

func savesToFreeze(ctx context.Context, r *testcase.Runner, v *project.Version) ([]corpus.FrozenSave, error) {
	played, err := playedSaves(ctx, r, v)
	if err != nil {
		return nil, err
	}
	most := mostSaves
	if r.Saves > 0 {
		most = r.Saves - len(played)
	}
	written, err := writtenSaves(ctx, r, v, most)
	return append(played, written...), err
}

// playedSaves leaves out a state that does not come back whole, as its frozen value would be wrong for good.
func playedSaves(ctx context.Context, r *testcase.Runner, v *project.Version) (saves []corpus.FrozenSave, err error) {
	states, err := reachedByPlay(ctx, r)
	if err != nil {
		return nil, err
	}
	var root *schema.Type
	if v.Schema != nil {
		root = v.Schema.Root
	}
	err = mostVaried(root, states, playedShare(r), func(at reached) (bool, error) {
		c := testcase.Of(testcase.RoundTrip, v, at.state)
		c.Save, c.Real = at.save, true
		result, err := r.Run(ctx, c)
		fits := root == nil || !at.state.Exists() || v.Schema.Inferred || v.Schema.Validate(at.state) == nil
		if !fits || !result.Applied || len(result.Verdict.Failures) > 0 {
			return false, err
		}
		saves = append(saves, corpus.FrozenSave{Save: at.save, Expected: at.state, Played: true})
		return true, err
	})
	return saves, err
}

func playedShare(r *testcase.Runner) int { return cmp.Or((r.Saves+1)/2, mostPlayed) }

// writtenSaves has the game write the first covering cases of a hand-written schema, and else each stored save again.
func writtenSaves(ctx context.Context, r *testcase.Runner, v *project.Version, most int) (saves []corpus.FrozenSave, err error) {
	const largestSave, alwaysKept = 32 << 10, 3
	cases := r.StoredCases(v)
	if source := r.Source(v); source != nil && !r.IsLearned(v.Label) {
		cases = nil
		for i := range source.Cases.Planned() {
			if value := source.At(i); i < alwaysKept || value.Size() <= largestSave {
				cases = append(cases, testcase.Of(testcase.RoundTrip, v, value))
			}
		}
	}
	for _, c := range cases[:min(len(cases), most)] {
		result, err := r.Run(ctx, c)
		if err != nil {
			return nil, err
		}
		if _, isFatal := result.Fatal(); isFatal || !result.Applied {
			continue // waived
		}
		verdict := result.Verdict
		frozen := corpus.FrozenSave{Save: verdict.Resaved, Expected: c.Value}
		if r.Abilities().State && c.Save == nil {
			frozen.Save, frozen.Expected = verdict.Save, verdict.Value
		} else if (r.Game.Normalizer != nil || r.IsLearned(v.Label)) && verdict.Compared {
			frozen.Expected = verdict.State // the game has tidied it, and the tidy rules may change
		}
		if slices.ContainsFunc(verdict.Failures, func(f oracles.Failure) bool { return f.Family() == finding.RoundTrip }) {
			frozen.Expected = verdict.State // the difference is waived, so it is what the game means
		}
		saves = append(saves, frozen)
	}
	return saves, nil
}

// freezeContent records today's catalogues, and reports whether they differ from the last release's.
func freezeContent(p *project.Project, version string) (bool, error) {
	if len(p.Catalogues) == 0 {
		return false, nil
	}
	today := map[string][]schema.Value{}
	for _, c := range p.Catalogues {
		today[c.Name] = c.Today.List
	}
	return p.Store.FreezeContent(version, today)
}

// freezeIdentities adds what the game's code declares today to its frozen version, and reports whether any of that is new.
func freezeIdentities(p *project.Project) (bool, error) {
	if !p.HasLiveStep {
		return false, nil
	}
	frozen, err := p.Store.Version(p.Versions.Current().Label)
	if err != nil {
		return false, err
	}
	before := frozen.Schema.Marshal()
	frozen.Schema.TakeConstants(p.Versions.Current().Schema)
	frozen.Schema.Identities = frozen.Schema.Identities.Joined(p.Versions.Current().Schema.Identities)
	if after := frozen.Schema.Marshal(); !bytes.Equal(before, after) {
		return true, p.Store.Amend(frozen.Label, "a later build of this version declares other identities or constants", after)
	}
	return false, nil
}

// Amend corrects the frozen schema of a version, by default the current one. A game that describes
// itself takes its current schema from its types again; any other version takes the file as it is now.
func Amend(ctx context.Context, cfg *config.Config, label, reason string) (*Frozen, error) {
	if strings.TrimSpace(reason) == "" {
		return nil, errors.New("--amend needs a --reason, which is recorded for reviewers")
	}
	// This also refuses an amendment that the rest of the history cannot follow.
	p, err := project.OpenToAmend(ctx, cfg)
	if err != nil {
		return nil, err
	}
	defer func() { _ = p.Close() }() // the amendment stands
	v := p.Versions.Find(cmp.Or(label, p.Versions.Current().Label))
	if v == nil {
		return nil, fmt.Errorf("there is no version %q to amend%s", label, suggest.Hint(label, p.Versions.Labels()))
	}
	var text []byte
	if p.Describer != nil && v.IsCurrent && v.Schema != nil {
		text = v.Schema.Marshal()
	}
	return newFrozen(p, v, amended), p.Store.Amend(v.Label, reason, text)
}
