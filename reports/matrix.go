package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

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
			line := []string{v.Name() + when(v.Parent != "", " (hotfix of "+v.Parent+")"), string(v.Status)}
			for _, c := range d.Cells(v, families) {
				line = append(line, c.String())
			}
			t.Rows = append(t.Rows, append(line, v.Covered()))
		}
	}
	return t.compact()
}
