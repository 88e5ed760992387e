package triage

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
)

// ShrinkAll shrinks the groups that are to be reported. Past the first few it is brief, as so many mean a larger fault.
func (t *Triage) ShrinkAll(ctx context.Context, groups []*Group) error {
	const shrunkInFull, shrunkAtAll, briefBudget = 12, 48, 16
	var unshrunk atomic.Int64
	_, err := parallel.Do(ctx, t.runner.Jobs, len(groups), func(i int) error {
		g, budget := groups[i], t.ShrinkBudget()
		if t.policy.Baseline.HasGrown(g.fault()) {
			g.show(g.Best()) // to shrink its case could leave only the loss that is known
			return nil
		}
		isWorthIt := g.Severity == finding.Error || g.Best().Test.Moves != nil
		if g.Shrunk || !isWorthIt || i >= shrunkAtAll {
			return nil
		}
		if t.runner.IsLate() {
			unshrunk.Add(1)
			return nil
		}
		if i >= shrunkInFull {
			budget = briefBudget
		}
		small, err := t.Shrink(ctx, g.Best(), budget)
		if err == nil {
			g.show(small)
		}
		return err
	})
	t.runner.Notes.LeftOut("shrinking", "", int(unshrunk.Load()), len(groups), "findings")
	return err
}

// Keep stores a group's case for replay, if the run stores any. It returns the finding even if that fails.
func (t *Triage) Keep(g *Group) (finding.Finding, error) {
	p := t.runner.Project
	f := withOrigin(p.Finish(g.Placed()), g.Best())
	if t.runner.ReplayCommand == nil || f.Severity != finding.Error {
		return f, nil
	}
	stored, err := t.runner.Record(g.Best())
	if err != nil {
		return f, err
	}
	if t.redactor == nil {
		t.redactor = project.GameRedactor(p.Config)
	}
	stored.ID, stored.Path, stored.Message = f.ID, g.Path, t.redactor.Message(f)
	input, err := p.Store.Keep(stored)
	if err != nil {
		return f, err
	}
	f.Input, f.InputSize, f.Replay = p.Relative(input), stored.Save.Size(), t.runner.ReplayCommand(f.ID)
	return f, nil
}

// withOrigin adds what there is to say of where a failure's save came from.
func withOrigin(f finding.Finding, failure testcase.Failure) finding.Finding {
	c := failure.Test
	say := func(sentence string) { f.Message = strings.TrimSuffix(f.Message, ".") + ". " + sentence }
	if c.File != "" && f.Severity == finding.Error {
		say("The save is " + c.File + ".")
	}
	if c.Writer != nil && c.Check == testcase.Forward {
		say("The build " + c.Writer.Name + " wrote the save, and itself loads it as expected.")
	}
	switch {
	case !failure.Fatal:
	case c.LoadsUnmarked:
		f.Fix = "it loads without its byte-order mark: " + testcase.FixForMarks
	case c.Unread != nil:
		f.Fix = fmt.Sprintf("compatcheck cannot use this file either (%v): if it is no save of this version, move it out of the folder; else make the loader accept it", c.Unread)
	}
	return f
}
