package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

// A cell is what one family of checks made of one version.
type cell struct {
	Family  string
	Cases   int
	ran     bool
	entries []*entry
}

// Families returns the matrix's columns: those that ran, or that have a finding.
func (r *Report) Families() []string {
	var names []string
	for _, family := range finding.Families() {
		names = append(names, string(family.Name))
	}
	rows := r.Rows()
	return those(append(names, "fuzz"), func(family string) bool {
		return slices.ContainsFunc(rows, func(v *row) bool { return r.cell(v, family).Mark() != "none" })
	})
}

// Cells returns a version's row of the matrix.
func (r *Report) Cells(v *row, families []string) (cells []cell) {
	for _, family := range families {
		cells = append(cells, r.cell(v, family))
	}
	return cells
}

func (r *Report) cell(v *row, family string) cell {
	c := cell{Family: family, Cases: v.Checks[family], entries: those(v.entries, func(e *entry) bool { return v.columnOf(e) == family })}
	c.ran = c.Cases > 0 || (family == "schema" && v.Status != unsupported && r.readHistory())
	return c
}

// ranGate is false for a search that came with none of the gate's cases.
func (r *Report) ranGate() bool {
	return r.Fuzz == nil || slices.ContainsFunc(r.Versions, func(v reports.Version) bool { return v.Checks["roundtrip"]+v.Checks["forward"] > 0 })
}

// readHistory reports whether the static rules ran, which a search leaves to the gate.
func (r *Report) readHistory() bool {
	return r.ranGate() && (len(r.Only) == 0 || slices.Contains(r.Only, "schema"))
}

// columnOf puts a finding under the check that met it in this version. One cause is
// named after one version alone, so today's roundtrip/lost stands for an old save's forward/lost.
func (v *row) columnOf(e *entry) string {
	switch family := e.Family(); {
	case family != "schema" && len(v.Checks) == 1 && v.Checks["fuzz"] > 0:
		return "fuzz"
	case family == "roundtrip" && !v.Current && v.Checks["forward"] > 0 && (e.Version != v.Label || v.Checks[string(family)] == 0):
		return "forward"
	default:
		return string(family)
	}
}

// Mark is the gravest state among the cell's findings, or else pass or none.
func (c cell) Mark() string {
	switch {
	case len(c.entries) > 0 && c.entries[0].State != isNote:
		return string(c.entries[0].State)
	case c.ran:
		return "pass"
	}
	return "none"
}

// Count is the number of findings that bear the cell's mark.
func (c cell) Count() int { return len(inState(c.entries, state(c.Mark()))) }

func (c cell) String() string {
	cases := when(c.Cases > 0, fmt.Sprintf("(%d)", c.Cases))
	switch mark := c.Mark(); state(mark) {
	case "none":
		return "-"
	case "pass":
		return joined(" ", "ok", cases)
	case isError, isWarning:
		return joined(" ", quantity(c.Count(), mark), cases)
	default:
		return joined(" ", fmt.Sprint(c.Count()), mark, cases)
	}
}

// Covered says how much of the version's schema its saves reached.
func (v *row) Covered() string {
	c := cmp.Or(v.Coverage, &reports.Coverage{})
	part := func(count reports.Count, noun string) string { return when(count.Total > 0, share(count)+" "+noun) }
	return joined(", ", part(c.Fields, "fields"), part(c.Choices, "choices"), part(c.Edges, "edges"), quantity(v.StoredSaves, "stored save"), v.Note)
}

func (r *Report) matrix() table {
	families := r.Families()
	t := table{Title: "Versions by check", Lead: "A number in brackets is of cases run; - means that the check did not run."}
	t.Head = slices.Concat([]string{"Version", "Status"}, families, []string{"Covered"})
	for _, k := range r.Kinds {
		for _, v := range k.NewestFirst() {
			line := []string{v.Name() + when(v.Parent != "", " (hotfix of "+v.Parent+")"), string(v.Status)}
			for _, c := range r.Cells(v, families) {
				line = append(line, c.String())
			}
			t.Rows = append(t.Rows, append(line, v.Covered()))
		}
	}
	return t.compact()
}
