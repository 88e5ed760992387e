// Package results reads the results that earlier runs stored, and joins results.
package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/finding"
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
