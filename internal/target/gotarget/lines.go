package gotarget

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/marks"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
)

// markedSlowdown is how many times the usual timeout a load has in a marked build.
const markedSlowdown = 3

// A markedBuild is the test binary again, with the game's own packages as [marks.Rewrite] makes them.
type markedBuild struct {
	mutex   sync.Mutex
	isTried bool
	err     error
	program string
	// packages are in the order of their import paths, as a worker's marks are.
	packages   []marks.Package
	statements int
}

// LinesRun builds the game once more at its first call. A save that crashes or hangs the game adds no lines.
func (t *Target) LinesRun(ctx context.Context, saves []formats.Save) (files []coverage.File, err error) {
	c := t.pool.command
	if c.suite == nil {
		return nil, errNoSource
	}
	if len(saves) == 0 {
		return nil, nil
	}
	b := c.marked
	if err := b.ensure(ctx, c); err != nil {
		return nil, err
	}
	c.program, c.coverDir = b.program, ""
	workers := newPool(c, markedSlowdown*t.pool.timeout, t.pool.memory)
	defer workers.Close()
	ran := make([]byte, b.statements)
	for _, save := range saves {
		r, err := workers.run(ctx, &protocol.Message{Kind: protocol.AskMarks, Save: save}, save.Size(), target.Request{})
		if err != nil {
			return nil, err
		}
		if r.Kind != protocol.Done {
			continue
		}
		if len(r.Data) != len(ran) {
			return nil, errors.New("the game replaces flag.CommandLine, through which the lines that ran are read")
		}
		for i, mark := range r.Data {
			ran[i] |= mark
		}
	}
	for _, p := range b.packages {
		files = append(files, p.Files(ran[:p.Count])...)
		ran = ran[p.Count:]
	}
	return files, nil
}

func (b *markedBuild) ensure(ctx context.Context, c command) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !b.isTried {
		b.err = b.build(ctx, c)
		b.isTried = ctx.Err() == nil
	}
	if b.err != nil {
		return fmt.Errorf("the game does not build with its lines counted: %w", b.err)
	}
	return nil
}

func (b *markedBuild) build(ctx context.Context, c command) error {
	own, err := c.builder.ownPackages(ctx)
	if err != nil {
		return err
	}
	b.packages, b.statements = nil, 0
	texts := map[string][]byte{}
	for _, listed := range own {
		p, err := marks.Rewrite(listed.ImportPath, listed.sources(), texts)
		if err != nil {
			return err
		}
		b.packages = append(b.packages, p)
		b.statements += p.Count
	}
	folder, err := os.MkdirTemp(c.scratch, "marked")
	if err != nil {
		return err
	}
	if c.builder.overlay, err = c.suite.overlay(c.dir, folder, texts); err != nil {
		return err
	}
	b.program = filepath.Join(folder, "game.test.exe")
	settings, err := c.builder.settings(ctx)
	if err != nil {
		return err
	}
	// It links sooner with no debug information. The user's own -ldflags come later, and win.
	c.builder.env = append(slices.Clone(c.builder.env), "GOFLAGS=-ldflags=-w "+coverFlags.ReplaceAllString(settings.GOFLAGS, ""))
	_, err = c.builder.run(ctx, "test", "-c", "-vet=off", "-o", b.program, ".")
	return err
}

// coverFlags would have the files on disk built, and not the overlay's.
var coverFlags = regexp.MustCompile(`(^|\s)--?cover\S*`)

type listedPackage struct {
	Package
	ImportPath string
	Module     struct{ Path string }
	Deps       []string
}

// sources returns the paths of its files that are not tests.
func (p listedPackage) sources() (paths []string) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		// The test's main package has one file, in the build cache.
		if !strings.HasSuffix(name, "_test.go") && !filepath.IsAbs(name) {
			paths = append(paths, filepath.Join(p.Dir, name))
		}
	}
	return paths
}

// ownPackages returns, in order, those of the game's module that its test binary has, less what the harness brings.
func (g goTool) ownPackages(ctx context.Context) ([]listedPackage, error) {
	output, err := g.run(ctx, "list", "-deps", "-test", "-json=ImportPath,Dir,GoFiles,CgoFiles,Module,Deps", ".")
	if err != nil {
		return nil, err
	}
	var all []listedPackage
	var module string
	ours := map[string]bool{}
	for decoder := json.NewDecoder(strings.NewReader(output)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		p.ImportPath = withoutTest(p.ImportPath)
		all = append(all, p)
		if p.Dir == g.dir {
			module = p.Module.Path
		}
		if p.ImportPath == libraryPath+"/harness" {
			for _, path := range append(p.Deps, p.ImportPath) {
				ours[withoutTest(path)] = true
			}
		}
	}
	all = slices.DeleteFunc(all, func(p listedPackage) bool { return module == "" || p.Module.Path != module || ours[p.ImportPath] })
	slices.SortFunc(all, func(a, b listedPackage) int { return cmp.Compare(a.ImportPath, b.ImportPath) })
	return slices.CompactFunc(all, func(a, b listedPackage) bool { return a.ImportPath == b.ImportPath }), nil
}

// withoutTest cuts off the name of the test that a package is built again for.
func withoutTest(importPath string) string {
	path, _, _ := strings.Cut(importPath, " [")
	return path
}
