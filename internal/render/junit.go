package render

import (
	"bytes"
	"encoding/xml"
	"strings"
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
func (r *Report) writeJUnit(out *bytes.Buffer) error {
	all, families := junitSuites{Name: "compatcheck"}, r.Families()
	suites := []junitSuite{r.projectSuite()}
	for _, v := range r.Rows() {
		suites = append(suites, r.versionSuite(v, families))
	}
	for _, s := range suites {
		all.Tests, all.Failures, all.Suites = all.Tests+s.Tests, all.Failures+s.Failures, append(all.Suites, s)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	// Only text has line ends, and it reads better with them as they are.
	out.WriteString(xml.Header + strings.ReplaceAll(string(data), "&#xA;", "\n") + "\n")
	return err
}

// projectSuite holds the answer, what was skipped, and the findings that belong to no listed version.
func (r *Report) projectSuite() junitSuite {
	s := junitSuite{Name: "project", Out: safe(r.Answer())}
	if r.isIncomplete() {
		// A failure, as some CI systems take no notice of a test's error element.
		s.add(junitCase{Name: "the run is complete", Failure: &junitFailure{"incomplete", r.whyIncomplete(), safeLines(r.Incomplete)}})
	}
	for _, e := range r.Entries {
		if r.row(e.Kind, e.Version) == nil {
			s.add(e.junitCase())
		}
	}
	for _, skip := range r.skips() {
		s.add(junitCase{Name: joined(" ", skip.Kind, skip.Check, skip.Version) + ": " + short(skip.Reason, 60), Skipped: safe("skipped: " + skip.Reason)})
	}
	return s
}

func (r *Report) versionSuite(v *row, families []string) junitSuite {
	s := junitSuite{Name: safe(joined(" ", v.Kind, "version", v.Label)), Out: safe(joined(": ", string(v.Status), v.Covered()))}
	if v.Status == untested {
		s.add(junitCase{Name: "saves", Skipped: "untested"})
	}
	for _, c := range r.Cells(v, families) {
		switch e := first(c.entries, func(e *entry) bool { return e.Version == v.Label && e.State == state(c.Mark()) }); {
		case c.Mark() == "none" || (e != nil && e.State != isWarning):
		case c.Mark() == "pass" || c.Mark() == string(isWarning):
			s.add(junitCase{Name: c.Family, Out: quantity(c.Cases, "case")})
		case c.Mark() == string(isError):
			s.add(junitCase{Name: c.Family, Failure: &junitFailure{Type: safe(string(c.entries[0].Rule)), Message: safe("The same cause as " + c.entries[0].Title())}})
		default:
			s.add(junitCase{Name: c.Family, Skipped: safe(c.entries[0].excuse())})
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
	c, text := junitCase{Name: joined(" ", string(e.Rule), e.Path, when(e.State == isWaived && e.At != e.Path, e.At))}, strings.Join(e.plainLines(), "\n")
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
	s.Cases, s.Tests = append(s.Cases, c), s.Tests+1
	if c.Failure != nil {
		s.Failures++
	}
	if c.Skipped != "" {
		s.Skipped++
	}
}
