package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// mostSentences bounds what the answer says of versions. Past it, the same is said in less detail.
const mostSentences = 6

// A sentence says what becomes of the saves of some versions.
type sentence struct {
	status finding.Status
	// text has no full stop, as the caveat may follow it.
	text, caveat string
}

// Answer returns the report's opening: which saves load, and whether the gate passes.
func (d *document) Answer() string {
	parts := each(d.sentences(), func(s sentence) string { return s.text + s.caveat + "." })
	return joined(" ", append(parts, d.Verdict())...)
}

func (d *document) sentences() []sentence {
	for _, outcomeOf := range []func(*row) outcome{exactOutcome, roughOutcome} {
		var all []sentence
		for _, k := range d.Kinds {
			all = append(all, k.sentences(k.Rows, outcomeOf)...)
		}
		if len(all) <= mostSentences {
			return all
		}
	}
	return d.sentencesAcrossKinds()
}

func (k *kind) sentences(rows []*row, outcomeOf func(*row) outcome) (all []sentence) {
	for _, g := range grouped(byStatus(rows), outcomeOf) {
		subject := k.savesFrom(g.items)
		if g.key.some {
			subject = "Some " + uncapitalised(subject)
		}
		all = append(all, sentence{g.items[0].Status, subject + " " + g.key.words, g.key.caveat})
	}
	return all
}

func (d *document) sentencesAcrossKinds() (all []sentence) {
	rows := d.Rows()
	for _, g := range grouped(byStatus(rows), roughOutcome) {
		kinds := each(distinct(g.items, func(v *row) string { return v.Kind }), func(kind string) string { return short(kind, 40) })
		text := fmt.Sprintf("Saves from %d of the %d versions %s (%s)", len(g.items), len(rows), g.key.words, someOf(3, kinds))
		all = append(all, sentence{status: g.items[0].Status, text: text})
	}
	return all
}

func byStatus(rows []*row) []*row {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *row) int {
		return slices.Index(asListed, a.Status) - slices.Index(asListed, b.Status)
	})
}

// Verdict says whether the gate passes, with all that a pass rests on.
func (d *document) Verdict() string {
	errors := inState(d.Entries, isError)
	families := familyNames(distinct(errors, (*entry).Family))
	subject := cmp.Or(when(d.ranGate(), "The gate"), "The fuzzing run")
	verdict := subject + " passes"
	if d.isIncomplete() {
		verdict = subject + " does not pass"
	}
	if len(errors) > 0 {
		verdict = fmt.Sprintf("%s fails with %s in the %s checks", subject, counted(len(errors), "error"), someOf(8, families))
	}
	aside := listed(counted(len(inState(d.Entries, isWarning)), "warning"), counted(len(d.Known), "known error"), counted(len(d.Waived), "waived finding"))
	return joined("; ",
		verdict+when(aside != "", ", leaving aside "+aside),
		when(len(d.Only) > 0, "only "+listed(familyNames(d.Only)...)+" checks were asked for"),
		when(d.Fuzz != nil && d.Fuzz.Interrupted && !d.isIncomplete(), "the search was interrupted"),
		when(d.isIncomplete(), "the run is incomplete: "+d.whyIncomplete()),
	) + "."
}

func (d *document) whyIncomplete() string {
	asClause := func(reason string) string { return short(strings.TrimSuffix(oneLine(reason), "."), 200) }
	return strings.Join(each(atMost(2, d.Incomplete), asClause), "; ")
}

// PatchNotes returns a paragraph for players. It says nothing of checks, and promises nothing that was not tested.
func (d *document) PatchNotes() string {
	var parts []string
	for _, s := range d.sentences() {
		if isBroken(s.status) {
			s.text = "Known issue: " + uncapitalised(s.text)
		}
		parts = append(parts, s.text+".")
	}
	return joined(" ", append(parts, d.mended()...)...)
}

// mended speaks of the versions that were broken in the baseline and now load.
func (d *document) mended() (parts []string) {
	if d.baseline == nil || d.isIncomplete() {
		return nil
	}
	for _, k := range d.Kinds {
		rows := those(k.Rows, func(v *row) bool {
			before := d.baseline.row(v.Kind, v.Label)
			return before != nil && isBroken(before.Status) && v.Status == finding.StatusLoads && !v.isUncompared()
		})
		for _, s := range k.sentences(rows, func(*row) outcome { return outcome{words: "now load correctly"} }) {
			parts = append(parts, "Fixed: "+uncapitalised(s.text)+".")
		}
	}
	return parts
}

func uncapitalised(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }
