// Package bisect finds the commit that brought in a stored finding.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/command/replay"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

// Run searches between good, which may be "", and bad. If the context ends, it gives the range so far.
func Run(ctx context.Context, kinds project.Kinds, id, good, bad string, options run.Options) (*reports.Bisection, error) {
	found, err := replay.Find(kinds, []string{id})
	if err != nil {
		return nil, err
	}
	p := kinds[slices.IndexFunc(kinds, func(p *project.Project) bool { return len(found[p]) > 0 })]
	today, err := testcase.NewRunner(p, run.Options{Seed: options.Seed, Cases: options.Cases, Jobs: options.Jobs, Progress: options.Progress})
	if err != nil {
		return nil, err
	}
	if p.Game.Target == nil {
		return nil, errors.New("there is no target to replay the finding on; add one to the configuration")
	}
	c := found[p][0]
	b := &bisection{today: today, finding: c, report: reports.Bisection{ID: c.ID, Rule: c.Rule, Version: c.Version, Path: c.Path}}
	return b.search(ctx, good, bad)
}

type bisection struct {
	today   *testcase.Runner
	finding corpus.Case
	report  reports.Bisection
	// known is how the first build that had the finding showed it.
	known *symptom
}

func (b *bisection) search(ctx context.Context, good, bad string) (*reports.Bisection, error) {
	p, last := b.today.Project, cmp.Or(bad, "HEAD")
	commits, err := line(ctx, p.Repository, good, last)
	if err != nil {
		return nil, err
	}
	adopted, err := countAdopted(ctx, p, commits)
	if err != nil {
		return nil, err
	}
	// The working tree goes first, as it shows best what the fault looks like. A copy may lack files that git does not hold.
	inTree, _, err := b.test(ctx, b.today)
	isInTree := err == nil && inTree == fails
	search, newest := newSearch(len(commits), adopted), b.try(ctx, commits[0])
	search.record(0, newest)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case newest == passes && (bad != "" || !isInTree):
		return nil, fmt.Errorf("the finding does not show at %s, so there is nothing to bisect; name a commit that has it as --bad", last)
	case newest == untestable && bad == "" && !isInTree:
		return nil, fmt.Errorf("the finding does not show in the working tree, and HEAD cannot be tested: %s", b.report.Tried[0].Detail)
	}
	// The user's word stands for a good commit that cannot be tested.
	if good != "" && newest != passes {
		if b.try(ctx, commits[len(commits)-1]) == fails {
			return nil, fmt.Errorf("%s has the finding too; name an earlier commit as --good, or none", good)
		}
		search.record(len(commits)-1, passes)
	}
	for i, found := search.next(); found && ctx.Err() == nil; i, found = search.next() {
		search.record(i, b.try(ctx, commits[i]))
	}
	if !slices.ContainsFunc(b.report.Tried, func(t reports.Tried) bool { return t.Outcome != string(untestable) }) {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("no commit can be tested; at %s: %s", last, b.report.Tried[0].Detail))
	}
	b.report.Interrupted = ctx.Err() != nil
	b.report.NonePasses = search.passing == len(commits)
	b.report.Uncommitted = search.failing < 0 && bad == ""
	b.report.Suspects = commits[max(search.failing, 0):search.passing]
	slices.Reverse(b.report.Suspects)
	return &b.report, nil
}

func (b *bisection) try(ctx context.Context, commit reports.Commit) outcome {
	b.today.Progress(fmt.Sprintf("trying %.10s %s", commit.Commit, commit.Subject))
	came, detail, err := b.testCommit(ctx, commit.Commit)
	if ctx.Err() != nil {
		return untestable
	}
	if err != nil {
		came, detail = untestable, err.Error()
	}
	b.report.Tried = append(b.report.Tried, reports.Tried{Commit: commit, Outcome: string(came), Detail: detail})
	return came
}
