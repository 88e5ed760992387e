package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/project/checkout"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	shortHash = 10
	// brokenBuildsFile lies in the history. It maps commits to the reasons that they cannot be tested.
	brokenBuildsFile = "broken-builds.yaml"
)

// checkBase tests the build that the check is against. Only a reason that names its commit lets the gate pass without that.
func (r *run) checkBase(ctx context.Context) {
	check := "the build at " + r.Against
	commit, err := git.Resolve(ctx, r.repository, r.Against)
	if err != nil {
		r.leftUndone("%s was not tested: %v", check, err)
		return
	}
	r.Progress("building " + r.Against)
	needless, failure := r.testBase(ctx, commit)
	if needless != "" {
		r.skip(check, "", "%s", needless)
	}
	if failure == nil || ctx.Err() != nil {
		return
	}
	file := r.inHistory(brokenBuildsFile)
	reason, err := r.whyBroken(commit)
	if reason != "" {
		r.skip(check, "", "%s lists it as broken: %s", file, reason)
		return
	}
	r.leftUndone("%s was not tested: %v", check, errors.Join(failure, err))
	r.leftUndone("if that commit is broken and this change mends it, add the line `%s: REASON` to %s", commit[:shortHash], file)
}

// testBase returns a reason if the commit has no build that today's could be compared with.
func (r *run) testBase(ctx context.Context, commit string) (needless string, err error) {
	name := commit[:shortHash]
	_, err = corpus.FileAt(ctx, commit, r.config.Path)
	if r.config.Path == "" || errors.Is(err, fs.ErrNotExist) {
		return r.testUnconfiguredBase(ctx, name)
	}
	copied, err := checkout.Of(ctx, r.repository, commit)
	if err != nil {
		return "", err
	}
	then, err := config.Read(filepath.Join(copied.Dir, filepath.Base(r.config.Path)))
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(then.Kinds(), func(kind *config.Config) bool { return kind.Kind == r.config.Kind })
	if i < 0 || !then.Kinds()[i].Target.Exists() {
		return r.testUnconfiguredBase(ctx, name)
	}
	// What any other game writes is known before it is built.
	if cfg := then.Kinds()[i]; cfg.Target.Go == "" {
		if why := r.whyIncomparable(&other{config: cfg, version: cfg.Versions[len(cfg.Versions)-1]}); why != "" {
			return why, nil
		}
	}
	base, err := r.other(ctx, name)
	if err == nil {
		needless, err = r.testBuiltBase(ctx, base)
	}
	return needless, copied.Explain(err)
}

// testUnconfiguredBase still tries a Go game, whose test may have called the harness before there was a configuration.
func (r *run) testUnconfiguredBase(ctx context.Context, name string) (needless string, err error) {
	const notAdopted = "it is from before this project had a target"
	if r.goGame == nil {
		return notAdopted, nil
	}
	if base, err := r.other(ctx, name); err == nil {
		return r.testBuiltBase(ctx, base)
	}
	return notAdopted, nil
}

func (r *run) testBuiltBase(ctx context.Context, base *other) (needless string, err error) {
	if why := r.whyIncomparable(base); why != "" {
		return why, nil
	}
	return "", r.hearOldBuild(ctx, base, r.version(base.version))
}

func (r *run) whyIncomparable(base *other) string {
	switch v := r.version(base.version); {
	case v == nil:
		return fmt.Sprintf("it writes version %s, which is not in today's history", base.version)
	case !v.Frozen && v == r.current() && r.schemaChangedSince(base):
		return fmt.Sprintf("version %s is not frozen, and its schema has changed since", v.Label)
	}
	return ""
}

func (r *run) schemaChangedSince(base *other) bool {
	var then *schema.Schema
	if game, isGo := base.Target.(*gotarget.Target); isGo {
		then = game.Describe().Schema
	} else if stored, err := corpus.Open(base.config.History).Version(base.version); err == nil {
		then = stored.Schema
	}
	now := r.current().Schema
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
func (r *run) whyBroken(commit string) (string, error) {
	const shortest = 7 // as git abbreviates
	data, err := os.ReadFile(filepath.Join(r.config.History, brokenBuildsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	root, err := yamlfile.Parse(r.inHistory(brokenBuildsFile), data)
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
