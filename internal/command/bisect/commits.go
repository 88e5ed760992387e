package bisect

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/reports"
)

// line lists the commits from bad back to good, the newest first. A merge stands for all that it brought in.
func line(ctx context.Context, repository, good, bad string) ([]reports.Commit, error) {
	newest, err := git.Resolve(ctx, repository, bad)
	if err != nil {
		return nil, err
	}
	if good == "" {
		return log(ctx, repository, newest)
	}
	oldest, err := git.Resolve(ctx, repository, good)
	if err != nil {
		return nil, err
	}
	if _, err := git.Run(ctx, repository, "merge-base", "--is-ancestor", oldest, newest); err != nil || oldest == newest {
		return nil, fmt.Errorf("--good must come before %s, and %s does not", bad, good)
	}
	later, err := log(ctx, repository, newest, "^"+oldest)
	if err != nil {
		return nil, err
	}
	last, err := log(ctx, repository, "--max-count=1", oldest)
	return append(later, last...), err
}

func log(ctx context.Context, repository string, args ...string) (commits []reports.Commit, err error) {
	listing, err := git.Line(ctx, repository, append([]string{"rev-list", "--first-parent", "--format=%H %cs %s"}, args...)...)
	for line := range strings.Lines(listing) {
		// Each commit also has a heading of two words.
		if words := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3); len(words) == 3 {
			commits = append(commits, reports.Commit{Commit: words[0], Date: words[1], Subject: words[2]})
		}
	}
	return commits, err
}

// countAdopted returns how many of the commits are from the day of the first configuration on.
func countAdopted(ctx context.Context, p *project.Project, commits []reports.Commit) (int, error) {
	edits, err := log(ctx, p.Repository, commits[0].Commit, "--", filepath.Base(p.Config.Path))
	if err != nil || len(edits) == 0 {
		return 0, err
	}
	if i := slices.Index(commits, edits[len(edits)-1]); i >= 0 {
		return i + 1, nil
	}
	return len(commits), nil
}

// testCommit judges a commit by its own history, since its build writes the version of its own day.
// An error says why it cannot be tested.
func (b *bisection) testCommit(ctx context.Context, commit string) (came outcome, detail string, err error) {
	copied, err := b.today.Project.CopyOf(ctx, commit)
	if err != nil {
		return "", "", err
	}
	then, err := b.openCommit(ctx, commit)
	if err == nil {
		came, detail, err = b.test(ctx, then)
		_ = then.Project.Close() // the outcome stands
	}
	if err != nil {
		_ = copied.Discard(ctx) // a long run of them would fill the disk
	}
	return came, detail, copied.Explain(err)
}

// openCommit gives a commit with no history the part of today's that ends with the version that it writes.
func (b *bisection) openCommit(ctx context.Context, commit string) (*testcase.Runner, error) {
	cfg, isOwn, err := b.today.Project.AtCommit(ctx, commit)
	if err != nil {
		return nil, err
	}
	then, err := b.open(ctx, *cfg)
	if err != nil || isOwn || then.Project.Describer != nil {
		return then, err
	}
	_, writes := loadSamples(ctx, then)
	if writes < 0 || then.Versions[writes].IsCurrent {
		return then, nil
	}
	_ = then.Project.Close() // it is opened again
	earlier := *cfg
	earlier.Versions, earlier.Oldest = cfg.Versions[:writes+1], ""
	return b.open(ctx, earlier)
}

// open keeps what that day excused from passing for the absence of the fault.
func (b *bisection) open(ctx context.Context, cfg config.Config) (*testcase.Runner, error) {
	cfg.Waivers, cfg.OldBuilds, cfg.Severity = nil, nil, b.today.Project.Config.Severity
	p, err := b.today.Project.OpenOld(ctx, &cfg)
	if err != nil {
		return nil, err
	}
	// Today's options have been checked.
	return testcase.NewRunner(p, run.Options{Seed: b.today.Seed, Cases: b.today.Cases, Jobs: b.today.Jobs})
}
