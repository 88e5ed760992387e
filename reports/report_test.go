package reports_test

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/results/reportfile"
	"github.com/compatcheck/compatcheck/reports"
)

// embedded matches the page's style and script and their hashes, which have files of their own.
var embedded = regexp.MustCompile(`(?s)<style>.*</style>|<script>.*</script>|sha256-.*?&#39;`)

func TestReportGolden(t *testing.T) {
	for _, format := range reports.Formats {
		assertGolden(t, format+".golden", embedded.ReplaceAllString(rendered(t, reportOn(release(), lastRelease()), format), "…"))
	}
}

func TestAStoredReportGivesTheSameReport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "result.json")
	files, err := reportfile.Parse([]string{"json=" + path})
	require.NoError(t, err)
	require.NoDirExists(t, filepath.Dir(path))
	require.NoError(t, reportfile.Write(reportOn(release(), nil), files))
	stored, err := results.Read(path)
	require.NoError(t, err)
	for _, format := range reports.Formats {
		assert.Equal(t, rendered(t, reportOn(release(), nil), format), rendered(t, reportOn(stored, nil), format), format)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	r := reportOn(hostile(), release())
	for _, format := range []string{"text", "markdown", "html", "junit", "sarif", "github"} {
		out := rendered(t, r, format)
		assert.True(t, utf8.ValidString(out), format)
		assert.NotRegexp(t, "[\x00\x0b\x1b\r\u009b\u202e\ufffe\uffff\ufffd]", out, format)
		assert.Contains(t, out, "someone", format)
	}
	assert.NotContains(t, rendered(t, r, "github"), "##[")
	for _, format := range []string{"text", "json", "markdown", "html", "junit", "sarif"} {
		assert.NotRegexp(t, `(?m)^\s*::|##\[`, rendered(t, r, format), format)
	}
	for _, format := range []string{"text", "markdown"} {
		assert.NotRegexp(t, `(?m)^# heading`, rendered(t, r, format), format)
	}
	page := rendered(t, r, "html")
	assert.Equal(t, 1, strings.Count(page, "<script"))
	assert.NotContains(t, page, "<img")
	assert.NoError(t, xml.Unmarshal([]byte(rendered(t, r, "junit")), new(any)))
	assert.Contains(t, rendered(t, r, "sarif"), `\\[link\\](http`)

	commands := strings.Split(strings.TrimSpace(rendered(t, r, "github")), "\n")
	require.Len(t, commands, 4)
	for _, command := range commands[2:] {
		assert.Regexp(t, `^::error file=[^,:]+,line=\d+,title=[^,:]+::.*100%250A`, command)
	}
}

func TestACommandsOwnTextHoldsNoWorkflowCommand(t *testing.T) {
	result := hostile()
	out, err := reports.Report{Result: result, Text: result.WriteText}.Render("text", reports.Style{})
	require.NoError(t, err)
	assert.NotRegexp(t, `(?m)^\s*::|##\[`, string(out))
}

func TestPlaces(t *testing.T) {
	for source, want := range map[string]string{
		"compat/2/schema.yaml:7": "file=game/compat/2/schema.yaml,line=7,",
		"../save/types.go:12":    "file=save/types.go,line=12,",
		"compat/1/saves/a.sav":   "file=game/compat/1/saves/a.sav,line=1,",
		"":                       "file=game/compatcheck.yaml,line=1,",
		"../../outside.go:3":     "file=game/compatcheck.yaml,line=1,",
		"/usr/x.go:3":            "file=game/compatcheck.yaml,line=1,",
		"D:/x.go:3":              "file=game/compatcheck.yaml,line=1,",
	} {
		f := failure("forward/lost", "1", "/a")
		f.Source = source
		result := &reports.Result{Config: "game/compatcheck.yaml", Versions: []reports.Version{tested("1", "loses-data")}, Findings: []finding.Finding{f}}
		assert.Contains(t, rendered(t, reportOn(result, nil), "github"), want, source)
	}
}

func TestJUnitFailsExactlyWhereTheGateDoes(t *testing.T) {
	shared := &reports.Result{
		Versions: []reports.Version{tested("1", "loses-data"), tested("2", "loses-data"), {Version: "3", Status: "untested"}},
		Findings: []finding.Finding{failure("roundtrip/lost", "2", "/a", "1"), failure("schema/unused-waiver", "", "")},
	}
	out := rendered(t, reportOn(shared, nil), "junit")
	assert.Equal(t, 3, strings.Count(out, "<failure"), out)
	assert.Contains(t, out, "<skipped>untested</skipped>")

	shared.OK, shared.Known, shared.Findings = true, shared.Findings, nil
	assert.NotContains(t, rendered(t, reportOn(shared, nil), "junit"), "<failure")
}

func TestALargeReportStaysSmall(t *testing.T) {
	r := reportOn(large(), release())
	assert.Less(t, len(r.Answer()), 600, r.Answer())
	assert.Less(t, len(rendered(t, r, "markdown")), 1<<20, "the most that a job summary may be")
	assert.Less(t, len(rendered(t, r, "html")), 2<<20)
	var log struct{ Runs []struct{ Results []any } }
	require.NoError(t, json.Unmarshal([]byte(rendered(t, r, "sarif")), &log))
	assert.Len(t, log.Runs[0].Results, 1000)
}

func TestFilesThatCannotBeWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("locked", nil, 0o444))
	for pairs, want := range map[string]string{
		"html":               "must be FORMAT=FILE",
		"html=":              "must be FORMAT=FILE",
		"htm=a":              `did you mean "html"`,
		"html=-":             "--output html",
		"html=a json=./a":    "named twice",
		"html=.":             "it is a folder",
		"html=new/":          "it is a folder",
		"html=locked":        "read-only",
		"html=a json=locked": "cannot write locked",
		"html=locked/in/a":   "cannot write locked/in/a",
	} {
		_, err := reportfile.Parse(strings.Fields(pairs))
		assert.ErrorContains(t, err, want, pairs)
	}
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func TestOnlyAReportIsReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, r := range releaseReports() {
		for _, format := range reports.Formats {
			require.NoError(t, os.WriteFile("earlier", []byte(rendered(t, r, format)), 0o600))
			_, err := reportfile.Parse([]string{"html=earlier"})
			assert.NoError(t, err, "%s as %s", name, format)
		}
	}
	for _, text := range []string{`{"ok": true, "seed": 1}`, "<!doctype html><title>My game</title>", "# Notes\n\nPASSED  (seed 1)\n\nMore.", "\x00\xff"} {
		require.NoError(t, os.WriteFile("mine", []byte(text), 0o600))
		_, err := reportfile.Parse([]string{"html=mine"})
		assert.ErrorContains(t, err, "not an earlier report", text)
		assert.Error(t, reportfile.Write(releaseReports()["passed"], []reportfile.File{{Format: "html", Path: "mine"}}), "it may come during the run")
	}
}
