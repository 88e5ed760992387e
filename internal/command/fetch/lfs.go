package fetch

import (
	"context"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/lfs"
)

// pull puts LFS files in the place of their pointers.
func (r repository) pull(ctx context.Context, files []string) error {
	r.result.Fetched.LFSFiles += len(files)
	if err := r.download(ctx, files, "pull", "origin"); err != nil {
		return err
	}
	for _, file := range files {
		if lfs.IsPointerFile(filepath.Join(r.Dir, file)) {
			return fmt.Errorf("%s is still a pointer after `git lfs pull`", path.Join(r.path, file))
		}
	}
	return nil
}

// download runs a command of Git LFS for some files.
func (r repository) download(ctx context.Context, files []string, args ...string) error {
	if len(files) == 0 {
		return nil
	}
	if _, err := exec.LookPath("git-lfs"); err != nil {
		return fmt.Errorf("%s is in Git LFS, which is not installed", path.Join(r.path, files[0]))
	}
	r.progress(fmt.Sprintf("fetching %d LFS files", len(files)))
	if _, err := r.WithLFS().Run(ctx, slices.Concat([]string{"lfs"}, args, []string{"--include=" + r.patterns(files), "--exclude="})...); err != nil {
		return fmt.Errorf("cannot fetch the LFS files: %w", err)
	}
	return nil
}

// special matches what means something in a list of patterns. A comma cannot be escaped, so each becomes a wildcard.
var special = regexp.MustCompile(`[,*?\[\]\\ ]`)

// patterns names the needed folders that the files lie in, as a command line may not hold them all.
func (r repository) patterns(files []string) string {
	var patterns []string
	for _, file := range files {
		around := r.needs.Around(path.Join(r.path, file))
		if r.path != "." {
			inside, isInside := strings.CutPrefix(around, r.path+"/")
			if !isInside {
				return "" // all of the submodule
			}
			around = inside
		}
		if around == "." {
			return ""
		}
		patterns = append(patterns, "/"+special.ReplaceAllString(around, "?"))
	}
	return strings.Join(slices.Compact(patterns), ",")
}
