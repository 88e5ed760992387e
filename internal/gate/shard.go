package gate

import (
	"context"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
)

func shardOf(ctx context.Context, r *testcase.Runner) *reports.Shard {
	commit, _ := git.Resolve(ctx, r.Project.Repository, "HEAD") // there may be no repository
	settings := fmt.Sprintf("%d %q %q", r.Cases, r.Against, r.Engine)
	return &reports.Shard{Part: r.Shard.String(), Commit: commit, Settings: related.DigestOf(settings)}
}

// unlessAnyShardSettles returns the list for a finding that rests on what no case has shown.
func unlessAnyShardSettles(result *reports.Result) *[]finding.Finding {
	if result.Shard != nil {
		return &result.Shard.Pending
	}
	return &result.Findings
}

func (g *Gate) noteDamage() {
	if r := g.Runner; g.shard != nil && g.families.Hostile.Coverage != nil {
		fix := target.AdviserFor(r.Game.Target).HowToRefuse()
		g.shard.Damage = []reports.Damage{{Kind: r.Project.Config.Kind, Answers: g.families.Hostile.Answers, Fix: fix}}
	}
}
