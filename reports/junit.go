package reports

import (
	"bytes"
	"encoding/xml"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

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
