package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// A document is a [Report], arranged for reading. What it and its parts export is for page.html.
type document struct {
	*Result
	// Tool is compatcheck's own version.
	Tool string

	Kinds []*kind
	// Entries holds every finding, the gravest first.
	Entries []*entry
	// Comparison is nil without a baseline.
	Comparison *comparison
	baseline   *document
}

// A kind is the versions of one kind of save, oldest first, with each hotfix after its parent.
type kind struct {
	Name string
	Rows []*row
}

// A row is a version, with the findings that show in it.
type row struct {
	Version
	Label   string
	Current bool
	// Number is its place in the result, which names it where a label cannot.
	Number  int
	entries []*entry
	// incomplete means that the run left work undone, which might have shown a fault in this version.
	incomplete bool
}

// A state is a finding's severity, or the reason why it does not count.
type state string

const (
	isError   state = "error"
	isWarning state = "warning"
	isKnown   state = "known"
	isWaived  state = "waived"
	isNote    state = "note"
)

// states is in order of gravity.
var states = []state{isError, isWarning, isKnown, isWaived, isNote}

func byGravity(a, b state) int { return slices.Index(states, a) - slices.Index(states, b) }

// An entry is a finding of any state.
type entry struct {
	finding.Finding
	State state
	// Save is the text of its save, if the result has that.
	Save string
	// New means that a baseline was given and does not have it.
	New bool
}

func (e *entry) isExcused() bool { return e.State == isKnown || e.State == isWaived }

// Versions returns every version that the finding shows in.
func (e *entry) Versions() []string {
	return nonEmpty(append([]string{e.Version}, e.AlsoVersions...)...)
}

func (r Report) document() *document {
	d := &document{Result: r.Result, Tool: r.Tool}
	d.addEntries(d.Findings, "")
	d.addEntries(d.Known, isKnown)
	d.addEntries(d.Waived, isWaived)
	slices.SortStableFunc(d.Entries, func(a, b *entry) int { return byGravity(a.State, b.State) })
	var rows []*row
	for i, v := range d.Versions {
		v.Checks = d.ChecksOf(v)
		rows = append(rows, &row{Version: v, Label: v.Version, Number: i, incomplete: d.isIncomplete()})
	}
	for _, g := range grouped(rows, func(v *row) string { return v.Kind }) {
		g.items[len(g.items)-1].Current = true
		d.Kinds = append(d.Kinds, &kind{Name: g.key, Rows: inLineage(g.items)})
	}
	for _, e := range d.Entries {
		for _, label := range e.Versions() {
			if row := d.row(e.Kind, label); row != nil {
				row.entries = append(row.entries, e)
			}
		}
	}
	if r.Baseline != nil {
		d.baseline = Report{Result: r.Baseline}.document()
		d.Comparison = d.compare()
	}
	return d
}

func (d *document) isIncomplete() bool { return len(d.Incomplete) > 0 }

func (d *document) addEntries(findings []finding.Finding, excuse state) {
	for _, f := range findings {
		d.Entries = append(d.Entries, &entry{Finding: f, State: cmp.Or(excuse, state(f.Severity)), Save: d.Saves[f.ID]})
	}
}

// inLineage moves each hotfix to follow its parent, so that "1.2 to 2.0" takes in what a reader expects.
func inLineage(rows []*row) []*row {
	var ordered []*row
	for _, v := range rows {
		at := len(ordered)
		if parent := slices.IndexFunc(ordered, func(o *row) bool { return o.Label == v.Parent }); parent >= 0 {
			at = parent + 1
			for at < len(ordered) && ordered[at].Parent != "" {
				at++
			}
		}
		ordered = slices.Insert(ordered, at, v)
	}
	return ordered
}

func (d *document) kind(name string) *kind {
	return first(d.Kinds, func(k *kind) bool { return k.Name == name })
}

func (d *document) row(kindName, label string) *row {
	if k := d.kind(kindName); k != nil {
		return first(k.Rows, func(v *row) bool { return v.Label == label })
	}
	return nil
}

func (d *document) rules() []finding.Rule {
	return distinct(d.Entries, func(e *entry) finding.Rule { return e.Rule })
}

// Rows returns the versions of every kind.
func (d *document) Rows() (rows []*row) {
	for _, k := range d.Kinds {
		rows = append(rows, k.Rows...)
	}
	return rows
}

// NewestFirst returns the versions as tables list them.
func (k *kind) NewestFirst() []*row {
	rows := slices.Clone(k.Rows)
	slices.Reverse(rows)
	return rows
}

// Name is the version's label, after its kind if it has one.
func (v *row) Name() string { return joined(" ", v.Kind, v.Label) }

func inState(entries []*entry, wanted ...state) []*entry {
	return those(entries, func(e *entry) bool { return slices.Contains(wanted, e.State) })
}

// A fact is a labelled part of a finding.
type fact struct {
	Label string
	Lines []string
	// Prose is in sentences. The rest is shown as it is, in a fixed width.
	Prose bool
}

// block returns a fact that is shown as it is. One without lines is left out.
func block(label string, lines []string) fact { return fact{Label: label, Lines: lines} }

func inline(label, text string) fact { return block(label, nonEmpty(text)) }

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
	return filled(inline("Saved", e.Saved), inline("Expected", e.Expected), inline("Loaded", e.Loaded))
}

// Facts returns all else that it takes to act on the finding.
func (e *entry) Facts() []fact {
	return filled(
		inline("At", keyedPlace(e.Finding)),
		inline("File", e.File),
		inline("Found at", e.FoundAt),
		block("Needs", atMost(8, e.Needs)),
		block("Play", atMost(40, e.Steps)),
		fact{Label: "Versions", Lines: nonEmpty(when(len(e.AlsoVersions) > 0, joined(", ", atMost(12, e.Versions())...))), Prose: true},
		block("Also at", atMost(8, e.AlsoPaths)),
		block("Output", excerpt(e.Output, 8, 8, 200)),
		fact{Label: "Fix", Lines: termtext.Lines(e.Fix), Prose: true},
		inline("If meant", declaration(e.Finding)),
		fact{Label: "Excused", Lines: nonEmpty(when(e.isExcused(), e.excuse())), Prose: true},
		inline("Source", e.Source),
		inline("Save", e.Input+when(e.Input != "" && e.InputSize > 0, " ("+size(int64(e.InputSize))+")")),
		block("Contents", atMost(60, termtext.Lines(e.Save))),
		inline("Replay", e.Replay),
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
