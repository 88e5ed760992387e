// Package render turns a result into the release report, in every format.
//
// It judges nothing. Text in a result may come from a save or a game, so each
// format passes all of it through one function that keeps it text.
package render

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
)

// A Report is a result, arranged for reading.
type Report struct {
	*reports.Result
	// Tool is compatcheck's own version.
	Tool string

	Kinds []*kind
	// Entries holds every finding, the gravest first.
	Entries []*entry
	// Comparison is nil without a baseline.
	Comparison *comparison
	baseline   *Report
}

// A kind is the versions of one kind of save, oldest first, with each hotfix after its parent.
type kind struct {
	Name string
	Rows []*row
}

// A row is a version, with the findings that show in it.
type row struct {
	reports.Version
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

// New arranges a result. The baseline, an earlier release's result, may be nil.
func New(result, baseline *reports.Result) *Report {
	r := &Report{Result: result}
	r.addEntries(result.Findings, "")
	r.addEntries(result.Known, isKnown)
	r.addEntries(result.Waived, isWaived)
	slices.SortStableFunc(r.Entries, func(a, b *entry) int { return slices.Index(states, a.State) - slices.Index(states, b.State) })
	for i, v := range result.Versions {
		r.addRow(i, v)
	}
	for _, k := range r.Kinds {
		k.Rows[len(k.Rows)-1].Current = true
		k.Rows = inLineage(k.Rows)
	}
	for _, e := range r.Entries {
		for _, label := range e.Versions() {
			if row := r.row(e.Kind, label); row != nil {
				row.entries = append(row.entries, e)
			}
		}
	}
	if baseline != nil {
		r.baseline = New(baseline, nil)
		r.Comparison = r.compare()
	}
	return r
}

func (r *Report) isIncomplete() bool { return len(r.Incomplete) > 0 }

// HasErrors reports whether a finding fails the gate. An incomplete run may have none, and is still not OK.
func (r *Report) HasErrors() bool { return len(inState(r.Entries, isError)) > 0 }

func (r *Report) addEntries(findings []finding.Finding, excuse state) {
	for _, f := range findings {
		r.Entries = append(r.Entries, &entry{Finding: f, State: cmp.Or(excuse, state(f.Severity)), Save: r.Saves[f.ID]})
	}
}

func (r *Report) addRow(number int, v reports.Version) {
	k := r.kind(v.Kind)
	if k == nil {
		k = &kind{Name: v.Kind}
		r.Kinds = append(r.Kinds, k)
	}
	v.Checks = results.Checks(r.Result, v)
	k.Rows = append(k.Rows, &row{Version: v, Label: v.Version, Number: number, incomplete: r.isIncomplete()})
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

func (r *Report) kind(name string) *kind {
	return first(r.Kinds, func(k *kind) bool { return k.Name == name })
}

func (r *Report) row(kindName, label string) *row {
	if k := r.kind(kindName); k != nil {
		return first(k.Rows, func(v *row) bool { return v.Label == label })
	}
	return nil
}

// Rows returns the versions of every kind.
func (r *Report) Rows() (rows []*row) {
	for _, k := range r.Kinds {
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

func first[T any](list []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i]
	}
	return nil
}

func those[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

func inState(entries []*entry, wanted ...state) []*entry {
	return those(entries, func(e *entry) bool { return slices.Contains(wanted, e.State) })
}
