// Package gate runs the checks in order: the static rules, the valid saves, and then each other family.
// It then has their failures triaged, and makes the result.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/headroom"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/family"
	"github.com/compatcheck/compatcheck/internal/gate/impact"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/static"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/gate/valid"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

// A Gate is one run of the checks on one kind of save.
type Gate struct {
	Runner *testcase.Runner
	Found  *triage.Triage

	valid      *valid.Saves
	families   *family.Run
	unreached  []reports.Unreached
	began      time.Time
	isCutShort bool
	// shard is nil in a whole run.
	shard *reports.Shard
}

// New reads the baseline, and runs nothing yet.
func New(p *project.Project, options run.Options) (*Gate, error) {
	r, err := testcase.NewRunnerWithPolicy(p, options)
	if err != nil {
		return nil, err
	}
	g := &Gate{Runner: r, Found: triage.New(r), began: time.Now()}
	g.valid = valid.New(r, g.Found)
	g.families = &family.Run{Runner: r, Found: g.Found, Valid: g.valid}
	return g, nil
}

// Check runs the gate. If that cannot be finished, as when the context ends, the result has the findings so far.
func Check(ctx context.Context, p *project.Project, options run.Options) (*reports.Result, error) {
	g, err := New(p, options)
	if err != nil {
		return nil, err
	}
	return g.Check(ctx)
}

// Check is the function of that name, for a caller that looks at the gate afterwards.
func (g *Gate) Check(ctx context.Context) (*reports.Result, error) {
	defer headroom.Keep()()
	result, err := g.run(ctx, g.checkSomethingRan, g.findUnreached)
	if err == nil && g.Runner.ForReport {
		Annotate(result, g.Runner.Project, g.Runner.Options)
	}
	if err == nil && g.Runner.Against != "" && !g.isCutShort {
		impact.Add(ctx, g.Runner, result)
	}
	return result, err
}

// Run is [Check] for a command that goes on from the gate, and for which it is no fault if there is no save to test.
func (g *Gate) Run(ctx context.Context) (*reports.Result, error) { return g.run(ctx) }

type step = func(context.Context) error

func (g *Gate) run(ctx context.Context, further ...step) (*reports.Result, error) {
	steps := append([]step{g.checkStatic, g.checkSaves, g.Found.Confirm}, further...)
	if g.Runner.IsSharded() {
		g.shard = shardOf(ctx, g.Runner)
	}
	if g.Runner.UpdateBaseline {
		steps = append(steps, g.Found.MarkUnsteady)
	}
	for _, do := range steps {
		err := do(ctx)
		err = cmp.Or(g.Runner.Project.ConverterError(), err)
		if err == nil {
			continue
		}
		if ctx.Err() == nil && !g.hasFoundErrors() {
			return nil, err
		}
		g.cutShort(ctx, err)
		break
	}
	g.condemnUselessFormulas()
	return g.result(ctx), nil
}

func (g *Gate) hasFoundErrors() bool {
	return finding.HasError(g.Runner.Notes.Findings) || g.Found.Any(func(group *triage.Group) bool { return !g.Found.Accepts(group) })
}

// cutShort notes why the run ends before its work does.
func (g *Gate) cutShort(ctx context.Context, cause error) {
	g.isCutShort = true
	if ctx.Err() != nil {
		g.Runner.Notes.LeftUndone("the run was interrupted")
	} else {
		g.Runner.Notes.LeftUndone("the run could not go on: %v", cause)
	}
}

func (g *Gate) checkStatic(ctx context.Context) (err error) {
	if r := g.Runner; r.Wants(finding.Schema) {
		r.Notes.Findings, err = static.Check(ctx, r.Project, r.Options, r.Notes, r.IsLearned)
	}
	return err
}

func (g *Gate) checkSaves(ctx context.Context) error {
	g.noteWhatCannotRun()
	if g.Runner.Game.Target == nil {
		return nil
	}
	if err := g.valid.Check(ctx); err != nil {
		return err
	}
	if err := g.families.CheckAll(ctx); err != nil {
		return err
	}
	return g.valid.CheckRest(ctx)
}

func (g *Gate) noteWhatCannotRun() {
	p, notes := g.Runner.Project, g.Runner.Notes
	if p.Game.Target == nil {
		notes.Skip("roundtrip, forward", "", "there is no target; add one to the configuration to test the game's own loader")
	}
	for _, v := range p.Versions {
		for _, file := range v.Ignored {
			notes.Skip("stored save", v.Label, "%s is not taken for a save", p.InHistory(file))
		}
	}
	if p.Describer == nil {
		return
	}
	for _, note := range p.Describer.Describe().Notes {
		notes.Skip("Go types", "", "%s", note)
	}
	if current := p.Versions.Current(); !current.Frozen {
		notes.Skip(string(finding.SchemaUnbumped), current.Label, "it is not frozen; run `compatcheck freeze` before it ships")
	}
}

// checkSomethingRan keeps a gate from passing with a target that was never given a save.
func (g *Gate) checkSomethingRan(context.Context) error {
	r := g.Runner
	needsGame := slices.ContainsFunc(finding.Families(), func(f finding.FamilyDescription) bool { return f.Name != finding.Schema && r.Wants(f.Name) })
	wasTested := slices.ContainsFunc(r.Versions, func(v *project.Version) bool {
		return g.valid.Tally(v).Judged > 0 || (len(r.Only) > 0 && g.valid.Tally(v).HasCases())
	})
	switch {
	case r.Game.Target == nil || !needsGame || wasTested:
	case r.Notes.OutOfTime:
		g.noteIdle("no save was tested before the time ran out; give a longer --time")
	case len(r.Only) > 0:
		g.noteIdle(fmt.Sprintf("no save was tested, as none of the checks in --only %s has one for this game", strings.Join(r.Only, ",")))
	case r.IsSharded():
		g.noteIdle(errNoSave.Error())
	case len(r.Notes.Incomplete) == 0: // else that says why
		return errNoSave
	}
	return nil
}

var errNoSave = errors.New("there is no save to give the game: put some in a version's saves folder, or give a schema and a format that can be written")

// noteIdle keeps a run from passing, unless another shard has had work.
func (g *Gate) noteIdle(reason string) {
	if g.shard == nil {
		g.Runner.Notes.LeftUndone("%s", reason)
		return
	}
	g.shard.Idle = append(g.shard.Idle, reason)
}

// condemnUselessFormulas makes an error of a formula that works for no save, since its field is then never tested.
func (g *Gate) condemnUselessFormulas() {
	r := g.Runner
	isUseless := func(group *triage.Group) bool {
		return group.Rule == finding.SchemaConversionFailed && g.valid.Tally(r.Versions.Find(group.Version)).ConvertsNothing()
	}
	for _, group := range g.Found.All() {
		if isUseless(group) {
			f := group.Finding
			f.Severity = finding.Error
			f.Message = fmt.Sprintf("Version %s saves cannot be judged: %s.", f.Version, group.Best().Reason)
			r.Notes.Findings = append(r.Notes.Findings, f)
		}
	}
	g.Found.Drop(isUseless)
}
