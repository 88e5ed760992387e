// Package release finds the release before a tag's, and runs that one's gate, for a report to compare with.
//
// Nothing is kept from one release for the next: a cache runs out, and an immutable release takes no file.
package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
)

// Baseline runs the gate at an earlier tag, by that commit's own history. It returns nil if there is
// nothing to compare with, and says why of each kind of save that it leaves out.
func Baseline(ctx context.Context, kinds project.Kinds, tag string, options run.Options) (*reports.Result, []reports.Skip) {
	const check = "the release before"
	if tag == "" {
		return nil, []reports.Skip{{Check: check, Reason: "this clone has no tag of an earlier one"}}
	}
	options.Against, options.ReplayCommand = "", nil
	var each []*reports.Result
	var skipped []reports.Skip
	for _, p := range kinds {
		options.Progress("building " + tag)
		if result, err := checkAt(ctx, p, "refs/tags/"+tag, options); err != nil {
			skipped = append(skipped, reports.Skip{Kind: p.Config.Kind, Check: check, Reason: fmt.Sprintf("%s was not compared with: %v", tag, err)})
		} else {
			each = append(each, result)
		}
	}
	if each == nil {
		return nil, skipped
	}
	return results.Join(each...), skipped
}

func checkAt(ctx context.Context, p *project.Project, ref string, options run.Options) (*reports.Result, error) {
	commit, err := git.Resolve(ctx, p.Repository, ref)
	if err != nil {
		return nil, err
	}
	then, err := p.OpenAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	result, err := gate.Check(ctx, then, options)
	return result, errors.Join(err, then.Close())
}
