package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/command/bisect"
	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/reports"
)

// Bisect finds the commit that brought in a stored finding, between good, which may be "", and bad.
func (s *Suite) Bisect(ctx context.Context, id, good, bad string, options Options) (*reports.Bisection, error) {
	var known []string
	for _, p := range s.projects {
		cases, _ := p.store.Cases()
		for _, c := range cases {
			known = append(known, c.ID)
			if c.ID != id {
				continue
			}
			r, err := p.newRun(Options{Seed: options.Seed, Cases: options.Cases, Jobs: options.Jobs, Progress: options.Progress})
			if err != nil {
				return nil, err
			}
			return (&bisection{run: r, finding: c}).search(ctx, good, bad)
		}
	}
	return nil, noSuchFinding(id, known)
}

type bisection struct {
	*run
	finding corpus.Case
	report  reports.Bisection
	// known is how the first build that had the finding showed it.
	known *symptom
}

// search gives the range so far if the context ends.
func (b *bisection) search(ctx context.Context, good, bad string) (*reports.Bisection, error) {
	b.report = reports.Bisection{ID: b.finding.ID, Rule: b.finding.Rule, Version: b.finding.Version, Path: b.finding.Path}
	if b.game.Target == nil {
		return nil, errors.New("there is no target to replay the finding on; add one to the configuration")
	}
	commits, err := b.line(ctx, good, cmp.Or(bad, "HEAD"))
	if err != nil {
		return nil, err
	}
	adopted, err := b.countAdopted(ctx, commits)
	if err != nil {
		return nil, err
	}
	// The working tree goes first, as it shows best what the fault looks like. A copy may lack files that git does not hold.
	today, _, err := b.test(ctx, b.run)
	isInTree := err == nil && today == bisect.Fails
	search, newest := bisect.New(len(commits), adopted), b.try(ctx, commits[0])
	search.Record(0, newest)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case newest == bisect.Passes && (bad != "" || !isInTree):
		return nil, fmt.Errorf("the finding does not show at %s, so there is nothing to bisect; name a commit that has it as --bad", cmp.Or(bad, "HEAD"))
	case newest == bisect.Untestable && bad == "" && !isInTree:
		return nil, fmt.Errorf("the finding does not show in the working tree, and HEAD cannot be tested: %s", b.report.Tried[0].Detail)
	}
	// The user's word stands for a good commit that cannot be tested.
	if good != "" && newest != bisect.Passes {
		if b.try(ctx, commits[len(commits)-1]) == bisect.Fails {
			return nil, fmt.Errorf("%s has the finding too; name an earlier commit as --good, or none", good)
		}
		search.Record(len(commits)-1, bisect.Passes)
	}
	for i, found := search.Next(); found && ctx.Err() == nil; i, found = search.Next() {
		search.Record(i, b.try(ctx, commits[i]))
	}
	b.report.Interrupted, b.report.NonePasses = ctx.Err() != nil, search.Passing == len(commits)
	if !slices.ContainsFunc(b.report.Tried, func(t reports.Tried) bool { return t.Outcome != string(bisect.Untestable) }) {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("no commit can be tested; at %s: %s", cmp.Or(bad, "HEAD"), b.report.Tried[0].Detail))
	}
	b.report.Uncommitted = search.Failing < 0 && bad == ""
	b.report.Suspects = commits[max(search.Failing, 0):search.Passing]
	slices.Reverse(b.report.Suspects)
	return &b.report, nil
}

// line lists the commits from bad back to good, the newest first. A merge stands for all that it brought in.
func (b *bisection) line(ctx context.Context, good, bad string) ([]reports.Commit, error) {
	newest, err := git.Resolve(ctx, b.repository, bad)
	if err != nil {
		return nil, err
	}
	if good == "" {
		return b.log(ctx, newest)
	}
	oldest, err := git.Resolve(ctx, b.repository, good)
	if err != nil {
		return nil, err
	}
	if _, err := git.Run(ctx, b.repository, "merge-base", "--is-ancestor", oldest, newest); err != nil || oldest == newest {
		return nil, fmt.Errorf("--good must come before %s, and %s does not", bad, good)
	}
	later, err := b.log(ctx, newest, "^"+oldest)
	if err != nil {
		return nil, err
	}
	last, err := b.log(ctx, "--max-count=1", oldest)
	return append(later, last...), err
}

func (b *bisection) log(ctx context.Context, args ...string) (commits []reports.Commit, err error) {
	listing, err := git.Line(ctx, b.repository, append([]string{"rev-list", "--first-parent", "--format=%H %cs %s"}, args...)...)
	for line := range strings.Lines(listing) {
		// Each commit also has a heading of two words.
		if words := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3); len(words) == 3 {
			commits = append(commits, reports.Commit{Commit: words[0], Date: words[1], Subject: words[2]})
		}
	}
	return commits, err
}

// countAdopted returns how many of the commits are from the day of the first configuration on.
func (b *bisection) countAdopted(ctx context.Context, commits []reports.Commit) (int, error) {
	edits, err := b.log(ctx, commits[0].Commit, "--", filepath.Base(b.config.Path))
	if err != nil || len(edits) == 0 {
		return 0, err
	}
	if i := slices.Index(commits, edits[len(edits)-1]); i >= 0 {
		return i + 1, nil
	}
	return len(commits), nil
}

func (b *bisection) try(ctx context.Context, commit reports.Commit) bisect.Outcome {
	b.Progress(fmt.Sprintf("trying %.10s %s", commit.Commit, commit.Subject))
	outcome, detail, err := b.testCommit(ctx, commit.Commit)
	if ctx.Err() != nil {
		return bisect.Untestable
	}
	if err != nil {
		outcome, detail = bisect.Untestable, err.Error()
	}
	b.report.Tried = append(b.report.Tried, reports.Tried{Commit: commit, Outcome: string(outcome), Detail: detail})
	return outcome
}
