package ci

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/expr-lang/expr"
	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const actionFolder = ".github/actions/compatcheck"

// gh stands in for GitHub's command, with one release in $RELEASE. A file there makes it immutable.
const gh = `#!/bin/sh
case $2 in
download) cp "$RELEASE/$4" "$6" ;;
view) test -d "$RELEASE" && { test -f "$RELEASE/immutable" && echo true || echo false; } ;;
*)
	test ! -f "$RELEASE/immutable" || exit
	mkdir -p "$RELEASE"; for file; do case $file in *.*ml | *.json | *.md) cp "$file" "$RELEASE" || exit ;; esac; done ;;
esac
`

func TestGitHubJobsRun(t *testing.T) {
	t.Run("of this project", func(t *testing.T) {
		newService(t, "internal/dev/selfcheck", inPlainGit).tryOnGitHub("compatcheck", ownWorkflows(t))
	})
	t.Run("that init writes", func(t *testing.T) {
		s := newService(t, "games/it's deep", inLFS)
		s.tryOnGitHub("compatcheck-games-it-s-deep", planned(t, s.game, Options{System: "github"}))
	})
}

func (s *service) tryOnGitHub(name string, workflows []string) {
	gate, nightly, release := workflows[0], strings.ReplaceAll(workflows[1], "20m", "1s"), workflows[2]
	write(s.T, filepath.Join(s.stores, "archives", "checksums.txt"), "")

	s.mustRun(s.origin, "git tag "+newTag)
	require.True(s, s.job(release, "report", 0).ok)
	require.True(s, s.job(release, "publish", 0).ok)
	assert.Len(s, s.stored("release/"+name+"-report.html"), 1)
	assert.True(s, s.job(gate, "gate", 0).ok)

	s.breakOldSaves()
	j := s.job(gate, "gate", 0)
	assert.False(s, j.ok)
	assert.Contains(s, j.log, "::error file="+filepath.ToSlash(strings.TrimPrefix(s.game, s.origin)[1:])+"/compat/")
	assert.Regexp(s, lossInSummary+name+`-check\.zip`, read(s.T, j.temp, "summary"))
	assert.Regexp(s, `still-failing +forward/lost`, s.replay(name+"-check"))

	s.job(nightly, "fuzz", 1)
	s.job(nightly, "fuzz", 2)
	j = s.job(nightly, "merge", 0)
	assert.False(s, j.ok)
	assert.Regexp(s, `"1/2",\s*"2/2"`, read(s.T, s.stores, name+"-merge", name+"-result.json"))
	assert.NotEmpty(s, s.stored(name+"-merge/compat/findings/*/input.json"))
	assert.NotEmpty(s, s.stored("cache/*/*/*/*"))

	s.mustRun(s.origin, "git tag --force "+newTag)
	s.job(release, "report", 0)
	assert.Contains(s, strings.ToLower(read(s.T, s.stores, name+"-report", name+"-report.md")), "worse")

	s.change("compat/1/schema.yaml", "uint8", "{type: uint8, max: 9}")
	assert.Contains(s, s.job(gate, "gate", 0).log, "schema/frozen-edited", "only the base branch shows this")
}

const (
	newTag        = "v1.1"
	lossInSummary = `(?s)^## [^\n]*\n\n### What this change does.*/hp. \| moved to ./health. \| lost .*compatcheck review --accept .*compatcheck replay `
)

func TestGitHubGateWithTheHistoryInASubmodule(t *testing.T) {
	s := newService(t, ".", inSubmodule)
	gate := planned(t, s.game, Options{System: "github"})[0]
	assert.True(t, s.job(gate, "gate", 0).ok)

	s.breakOldSaves()
	s.change("compat/1/schema.yaml", "uint8", "{type: uint8, max: 9}")
	j := s.job(gate, "gate", 0)
	assert.False(t, j.ok)
	assert.Contains(t, j.log, "forward/lost")
	assert.Contains(t, j.log, "schema/frozen-edited", "only the base's commit of the submodule shows this")
}

func TestGitHubReleaseThatIsImmutable(t *testing.T) {
	s := newService(t, ".", inPlainGit)
	release := planned(t, s.game, Options{System: "github"})[2]
	s.mustRun(s.origin, "git tag "+newTag)
	write(t, filepath.Join(s.stores, "release", "immutable"), "")

	require.True(t, s.job(release, "report", 0).ok)
	assert.Contains(t, read(t, s.stores, "compatcheck-report", "compatcheck-result.json"), `"since": "v1.0"`)
	j := s.job(release, "publish", 0)
	assert.True(t, j.ok)
	assert.Contains(t, j.log, "the report stays with this run")
}

func TestGitHubGateInShards(t *testing.T) {
	s := newService(t, "game", besideGame)
	gate := planned(t, s.game, Options{System: "github", Shards: 2})[0]
	assert.True(t, s.job(gate, "shard", 1).ok)
	assert.False(t, s.job(gate, "gate", 0).ok, "a shard is missing")
	assert.True(t, s.job(gate, "shard", 2).ok)
	assert.True(t, s.job(gate, "gate", 0).ok)

	s.breakOldSaves()
	for shard := range 2 {
		assert.NoFileExists(t, filepath.Join(s.job(gate, "shard", 1+shard).temp, "summary"))
	}
	j := s.job(gate, "gate", 0)
	assert.False(t, j.ok)
	assert.Regexp(t, lossInSummary+`compatcheck-game-merge\.zip`, read(t, j.temp, "summary"))
	assert.Regexp(t, `still-failing +forward/lost`, s.replay("compatcheck-game-merge"))
}

type workflow struct {
	Permissions map[string]string
	Jobs        map[string]struct {
		Permissions map[string]string
		Steps       []step
	}
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

type step struct {
	ID, If, Uses, Run string
	Directory         string `yaml:"working-directory"`
	With, Env         map[string]string
}

func readAction(t *testing.T) (a action) {
	require.NoError(t, yaml.Unmarshal([]byte(read(t, checkoutRoot, actionFolder, "action.yml")), &a))
	return a
}

// A githubJob runs steps as a GitHub runner does, as far as these workflows need.
type githubJob struct {
	*service
	workspace, temp, log string
	ok                   bool
	values               map[string]string // of the contexts, by their dotted names
}

func (s *service) job(text, name string, shard int) *githubJob {
	var w workflow
	require.NoError(s, yaml.Unmarshal([]byte(text), &w))
	require.Contains(s, w.Jobs, name)
	j := &githubJob{service: s, workspace: s.TempDir(), temp: s.TempDir(), ok: true}
	j.values = map[string]string{
		"github.event.pull_request.base.sha": s.base, "github.token": "made-up-token", "github.repository": "a/b", "github.run_id": "1", "github.run_attempt": "1",
		"github.event.merge_group.base_sha": "", "github.ref_name": newTag, "runner.temp": j.temp, "matrix.shard": fmt.Sprint(shard), "strategy.job-total": "2",
	}
	// Go does not link again a program that is up to date.
	require.NoError(s, os.Symlink(tools, filepath.Join(j.temp, "compatcheck-bin")))
	write(s.T, filepath.Join(tools, "gh"), gh)
	write(s.T, filepath.Join(j.temp, "path"), tools+"\n")
	j.steps(w.Jobs[name].Steps)
	return j
}

var (
	expression  = regexp.MustCompile(`\$\{\{(.*?)\}\}`)
	contextName = regexp.MustCompile(`[a-z]+(\.[\w-]+)+`)
)

func (j *githubJob) evaluate(source string) any {
	if first, second, isChoice := strings.Cut(source, "||"); isChoice && !strings.Contains(source, "=") {
		return cmp.Or(fmt.Sprint(j.evaluate(first)), fmt.Sprint(j.evaluate(second))) // between two texts
	}
	source = contextName.ReplaceAllStringFunc(source, func(name string) string {
		require.Contains(j, j.values, name)
		return fmt.Sprintf("%q", j.values[name])
	})
	value, err := expr.Eval(strings.ReplaceAll(source, "cancelled()", "false"), nil)
	require.NoError(j, err)
	return value
}

func (j *githubJob) expand(text string) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string { return fmt.Sprint(j.evaluate(match[3 : len(match)-2])) })
}

func (j *githubJob) steps(steps []step) {
	for _, s := range steps {
		if (!j.ok && !strings.Contains(s.If, "cancelled()")) || (s.If != "" && j.evaluate(strings.Trim(s.If, "${} ")) != true) {
			continue
		}
		with := maps.Clone(s.With)
		for name, value := range with {
			with[name] = j.expand(value)
		}
		if s.Run != "" {
			j.script(s)
		} else {
			j.use(strings.Split(s.Uses, "@")[0], with)
		}
	}
}

func (j *githubJob) script(s step) {
	actionPath, err := filepath.Abs(filepath.Join(checkoutRoot, actionFolder))
	require.NoError(j, err)
	write(j.T, filepath.Join(j.temp, "output"), "")
	env := []string{
		"RUNNER_TEMP=" + j.temp, "GITHUB_WORKSPACE=" + j.workspace, "GITHUB_ACTION_PATH=" + actionPath, "GITHUB_REF_NAME=" + newTag,
		"GITHUB_OUTPUT=" + j.temp + "/output", "GITHUB_PATH=" + j.temp + "/path", "GITHUB_STEP_SUMMARY=" + j.temp + "/summary",
		"PATH=" + strings.ReplaceAll(read(j.T, j.temp, "path"), "\n", ":") + os.Getenv("PATH"), "RELEASE=" + j.stores + "/release",
		"GITHUB_SERVER_URL=https://github.invalid",
	}
	for name, value := range s.Env {
		env = append(env, name+"="+j.expand(value))
	}
	output, ok := j.run(filepath.Join(j.workspace, j.expand(s.Directory)), s.Run, env...)
	j.log, j.ok = j.log+output, j.ok && ok
	j.values["steps."+s.ID+".outcome"] = map[bool]string{true: "success", false: "failure"}[ok]
	for line := range strings.Lines(read(j.T, j.temp, "output")) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		j.values["steps."+s.ID+".outputs."+name] = value
	}
}

func (j *githubJob) use(name string, with map[string]string) {
	path := with["path"]
	if !filepath.IsAbs(path) {
		path = filepath.Join(j.workspace, path)
	}
	switch name {
	case "actions/setup-go":
	case "actions/checkout":
		j.workspace = j.clone(with["fetch-depth"] == "0")
	case "actions/cache/restore":
		j.copy(filepath.Join(j.stores, "cache"), path)
	case "actions/cache/save":
		j.copy(path, filepath.Join(j.stores, "cache"))
	case "actions/upload-artifact":
		require.NoError(j, os.RemoveAll(filepath.Join(j.stores, with["name"])))
		j.copy(path, filepath.Join(j.stores, with["name"]))
	case "actions/download-artifact":
		found := j.stored(with["name"] + with["pattern"])
		require.NotEmpty(j, found, "%v", with)
		for _, artifact := range found {
			j.copy(artifact, filepath.Join(path, strings.TrimPrefix(filepath.Base(artifact), with["name"])))
		}
	default:
		require.True(j, strings.HasSuffix(name, actionFolder), "an unknown action, %s", name)
		a := readAction(j.T)
		for input, declared := range a.Inputs {
			j.values["inputs."+input] = declared.Default
		}
		for input, value := range with {
			j.values["inputs."+input] = value
		}
		j.steps(a.Runs.Steps)
	}
}
