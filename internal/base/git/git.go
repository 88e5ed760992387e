// Package git runs git, and reads what a commit holds.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/onpath"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
)

// Resolve returns the commit that a ref names in the repository around dir.
func Resolve(ctx context.Context, dir, ref string) (commit string, err error) {
	if ref == "" || strings.HasPrefix(ref, "-") {
		return "", fmt.Errorf("%q is not a git ref; name a branch, a tag or a commit", ref)
	}
	if _, err := Run(ctx, dir, "rev-parse", "--git-dir"); err != nil {
		return "", fmt.Errorf("cannot compare %s with %s: %w", shortpath.Of(dir), ref, err)
	}
	if commit, err = Line(ctx, dir, "rev-parse", "--verify", "--quiet", ref+"^{commit}"); err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("git knows no commit %q; check the name, or fetch it if this is a shallow clone", ref))
	}
	return commit, nil
}

// Line is [Run] for an answer that is text.
func Line(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := Run(ctx, dir, args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

// Run returns what git prints.
func Run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return Command{Dir: dir}.Run(ctx, args...)
}

// A Command says how to run git.
type Command struct {
	Dir string
	// Env holds more variables, and Options those that come before git's own command.
	Env, Options []string
	Input        []byte
}

// WithLFS has Git LFS write every file that it is asked for, however it is set up.
func (c Command) WithLFS() Command {
	c.Env = append(slices.Clip(c.Env), "GIT_LFS_SKIP_SMUDGE=0", "GIT_LFS_SKIP_DOWNLOAD_ERRORS=0")
	return c.Set("filter.lfs.process=git-lfs filter-process", "filter.lfs.smudge=git-lfs smudge -- %f", "filter.lfs.clean=git-lfs clean -- %f",
		"filter.lfs.required=true", "lfs.fetchinclude=", "lfs.fetchexclude=", "lfs.skipdownloaderrors=false")
}

// WithoutLFS leaves pointers as they are, and needs no Git LFS.
func (c Command) WithoutLFS() Command {
	return c.Set("filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.required=false")
}

// Set adds settings, each as NAME=VALUE.
func (c Command) Set(settings ...string) Command {
	c.Options = slices.Clone(c.Options)
	for _, setting := range settings {
		c.Options = append(c.Options, "-c", setting)
	}
	return c
}

// Run returns what git prints.
func (c Command) Run(ctx context.Context, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, onpath.Of("git"), slices.Concat([]string{"--literal-pathspecs"}, c.Options, args)...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = c.Dir, bytes.NewReader(c.Input), &complaint
	// A git hook is given these, and with them git would take dir for the top of the repository.
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_WORK_TREE=")
	}), c.Env...)
	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not installed, or not on the PATH")
	}
	cause := strings.Join(strings.Fields(strings.TrimPrefix(complaint.String(), "fatal: ")), " ")
	return nil, fmt.Errorf("git: %s", cmp.Or(cause, err.Error()))
}
