package ci

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
)

// A pipeline says how the jobs fit into the one that a GitLab project has.
//
// If a merge request has a pipeline of its own, GitLab asks only that one whether it may be merged. So the gate must
// be in it where there is one, and must never be the only reason for one. A job with no rules is in every pipeline
// that workflow:rules lets through, and without those in all but a merge request's.
type pipeline struct {
	Stage string
	// OnMergeRequests means that the user's jobs give every merge request a pipeline, and OnBranches that they give none
	// although workflow:rules might. With neither, the gate has no rules.
	OnMergeRequests, OnBranches bool
}

type mapping = map[string]any

var keywords = strings.Fields("default include stages variables workflow spec image services cache before_script after_script")

// readPipeline does its best with a file that GitLab may read otherwise. What it cannot tell leaves the gate without rules.
func readPipeline(repository fs.FS) pipeline {
	top := mapping{}
	isWhole := include(top, repository, ".gitlab-ci.yml", 0)
	p := pipeline{Stage: "test"}
	stages := slices.DeleteFunc(texts(top["stages"]), func(stage string) bool { return stage == ".pre" || stage == ".post" })
	if len(stages) > 0 && !slices.Contains(stages, p.Stage) {
		p.Stage = stages[len(stages)-1]
	}
	var jobs []mapping
	for name := range top {
		if !strings.HasPrefix(name, ".") && !slices.Contains(keywords, name) {
			jobs = append(jobs, extended(top, name, 0))
		}
	}
	if workflow, _ := top["workflow"].(mapping); workflow["rules"] == nil {
		p.OnMergeRequests = slices.ContainsFunc(jobs, isInEveryMergeRequest)
	} else {
		p.OnBranches = isWhole && len(jobs) > 0 && !slices.ContainsFunc(jobs, mayBeInMergeRequest)
	}
	return p
}

// deepest ends a circle of files or jobs.
const deepest = 12

// include adds a file's keys to top, after those of the files that it includes. It reports whether it could read them all.
func include(top mapping, repository fs.FS, name string, depth int) (isWhole bool) {
	var own mapping
	data, err := fs.ReadFile(repository, strings.TrimPrefix(name, "/"))
	if err != nil || depth > deepest || yaml.Unmarshal(data, &own) != nil {
		return false
	}
	isWhole = true
	for _, item := range items(own["include"]) {
		if keys, isMapping := item.(mapping); isMapping && len(keys) == 1 {
			item = keys["local"]
		}
		local, _ := item.(string)
		isWhole = include(top, repository, local, depth+1) && isWhole
	}
	maps.Copy(top, own)
	return isWhole
}

func extended(top mapping, name string, depth int) mapping {
	job := mapping{}
	own, _ := top[name].(mapping)
	for _, parent := range texts(own["extends"]) {
		if depth < deepest {
			maps.Copy(job, extended(top, parent, depth+1))
		}
	}
	maps.Copy(job, own)
	return job
}

var (
	ifMergeRequest = regexp.MustCompile(`(^|\|\|)\s*(\$CI_PIPELINE_SOURCE\s*==\s*["']merge_request_event["']|\$CI_MERGE_REQUEST_II?D)\s*($|\|\|)`)
	// A merge request's pipeline has neither variable.
	ifBranchOrTag = regexp.MustCompile(`^\$CI_COMMIT_(BRANCH|TAG)\s*($|(==|=~|&&)[^|]*$)`)
)

func isInEveryMergeRequest(job mapping) bool {
	for _, item := range items(job["rules"]) {
		rule, _ := item.(mapping)
		condition, _ := rule["if"].(string)
		isPlain := rule != nil && rule["changes"] == nil && rule["exists"] == nil
		switch {
		case ifBranchOrTag.MatchString(condition):
		case rule == nil || rule["when"] == "never":
			return false
		case isPlain && (condition == "" || (ifMergeRequest.MatchString(condition) && !strings.Contains(condition, "("))):
			return true
		}
	}
	return slices.Contains(texts(job["only"]), "merge_requests") && job["except"] == nil
}

func mayBeInMergeRequest(job mapping) bool {
	if only := texts(job["only"]); len(only) > 0 {
		return slices.Contains(only, "merge_requests")
	}
	return job["rules"] == nil || slices.ContainsFunc(items(job["rules"]), func(item any) bool {
		rule, _ := item.(mapping)
		condition, _ := rule["if"].(string)
		return rule["when"] != "never" && !ifBranchOrTag.MatchString(condition)
	})
}

// items takes one value for a list of it.
func items(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

func texts(value any) (all []string) {
	for _, item := range items(value) {
		if text, isText := item.(string); isText {
			all = append(all, text)
		}
	}
	return all
}
