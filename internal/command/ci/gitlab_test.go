package ci

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type gitlabJob struct {
	Extends, Stage   string
	Needs, Script    []string
	Before           []string `yaml:"before_script"`
	Rules            []struct{ If string }
	Variables        map[string]string
	Artifacts, Cache struct{ Paths []string }
}

func gitlabJobs(t *testing.T, dir string, shards int) (jobs map[string]gitlabJob) {
	require.NoError(t, yaml.Unmarshal([]byte(planned(t, dir, Options{System: "gitlab", Shards: shards})[0]), &jobs))
	return jobs
}

func TestGitLabGateJoinsThePipelinesThatThereAre(t *testing.T) {
	const (
		noRules   = ""
		onRequest = `$CI_PIPELINE_SOURCE == "merge_request_event"`
		onBranch  = "$CI_COMMIT_BRANCH"
		workflow  = "workflow: {rules: [{when: always}]}\n"
	)
	for theirs, want := range map[string]string{
		"":                       noRules,
		"test: {script: [make]}": noRules,
		"{not YAML":              noRules,
		"test: {rules: [{if: '" + onRequest + "'}]}":                                 onRequest,
		"test: {rules: [{if: $CI_COMMIT_TAG}, {if: $A || $CI_MERGE_REQUEST_IID}]}":   onRequest,
		"test: {only: [merge_requests]}":                                             onRequest,
		"test: {extends: .all}\n.all: {only: [merge_requests]}":                      onRequest,
		"include: {local: /more.yml}":                                                onRequest,
		"test: {rules: [{when: always}]}":                                            onRequest,
		".unused: {only: [merge_requests]}":                                          noRules,
		"test: {extends: test}":                                                      noRules,
		"test: {rules: [{if: '" + onRequest + "', when: never}, {when: always}]}":    noRules,
		"docs: {rules: [{if: '" + onRequest + "', changes: [docs]}]}":                noRules,
		"docs: {rules: [{if: '" + onRequest + " && $CI_MERGE_REQUEST_LABELS'}]}":     noRules,
		workflow + "test: {script: [make]}":                                          noRules,
		workflow + "test: {rules: [{if: $CI_COMMIT_BRANCH}]}":                        onBranch,
		workflow + "test: {rules: [{if: $CI_COMMIT_BRANCH}]}\ninclude: [{remote: }]": noRules,
	} {
		dir := projectWith(t, "{serve: [game]}", ".gitlab-ci.yml", theirs)
		write(t, filepath.Join(dir, "more.yml"), "test: {only: [merge_requests]}")
		jobs := gitlabJobs(t, dir, 2)
		for _, name := range []string{"install", "shard", "gate"} {
			got := noRules
			if rules := jobs["compatcheck:"+name].Rules; len(rules) > 0 {
				got = rules[0].If
			}
			assert.Equal(t, want, got, "%s beside\n%s", name, theirs)
		}
		for name, job := range jobs {
			assert.False(t, want != onRequest && strings.Contains(fmt.Sprint(job.Rules), "merge_request"), "%s beside\n%s", name, theirs)
		}
	}
}

func TestGitLabJobsAreInAStageThatExists(t *testing.T) {
	for stages, want := range map[string]string{"[build, test, ship]": "test", "[build, 'verify: all', .post]": "verify: all"} {
		jobs := gitlabJobs(t, projectWith(t, "{serve: [game]}", ".gitlab-ci.yml", "stages: "+stages), 1)
		assert.Equal(t, want, jobs[".compatcheck"].Stage)
		assert.Equal(t, want, jobs["compatcheck:install"].Stage)
	}
}

func TestGitLabJobsRun(t *testing.T) {
	const name = "compatcheck-games-it-s-deep"
	s := newService(t, "games/it's deep", inLFS)
	next := plan(t, s.game, Options{System: "gitlab"}).Next
	assert.Contains(t, strings.Join(next, "\n"), "do not fetch 1 LFS file, and the submodule art.")
	jobs := gitlabJobs(t, s.game, 1)
	passes := func(job string, env ...string) bool { return s.onGitLab(jobs, name+":"+job, env...) }
	results := func(job, file string) string { return read(t, s.stores, name+":"+job, name+"-results", file) }

	assert.True(t, passes("gate"))
	assert.True(t, passes("gate", "CI_COMMIT_BRANCH=main"))
	assert.NotContains(t, results("gate", "report.html"), "What this change does", "the default branch has no base")

	s.breakOldSaves()
	assert.False(t, passes("gate", "CI_COMMIT_BRANCH=", "CI_MERGE_REQUEST_DIFF_BASE_SHA="+s.base))
	assert.Contains(t, results("gate", "junit.xml"), "forward/lost")
	assert.Contains(t, results("gate", "report.html"), "Against "+s.base[:10]+", the trace now shows 1 place lost.")
	assert.Regexp(t, `still-failing +forward/lost`, s.replay(name+":gate"))

	assert.True(t, passes("fuzz", "CI_NODE_INDEX=1"))
	assert.True(t, passes("fuzz", "CI_NODE_INDEX=2"))
	assert.False(t, passes("merge"))
	assert.Contains(t, results("merge", "junit.xml"), "forward/lost")
	assert.NotEmpty(t, s.stored(name+":merge/games/*/compat/findings/*/input.json"))
	assert.NotEmpty(t, s.stored("cache/games/*/.compatcheck/fuzz/*"))

	s.mustRun(s.origin, "git tag "+newTag)
	assert.False(t, passes("report", "CI_COMMIT_TAG="+newTag))
	assert.Regexp(t, `(?s)Since v1\.0.*worse`, results("report", "report.md"))
}

func TestGitLabGateInShardsWithTheHistoryInASubmodule(t *testing.T) {
	s := newService(t, ".", inSubmodule)
	jobs := gitlabJobs(t, s.game, 2)
	runShard := func(index string) { assert.True(t, s.onGitLab(jobs, "compatcheck:shard", "CI_NODE_INDEX="+index)) }
	runShard("1")
	assert.False(t, s.onGitLab(jobs, "compatcheck:gate"), "a shard is missing")
	runShard("2")
	assert.True(t, s.onGitLab(jobs, "compatcheck:gate"))

	s.breakOldSaves()
	s.change("compat/1/schema.yaml", "uint8", "{type: uint8, max: 9}")
	runShard("1")
	runShard("2")
	assert.False(t, s.onGitLab(jobs, "compatcheck:gate"))
	failures := read(t, s.stores, "compatcheck:gate", "compatcheck-results", "junit.xml")
	assert.Contains(t, failures, "forward/lost")
	assert.Contains(t, failures, "schema/frozen-edited", "only the base's commit of the submodule shows this")
}

// onGitLab runs a job as a GitLab runner does, as far as this pipeline needs. The variables are those of a push to a branch.
func (s *service) onGitLab(jobs map[string]gitlabJob, name string, env ...string) bool {
	job, dir := jobs[name], s.clone(false)
	base := jobs[job.Extends]
	require.NotEmpty(s, job.Script, name)
	move := func(paths []string, from, to string) {
		for _, path := range paths {
			s.copy(filepath.Join(from, path), filepath.Join(to, path))
		}
	}
	move(job.Cache.Paths, filepath.Join(s.stores, "cache"), dir)
	for _, needed := range job.Needs {
		require.Contains(s, jobs, needed)
		s.copy(filepath.Join(s.stores, needed), dir)
	}
	// In place of the install job, which fetches a published release.
	require.NoError(s, os.Symlink(tools, filepath.Join(dir, jobs[base.Needs[0]].Artifacts.Paths[0])))
	variables := []string{
		"CI_PROJECT_DIR=" + dir, "CI_COMMIT_BRANCH=change", "CI_DEFAULT_BRANCH=main", "CI_COMMIT_SHA=" + strings.TrimSpace(s.mustRun(dir, "git rev-parse HEAD")),
		"CI_REPOSITORY_URL=https://gitlab-ci-token:made-up-token@gitlab.invalid/a/b.git", "CI_NODE_TOTAL=2", "FUZZ_TIME=1s",
	}
	for variable, value := range base.Variables {
		variables = append(variables, variable+"="+value)
	}
	const withoutApt = "apt-get() { :; }\n"
	_, ok := s.run(dir, withoutApt+strings.Join(append(base.Before, job.Script...), "\n"), append(variables, env...)...)
	move(job.Cache.Paths, dir, filepath.Join(s.stores, "cache"))
	if job.Artifacts.Paths == nil {
		job.Artifacts = base.Artifacts
	}
	move(job.Artifacts.Paths, dir, filepath.Join(s.stores, name))
	return ok
}
