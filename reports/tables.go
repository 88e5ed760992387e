package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// A table is a section of the report that text, Markdown and HTML show alike.
type table struct {
	Title, Lead string
	Head        []string
	Rows        [][]string
}

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// compact drops the columns that are empty.
func (t table) compact() table {
	for i := range slices.Backward(t.Head) {
		if !slices.ContainsFunc(t.Rows, func(cells []string) bool { return cells[i] != "" }) {
			t.Head = slices.Delete(t.Head, i, i+1)
			t.Rows = each(t.Rows, func(cells []string) []string { return slices.Delete(cells, i, i+1) })
		}
	}
	return t
}

// Tables returns the sections after the matrix that have something to say.
func (d *document) Tables() []table {
	all := slices.Concat([]table{d.undone(), d.sinceBaseline()}, d.builds(), []table{d.changes(), d.gaps(), d.unreached(), d.excused(), d.effort(), d.costs()})
	return each(those(all, func(t table) bool { return len(t.Rows) > 0 }), table.compact)
}

func (d *document) undone() table {
	rows := each(d.Incomplete, func(reason string) []string { return []string{oneLine(reason)} })
	return table{Title: "The run is incomplete", Lead: "Each status and count is only of the part that ran.", Head: []string{"Why"}, Rows: rows}
}

func (d *document) sinceBaseline() table {
	t := table{Title: "Since " + cmp.Or(d.Since, "the baseline"), Head: []string{"Change", "What"}}
	if d.Comparison == nil {
		return t
	}
	add := func(change string, sentences []string) {
		for _, sentence := range atMost(50, sentences) {
			t.add(change, sentence)
		}
	}
	add("worse", d.Comparison.Worse)
	add("better", d.Comparison.Better)
	add("other", d.Comparison.Other)
	if len(t.Rows) == 0 {
		t.add("none", "No version's status and no finding differs.")
	}
	return t
}

func (d *document) builds() (tables []table) {
	for _, k := range d.Kinds {
		builds := those(d.Builds, func(b Build) bool { return b.Kind == k.Name })
		if len(builds) == 0 {
			continue
		}
		t := table{Title: joined(": ", "Versions by build", k.Name), Lead: "An old build is given one save of each version."}
		t.Head = slices.Concat([]string{"Save version"}, each(builds, func(b Build) string { return b.Name }), []string{"today"})
		for _, v := range k.NewestFirst() {
			cells := []string{v.Label}
			for _, b := range builds {
				status := "-"
				if i := slices.IndexFunc(b.Saves, func(s BuildVerdict) bool { return s.Version == v.Label }); i >= 0 {
					status = string(b.Saves[i].Status)
				}
				cells = append(cells, status)
			}
			t.add(append(cells, string(v.Status))...)
		}
		tables = append(tables, t)
	}
	return tables
}

func (d *document) changes() table {
	t := table{Title: "What changed in each version", Head: []string{"Version", "Changes"}}
	for _, k := range d.Kinds {
		for _, v := range those(k.NewestFirst(), func(v *row) bool { return len(v.Changes) > 0 }) {
			t.add(v.Name(), strings.Join(atMost(12, v.Changes), "\n"))
		}
	}
	return t
}

// labelled names versions of a kind as ranges, or one by one if the result does not have them all.
func (d *document) labelled(kindName string, labels []string) string {
	rows := each(labels, func(label string) *row { return d.row(kindName, label) })
	if len(rows) == 0 || slices.Contains(rows, nil) {
		return joined(", ", labels...)
	}
	return d.kind(kindName).spans(rows)
}

func (d *document) gaps() table {
	t := table{Title: "Skipped or untested", Head: []string{"Kind", "Check", "Versions", "Why"}}
	for _, k := range d.Kinds {
		if rows := those(k.Rows, func(v *row) bool { return v.Status == finding.StatusUntested }); len(rows) > 0 {
			t.add(k.Name, "untested", k.spans(rows), "no save was put through the game's loader and judged")
		}
	}
	for _, g := range skipsByCause(d.Skipped, d.labelled) {
		t.add(g.Kind, g.Check, g.Version, g.Reason)
	}
	for _, k := range d.Kinds {
		missing := those(k.Rows, (*row).hasMissed)
		for _, g := range grouped(missing, func(v *row) string { return strings.Join(atMost(3, v.Coverage.Missed), "; ") }) {
			t.add(k.Name, "not covered", k.spans(g.items), g.key)
		}
	}
	return t
}

func (d *document) excused() table {
	t := table{Title: "Waived or known", Lead: "These still happen to players, and do not fail the gate.", Head: []string{"Kind", "Rule", "Versions", "Path", "Why"}}
	for _, e := range inState(d.Entries, isKnown, isWaived) {
		t.add(e.Kind, string(e.Rule), d.labelled(e.Kind, e.Versions()), cmp.Or(e.At, e.Path), e.excuse())
	}
	return t
}

func (d *document) effort() table {
	t := table{Title: "Damaged saves and fuzzing", Head: []string{"Kind", "Search", "Tried"}}
	for _, h := range d.Hostile {
		t.add(h.Kind, "hostile", fmt.Sprintf("%d of %d mutations, of which %d were refused", h.Mutations.Covered, h.Mutations.Total, h.Refused))
	}
	if d.Fuzz != nil {
		for _, f := range d.Fuzz.Fuzzers {
			t.add(f.Kind, "fuzz: "+f.Name, fmt.Sprintf("%d executions in %.1f s", f.Executions, f.Seconds))
		}
	}
	return t
}

func (d *document) costs() table {
	t := table{
		Title: "Load time and save size", Lead: "Of the saves that loaded, most of them generated. A time is to load and save again, and for a command to start.",
		Head: []string{"Version", "Saves", "Median time", "p99 time", "Median size", "p99 size", "Baseline's medians"},
	}
	for _, k := range d.Kinds {
		for _, v := range those(k.NewestFirst(), func(v *row) bool { return v.Measured != nil }) {
			m := v.Measured
			t.add(v.Name(), fmt.Sprint(m.Saves), duration(m.LoadMicros.Median), duration(m.LoadMicros.P99), size(m.SaveBytes.Median), size(m.SaveBytes.P99), d.costBefore(v))
		}
	}
	return t
}

func (d *document) costBefore(v *row) string {
	if d.baseline != nil {
		if before := d.baseline.row(v.Kind, v.Label); before != nil && before.Measured != nil {
			return duration(before.Measured.LoadMicros.Median) + ", " + size(before.Measured.SaveBytes.Median)
		}
	}
	return ""
}

// A cell is what one family of checks made of one version.
type cell struct {
	Family  finding.Family
	Cases   int
	ran     bool
	entries []*entry
}

// Families returns the matrix's columns: those that ran, or that have a finding.
func (d *document) Families() []finding.Family {
	names := each(finding.Families(), func(family finding.FamilyDescription) finding.Family { return family.Name })
	rows := d.Rows()
	return those(append(names, fuzzFamily), func(family finding.Family) bool {
		return slices.ContainsFunc(rows, func(v *row) bool { return d.cell(v, family).Mark() != notRun })
	})
}

// Cells returns a version's row of the matrix.
func (d *document) Cells(v *row, families []finding.Family) []cell {
	return each(families, func(family finding.Family) cell { return d.cell(v, family) })
}

func (d *document) cell(v *row, family finding.Family) cell {
	c := cell{Family: family, Cases: v.Checks[family], entries: those(v.entries, func(e *entry) bool { return v.columnOf(e) == family })}
	c.ran = c.Cases > 0 || (family == finding.Schema && v.Status != finding.StatusUnsupported && d.readHistory())
	return c
}

// ranGate is false for a search that came with none of the gate's cases.
func (d *document) ranGate() bool {
	return d.Fuzz == nil || slices.ContainsFunc(d.Versions, Version.hasGateCases)
}

func (v Version) hasGateCases() bool {
	return v.Checks[finding.RoundTrip]+v.Checks[finding.Forward] > 0
}

// readHistory reports whether the static rules ran, which a search leaves to the gate.
func (d *document) readHistory() bool {
	return d.ranGate() && (len(d.Only) == 0 || slices.Contains(d.Only, finding.Schema))
}

// columnOf puts a finding under the check that met it in this version. One cause is
// named after one version alone, so today's roundtrip/lost stands for an old save's forward/lost.
func (v *row) columnOf(e *entry) finding.Family {
	onlyFuzzed := len(v.Checks) == 1 && v.Checks[fuzzFamily] > 0
	loadedAsOld := !v.Current && v.Checks[finding.Forward] > 0
	metInOwnRoundTrip := e.Version == v.Label && v.Checks[finding.RoundTrip] > 0
	switch family := e.Family(); {
	case family != finding.Schema && onlyFuzzed:
		return fuzzFamily
	case family == finding.RoundTrip && loadedAsOld && !metInOwnRoundTrip:
		return finding.Forward
	default:
		return family
	}
}

// The marks of a cell that has no finding to show.
const (
	passed state = "pass"
	notRun state = "none"
)

// Mark is the gravest state among the cell's findings, or else pass or none.
func (c cell) Mark() state {
	switch {
	case len(c.entries) > 0 && c.entries[0].State != isNote:
		return c.entries[0].State
	case c.ran:
		return passed
	}
	return notRun
}

// Count is the number of findings that bear the cell's mark.
func (c cell) Count() int { return len(inState(c.entries, c.Mark())) }

func (c cell) String() string {
	cases := when(c.Cases > 0, fmt.Sprintf("(%d)", c.Cases))
	switch mark := c.Mark(); mark {
	case notRun:
		return "-"
	case passed:
		return joined(" ", "ok", cases)
	case isError, isWarning:
		return joined(" ", counted(c.Count(), string(mark)), cases)
	default:
		return joined(" ", fmt.Sprint(c.Count()), string(mark), cases)
	}
}

// Covered says how much of the version's schema its saves reached.
func (v *row) Covered() string {
	c := cmp.Or(v.Coverage, &Coverage{})
	part := func(count Count, noun string) string { return when(count.Total > 0, share(count)+" "+noun) }
	return joined(", ", part(c.Fields, "fields"), part(c.Choices, "choices"), part(c.Edges, "edges"), counted(v.StoredSaves, "stored save"), v.Note)
}

func (d *document) matrix() table {
	families := d.Families()
	t := table{Title: "Versions by check", Lead: "A number in brackets is of cases run; - means that the check did not run."}
	t.Head = slices.Concat([]string{"Version", "Status"}, familyNames(families), []string{"Covered"})
	for _, k := range d.Kinds {
		for _, v := range k.NewestFirst() {
			head := []string{v.Name() + when(v.Parent != "", " (hotfix of "+v.Parent+")"), string(v.Status)}
			t.add(slices.Concat(head, each(d.Cells(v, families), cell.String), []string{v.Covered()})...)
		}
	}
	return t.compact()
}
