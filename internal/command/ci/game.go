package ci

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// A game is what the templates know of a project.
type game struct {
	needs
	Module, Ref string // of compatcheck
	// Name starts the names of files, jobs and artifacts, so that one repository can hold several games.
	Name string
	// Directory holds the configuration, and GoModule is a Go game's go.mod. Both start from the root.
	Directory, GoModule string
	// Findings are the folders of stored findings, from Directory.
	Findings  []string
	HasTarget bool

	root   string
	hasGit bool
}

var (
	releaseTag = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[a-z]+\.?\d*)?$`)
	notInName  = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

func describe(ctx context.Context, cfg *config.Config, release string) (*game, error) {
	g := &game{Module: "github.com/compatcheck/compatcheck", Ref: "main", Name: "compatcheck", Directory: ".", root: cfg.Dir}
	if releaseTag.MatchString(release) {
		g.Ref = release
	}
	if prefix, err := git.Line(ctx, cfg.Dir, "rev-parse", "--show-prefix"); err == nil {
		g.hasGit, g.Directory = true, path.Clean(prefix)
		g.root = filepath.Join(cfg.Dir, strings.Repeat("../", strings.Count(prefix, "/")))
	}
	if strings.ContainsAny(g.Directory, "$*\n") {
		return nil, fmt.Errorf("CI systems expand the $ or * in the folder name %q; rename it", g.Directory)
	}
	if words := strings.Trim(notInName.ReplaceAllString(g.Directory, "-"), "-"); words != "" {
		g.Name += "-" + strings.ToLower(words)
	}
	for _, kind := range cfg.Kinds() {
		if history, err := filepath.Rel(cfg.Dir, kind.History); err == nil {
			g.Findings = append(g.Findings, path.Join(filepath.ToSlash(history), "findings"))
		}
		if kind.Target.Go != "" {
			g.GoModule = g.nearestModule()
		}
		g.HasTarget = g.HasTarget || kind.Target.Exists()
		g.add(kind)
	}
	slices.Sort(g.Findings)
	return g, nil
}

func (g *game) nearestModule() string {
	for dir := g.Directory; ; dir = path.Dir(dir) {
		if _, err := os.Stat(filepath.Join(g.root, dir, "go.mod")); err == nil || dir == "." {
			return path.Join(dir, "go.mod")
		}
	}
}

// WithoutGame is for a job that does not start the game.
func (g game) WithoutGame() game {
	g.needs = needs{}
	return g
}

// Image is the container that has most of what the game needs.
func (g game) Image() string {
	switch {
	case g.GoModule != "":
		return "golang:1.26"
	case len(g.Runtimes) > 0 && g.Runtimes[0].image != "":
		return g.Runtimes[0].image
	}
	return "buildpack-deps:bookworm"
}

// Packages lists what apt must install, in that image or else on a GitHub runner.
func (g game) Packages(inImage bool) string {
	var packages []string
	for _, r := range g.Runtimes {
		if r.debian != "" && ((inImage && r.image != g.Image()) || (!inImage && r.Action == "" && !g.windows)) {
			packages = append(packages, r.debian)
		}
	}
	if inImage && g.Locales() != "" {
		packages = append(packages, "locales-all")
	}
	return strings.Join(packages, " ")
}

func (g *game) notes() (notes []string) {
	if !g.hasGit {
		notes = append(notes, "This is not in a git repository, so the jobs take this folder for the repository's root.")
	}
	if !g.HasTarget {
		notes = append(notes, "There is no nightly job, as fuzzing needs a target. Add one, delete these CI files and run init --ci again.")
	}
	return notes
}
