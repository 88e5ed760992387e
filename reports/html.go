package reports

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed" // the page's three parts
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// Symbols give each status and mark a shape, so that none depends on its colour.
var (
	statusSymbols = map[finding.Status]string{
		finding.StatusLoads: "✓", finding.StatusLosesData: "▲", finding.StatusRefused: "⊘", finding.StatusCrashes: "✕",
		finding.StatusUnsupported: "■", finding.StatusUntested: "?",
	}
	stateSymbols = map[state]string{passed: "✓", notRun: "–", isError: "✕", isWarning: "!", isKnown: "≈", isWaived: "≈", isNote: "i"}
)

// symbol takes a status, a state, or the text of a table's cell.
func symbol(word any) string {
	name := fmt.Sprint(word)
	return cmp.Or(statusSymbols[finding.Status(name)], stateSymbols[state(name)])
}

func (d *document) writeHTML(out *bytes.Buffer) error {
	// A browser hashes a script after it has made its line ends alike, whatever git did to these files.
	unix := strings.NewReplacer("\r\n", "\n").Replace
	style, script := unix(pageStyle), unix(pageScript)
	page, err := template.New("page").Funcs(template.FuncMap{
		"safe": safe, "lines": safeLines, "counted": counted, "explained": d.explained,
		"symbol":   symbol,
		"split":    func(cell string) []string { return strings.Split(cell, "\n") },
		"pieces":   func(prose string) []string { return strings.Split(prose, "`") },
		"isOdd":    func(i int) bool { return i%2 == 1 },
		"statuses": func() []finding.Status { return asListed },
		"states":   func() []state { return states },
		"places":   d.placesOf(),
		"style":    func() template.CSS { return template.CSS(style) },
		"script":   func() template.JS { return template.JS(script) },
		"policy": func() string {
			return fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src '%s'; script-src '%s'", digest(style), digest(script))
		},
	}).Parse(unix(pageTemplate))
	if err != nil {
		return err
	}
	return page.Execute(out, d)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func safeLines(lines []string) string { return strings.Join(each(lines, safe), "\n") }

// explained returns the catalogue's entry for each rule that has a finding.
func (d *document) explained() (found []finding.Description) {
	for _, name := range d.rules() {
		if rule, known := finding.Find(name); known {
			found = append(found, rule)
		}
	}
	return found
}

// placesOf returns a function that lists a finding's cells, as "3:forward", for the page to filter by.
func (d *document) placesOf() func(*entry) string {
	places := map[*entry][]string{}
	for _, v := range d.Rows() {
		for _, e := range v.entries {
			places[e] = append(places[e], fmt.Sprintf("%d:%s", v.Number, v.columnOf(e)))
		}
	}
	return func(e *entry) string {
		return safeLines(places[e]) + when(len(places[e]) == 0, ":"+safe(string(e.Family())))
	}
}
