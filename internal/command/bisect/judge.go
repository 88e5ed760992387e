package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/command/replay"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// loadSamples gives the game a few saves of each version. It returns whether any loads, and the index of the newest version that it writes, or -1.
func loadSamples(ctx context.Context, r *testcase.Runner) (loads bool, writes int) {
	const storedOfEach = 3
	writes = -1
	for _, v := range r.Versions {
		requests := r.StoredUpTo(v, storedOfEach)
		if v.Schema != nil && !generators.IsTooLarge(v.Schema) {
			if save, err := r.Write(ctx, v, v.Simplest(), true); err == nil {
				requests = append(requests, target.Request{Save: save})
			}
		}
		for _, request := range requests {
			answer, err := r.Game.Target.Run(ctx, request)
			if err != nil || answer.Status != target.Loaded {
				continue
			}
			loads = true
			if written := r.Project.Identify(answer.Saved).Version; written != nil {
				writes = max(writes, written.Index)
			}
			break
		}
	}
	return loads, writes
}

// A symptom is how a build shows the finding.
type symptom struct {
	// loadsOthers means that the fault does not keep every save from loading.
	loadsOthers bool
	cause       string
}

// test says whether a build has the finding. An error says why that cannot be told.
func (b *bisection) test(ctx context.Context, r *testcase.Runner) (came outcome, detail string, err error) {
	if b.finding.Rule.IsAboutValue() && r.Versions.Current().Schema == nil && !r.Abilities().State {
		return "", "", errors.New("its history has no schema, so no value is compared")
	}
	failure, err := replay.One(ctx, r, b.finding)
	_, isObsolete := errors.AsType[*replay.Obsolete](err)
	switch {
	case isObsolete:
	case err != nil:
		return "", "", err
	case failure != nil:
		return fails, "", b.expectSameFault(ctx, r, *failure)
	default:
		return passes, "", b.expectWorkingGame(ctx, r)
	}
	// The save is of a later version, or needs a field or an action that came later. The fault may be older even so.
	v := cmp.Or(r.Versions.Find(b.finding.Version), r.Versions.Current())
	if c, can := testcase.Rewritten(b.finding, v, func() schema.Value { return overlaid(v.Schema, v.Simplest(), "", b.finding.Value) }); can {
		if failure, err := replay.One(ctx, r, c); err == nil && failure != nil {
			return fails, "with the save's values in one of version " + c.Version, b.expectSameFault(ctx, r, *failure)
		}
	}
	return b.testByGate(ctx, r)
}

// expectSameFault tells the finding from another failure, and above all from a game that does not run at all.
func (b *bisection) expectSameFault(ctx context.Context, r *testcase.Runner, found oracles.Failure) error {
	if !isSameRule(found.Rule, b.finding.Rule) {
		return fmt.Errorf("it fails in another way: %s", found.Message)
	}
	// Each commit is built in a folder of its own, which the game may name.
	found.Path, found.Breakdown = "", finding.BreakdownOf(strings.ReplaceAll(found.Reason, r.Project.Config.Dir, ""), "")
	seen := symptom{cause: found.Cause().Lasting().Key()}
	seen.loadsOthers, _ = loadSamples(ctx, r)
	if b.known == nil {
		b.known = &seen
	}
	if !seen.loadsOthers && seen != *b.known {
		return fmt.Errorf("it loads no save at all: %s", found.Message)
	}
	return nil
}

// expectWorkingGame keeps a game that loads nothing from passing, as it would for a save that it has to refuse.
func (b *bisection) expectWorkingGame(ctx context.Context, r *testcase.Runner) error {
	if b.known == nil || !b.known.loadsOthers {
		return nil
	}
	if loads, _ := loadSamples(ctx, r); !loads {
		return errors.New("it loads no save at all")
	}
	return nil
}

// isSameRule allows for what one day's history calls a round trip and a later one's an old save.
func isSameRule(a, b finding.Rule) bool {
	isOfValidSave := func(rule finding.Rule) bool {
		return rule.Family() == finding.RoundTrip || rule.Family() == finding.Forward
	}
	return a == b || (a.IsAboutValue() && b.IsAboutValue()) || (isOfValidSave(a) && isOfValidSave(b) && a.Fault() == b.Fault())
}

// testByGate looks for the finding with that day's own saves.
func (b *bisection) testByGate(ctx context.Context, r *testcase.Runner) (came outcome, detail string, doubt error) {
	const how = "by its own gate, as it cannot be given this case"
	g, err := gate.New(r.Project, r.WithOnly(finding.RoundTrip, finding.Forward, b.finding.Rule.Family()))
	if err != nil {
		return "", "", err
	}
	result, err := g.Check(ctx)
	if err != nil {
		return "", "", err
	}
	for _, f := range slices.Concat(result.Findings, result.Known) {
		isAlike := isSameRule(f.Rule, b.finding.Rule)
		if isAlike && (f.Path == b.finding.Path || slices.Contains(f.AlsoPaths, b.finding.Path)) {
			return fails, how, b.expectSameFault(ctx, r, g.Found.FailureOf(f))
		}
		// It may be the same fault under an earlier name, or hide it.
		if (isAlike && f.Severity == finding.Error) || f.Status() == finding.StatusCrashes || f.Status() == finding.StatusRefused {
			doubt = fmt.Errorf("it cannot be given this case, and its own gate finds %s", strings.TrimSpace(string(f.Rule)+" "+f.Path))
		}
	}
	if len(result.Incomplete) > 0 {
		doubt = errors.New(result.Incomplete[0])
	}
	return passes, how, doubt
}

// overlaid puts a part into a valid save, or else as many of the part's members as keep it valid.
func overlaid(s *schema.Schema, save schema.Value, path string, part schema.Value) schema.Value {
	if whole := save.WithAt(path, part); s.Validate(whole) == nil && len(save.At(path).Members()) == 0 {
		return whole
	}
	for _, m := range save.At(path).Members() {
		if member := part.Get(m.Key); member.Exists() {
			save = overlaid(s, save, schema.Join(path, m.Key), member)
		}
	}
	return save
}
