package render

import (
	"bytes"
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

// symbols give each status and mark a shape, so that none depends on its colour.
var symbols = map[string]string{
	loads: "✓", losesData: "▲", refused: "⊘", crashes: "✕", unsupported: "■", untested: "?",
	"pass": "✓", "none": "–", string(isError): "✕", string(isWarning): "!", string(isKnown): "≈", string(isWaived): "≈", string(isNote): "i",
}

func (r *Report) writeHTML(out *bytes.Buffer) error {
	// A browser hashes a script after it has made its line ends alike, whatever git did to these files.
	unix := strings.NewReplacer("\r\n", "\n").Replace
	style, script := unix(pageStyle), unix(pageScript)
	page, err := template.New("page").Funcs(template.FuncMap{
		"safe": safe, "lines": safeLines, "quantity": quantity, "explained": r.explained,
		"symbol":   func(name any) string { return symbols[fmt.Sprint(name)] },
		"split":    func(cell string) []string { return strings.Split(cell, "\n") },
		"pieces":   func(prose string) []string { return strings.Split(prose, "`") },
		"isOdd":    func(i int) bool { return i%2 == 1 },
		"statuses": func() []string { return statuses },
		"states":   func() []state { return states },
		"places":   r.placesOf(),
		"style":    func() template.CSS { return template.CSS(style) },
		"script":   func() template.JS { return template.JS(script) },
		"policy": func() string {
			return fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src '%s'; script-src '%s'", digest(style), digest(script))
		},
	}).Parse(unix(pageTemplate))
	if err != nil {
		return err
	}
	return page.Execute(out, r)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func safeLines(lines []string) string {
	all := make([]string, len(lines))
	for i, line := range lines {
		all[i] = safe(line)
	}
	return strings.Join(all, "\n")
}

// explained returns the catalogue's entry for each rule that has a finding.
func (r *Report) explained() (found []finding.Description) {
	for _, g := range grouped(r.Entries, func(e *entry) string { return string(e.Rule) }) {
		if rule, known := finding.Find(finding.Rule(g.key)); known {
			found = append(found, rule)
		}
	}
	return found
}

// placesOf returns a function that lists a finding's cells, as "3:forward", for the page to filter by.
func (r *Report) placesOf() func(*entry) string {
	places := map[*entry][]string{}
	for _, v := range r.Rows() {
		for _, e := range v.entries {
			places[e] = append(places[e], fmt.Sprintf("%d:%s", v.Number, v.columnOf(e)))
		}
	}
	return func(e *entry) string {
		return safeLines(places[e]) + when(len(places[e]) == 0, ":"+safe(string(e.Family())))
	}
}
