// Package ci plans the files that give a game a gate, a nightly search and a release report.
package ci

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/project/checkout"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/reports"
)

// Systems are the CI systems that there are files for.
var Systems = []string{"github", "gitlab"}

// A Plan is what to write, and what to tell the user.
type Plan struct {
	Root        string // the repository's folder
	Files       []File
	Notes, Next []string
}

// A File is one that a CI system reads.
type File struct {
	Name string // a slash path from the root
	Data []byte
}

// Options say which files to plan.
type Options struct {
	System string
	// Release is the one of compatcheck that the jobs install. For any other build they install its main branch.
	Release string
	// Shards is the number of jobs that share the gate, if several do.
	Shards int
}

// Check returns what is wrong with the options.
func (o Options) Check() error {
	const mostShards = 48 // GitLab lets a job wait for 50 others
	if !slices.Contains(Systems, o.System) {
		return fmt.Errorf("--ci cannot be %q%s", o.System, suggest.Hint(o.System, Systems))
	}
	if o.Shards < 1 || o.Shards > mostShards {
		return fmt.Errorf("--shards must be from 1 to %d, not %d", mostShards, o.Shards)
	}
	return nil
}

// New plans a system's files.
func New(ctx context.Context, cfg *config.Config, options Options) (*Plan, error) {
	g, err := describe(ctx, cfg, options)
	if err != nil {
		return nil, err
	}
	p := &Plan{Root: g.root}
	if !g.hasGit {
		p.Notes = append(p.Notes, "This is not in a git repository, so the jobs take this folder for the repository's root.")
	}
	if !g.HasTarget {
		p.Notes = append(p.Notes, "There is no nightly job, as fuzzing needs a target. Add one, delete these CI files and run init --ci again.")
	}
	for _, t := range g.Tools {
		if t.file == "" && t.sources != nil {
			p.Notes = append(p.Notes, fmt.Sprintf("No file such as %s says which %s the game needs, so the jobs take a recent one.", t.sources[0].glob, t.name))
		}
	}
	if left := leftOut(ctx, cfg, g); left != "" {
		p.Next = append(p.Next, "The jobs do not fetch "+left+". List in target.needs any that the game needs to build or run.")
	}
	if options.System == "github" {
		return p, p.github(g)
	}
	return p, p.gitlab(g)
}

// leftOut names the assets that the jobs go without, unless the configuration has said which it needs.
func leftOut(ctx context.Context, cfg *config.Config, g *game) string {
	if !g.HasTarget || slices.ContainsFunc(cfg.Kinds(), func(kind *config.Config) bool { return kind.Target.Needs != nil }) {
		return ""
	}
	needs := checkout.NeedsOf(cfg, g.Directory)
	entries, _ := git.List(ctx, g.root, "HEAD") // there may be no commit yet
	var left reports.Assets
	for _, e := range entries {
		if e.IsSubmodule && !needs.Submodule(e.Path) {
			left.Submodules = append(left.Submodules, e.Path)
		}
	}
	pointers, _ := git.Pointers(ctx, g.root, slices.DeleteFunc(entries, func(e git.Entry) bool { return !e.MayBePointer() || needs.File(e.Path) }))
	left.LFSFiles = len(pointers)
	return left.String()
}

func (p *Plan) askToInstall(programs string) {
	if programs != "" {
		p.Next = append(p.Next, "Have the jobs install or build "+programs+", where their comment says.")
	}
}

func (p *Plan) github(g *game) (err error) {
	p.askToInstall(g.RunnerLacks())
	for _, job := range []string{"gate", "nightly", "release"} {
		if job != "nightly" || g.HasTarget {
			err = errors.Join(err, p.add(".github/workflows/"+g.Name+"-"+job+".yml", job, g))
		}
	}
	return err
}

func (p *Plan) gitlab(g *game) error {
	p.askToInstall(g.ImageLacks())
	name := ".gitlab-ci.yml"
	g.Pipeline = readPipeline(os.DirFS(p.Root))
	if theirs, err := os.ReadFile(filepath.Join(p.Root, name)); err == nil && !bytes.Contains(theirs, []byte("\n"+g.Name+":install:")) {
		name = ".gitlab/" + g.Name + ".yml"
		p.Next = append(p.Next, "Add to .gitlab-ci.yml: include: {local: "+name+"}. The jobs are in the stage "+g.Pipeline.Stage+".")
		if !g.Pipeline.OnMergeRequests {
			p.Notes = append(p.Notes, "The gate starts no pipeline for a merge request, as that would stop your own jobs from blocking it. If the rules of your jobs start one, give the gate the same.")
		}
	}
	if g.HasTarget {
		p.Next = append(p.Next, "Add a pipeline schedule in GitLab, for the nightly jobs.")
	}
	if g.windows {
		p.Notes = append(p.Notes, "The jobs run in Linux containers, and the target is a Windows program; give them a Linux build of it.")
	}
	own, others := g.inImage()
	for _, t := range others {
		if t.image != "" {
			p.Notes = append(p.Notes, fmt.Sprintf("A job has one image, that of %s, so %s comes from apt in whichever version that has. If that will not do, name an image that has both.", own.name, t.name))
		}
	}
	return p.add(name, "gitlab", g)
}

//go:embed templates
var templates embed.FS

func (p *Plan) add(name, templateName string, g *game) error {
	// GitHub's expressions have the usual delimiters.
	all, err := template.New("").Delims("<%", "%>").
		Funcs(template.FuncMap{"quote": strconv.Quote, "shell": shellWord, "join": path.Join, "inside": insideArtifact}).ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	var text bytes.Buffer
	err = all.ExecuteTemplate(&text, templateName+".tmpl", g)
	p.Files = append(p.Files, File{name, text.Bytes()})
	return err
}

var plainWord = regexp.MustCompile(`^[\w.][\w./-]*$`)

func shellWord(name string) string {
	if plainWord.MatchString(name) {
		return name
	}
	return "'./" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

// insideArtifact returns a path less the steps that lead out of its folder.
func insideArtifact(name string) string { return path.Clean("/" + name)[1:] }
