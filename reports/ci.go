package reports

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

var (
	commandNames    = map[state]string{isError: "error", isWarning: "warning", isNote: "notice"}
	commandData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeGitHub writes a workflow command for each finding. Errors come first, as GitHub shows only a step's first ten of each level.
func (d *document) writeGitHub(out *bytes.Buffer) {
	fmt.Fprintf(out, "::notice title=Save compatibility::%s\n", commandData.Replace(safe(joined(" ", d.ImpactLead(), d.Answer()))))
	if d.isIncomplete() {
		fmt.Fprintf(out, "::error title=The run is incomplete::%s\n", commandData.Replace(safeLines(d.Incomplete)))
	}
	for _, e := range inState(d.Entries, isError, isWarning, isNote) {
		file, line := d.place(e)
		fmt.Fprintf(out, "::%s %stitle=%s::%s\n",
			commandNames[e.State],
			when(file != "", fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(safe(file)), line)),
			commandProperty.Replace(short(e.Title(), 200)),
			commandData.Replace(strings.Join(e.plainLines(), "\n")),
		)
	}
}

var sourceLine = regexp.MustCompile(`^(.*):(\d{1,9})$`)

// place returns a finding's file, from the repository's root, and its line. One with no
// file in the repository gets the configuration, as GitHub shows nothing that has no place.
func (d *document) place(e *entry) (file string, line int) {
	file = e.Source
	if match := sourceLine.FindStringSubmatch(file); match != nil {
		file = match[1]
		line, _ = strconv.Atoi(match[2]) // the pattern lets only a small number through
	}
	fromRoot := path.Join(path.Dir(d.Config), file)
	if file == "" || path.IsAbs(file) || strings.Contains(file, ":/") || !filepath.IsLocal(fromRoot) {
		return d.Config, 1
	}
	return fromRoot, cmp.Or(line, 1)
}

type object = map[string]any

func (d *document) writeSARIF(out *bytes.Buffer) error {
	rules := d.rules()
	found := each(d.Entries, func(e *entry) object { return d.sarifResult(e, slices.Index(rules, e.Rule)) })
	run := object{
		"tool":       object{"driver": object{"name": "compatcheck", "version": d.Tool, "rules": each(rules, sarifRule)}},
		"results":    found,
		"properties": object{"answer": safe(d.Answer()), "seed": d.Seed},
	}
	if d.isIncomplete() {
		// This tells a viewer that a finding which is missing may not have been fixed.
		run["invocations"] = []object{{"executionSuccessful": false, "toolExecutionNotifications": each(d.Incomplete, sarifNotification)}}
	}
	return WriteJSON(out, object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{run}})
}

func sarifNotification(reason string) object {
	return object{"level": isError, "message": sarifText("The run is incomplete: " + safe(oneLine(reason)))}
}

// sarifSyntax escapes what a viewer would take for a link or a placeholder.
var sarifSyntax = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(lines ...string) object {
	return object{"text": sarifSyntax.Replace(joined("\n", lines...))}
}

func sarifRule(name finding.Rule) object {
	rule, known := finding.Find(name)
	if !known {
		return object{"id": safe(string(name))} // of a later release
	}
	return object{
		"id": rule.Name, "shortDescription": sarifText(rule.Summary() + "."), "fullDescription": sarifText(rule.Meaning),
		"help": sarifText("Example: "+rule.Example, "Fix: "+rule.Fix), "defaultConfiguration": object{"level": rule.Severity},
	}
}

// lineHash is the only fingerprint that GitHub's code scanning reads. Left to itself it hashes
// the line, which many findings share, and takes an edit there for a new alert.
const lineHash = "primaryLocationLineHash"

func (d *document) sarifResult(e *entry, ruleIndex int) object {
	location := object{"logicalLocations": []object{{"fullyQualifiedName": safe(joined(" ", e.Kind, e.Version, cmp.Or(e.Path, "/")))}}}
	if file, line := d.place(e); file != "" {
		location["physicalLocation"] = object{
			"artifactLocation": object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"}, "region": object{"startLine": line},
		}
	}
	result := object{
		"ruleId": safe(string(e.Rule)), "ruleIndex": ruleIndex, "level": e.State, "locations": []object{location},
		"message": sarifText(e.plainLines()...), "partialFingerprints": object{"compatcheckId/v1": safe(e.ID), lineHash: safe(e.ID)},
	}
	if e.isExcused() {
		// A note as well, since not every viewer honours a suppression.
		result["level"], result["suppressions"] = isNote, []object{{"kind": "external", "justification": safe(e.excuse())}}
	}
	if d.baseline != nil {
		result["baselineState"] = cmp.Or(when(e.New, "new"), "unchanged")
	}
	return result
}

type junitSuites struct {
	XMLName  xml.Name     `xml:"testsuites"`
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Suites   []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Out      string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Skipped string        `xml:"skipped,omitempty"`
	Failure *junitFailure `xml:"failure"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit gives each finding a test of its own, as some CI systems show only a test's first failure.
func (d *document) writeJUnit(out *bytes.Buffer) error {
	all := junitSuites{Name: "compatcheck", Suites: []junitSuite{d.projectSuite()}}
	families := d.Families()
	for _, v := range d.Rows() {
		all.Suites = append(all.Suites, d.versionSuite(v, families))
	}
	for _, s := range all.Suites {
		all.Tests += s.Tests
		all.Failures += s.Failures
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	// Only text has line ends, and it reads better with them as they are.
	out.WriteString(xml.Header + strings.ReplaceAll(string(data), "&#xA;", "\n") + "\n")
	return err
}

// projectSuite holds the answer, what was skipped, and the findings that belong to no listed version.
func (d *document) projectSuite() junitSuite {
	s := junitSuite{Name: "project", Out: safe(d.Answer())}
	if d.isIncomplete() {
		// A failure, as some CI systems take no notice of a test's error element.
		s.add(junitCase{Name: "the run is complete", Failure: &junitFailure{"incomplete", d.whyIncomplete(), safeLines(d.Incomplete)}})
	}
	for _, e := range d.Entries {
		if d.row(e.Kind, e.Version) == nil {
			s.add(e.junitCase())
		}
	}
	for _, skip := range skipsByCause(d.Skipped, d.labelled) {
		s.add(junitCase{Name: joined(" ", skip.Kind, skip.Check, skip.Version) + ": " + short(skip.Reason, 60), Skipped: safe("skipped: " + skip.Reason)})
	}
	return s
}

func (d *document) versionSuite(v *row, families []finding.Family) junitSuite {
	s := junitSuite{Name: safe(joined(" ", v.Kind, "version", v.Label)), Out: safe(joined(": ", string(v.Status), v.Covered()))}
	if v.Status == finding.StatusUntested {
		s.add(junitCase{Name: "saves", Skipped: "untested"})
	}
	for _, c := range d.Cells(v, families) {
		switch e := first(c.entries, func(e *entry) bool { return e.Version == v.Label && e.State == c.Mark() }); {
		case c.Mark() == notRun || (e != nil && e.State != isWarning):
		case c.Mark() == passed || c.Mark() == isWarning:
			s.add(junitCase{Name: string(c.Family), Out: counted(c.Cases, "case")})
		case c.Mark() == isError:
			s.add(junitCase{Name: string(c.Family), Failure: &junitFailure{Type: safe(string(c.entries[0].Rule)), Message: safe("The same cause as " + c.entries[0].Title())}})
		default:
			s.add(junitCase{Name: string(c.Family), Skipped: safe(c.entries[0].excuse())})
		}
	}
	for _, e := range v.entries {
		if e.Version == v.Label {
			s.add(e.junitCase())
		}
	}
	return s
}

func (e *entry) junitCase() junitCase {
	c := junitCase{Name: joined(" ", string(e.Rule), e.Path, when(e.State == isWaived, keyedPlace(e.Finding)))}
	text := strings.Join(e.plainLines(), "\n")
	switch {
	case e.State == isError:
		c.Failure = &junitFailure{safe(string(e.Rule)), safe(oneLine(e.Message)), text}
	case e.isExcused():
		c.Skipped = safe(e.excuse())
	default:
		c.Out = string(e.State) + ": " + text
	}
	return c
}

func (s *junitSuite) add(c junitCase) {
	c.Class, c.Name = s.Name, safe(c.Name)
	s.Cases = append(s.Cases, c)
	s.Tests++
	if c.Failure != nil {
		s.Failures++
	}
	if c.Skipped != "" {
		s.Skipped++
	}
}
