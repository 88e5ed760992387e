package checkout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// An export copies a commit of the repository at top into tree, with the submodules and LFS files that the game may need.
type export struct {
	top, tree, index string
	needs            Needs
	// hasEveryFile reports whether the working tree has all its LFS files.
	hasEveryFile func() bool
}

func newExport(ctx context.Context, top, home string, needs Needs) *export {
	return &export{top, filepath.Join(home, "tree"), filepath.Join(home, "index"), needs, sync.OnceValue(func() bool {
		_, files, err := Lacking(ctx, top)
		return err == nil && len(files) == 0
	})}
}

// wantsFile goes by the working tree unless the configuration lists what is needed: today's build does without what that lacks.
func (x *export) wantsFile(file string) bool {
	switch {
	case x.needs.File(file):
		return true
	case x.needs.isListed:
		return false
	case process.IsMissing(x.top, file):
		return x.hasEveryFile()
	}
	return isFetched(filepath.Join(x.top, file))
}

func (x *export) wantsSubmodule(folder string) bool {
	return isFetched(filepath.Join(x.top, folder)) && (!x.needs.isListed || x.needs.Submodule(folder))
}

// wants is for a path that the copy lacks.
func (x *export) wants(lacked string) bool {
	if lfs.IsPointerFile(filepath.Join(x.tree, lacked)) {
		return x.wantsFile(lacked)
	}
	return x.wantsSubmodule(lacked)
}

// fill gives the copy what it does not have yet of the repository or submodule at a path, and returns what it still lacks.
func (x *export) fill(ctx context.Context, folder, commit string) (lacks []string, err error) {
	entries, err := git.List(ctx, filepath.Join(x.top, folder), commit)
	if err != nil {
		return nil, err
	}
	if err := x.writeFiles(ctx, folder, commit); err != nil {
		return nil, err
	}
	var pointers []string
	var submodules []git.Entry
	for _, e := range entries {
		switch file := path.Join(folder, e.Path); {
		case e.IsSubmodule && x.wantsSubmodule(file):
			submodules = append(submodules, e)
		case e.IsSubmodule:
			lacks = append(lacks, file)
		case !e.MayBePointer() || !lfs.IsPointerFile(filepath.Join(x.tree, file)):
		case x.wantsFile(file):
			pointers = append(pointers, e.Path)
		default:
			lacks = append(lacks, file)
		}
	}
	if err := x.replacePointers(ctx, folder, pointers); err != nil {
		return nil, err
	}
	for _, e := range submodules {
		inside, err := x.fill(ctx, path.Join(folder, e.Path), e.Object)
		if err != nil {
			return nil, fmt.Errorf("the submodule %s cannot be checked out at %.10s, which `compatcheck fetch` may have to bring: %w", e.Path, e.Object, err)
		}
		lacks = append(lacks, inside...)
	}
	return lacks, nil
}

// git uses an index of its own. Unlike an archive, that runs the repository's filters and leaves out no file.
func (x *export) git(folder string) git.Command {
	return git.Command{Dir: filepath.Join(x.top, folder), Env: []string{"GIT_INDEX_FILE=" + x.index}, Options: []string{
		"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "--work-tree=" + filepath.Join(x.tree, folder),
	}}
}

// writeFiles leaves LFS files as pointers. It only reads the index if the files are there.
func (x *export) writeFiles(ctx context.Context, folder, commit string) error {
	into := filepath.Join(x.tree, folder)
	if err := errors.Join(os.MkdirAll(into, 0o750), os.RemoveAll(x.index), os.RemoveAll(x.index+".lock")); err != nil {
		return err
	}
	if _, err := x.git(folder).Run(ctx, "read-tree", commit); err != nil {
		return err
	}
	if written, err := os.ReadDir(into); err != nil || len(written) > 0 {
		return err
	}
	_, err := x.git(folder).WithoutLFS().Run(ctx, "checkout-index", "--all", "--force")
	return err
}

// replacePointers has Git LFS write the files, which downloads those that it does not hold.
func (x *export) replacePointers(ctx context.Context, folder string, files []string) error {
	if len(files) == 0 {
		return nil
	}
	command := x.git(folder).WithLFS()
	for _, file := range files {
		command.Input = append(command.Input, file+"\x00"...)
	}
	_, err := command.Run(ctx, "checkout-index", "--force", "-z", "--stdin")
	i := slices.IndexFunc(files, func(file string) bool { return !isFetched(filepath.Join(x.tree, folder, file)) })
	if i < 0 {
		return err
	}
	const advice = "%s is only a Git LFS pointer at that commit: `compatcheck fetch` brings the file, and `target.needs` can say that the game does without it"
	return errors.Join(fmt.Errorf(advice, path.Join(folder, files[i])), err)
}
