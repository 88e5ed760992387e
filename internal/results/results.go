// Package results reads the results that earlier runs stored, and joins results.
package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/reports"
)

const howToWrite = "store one with `compatcheck check --write json=FILE`"

// Read returns the result of a check, a fuzzing run or a report. Members that it does not know are passed over.
func Read(path string) (*reports.Result, error) {
	data, err := os.ReadFile(path)
	if lfs.IsPointer(data) {
		err = lfs.ErrPointer
	}
	if err == nil {
		data, err = textfile.UTF8(data)
	}
	if err != nil {
		return nil, shortpath.Error(path, err)
	}
	result, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

func parse(data []byte) (*reports.Result, error) {
	// The format comes first, as a later one may give any other member another shape.
	var head struct {
		ResultFormat           int `json:"resultFormat"`
		Error                  any
		OK, Versions, Findings json.RawMessage
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty; " + howToWrite)
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return nil, placed(err, data)
	case head.ResultFormat > reports.ResultFormat:
		return nil, fmt.Errorf("it was written by a newer compatcheck: it has result format %d, and this release reads up to %d; update compatcheck", head.ResultFormat, reports.ResultFormat)
	case head.Error != nil:
		return nil, fmt.Errorf("the run that wrote it could not finish: %v", head.Error)
	case head.ResultFormat < 1 || head.OK == nil || head.Versions == nil || head.Findings == nil:
		return nil, errors.New("it is not the result of check, fuzz or report, which has resultFormat, ok, versions and findings; " + howToWrite)
	}
	var result reports.Result
	if err := json.Unmarshal(data, &result); err != nil {
		return nil, placed(err, data)
	}
	return &result, cmp.Or(checkVersions(result.Versions), checkFindings(&result))
}

// placed gives an error of the JSON reader its line, and takes Go's types out of its words.
func placed(err error, data []byte) error {
	line := func(offset int64) int {
		return 1 + bytes.Count(data[:max(0, min(int(offset), len(data))-1)], []byte("\n"))
	}
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return fmt.Errorf("line %d: it is not JSON (%w); %s", line(syntax.Offset), err, howToWrite)
	}
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		shapes := map[reflect.Kind]string{
			reflect.Bool: "true or false", reflect.String: "text in quotes", reflect.Slice: "a list",
			reflect.Struct: "an object", reflect.Map: "an object", reflect.Float64: "a number",
		}
		return fmt.Errorf("line %d: %s must be %s (found: %s)", line(mismatch.Offset), cmp.Or(mismatch.Field, "a result"), cmp.Or(shapes[mismatch.Type.Kind()], "a whole number"), mismatch.Value)
	}
	return err
}

func checkVersions(versions []reports.Version) error {
	if len(versions) == 0 {
		return errors.New("it has no versions")
	}
	seen := map[[2]string]bool{}
	for i, v := range versions {
		switch key := versionKey(v); {
		case v.Version == "":
			return fmt.Errorf("/versions/%d names no version", i)
		case !slices.Contains(finding.Statuses, v.Status):
			return fmt.Errorf("/versions/%d has the status %q, which is none of %v", i, v.Status, finding.Statuses)
		case seen[key]:
			return fmt.Errorf("/versions/%d has version %s a second time", i, v.Version)
		default:
			seen[key] = true
		}
	}
	return nil
}

func checkFindings(result *reports.Result) error {
	severities := []finding.Severity{finding.Error, finding.Warning, finding.Note}
	for i, f := range result.Findings {
		if f.Rule == "" || !slices.Contains(severities, f.Severity) {
			return fmt.Errorf("/findings/%d needs a rule, and a severity that is one of %v", i, severities)
		}
	}
	if failed := finding.HasError(result.Findings) || len(result.Incomplete) > 0; failed == result.OK {
		return fmt.Errorf("ok is %t, which its findings contradict", result.OK)
	}
	return nil
}

// ReadAll joins stored results of one build, such as its gate's and its nightly search's, for publishing.
func ReadAll(paths []string) (*reports.Result, error) {
	parts, err := readParts(paths)
	if err == nil {
		parts, err = withGateMerged(parts)
	}
	if err != nil {
		return nil, err
	}
	if len(parts) > 1 {
		// Once joined, a search's cases could not be told from the gate's.
		for _, part := range parts {
			for i, v := range part.Versions {
				part.Versions[i].Checks = part.ChecksOf(v)
			}
		}
	}
	return joinParts(parts)
}

// A Part is a stored result that is joined with others.
type Part struct {
	Path string
	*reports.Result
}

func readParts(paths []string) (parts []Part, err error) {
	for _, path := range paths {
		result, err := Read(path)
		if err != nil {
			return nil, err
		}
		redact.Stored(result)
		parts = append(parts, Part{path, result})
	}
	return parts, nil
}

func joinParts(parts []Part) (*reports.Result, error) {
	var results []*reports.Result
	for _, part := range parts {
		results = append(results, part.Result)
	}
	all := Join(results...)
	var err error
	if all.Incomplete, err = undone(parts); err != nil {
		return nil, err
	}
	all.Settle()
	return all, nil
}

// Join makes one result of one or more, which it leaves as they are. They may be of different kinds of save, or of different runs.
// Each version has its worst status, and each finding appears once. Where only one value can be kept, it is the first.
func Join(results ...*reports.Result) *reports.Result {
	all := &reports.Result{Seed: results[0].Seed, Only: results[0].Only, Saves: map[string]string{}, Redacted: true}
	var baselines []string
	for _, result := range results {
		add(all, result)
		if result.Baseline != "" {
			baselines = append(baselines, result.Baseline)
		}
	}
	for _, result := range slices.Backward(results) {
		maps.Copy(all.Saves, result.Saves)
	}
	all.Baseline = strings.Join(slices.Compact(baselines), ", ")
	all.Settle()
	return all
}

func add(all, more *reports.Result) {
	all.Config = cmp.Or(all.Config, more.Config)
	all.Base = cmp.Or(all.Base, more.Base)
	all.Redacted = all.Redacted && more.Redacted
	if len(all.Only) == 0 || len(more.Only) == 0 {
		all.Only = nil // one of the runs had every family
	} else {
		all.Only = union(all.Only, more.Only, itself)
	}
	all.Versions = fold(all.Versions, more.Versions, versionKey, addVersion)
	all.Findings = union(all.Findings, more.Findings, findingKey)
	all.Waived = union(all.Waived, more.Waived, findingKey)
	all.Known = union(all.Known, more.Known, findingKey)
	all.Gone = union(all.Gone, more.Gone, itself)
	all.Skipped = union(all.Skipped, more.Skipped, itself)
	all.Incomplete = slices.Compact(append(all.Incomplete, more.Incomplete...))
	all.Hostile = union(all.Hostile, more.Hostile, func(h reports.HostileCoverage) string { return h.Kind })
	all.Unreached = union(all.Unreached, more.Unreached, itself)
	all.Builds = union(all.Builds, more.Builds, func(b reports.Build) [2]string { return [2]string{b.Kind, b.Name} })
	all.Fuzz = bothSearches(all.Fuzz, more.Fuzz)
	all.Shard = bothKinds(all.Shard, more.Shard)
	all.OutOfTime = all.OutOfTime || more.OutOfTime
}

func versionKey(v reports.Version) [2]string { return [2]string{v.Kind, v.Version} }

func findingKey(f finding.Finding) any {
	return [...]any{f.Kind, f.Rule, f.Version, f.Path, f.Severity}
}

// addVersion takes the larger of two counts and not their sum, as two runs may have had the same cases.
func addVersion(v *reports.Version, more reports.Version) {
	switch {
	case v.Status == finding.StatusUntested:
		v.NoneLoaded = more.NoneLoaded
	case more.Status != finding.StatusUntested && more.Status != finding.StatusUnsupported:
		v.NoneLoaded = v.NoneLoaded && more.NoneLoaded
	}
	if v.Status.Worse(more.Status) != v.Status {
		v.Status, v.Note = more.Status, more.Note
	}
	checks := map[finding.Family]int{}
	maps.Copy(checks, v.Checks)
	for family, cases := range more.Checks {
		checks[family] = max(checks[family], cases)
	}
	v.Checks = checks
	v.Cases = max(v.Cases, more.Cases)
	v.StoredSaves = max(v.StoredSaves, more.StoredSaves)
	v.Coverage = cmp.Or(v.Coverage, more.Coverage)
	v.Measured = cmp.Or(v.Measured, more.Measured)
	v.Impact = cmp.Or(v.Impact, more.Impact)
	v.Parent = cmp.Or(v.Parent, more.Parent)
	if len(v.Places) == 0 {
		v.Places = more.Places
	}
	if len(v.Changes) == 0 {
		v.Changes = more.Changes
	}
}

func bothSearches(a, b *reports.Search) *reports.Search {
	if b == nil {
		return a
	}
	if a == nil {
		return new(*b)
	}
	a.Executions += b.Executions
	a.Seconds += b.Seconds
	a.Rate = float64(a.Executions) / max(a.Seconds, 0.001)
	a.Commit = cmp.Or(a.Commit, b.Commit)
	a.Interrupted = a.Interrupted || b.Interrupted
	a.Shards = union(a.Shards, b.Shards, itself)
	a.Fuzzers = slices.Concat(a.Fuzzers, b.Fuzzers)
	a.Causes = slices.Concat(a.Causes, b.Causes)
	return a
}

// union adds the items whose keys the list does not have.
func union[T any, K comparable](list, more []T, key func(T) K) []T {
	has := map[K]bool{}
	for _, item := range list {
		has[key(item)] = true
	}
	list = slices.Clip(list)
	for _, item := range more {
		if !has[key(item)] {
			list = append(list, item)
		}
	}
	return list
}

// fold adds items to a list, and joins each whose key is there already to the one that has it.
func fold[T any, K comparable](list, more []T, key func(T) K, join func(*T, T)) []T {
	for _, item := range more {
		if i := slices.IndexFunc(list, func(other T) bool { return key(other) == key(item) }); i >= 0 {
			join(&list[i], item)
		} else {
			list = append(list, item)
		}
	}
	return list
}

func itself[T comparable](item T) T { return item }
