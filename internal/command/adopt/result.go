package adopt

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
)

// A Result says what Init did.
type Result struct {
	OK       bool           `json:"ok"`
	Format   string         `json:"format,omitempty"`
	Stamp    string         `json:"stamp,omitempty"`
	Adapter  string         `json:"adapter,omitempty"` // its file
	Versions []Version      `json:"versions"`
	Written  []string       `json:"written"` // slash paths under the project's folder
	Renames  []infer.Rename `json:"renames"`
	Skipped  []samples.Skip `json:"skipped"`
	Notes    []string       `json:"notes"`
	Next     []string       `json:"next"`

	goTest string
	jobs   []string // the CI files among those written
}

// A Version is one folder of the new history.
type Version struct {
	Label  string `json:"version"`
	Schema string `json:"schema,omitempty"` // its file, or "" if the saves are opaque
	Saves  int    `json:"saves"`
}

func (p *project) nextSteps() []string {
	steps := p.goSteps
	switch {
	case len(p.Paths) == 0 && p.Go != "":
		return append(steps, "Run: compatcheck check", "Before the version ships, run: compatcheck freeze")
	case len(p.Paths) == 0:
		steps = append(steps, "Describe your save in "+p.result.Versions[0].Schema+".")
	case !p.hasTarget() && slices.ContainsFunc(p.result.Versions, func(v Version) bool { return v.Schema != "" }):
		steps = append(steps, "Read the schemas, and correct what the samples could not show.")
	}
	if !p.hasTarget() {
		steps = append(steps, "Add a target to "+configName+", so that the game's own loader is tested.")
	}
	if p.Adapter != "" {
		steps = append(steps, p.adapterSteps(len(p.Resave) == 0)...)
	}
	steps = append(steps, "Run: compatcheck check")
	if p.hasTarget() && len(p.Paths) > 0 {
		steps = append(steps, "Then say which losses are meant, and record the rest: compatcheck review")
	}
	return steps
}

// WriteText writes what was made, what was passed over, and what to do next.
func (r *Result) WriteText(w io.Writer) error {
	var text strings.Builder
	section := func(title string, lines []string) {
		if len(lines) == 0 {
			return
		}
		text.WriteString("\n" + title + "\n")
		for _, line := range lines {
			text.WriteString("  " + termtext.Safe(line) + "\n")
		}
	}
	section("Wrote", r.writtenLines())
	section("Skipped", r.skippedLines())
	section("Likely renames. To confirm one, add its line where the schema's comment is", r.renameLines())
	section("Notes", r.Notes)
	section("Next", r.Next)
	_, err := io.WriteString(w, strings.TrimPrefix(text.String(), "\n"))
	return err
}

func (r *Result) writtenLines() []string {
	var facts []string
	if r.Format != "" {
		facts = append(facts, "format "+r.Format)
	}
	if len(r.Versions) > 0 {
		facts = append(facts, "stamp "+cmp.Or(r.Stamp, "not found"))
	}
	var rows [][2]string
	if slices.Contains(r.Written, configName) {
		rows = append(rows, [2]string{configName, strings.Join(facts, ", ")})
	}
	if r.Adapter != "" {
		rows = append(rows, [2]string{r.Adapter, "the adapter"})
	}
	if r.goTest != "" {
		rows = append(rows, [2]string{r.goTest, "the test"})
	}
	for _, v := range r.Versions {
		rows = append(rows, [2]string{path.Join(historyFolder, v.Label) + "/", v.contents(r.Format)})
	}
	for _, name := range r.jobs {
		rows = append(rows, [2]string{name})
	}
	width := 0
	for _, row := range rows {
		width = max(width, termtext.Width(row[0]))
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.TrimSpace(row[0] + strings.Repeat(" ", width-termtext.Width(row[0])+2) + row[1])
	}
	return lines
}

func (v Version) contents(format string) string {
	saves := fmt.Sprintf("%d saves", v.Saves)
	if v.Saves == 1 {
		saves = "1 save"
	}
	switch {
	case v.Saves == 0:
		return "a starter schema"
	case v.Schema == "" && registry.Named(format).Engine.NoSchema:
		return strings.Replace(saves, "save", "file", 1) + " for the engine's own rules to judge"
	case v.Schema == "":
		return saves + " and no schema, as the format does not describe itself"
	}
	return "schema.yaml and " + saves
}

func (r *Result) skippedLines() (lines []string) {
	const mostListed = 20
	for _, skip := range r.Skipped[:min(len(r.Skipped), mostListed)] {
		lines = append(lines, skip.File+": "+skip.Cause)
	}
	if more := len(r.Skipped) - mostListed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --output json lists", more))
	}
	return lines
}

func (r *Result) renameLines() (lines []string) {
	for _, rename := range r.Renames {
		lines = append(lines, fmt.Sprintf("%s  %s  %s %q is now %q  (%s)",
			rename.Version, cmp.Or(rename.Path, "/"), rename.What, rename.From, rename.To, rename.Line))
	}
	return lines
}
