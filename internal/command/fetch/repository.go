package fetch

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/project/checkout"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/reports"
)

// A repository is the project's, or one of its submodules.
type repository struct {
	git.Command
	// path starts at the root of the project's.
	path     string
	needs    checkout.Needs
	progress func(string)
	result   *reports.Fetch
}

func (r repository) submodule(e git.Entry) repository {
	r.Dir, r.path = filepath.Join(r.Dir, e.Path), path.Join(r.path, e.Path)
	return r
}

func (r repository) isShallow(ctx context.Context) bool {
	answer, _ := git.Line(ctx, r.Dir, "rev-parse", "--is-shallow-repository") // the next command says what is wrong
	return answer == "true"
}

// depth keeps a shallow clone shallow, and a whole one whole.
func (r repository) depth(ctx context.Context) []string {
	if r.isShallow(ctx) {
		return []string{"--depth=1"}
	}
	return nil
}

func (r repository) fetch(ctx context.Context, refspec string) error {
	_, err := r.Run(ctx, slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, r.depth(ctx), []string{"--", "origin", refspec})...)
	return err
}

// checkOut gives the working tree what is needed of the commit that it is at.
func (r repository) checkOut(ctx context.Context) error {
	submodules, pointers, err := r.needed(ctx, "HEAD")
	if err != nil {
		return err
	}
	if err := r.pull(ctx, pointers); err != nil {
		return err
	}
	for _, e := range submodules {
		inner := r.submodule(e)
		r.progress("fetching the submodule " + inner.path)
		// The address that an earlier job left may hold its token, which has run out.
		update := slices.Concat([]string{"submodule", "update", "--quiet", "--init", "--checkout"}, r.depth(ctx))
		for _, args := range [][]string{{"submodule", "sync", "--quiet"}, update} {
			if _, err := r.WithoutLFS().Run(ctx, append(args, "--", e.Path)...); err != nil {
				return fmt.Errorf("cannot fetch the submodule %s: %w", inner.path, err)
			}
		}
		r.result.Fetched.Submodules = append(r.result.Fetched.Submodules, inner.path)
		if err := inner.checkOut(ctx); err != nil {
			return err
		}
	}
	return nil
}

// bring fetches what is needed of another commit, and leaves the working tree alone.
func (r repository) bring(ctx context.Context, ref string) error {
	r.progress("fetching " + ref)
	commit, err := r.commit(ctx, ref)
	if err != nil {
		return err
	}
	submodules, pointers, err := r.needed(ctx, commit)
	if err != nil {
		return err
	}
	if err := r.download(ctx, pointers, "fetch", "origin", commit); err != nil {
		return err
	}
	for _, e := range submodules {
		inner := r.submodule(e)
		if process.IsMissing(inner.Dir, ".git") {
			continue // it is one no more, so there is nowhere to put it
		}
		if err := inner.bring(ctx, e.Object); err != nil {
			return fmt.Errorf("the submodule %s: %w", inner.path, err)
		}
	}
	return nil
}

// commit resolves a ref, and fetches as little as it takes to do so.
func (r repository) commit(ctx context.Context, ref string) (string, error) {
	commit, err := git.Resolve(ctx, r.Dir, ref)
	if err == nil || strings.HasPrefix(ref, "-") || strings.ContainsAny(ref, ":*") {
		return commit, err
	}
	refspec := "refs/tags/" + ref + ":refs/tags/" + ref
	if branch, isRemote := strings.CutPrefix(ref, "origin/"); isRemote {
		refspec = "refs/heads/" + branch + ":refs/remotes/" + ref
	} else if len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "" {
		refspec = ref
	}
	if r.fetch(ctx, refspec) == nil {
		return git.Resolve(ctx, r.Dir, ref)
	}
	// A short hash, or a step back from a name, cannot be asked for.
	everything := []string{"fetch", "--quiet", "--tags", "--no-recurse-submodules", "origin", "+refs/heads/*:refs/remotes/origin/*"}
	if r.isShallow(ctx) {
		everything = append(everything, "--unshallow")
	}
	if _, err := r.Run(ctx, everything...); err != nil {
		return "", err
	}
	if commit, err = git.Resolve(ctx, r.Dir, ref); err != nil {
		return "", errors.Join(ctx.Err(), fmt.Errorf("origin has no commit or tag %q; a branch is named as in origin/main", ref))
	}
	return commit, nil
}

// needed returns the submodules that are needed of a commit, and the paths of its LFS files that are.
func (r repository) needed(ctx context.Context, commit string) (submodules []git.Entry, pointers []string, err error) {
	entries, err := git.List(ctx, r.Dir, commit)
	if err != nil {
		return nil, nil, err
	}
	var files []git.Entry
	for _, e := range entries {
		if fromRoot := path.Join(r.path, e.Path); e.IsSubmodule && r.needs.Submodule(fromRoot) {
			submodules = append(submodules, e)
		} else if e.MayBePointer() && r.needs.File(fromRoot) {
			files = append(files, e)
		}
	}
	pointers, err = git.Pointers(ctx, r.Dir, files)
	return submodules, pointers, err
}
