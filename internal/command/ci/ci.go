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
	"github.com/compatcheck/compatcheck/internal/project/config"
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

// CheckSystem returns an error unless there are files for the system.
func CheckSystem(system string) error {
	if !slices.Contains(Systems, system) {
		return fmt.Errorf("--ci cannot be %q%s", system, suggest.Hint(system, Systems))
	}
	return nil
}

// New plans a system's files. They install the given release of compatcheck, or its main branch for any other build.
func New(ctx context.Context, system string, cfg *config.Config, release string) (*Plan, error) {
	g, err := describe(ctx, cfg, release)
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
	if system == "github" {
		err = p.github(g)
	} else {
		err = p.gitlab(g)
	}
	if programs := g.Unknown(); programs != "" {
		p.Next = append(p.Next, "Have the jobs install or build "+programs+", where their comment says.")
	}
	return p, err
}

func (p *Plan) github(g *game) (err error) {
	for _, job := range []string{"gate", "nightly", "release"} {
		if job != "nightly" || g.HasTarget {
			err = errors.Join(err, p.add(".github/workflows/"+g.Name+"-"+job+".yml", job, g))
		}
	}
	return err
}

func (p *Plan) gitlab(g *game) error {
	name := ".gitlab-ci.yml"
	if theirs, err := os.ReadFile(filepath.Join(p.Root, name)); err == nil && !bytes.Contains(theirs, []byte("\n"+g.Name+":install:")) {
		name = ".gitlab/" + g.Name + ".yml"
		p.Next = append(p.Next, "Add to .gitlab-ci.yml: include: {local: "+name+"}. The jobs are in the stage test.")
	}
	if g.HasTarget {
		p.Next = append(p.Next, "Add a pipeline schedule in GitLab, for the nightly jobs.")
	}
	if g.windows {
		p.Notes = append(p.Notes, "The jobs run in Linux containers, and the target is a Windows program; give them a Linux build of it.")
	}
	return p.add(name, "gitlab", g)
}

//go:embed templates
var templates embed.FS

func (p *Plan) add(name, templateName string, g *game) error {
	// GitHub's expressions have the usual delimiters.
	all, err := template.New("").Delims("<%", "%>").
		Funcs(template.FuncMap{"quote": strconv.Quote, "shell": shellWord, "join": path.Join}).ParseFS(templates, "templates/*")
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

// A runtime is something that a game's commands need, and how each system gets it.
type runtime struct {
	programs      *regexp.Regexp
	Action, Input string
	image, debian string
}

var runtimes = []runtime{
	{regexp.MustCompile(`^dotnet$`), "actions/setup-dotnet@v5", "dotnet-version: 8.x", "mcr.microsoft.com/dotnet/sdk:8.0", ""},
	{regexp.MustCompile(`^python[\d.]*$`), "actions/setup-python@v6", "python-version: 3.x", "python:3", "python3"},
	{regexp.MustCompile(`^(node|npm|npx)$`), "actions/setup-node@v6", "node-version: lts/*", "node:lts", "npm"},
	{regexp.MustCompile(`^go$`), "actions/setup-go@v6", "go-version: stable", "golang:1.26", "golang"},
	{regexp.MustCompile(`^(mono|mcs)$`), "", "", "", "mono-complete"},
	{regexp.MustCompile(`^godot3-server$`), "", "", "", "godot3-server"},
	{regexp.MustCompile(`^cmake$`), "", "", "", "cmake"},
}

var (
	everywhere     = []string{"sh", "bash", "env", "make", "cc", "c++", "gcc", "g++"}
	windowsProgram = regexp.MustCompile(`(?i)\.(exe|bat|cmd)$`)
	localeSetting  = regexp.MustCompile(`^(?:LANG|LC_[A-Z]+)=([a-z]{2,3}_[\w.@-]+)$`)
)

// needs are what a machine must have to run a game.
type needs struct {
	Runtimes         []runtime
	unknown, locales []string
	windows          bool
}

func (n *needs) add(kind *config.Config) {
	t := kind.Target
	commands := [][]string{t.Resave, t.Serve, t.Build, kind.Converters.Decode, kind.Converters.Encode}
	for _, catalogue := range kind.Content {
		commands = append(commands, catalogue.Command)
	}
	for _, command := range commands {
		if len(command) > 0 {
			n.addProgram(strings.ReplaceAll(command[0], `\`, "/"), t.Build != nil)
		}
	}
	for _, environment := range t.Environments {
		for _, variable := range environment.Variables {
			if match := localeSetting.FindStringSubmatch(variable); match != nil {
				n.locales = append(n.locales, match[1])
			}
		}
	}
}

func (n *needs) addProgram(program string, hasBuild bool) {
	n.windows = n.windows || windowsProgram.MatchString(program)
	name := windowsProgram.ReplaceAllString(path.Base(program), "")
	matches := func(r runtime) bool { return r.programs.MatchString(name) }
	isBuilt := hasBuild && strings.Contains(program, "/")
	switch i := slices.IndexFunc(runtimes, matches); {
	case i >= 0 && !slices.ContainsFunc(n.Runtimes, matches):
		n.Runtimes = append(n.Runtimes, runtimes[i])
	case i < 0 && !isBuilt && !slices.Contains(everywhere, name):
		n.unknown = append(n.unknown, strings.Join(strings.Fields(program), " "))
	}
}

// Runner is the GitHub runner that can start the game.
func (n needs) Runner() string {
	if n.windows {
		return "windows-latest"
	}
	return "ubuntu-latest"
}

// Unknown names the programs that only the user knows how to get.
func (n needs) Unknown() string { return distinct(n.unknown, ", ") }

// Locales names the locales to generate. Windows has them all.
func (n needs) Locales() string {
	if n.windows {
		return ""
	}
	return distinct(n.locales, " ")
}

func distinct(words []string, separator string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), separator)
}
