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
	machine
	Module, Ref string // of compatcheck
	// Name starts the names of files, jobs and artifacts, so that one repository can hold several games.
	Name string
	// Directory holds the configuration, and starts from the root.
	Directory string
	// Findings are the folders of stored findings, from Directory.
	Findings []string
	// IsGo means that the game links compatcheck's library.
	HasTarget, IsGo bool
	// Shards counts from 1 the jobs that share the gate. It is nil for a gate in one job.
	Shards        []int
	DefaultBranch string
	// Pipeline is for GitLab.
	Pipeline pipeline

	root   string
	hasGit bool
}

var (
	releaseTag = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[a-z]+\.?\d*)?$`)
	notInName  = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

func describe(ctx context.Context, cfg *config.Config, options Options) (*game, error) {
	g := &game{Module: "github.com/compatcheck/compatcheck", Ref: "main", Name: "compatcheck", Directory: ".", root: cfg.Dir}
	if releaseTag.MatchString(options.Release) {
		g.Ref = options.Release
	}
	if _, below, err := git.Top(ctx, cfg.Dir); err == nil {
		g.hasGit, g.Directory = true, path.Clean(below)
		g.root = filepath.Join(cfg.Dir, strings.Repeat("../", strings.Count(below, "/")))
	}
	if strings.ContainsAny(g.Directory, "$*\n") {
		return nil, fmt.Errorf("CI systems expand the $ or * in the folder name %q; rename it", g.Directory)
	}
	if words := strings.Trim(notInName.ReplaceAllString(g.Directory, "-"), "-"); words != "" {
		g.Name += "-" + strings.ToLower(words)
	}
	for _, kind := range cfg.Kinds() {
		g.Findings = append(g.Findings, path.Join(cfg.Relative(kind.History), "findings"))
		g.IsGo = g.IsGo || kind.Target.Go != ""
		g.HasTarget = g.HasTarget || kind.Target.Exists()
	}
	slices.Sort(g.Findings)
	for i := 1; options.Shards > 1 && i <= options.Shards; i++ {
		g.Shards = append(g.Shards, i)
	}
	g.machine = machineFor(cfg, os.DirFS(g.root), g.Directory)
	for i, t := range g.Tools {
		g.Tools[i].isForAction = t.isForAction && !isIgnored(ctx, g.root, t.file)
	}
	g.DefaultBranch = defaultBranch(ctx, g.root)
	return g, nil
}

// isIgnored reports whether a clone will lack a file that is here.
func isIgnored(ctx context.Context, root, file string) bool {
	listed, err := git.Line(ctx, root, "ls-files", "--cached", "--others", "--exclude-standard", "--", file)
	return err == nil && listed == ""
}

func defaultBranch(ctx context.Context, root string) string {
	if remote, err := git.Line(ctx, root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(remote, "origin/")
	}
	for _, usual := range []string{"main", "master"} {
		if _, err := git.Resolve(ctx, root, "refs/heads/"+usual); err == nil {
			return usual
		}
	}
	if current, err := git.Line(ctx, root, "symbolic-ref", "--short", "HEAD"); err == nil {
		return current
	}
	return "main"
}

// WithoutGame is for a job that does not start the game. A Go game's command is still built with its Go.
func (g game) WithoutGame() game {
	g.machine = machine{Tools: slices.DeleteFunc(slices.Clone(g.Tools), func(t tool) bool { return t.name != "Go" })}
	return g
}
