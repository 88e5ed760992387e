package reports

import (
	"cmp"
	"slices"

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
	for i, v := range d.Versions {
		d.addRow(i, v)
	}
	for _, k := range d.Kinds {
		k.Rows[len(k.Rows)-1].Current = true
		k.Rows = inLineage(k.Rows)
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

func (d *document) addRow(number int, v Version) {
	k := d.kind(v.Kind)
	if k == nil {
		k = &kind{Name: v.Kind}
		d.Kinds = append(d.Kinds, k)
	}
	v.Checks = d.ChecksOf(v)
	k.Rows = append(k.Rows, &row{Version: v, Label: v.Version, Number: number, incomplete: d.isIncomplete()})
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
