// Package fetch brings into a fresh clone the commits, submodules and LFS files that the checks read, and no others.
package fetch

import (
	"context"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/command/release"
	"github.com/compatcheck/compatcheck/internal/project/checkout"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/reports"
)

// Options name the commits to fetch for, beside the one that is checked out and the old builds'.
type Options struct {
	// Against is the base of a change, and Release a tag whose forerunner a report compares with.
	Against, Release string
	// Login is the address of a server with a user's name and token, or "".
	Login    string
	Progress func(string)
}

// Run fetches from the remote origin.
func Run(ctx context.Context, cfg *config.Config, options Options) (*reports.Fetch, error) {
	top, below, err := git.Top(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	command, err := loggedIn(git.Command{Dir: top}, options.Login)
	if err != nil {
		return nil, err
	}
	r := repository{Command: command, path: ".", needs: checkout.NeedsOf(cfg, below), progress: options.Progress, result: &reports.Fetch{OK: true}}
	refs, err := r.oldRefs(ctx, cfg, options)
	if err != nil {
		return nil, err
	}
	if err := r.checkOut(ctx); err != nil {
		return nil, err
	}
	for _, ref := range refs {
		if err := r.bring(ctx, ref); err != nil {
			return nil, fmt.Errorf("for %s: %w", ref, err)
		}
	}
	submodules, files, err := checkout.Lacking(ctx, top)
	r.result.Refs, r.result.LeftOut = refs, reports.Assets{Submodules: submodules, LFSFiles: len(files)}
	return r.result, err
}

func (r repository) oldRefs(ctx context.Context, cfg *config.Config, options Options) (refs []string, err error) {
	if options.Against != "" {
		refs = append(refs, options.Against)
	}
	for _, kind := range cfg.Kinds() {
		for _, version := range kind.Versions {
			if ref := kind.OldBuilds[version].Ref; ref != "" {
				refs = append(refs, ref)
			}
		}
	}
	if options.Release == "" {
		return refs, nil
	}
	r.progress("fetching the tags")
	if err := r.fetch(ctx, "refs/tags/*:refs/tags/*"); err != nil {
		return nil, err
	}
	before, err := release.Before(ctx, r.Dir, options.Release)
	if before != "" {
		refs = append(refs, "refs/tags/"+before)
	}
	return refs, err
}
