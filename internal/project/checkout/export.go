package checkout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// export copies a commit, and returns the paths of the submodules and LFS files that the copy lacks.
// It may lack only what the working tree lacks too, since today's build then does without it.
func export(ctx context.Context, repository, commit, into, index string) (lacks []string, err error) {
	if err := writeFiles(ctx, repository, commit, into, index); err != nil {
		return nil, err
	}
	listing, err := git.Run(ctx, repository, "ls-tree", "-r", "-l", "-z", commit)
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		columns := strings.Fields(about) // mode, type, object and size
		if len(columns) != 4 {
			continue
		}
		today, copied := filepath.Join(repository, path), filepath.Join(into, path)
		size, _ := strconv.Atoi(columns[3])
		switch isSubmodule := columns[1] == "commit"; {
		case !isSubmodule && (size >= lfs.MaxSize || !isPointer(copied)):
		case !isFetched(today):
			lacks = append(lacks, path)
		case !isSubmodule:
			return nil, fmt.Errorf("%s is only a Git LFS pointer at that commit: run `git lfs install` and `git lfs fetch origin %.10s`, and unset GIT_LFS_SKIP_SMUDGE", path, commit)
		default:
			inside, err := export(ctx, today, columns[2], copied, index)
			if err != nil {
				return nil, fmt.Errorf("the submodule %s cannot be checked out at %.10s, which may have to be fetched: %w", path, columns[2], err)
			}
			for _, name := range inside {
				lacks = append(lacks, path+"/"+name)
			}
		}
	}
	return lacks, nil
}

// writeFiles uses an index of its own. Unlike an archive, that runs the repository's filters and leaves out no file.
func writeFiles(ctx context.Context, repository, commit, into, index string) error {
	if err := errors.Join(os.MkdirAll(into, 0o750), os.RemoveAll(index), os.RemoveAll(index+".lock")); err != nil {
		return err
	}
	settings := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "--work-tree=" + into}
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all", "--force"}} {
		if _, err := git.RunWith(ctx, []string{"GIT_INDEX_FILE=" + index}, repository, slices.Concat(settings, args)...); err != nil {
			return err
		}
	}
	return nil
}

// isFetched reports whether a submodule or an LFS file has its content.
func isFetched(path string) bool {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false
	case info.IsDir():
		return !process.IsMissing(path, ".git")
	}
	return !isPointer(path)
}

func isPointer(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() >= lfs.MaxSize {
		return false
	}
	data, _ := os.ReadFile(path) // what cannot be read is no pointer
	return lfs.IsPointer(data)
}
