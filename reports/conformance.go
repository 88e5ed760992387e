package reports

import (
	"io"
	"strings"
)

// Conformance says how an adapter keeps the protocol.
type Conformance struct {
	OK        bool               `json:"ok"`
	Transport string             `json:"transport"`
	Checks    []ConformanceCheck `json:"checks"`
}

// A ConformanceCheck was not made if the adapter lacks a verb for it.
type ConformanceCheck struct {
	Name     string   `json:"name"`
	Lacks    []string `json:"lacks"`
	Problems []string `json:"problems"`
}

// WriteText writes a row for each check, and then what is wrong.
func (c Conformance) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	var rows [][]span
	passed, failed := 0, 0
	for _, check := range c.Checks {
		result := span{"passed", green}
		switch {
		case len(check.Lacks) > 0:
			result = span{"not offered: " + strings.Join(check.Lacks, ", "), faint}
		case len(check.Problems) > 0:
			result = span{"failed", red}
			failed++
		default:
			passed++
		}
		rows = append(rows, []span{text(check.Name), result})
	}
	p.section("The adapter, over "+c.Transport, headed(rows, "Check", "Result"))
	for _, check := range c.Checks {
		for _, problem := range check.Problems {
			p.paragraph(badges[isError], text(" "+check.Name+": "+problem))
		}
	}
	summary := joined("; ", labelled(failed, "failed"), labelled(passed, "passed"), labelled(len(rows)-passed-failed, "not offered"))
	return p.finish(w, verdict(c.OK, nil, nil), summary)
}
