package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/schema"
)

// A Tracer knows what the loader does with the versions that no hand-written schema describes.
type Tracer interface {
	// IsLearned reports whether a version's upgrade is learned from the loader.
	IsLearned(version string) bool
	// Trace returns a version's trace, and Changes how that differs from its record.
	Trace(ctx context.Context, version string) (*trace.Trace, error)
	Changes(ctx context.Context, version string) ([]trace.Change, error)
}

func (g *Game) isLearned(version string) bool { return g.Tracer != nil && g.Tracer.IsLearned(version) }

// Traced checks the laws that need no description on a version's real saves, and that the loader does with them what the record says.
// The case only names the version, as it takes many saves to see what becomes of one place.
func Traced(ctx context.Context, g *Game, c Case) (Verdict, error) {
	if g.Tracer == nil {
		return Verdict{}, ErrNotApplicable
	}
	traced, err := g.Tracer.Trace(ctx, c.Version)
	var verdict Verdict
	if traced != nil && g.isLearned(c.Version) {
		verdict.Failures = g.Violated(c.Version, traced)
	}
	if err != nil {
		return verdict, err
	}
	changes, err := g.Tracer.Changes(ctx, c.Version)
	for _, change := range changes {
		verdict = verdict.with(g.changed(c.Version, change))
	}
	return verdict, err
}

// Violated words the laws that a version's trace shows to be broken.
func (g *Game) Violated(version string, traced *trace.Trace) (failures []Failure) {
	for _, v := range traced.Violations {
		failures = append(failures, g.violated(version, v))
	}
	return failures
}

// learned judges a save of a learned version: by what the history declares, and by the trace for all else.
func (g *Game) learned(ctx context.Context, family finding.Family, c Case) (Verdict, error) {
	save, err := g.Encode(c)
	if err != nil {
		return Verdict{}, err
	}
	outcome, err := g.Target.Run(ctx, target.Request{Save: save, Fresh: c.Fresh})
	if err != nil {
		return Verdict{}, err
	}
	verdict := g.afterLoad(family, c, save, outcome)
	switch {
	case verdict.Failures != nil && !c.Real:
		return Verdict{Save: save}.with(g.declined(c, outcome)...), nil
	case verdict.Failures != nil || !c.Value.Exists() || !verdict.State.Exists():
		return verdict, nil
	}
	verdict.Compared = true
	verdict.Failures, err = g.declaredFailures(ctx, family, c, verdict)
	if err != nil || c.Traced {
		return verdict, err
	}
	violations, err := g.examine(ctx, c, verdict, outcome)
	for _, v := range violations {
		f := g.violated(c.Version, v)
		f.Case = nil // this one shows it again
		if !c.isBesideThePoint(f) {
			verdict = verdict.with(f)
		}
	}
	return verdict, err
}

// isBesideThePoint reports whether a value is not the one that a finding's save was stored for.
// That save is made up and shrunk, so what else it loses says nothing of a player's.
func (c Case) isBesideThePoint(f Failure) bool {
	isAtItsPlace := c.StoredFor != "" && (schema.IsAt(f.Path, c.StoredFor) || schema.IsAt(c.StoredFor, f.Path))
	return c.Stored && !c.Real && f.Rule.IsAboutValue() && !isAtItsPlace
}

// declined judges a changed save that does not load. The change may not have been valid, so the game has only to refuse it cleanly.
func (g *Game) declined(c Case, outcome target.Outcome) []Failure {
	if !brokeDown(outcome) {
		return nil
	}
	damage := hostile.Record{Mutation: hostile.Mutation{What: MixedSave}}
	return hostileCase{g, c, damage}.broke(outcome, "on ")
}

// MixedSave completes "a save ..." for a variation of a real one.
const MixedSave = "that mixes the values of real ones"

func (g *Game) examine(ctx context.Context, c Case, loaded Verdict, outcome target.Outcome) ([]trace.Violation, error) {
	traced, err := g.Tracer.Trace(ctx, c.Version)
	if err != nil {
		return nil, err
	}
	game, sample := g.Traceable(c.Version), trace.Sample{Save: loaded.Save, Value: c.Value}
	first := game.loadWith(outcome, loaded.State, game.View(c.Value))
	if c.Real || c.Stored {
		return traced.Examine(ctx, game, sample, first)
	}
	return traced.ExamineChanged(ctx, game, sample, first)
}

// declaredFailures compares the places of which the history or the configuration says what must become of them.
func (g *Game) declaredFailures(ctx context.Context, family finding.Family, c Case, loaded Verdict) ([]Failure, error) {
	if g.Current.Schema == nil {
		return nil, nil
	}
	expected, err := g.Upgrader.Upgrade(c.Version, c.Value)
	if err != nil {
		return nil, err
	}
	tidied, err := g.afterTidying(expected.Value)
	if err != nil {
		return nil, err
	}
	lost, _ := g.differences(tidied, loaded.State)
	lost = slices.DeleteFunc(g.firstFew(family, c, lost), func(d schema.Difference) bool { return !g.isDeclared(c, d, expected.Value, loaded.State) })
	if lost, err = lessDefaults(ctx, g, c, loaded.State, lost); err != nil {
		return nil, err
	}
	failures := g.breaches(family, c.Version, tidied, loaded.State, lost)
	for _, d := range lost {
		origin := g.Upgrader.Origin(c.Version, c.Value, d.Path)
		f := explainLoss(g, g.differs(family.Rule(finding.Lost), c.Version, d), d, origin)
		f.From = origin.Path
		if d.Field != nil && d.Field.Type.Const.Exists() {
			f.Message = fmt.Sprintf("After loading a version %s save, the game does not write the stamp of version %s, which is the newest in the history.", c.Version, g.Current.Label)
			f.Fix = "if the game has a new save version, run `compatcheck freeze`; else " + f.Fix
		}
		failures = append(failures, blameConversion(g, f, d, c, expected.Value, tidied))
	}
	return append(failures, failedFormulas(expected)...), nil
}

func (g *Game) isDeclared(c Case, d schema.Difference, upgraded, state schema.Value) bool {
	isContent := func(t *schema.Type) bool { return t.Content != "" }
	if d.Field != nil && d.Field.Type.Const.Exists() && d.Actual.Exists() && d.Actual.Equal(c.Value.At(d.Path)) {
		return false // many games keep the version that a save began in, and a migration that runs twice shows as drift
	}
	if d.Field != nil && (d.Field.Type.Const.Exists() || slices.ContainsFunc(idTypesIn(d.Field.Type), isContent)) {
		return d.Actual.Exists() || !d.Field.Type.Const.Exists() || slices.Contains(g.Stamps, d.Pattern)
	}
	if g.Normalizer.Covers(upgraded, d.Path) || (!d.Expected.Exists() && g.Normalizer.Covers(state, d.Path)) {
		return true
	}
	// A list or map with more or fewer parts may only have today's content, and the trace finds any part that is lost.
	isResized := !d.Expected.Exists() || (d.Expected.IsContainer() && d.Actual.Len() > d.Expected.Len())
	origin := g.Upgrader.Origin(c.Version, c.Value, d.Path)
	if origin.Event == 0 {
		return isReplaced(origin.Saved, d.Expected)
	}
	return !isResized || origin.Event != schema.Renamed
}

// isReplaced reports whether the history has another name for a member or an arm that the samples of its version do not show.
func isReplaced(saved, expected schema.Value) bool {
	isRenamed := func(a, b schema.Value) bool { return a.Text() != "" && b.Text() != "" && a.Text() != b.Text() }
	return isRenamed(saved, expected) ||
		slices.ContainsFunc(saved.Members(), func(m schema.Member) bool { return isRenamed(m.Value, expected.Get(m.Key)) })
}

// IsGivenUp reports whether, by the history, two saves of a version load alike.
func (g *Game) IsGivenUp(version string, a, b schema.Value) bool {
	if g.Current.Schema == nil {
		return false
	}
	var results []schema.Value
	for _, v := range []schema.Value{a, b} {
		expected, err := g.Upgrader.Upgrade(version, v)
		if err != nil {
			return false
		}
		if expected.Value, err = g.afterTidying(expected.Value); err != nil {
			return false
		}
		results = append(results, expected.Value)
		// What has no place in a later version is unknown, which is not to be given up.
		isUnknown := func(s schema.Stranded) bool { return isStrandedIn(s, a, b) }
		if len(expected.Stranded) >= schema.MostStranded || slices.ContainsFunc(expected.Stranded, isUnknown) {
			return false
		}
	}
	root := g.Current.Schema.Root
	return root.Identity(results[0]) == root.Identity(results[1])
}

func isStrandedIn(s schema.Stranded, a, b schema.Value) bool {
	pattern := strings.TrimSuffix(s.Path, "/*")
	return slices.ContainsFunc(a.Find(pattern), func(at string) bool { return !a.At(at).Equal(b.At(at)) })
}
