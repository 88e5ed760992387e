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
	Extends          string
	Needs, Script    []string
	Before           []string `yaml:"before_script"`
	Artifacts, Cache struct{ Paths []string }
}

func TestGitLabJobsRun(t *testing.T) {
	const name = "compatcheck-games-it-s-deep"
	s := newService(t, "games/it's deep")
	var jobs map[string]gitlabJob
	require.NoError(t, yaml.Unmarshal([]byte(planned(t, "gitlab", s.game, "")[0]), &jobs))
	// In place of the install job, which fetches a published release.
	s.mustRun(checkout, "CGO_ENABLED=0 go build -buildvcs=false -o "+shellPath(s.tools+"/")+" ./cmd/compatcheck")
	passes := func(job string, shard int) bool { return s.onGitLab(jobs, name+":"+job, shard) }
	results := func(job, file string) string { return read(t, s.stores, name+":"+job, name+"-results", file) }

	assert.True(t, passes("gate", 0))
	assert.True(t, passes("report", 0))

	s.breakOldSaves()
	assert.False(t, passes("gate", 0))
	assert.Contains(t, results("gate", "junit.xml"), "forward/lost")
	assert.True(t, passes("fuzz", 1))
	assert.True(t, passes("fuzz", 2))
	assert.False(t, passes("merge", 0))
	assert.Contains(t, results("merge", "junit.xml"), "forward/lost")
	assert.NotEmpty(t, s.stored(name+":merge/games/*/compat/findings/*/input.json"))
	assert.NotEmpty(t, s.stored("cache/games/*/.compatcheck/fuzz/*"))

	passes("report", 0)
	assert.Contains(t, strings.ToLower(results("report", "report.md")), "worse")
}

// onGitLab runs a job as a GitLab runner does, as far as this pipeline needs.
func (s *service) onGitLab(jobs map[string]gitlabJob, name string, shard int) bool {
	job, dir := jobs[name], s.clone()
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
	require.NoError(s, os.Symlink(s.tools, filepath.Join(dir, jobs[base.Needs[0]].Artifacts.Paths[0])))
	_, ok := s.run(dir, strings.Join(append(base.Before, job.Script...), "\n"),
		"CI_PROJECT_DIR="+dir, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+s.base, fmt.Sprint("CI_NODE_INDEX=", shard), "CI_NODE_TOTAL=2", "FUZZ_TIME=1s")
	move(job.Cache.Paths, dir, filepath.Join(s.stores, "cache"))
	if job.Artifacts.Paths == nil {
		job.Artifacts = base.Artifacts
	}
	move(job.Artifacts.Paths, dir, filepath.Join(s.stores, name))
	return ok
}
