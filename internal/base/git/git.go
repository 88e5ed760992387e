// Package git asks git about a repository, and changes nothing in it.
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
	return RunWith(ctx, nil, dir, args...)
}

// RunWith is [Run] with more variables.
func RunWith(ctx context.Context, env []string, dir string, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, onpath.Of("git"), append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &complaint
	// A git hook is given these, and with them git would take dir for the top of the repository.
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_WORK_TREE=")
	}), env...)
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
