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

	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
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
	p := &Plan{Root: g.root, Notes: g.notes()}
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

func (p *Plan) github(g *game) error {
	var errs []error
	for _, job := range []string{"gate", "nightly", "release"} {
		if job != "nightly" || g.HasTarget {
			errs = append(errs, p.add(".github/workflows/"+g.Name+"-"+job+".yml", job, g))
		}
	}
	return errors.Join(errs...)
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
