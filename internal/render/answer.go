package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// mostSentences bounds what the answer says of versions. Past it, the same is said in less detail.
const mostSentences = 6

// A sentence says what becomes of the saves of some versions.
type sentence struct{ status, text string }

// Answer returns the report's opening: which saves load, and whether the gate passes.
func (r *Report) Answer() string {
	var parts []string
	for _, s := range r.sentences() {
		parts = append(parts, s.text)
	}
	return joined(" ", append(parts, r.Verdict())...)
}

func (r *Report) sentences() []sentence {
	for _, fateOf := range []func(*row) fate{exactFate, roughFate} {
		var all []sentence
		for _, k := range r.Kinds {
			all = append(all, k.sentences(k.Rows, fateOf)...)
		}
		if len(all) <= mostSentences {
			return all
		}
	}
	return r.sentencesAcrossKinds()
}

func (k *kind) sentences(rows []*row, fateOf func(*row) fate) (all []sentence) {
	for _, g := range grouped(byStatus(rows), fateOf) {
		subject := k.savesFrom(g.items)
		if g.key.some {
			subject = "Some " + uncapitalised(subject)
		}
		all = append(all, sentence{string(g.items[0].Status), subject + " " + g.key.words + "."})
	}
	return all
}

func (r *Report) sentencesAcrossKinds() (all []sentence) {
	rows := r.Rows()
	for _, g := range grouped(byStatus(rows), roughFate) {
		var kinds []string
		for _, k := range grouped(g.items, func(v *row) string { return v.Kind }) {
			kinds = append(kinds, short(k.key, 40))
		}
		text := fmt.Sprintf("Saves from %d of the %d versions %s (%s).", len(g.items), len(rows), g.key.words, someOf(3, kinds))
		all = append(all, sentence{string(g.items[0].Status), text})
	}
	return all
}

func byStatus(rows []*row) []*row {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *row) int {
		return slices.Index(statuses, string(a.Status)) - slices.Index(statuses, string(b.Status))
	})
}

// Verdict says whether the gate passes, with all that a pass rests on.
func (r *Report) Verdict() string {
	errors := inState(r.Entries, isError)
	var families []string
	for _, g := range grouped(errors, (*entry).Family) {
		families = append(families, string(g.key))
	}
	subject := cmp.Or(when(r.ranGate(), "The gate"), "The fuzzing run")
	verdict := subject + " passes"
	if r.isIncomplete() {
		verdict = subject + " does not pass"
	}
	if len(errors) > 0 {
		verdict = fmt.Sprintf("%s fails with %s in the %s checks", subject, quantity(len(errors), "error"), someOf(8, families))
	}
	aside := listed(quantity(len(inState(r.Entries, isWarning)), "warning"), quantity(len(r.Known), "known error"), quantity(len(r.Waived), "waived finding"))
	return joined("; ",
		verdict+when(aside != "", ", leaving aside "+aside),
		when(len(r.Only) > 0, "only "+listed(r.Only...)+" checks were asked for"),
		when(r.Fuzz != nil && r.Fuzz.Interrupted && !r.isIncomplete(), "the search was interrupted"),
		when(r.isIncomplete(), "the run is incomplete: "+r.whyIncomplete()),
	) + "."
}

func (r *Report) whyIncomplete() string {
	var reasons []string
	for _, reason := range atMost(2, r.Incomplete) {
		reasons = append(reasons, short(strings.TrimSuffix(oneLine(reason), "."), 200))
	}
	return strings.Join(reasons, "; ")
}

// PatchNotes returns a paragraph for players. It says nothing of checks, and promises nothing that was not tested.
func (r *Report) PatchNotes() string {
	var parts []string
	for _, s := range r.sentences() {
		switch s.status {
		case loads:
			parts = append(parts, strings.Replace(s.text, " "+loadsUncompared, " load", 1))
		case losesData, refused, crashes:
			parts = append(parts, "Known issue: "+uncapitalised(s.text))
		default:
			parts = append(parts, s.text)
		}
	}
	return joined(" ", append(parts, r.mended()...)...)
}

// mended speaks of the versions that were broken in the baseline and now load.
func (r *Report) mended() (parts []string) {
	if r.baseline == nil || r.isIncomplete() {
		return nil
	}
	for _, k := range r.Kinds {
		rows := those(k.Rows, func(v *row) bool {
			before := r.baseline.row(v.Kind, v.Label)
			return before != nil && before.isBroken() && v.Status == loads && !v.isUncompared()
		})
		for _, s := range k.sentences(rows, func(*row) fate { return fate{words: "now load correctly"} }) {
			parts = append(parts, "Fixed: "+uncapitalised(s.text))
		}
	}
	return parts
}

func uncapitalised(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }
