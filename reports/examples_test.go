package reports_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

func reportOn(result, baseline *reports.Result) reports.Report {
	return reports.Report{Result: result, Baseline: baseline}
}

func rendered(t *testing.T, r reports.Report, format string) string {
	t.Helper()
	r.Tool = "v1.0.0"
	data, err := r.Render(format, reports.Style{})
	require.NoError(t, err)
	return string(data)
}

func failure(rule, version, path string, alsoVersions ...string) finding.Finding {
	return finding.Finding{Rule: finding.Rule(rule), Severity: finding.Error, Version: version, Path: path, AlsoVersions: alsoVersions, Message: "It goes wrong."}.Identified()
}

func tested(label, status string) reports.Version {
	return reports.Version{Version: label, Status: finding.Status(status), Cases: 200, Checks: map[finding.Family]int{"forward": 200}}
}

// release has something for every section, and lastRelease is its baseline.
func release() *reports.Result {
	lost := failure("forward/lost", "1.1", "/player/titles")
	lost.Message, lost.Fix = `A version 1.1 save loses "ranks": version 1.2 renamed it to "titles".`, "read it under its old name, as `was: ranks` says"
	lost.Saved, lost.Expected, lost.Loaded = `ranks: ["Sir"]`, `titles: ["Sir"]`, "titles: []"
	lost.Source, lost.Input, lost.InputSize, lost.Replay = "compat/2.0/schema.yaml:7", "compat/findings/"+lost.ID+"/input.json", 44, "compatcheck replay "+lost.ID
	crash := failure("hostile/crash", "2.0", "/chests/*/loot")
	crash.Message, crash.Output, crash.Source = "The game crashes on a save whose loot is null.", "panic: nil map\n\tsave.go:31", "../my save/types.go:12"
	refusal, waived, known := failure("forward/refused", "1.0", ""), failure("counts/extra-slots", "2.0", "/doors", "1.3"), failure("world/lost", "2.0", "/torch")
	waived.Waiver = "Doors are never\ntaken away."
	warning := failure("schema/name-reused", "1.3", "/gold")
	warning.Severity = finding.Warning

	versions := []reports.Version{
		tested("0.9", "unsupported"), tested("1.0", "refused"), tested("1.1", "loses-data"), tested("1.2", "loads"), tested("1.3", "loads"),
		tested("1.2.1", "loads"), tested("2.0", "loads"),
	}
	versions[0].NoneLoaded, versions[1].NoneLoaded, versions[5].Parent = true, true, "1.2"
	versions[3].Changes = []string{`Renames "ranks" to "titles" (/player/titles).`, `Adds "mana".`}
	current := &versions[6]
	current.StoredSaves, current.Checks = 3, map[finding.Family]int{"roundtrip": 200, "forward": 3, "counts": 12, "hostile": 90, "world": 20}
	current.Coverage = &reports.Coverage{Fields: reports.Count{Covered: 12, Total: 12}, Edges: reports.Count{Covered: 40, Total: 41}, Missed: []string{"/gold maximum"}}
	current.Measured = &reports.Measured{Saves: 200, LoadMicros: reports.Spread{Median: 1250, P99: 48_000}, SaveBytes: reports.Spread{Median: 900, P99: 3 << 20}}
	return &reports.Result{
		Seed: 7, Config: "game/compatcheck.yaml", Versions: versions,
		Findings: []finding.Finding{warning, lost, refusal, crash}, Waived: []finding.Finding{waived}, Known: []finding.Finding{known},
		Saves:   map[string]string{lost.ID: "{\n  \"player\": {\"ranks\": [\"Sir\"]}\n}\n"},
		Skipped: []reports.Skip{{Check: "apply", Reason: "it needs Live.Capture"}, {Check: "counts", Version: "1.1", Reason: "no slots"}, {Check: "counts", Version: "1.2", Reason: "no slots"}},
		Hostile: []reports.HostileCoverage{{Mutations: reports.Count{Covered: 90, Total: 95}, Refused: 61}},
		Builds:  []reports.Build{{Name: "v1.3", Version: "1.3", Saves: []reports.BuildVerdict{{Version: "1.3", Status: "loads"}, {Version: "2.0", Status: "refused"}}}},
	}
}

func lastRelease() *reports.Result {
	return &reports.Result{
		Versions: []reports.Version{tested("0.9", "loads"), tested("1.0", "refused"), tested("1.1", "loads"), tested("1.2", "crashes"), tested("1.3", "loads")},
		Findings: []finding.Finding{failure("forward/refused", "1.0", ""), failure("forward/crash", "1.2", "/pet"), failure("apply/lost", "1.3", "/pet")},
	}
}

// large has 100 versions of every status, and 1,000 findings.
func large() *reports.Result {
	result := &reports.Result{Seed: 1, Config: "compatcheck.yaml", Saves: map[string]string{}}
	for i := range 100 {
		v := release().Versions[6]
		v.Version, v.Status = fmt.Sprintf("%d.%d", i/10, i%10), finding.Status([]string{"loads", "loses-data", "loads", "refused", "crashes", "loads", "untested"}[i%7])
		v.Changes = []string{fmt.Sprintf(`Adds "field%d".`, i)}
		result.Versions = append(result.Versions, v)
	}
	for i := range 1000 {
		f := release().Findings[1]
		f.Rule, f.Version, f.Path = finding.Rule([]string{"forward/lost", "hostile/crash", "counts/order"}[i%3]), result.Versions[i%100].Version, fmt.Sprintf("/player/item%dx", i)
		if i%4 == 0 {
			f.Severity = finding.Warning
		}
		f = f.Identified()
		result.Findings, result.Saves[f.ID] = append(result.Findings, f), `{"player": {"ranks": ["Sir"]}}`
	}
	return result
}

// hostileText tries the syntax of every format. Its addresses are on this machine, and nothing listens there.
const hostileText = "</dd></script><script>window.obeyed=1</script><img src=http://127.0.0.1:9/x onerror=window.obeyed=1>\" autofocus onfocus=\"window.obeyed=1 " +
	"| a\\|b ``` `` ` [link](http://127.0.0.1:9/) www.example.invalid @someone #1 GH-2 :smile: **bold** $x$ &lt; {0} ]]> 100%0A,b:c" +
	"\n::error::obeyed\r\n ::stop-commands::x ##[error]obeyed\n# heading\n```\n\x1b[2J\x00\x0b\u009b\u202e\ufffe\uffff\xff"

// hostile has hostileText wherever a result has text, but for the statuses and severities that a reader checks.
func hostile() *reports.Result {
	var result reports.Result
	fill(reflect.ValueOf(&result).Elem())
	result.OK, result.Versions[0].Status = false, "loses-data"
	result.Findings[0].Severity, result.Known[0].Severity, result.Waived[0].Severity = finding.Error, finding.Error, finding.Error
	named := result.Findings[0]
	named.Rule, named.Source = "forward/lost", "a,b: c%\n.yaml:3"
	result.Findings = append(result.Findings, named)
	return &result
}

func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(hostileText)
	case reflect.Int, reflect.Int64:
		v.SetInt(1)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Map:
		member := reflect.New(v.Type().Elem()).Elem()
		fill(member)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf(hostileText).Convert(v.Type().Key()), member)
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i))
		}
	default:
	}
}

func releaseReports() map[string]reports.Report {
	return map[string]reports.Report{
		"release": reportOn(release(), lastRelease()),
		"passed":  reportOn(&reports.Result{OK: true, Seed: 1, Versions: []reports.Version{tested("1", "loads")}}, nil),
		"hostile": reportOn(hostile(), release()),
		"large":   reportOn(large(), release()),
	}
}
