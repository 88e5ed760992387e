package family

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	shortHash = 10
	// brokenBuildsFile lies in the history. It maps commits to the reasons that they cannot be tested.
	brokenBuildsFile = "broken-builds.yaml"
)

// checkBase tests the build that the check is against. Only a reason that names its commit lets the gate pass without that.
func checkBase(ctx context.Context, r *Run) {
	check := "the build at " + r.Against
	commit, err := git.Resolve(ctx, r.Project.Repository, r.Against)
	if err != nil {
		r.Notes.LeftUndone("%s was not tested: %v", check, err)
		return
	}
	r.Progress("building " + r.Against)
	needless, failure := testBase(ctx, r, commit)
	if needless != "" {
		r.Notes.Skip(check, "", "%s", needless)
	}
	if failure == nil || ctx.Err() != nil {
		return
	}
	file := r.Project.InHistory(brokenBuildsFile)
	reason, err := whyBroken(r.Project, commit)
	if reason != "" {
		r.Notes.Skip(check, "", "%s lists it as broken: %s", file, reason)
		return
	}
	r.Notes.LeftUndone("%s was not tested: %v", check, errors.Join(failure, err))
	r.Notes.LeftUndone("if that commit is broken and this change mends it, add the line `%s: REASON` to %s", commit[:shortHash], file)
}

// testBase returns a reason if the commit has no build that today's could be compared with.
func testBase(ctx context.Context, r *Run, commit string) (needless string, err error) {
	p, name := r.Project, commit[:shortHash]
	_, err = corpus.FileAt(ctx, commit, p.Config.Path)
	if p.Config.Path == "" || errors.Is(err, fs.ErrNotExist) {
		return testUnconfiguredBase(ctx, r, commit)
	}
	copied, err := p.CopyOf(ctx, commit)
	if err != nil {
		return "", err
	}
	then, err := p.ConfigIn(copied.Dir)
	if err != nil {
		return "", err
	}
	if then == nil {
		return testUnconfiguredBase(ctx, r, commit)
	}
	// What any other game writes is known before it is built.
	if !then.Target.DescribesItself() {
		if why := whyIncomparable(p, &project.Build{Config: then, Version: then.Versions[len(then.Versions)-1]}); why != "" {
			return why, nil
		}
	}
	base, err := p.Build(ctx, name)
	if err == nil {
		needless, err = testBuiltBase(ctx, r, base)
	}
	return needless, copied.Explain(err)
}

// testUnconfiguredBase still tries a game that describes itself, as that needs no configuration.
func testUnconfiguredBase(ctx context.Context, r *Run, commit string) (needless string, err error) {
	if r.Project.Describer != nil {
		if _, err := r.Project.CopyOf(ctx, commit); err != nil {
			return "", err
		}
		if base, err := r.Project.Build(ctx, commit[:shortHash]); err == nil {
			return testBuiltBase(ctx, r, base)
		}
	}
	return "it is from before this project had a target", nil
}

func testBuiltBase(ctx context.Context, r *Run, base *project.Build) (needless string, err error) {
	if why := whyIncomparable(r.Project, base); why != "" {
		return why, nil
	}
	return "", checkOldBuild(ctx, r, base)
}

func whyIncomparable(p *project.Project, base *project.Build) string {
	switch v := p.Versions.Find(base.Version); {
	case v == nil:
		return fmt.Sprintf("it writes version %s, which is not in today's history", base.Version)
	case !v.Frozen && v.IsCurrent && hasChanged(schemaOf(base), v.Schema):
		return fmt.Sprintf("version %s is not frozen, and its schema has changed since", v.Label)
	}
	return ""
}

func schemaOf(build *project.Build) *schema.Schema {
	if game, describes := build.Target.(target.Describer); describes {
		return game.Describe().Schema
	}
	stored, err := corpus.Open(build.Config.History).Version(build.Version)
	if err != nil {
		return nil
	}
	return stored.Schema
}

func hasChanged(then, now *schema.Schema) bool {
	if then == nil || now == nil || bytes.Equal(then.Marshal(), now.Marshal()) {
		return false
	}
	// Words that speak of the step before are no change.
	a, errA := schema.Parse("", then.Marshal())
	b, errB := schema.Parse("", now.Marshal())
	if errA != nil || errB != nil {
		return true
	}
	a.ForgetSteps(a)
	b.ForgetSteps(b)
	changes, err := schema.History{{Label: "then", Schema: a}, {Label: "now", Schema: b}}.Changes()
	return err != nil || len(changes) > 0
}

// whyBroken returns the user's reason that a commit cannot be tested, or "".
func whyBroken(p *project.Project, commit string) (string, error) {
	const shortest = 7 // as git abbreviates
	data, err := os.ReadFile(filepath.Join(p.Config.History, brokenBuildsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	root, err := yamlfile.Parse(p.InHistory(brokenBuildsFile), data)
	if err != nil {
		return "", err
	}
	if root.Kind != yamlfile.Mapping {
		return "", root.Errorf("each line must be COMMIT: REASON")
	}
	for _, entry := range root.Entries {
		if len(entry.Key.Text) < shortest || !strings.HasPrefix(commit, strings.ToLower(entry.Key.Text)) {
			continue
		}
		if entry.Value.Kind != yamlfile.Scalar || strings.TrimSpace(entry.Value.Text) == "" {
			return "", entry.Key.Errorf("say after the colon why %s cannot be tested", entry.Key.Text)
		}
		return entry.Value.Text, nil
	}
	return "", nil
}
