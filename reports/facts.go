package reports

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
)

// A fact is a labelled part of a finding.
type fact struct {
	Label string
	Lines []string
	// Prose is in sentences. The rest is shown as it is, in a fixed width.
	Prose bool
}

// Title names a finding in one line.
func (e *entry) Title() string {
	return joined(" ", string(e.Rule), when(e.Path != "", "at "+e.Path), when(e.Version != "", "in "+joined(" ", e.Kind, "version", e.Version)))
}

func (e *entry) excuse() string {
	if e.State == isKnown {
		return "known, from `check --update-baseline`"
	}
	return "waived: " + oneLine(e.Waiver)
}

// Values returns those of saved, expected and loaded that the finding has.
func (e *entry) Values() []fact {
	return filled(fact{Label: "Saved", Lines: nonEmpty(e.Saved)}, fact{Label: "Expected", Lines: nonEmpty(e.Expected)}, fact{Label: "Loaded", Lines: nonEmpty(e.Loaded)})
}

// Facts returns all else that it takes to act on the finding.
func (e *entry) Facts() []fact {
	return filled(
		fact{Label: "At", Lines: nonEmpty(keyedPlace(e.Finding))},
		fact{Label: "File", Lines: nonEmpty(e.File)},
		fact{Label: "Found at", Lines: nonEmpty(e.FoundAt)},
		fact{Label: "Needs", Lines: atMost(8, e.Needs)},
		fact{Label: "Play", Lines: atMost(40, e.Steps)},
		fact{Label: "Versions", Lines: nonEmpty(when(len(e.AlsoVersions) > 0, joined(", ", atMost(12, e.Versions())...))), Prose: true},
		fact{Label: "Also at", Lines: atMost(8, e.AlsoPaths)},
		fact{Label: "Output", Lines: excerpt(e.Output, 8, 8, 200)},
		fact{Label: "Fix", Lines: termtext.Lines(e.Fix), Prose: true},
		fact{Label: "If meant", Lines: nonEmpty(declaration(e.Finding))},
		fact{Label: "Excused", Lines: nonEmpty(when(e.isExcused(), e.excuse())), Prose: true},
		fact{Label: "Source", Lines: nonEmpty(e.Source)},
		fact{Label: "Save", Lines: nonEmpty(e.Input + when(e.Input != "" && e.InputSize > 0, " ("+size(int64(e.InputSize))+")"))},
		fact{Label: "Contents", Lines: atMost(60, termtext.Lines(e.Save))},
		fact{Label: "Replay", Lines: nonEmpty(e.Replay)},
	)
}

func filled(facts ...fact) []fact { return those(facts, func(f fact) bool { return len(f.Lines) > 0 }) }

// plainLines is the finding below its title, for the formats that have no layout.
func (e *entry) plainLines() []string {
	lines := termtext.Lines(e.Message)
	for _, f := range slices.Concat(e.Values(), e.Facts()) {
		for _, line := range f.Lines {
			lines = append(lines, fmt.Sprintf("%-8s  %s", f.Label, line))
			f.Label = "" // only the first line has it
		}
	}
	return each(lines, safe)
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
