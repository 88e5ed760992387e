package reports

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// An Impact says how a version's trace differs from what it was at the base of a change.
type Impact struct {
	Changes []PlaceChange `json:"changes"`
	// NotCompared is the reason, if the base gave nothing to compare with.
	NotCompared string `json:"notCompared,omitempty"`
}

// A PlaceChange is a place that has a new fate, or that a load now gives another value.
type PlaceChange struct {
	Path string `json:"path"`
	// Fate and To are today's, if they are new. Before is then the base's, in words.
	Fate Fate   `json:"fate,omitempty"`
	To   string `json:"to,omitempty"`
	// WentTo is where the base moved or converted the place to. A finding against a schema is at that path.
	WentTo string `json:"wentTo,omitempty"`
	// When is the change to a real save that shows another value, if it takes one.
	When   string `json:"when,omitempty"`
	Before string `json:"before"`
	After  string `json:"after,omitempty"`
	// Recorded means that today's record of the trace has it.
	Recorded bool `json:"recorded"`
}

const impactTitle = "What this change does to old saves"

// An effect is a line of that section, which any number of versions may share.
type effect struct {
	kind, place, before, now, verdict string
	fate                              Fate
	places                            int
}

// byWeight lists the fates that a change can bring, the gravest first. "" stands for another value.
var byWeight = []Fate{lost, "unchecked", "recomputed", "converted", "", moved, kept}

func (d *document) effects() []group[effect, *row] {
	var all []group[effect, *row]
	index := map[effect]int{}
	for _, v := range d.Rows() {
		for _, e := range v.effects() {
			if _, isListed := index[e]; !isListed {
				index[e] = len(all)
				all = append(all, group[effect, *row]{key: e})
			}
			all[index[e]].items = append(all[index[e]].items, v)
		}
	}
	slices.SortStableFunc(all, func(a, b group[effect, *row]) int {
		return slices.Index(byWeight, a.key.fate) - slices.Index(byWeight, b.key.fate)
	})
	return all
}

func (v *row) effects() (effects []effect) {
	if v.Impact == nil {
		return nil
	}
	fates := map[string]PlaceChange{}
	for _, c := range v.Impact.Changes {
		if c.Fate != "" {
			fates[c.Path] = c
			continue
		}
		place := joined(", when ", c.Path, strings.Replace(c.When, c.Path+" is ", "it is ", 1))
		effects = append(effects, effect{kind: v.Kind, place: place, before: c.Before, now: c.After, verdict: v.verdictOn(c), places: 1})
	}
	// The places that fare as before are folded too, so that a subtree is named only if all of it has changed.
	places := each(v.Places, func(p Place) Place {
		c, hasChanged := fates[p.Path]
		return Place{Path: p.Path, Fate: c.Fate, To: c.To, Why: when(hasChanged, c.Before+"\x00"+v.verdictOn(c))}
	})
	for _, s := range those(foldedBelow("", places), func(s subtree) bool { return s.Fate != "" }) {
		before, verdict, _ := strings.Cut(s.Why, "\x00")
		place := joined(" ", s.Label(), when(s.Count > 1, "("+counted(s.Count, "place")+")"))
		effects = append(effects, effect{v.Kind, place, before, joined(" to ", string(s.Fate), s.To), verdict, s.Fate, s.Count})
	}
	return effects
}

// findingsOn returns those that are about a change.
func (v *row) findingsOn(c PlaceChange) []*entry {
	isAt := func(place string) bool {
		isWithin := func(own string) bool { return strings.HasPrefix(own+"/", place+"/") }
		return place != "" && slices.ContainsFunc([]string{c.Path, c.To, c.WentTo}, isWithin)
	}
	return those(v.entries, func(e *entry) bool { return e.isOfValue() && (isAt(e.Path) || slices.ContainsFunc(e.AlsoPaths, isAt)) })
}

// verdictOn says what the gate makes of a change.
func (v *row) verdictOn(c PlaceChange) string {
	about := v.findingsOn(c)
	// A loss says more than that the record differs.
	e := cmp.Or(first(about, (*entry).isOpenLoss), first(about, func(*entry) bool { return true }))
	switch {
	case e != nil && e.State == isError:
		return "fails: " + e.ID
	case e != nil && e.isExcused():
		return e.excuse()
	}
	return when(c.Recorded, "recorded")
}

// isOfValue reports whether a finding is about what a load does with a value, which is what a review settles.
func (e *entry) isOfValue() bool {
	isOfLoad := e.Family() == finding.Forward || e.Family() == finding.RoundTrip
	return isOfLoad && slices.Contains([]finding.Fault{finding.Lost, finding.Corrupted, finding.Changed}, e.Rule.Fault())
}

func (e *entry) isOpenLoss() bool { return e.State == isError && e.Rule.Fault() != finding.Changed }

// ImpactTable is the section's table, which has no title of its own.
func (d *document) ImpactTable() table {
	t := table{Head: []string{"Kind", "Saves of", "Place", "Before", "Now", "Gate"}}
	for _, g := range d.effects() {
		e := g.key
		t.add(e.kind, d.kind(e.kind).spans(g.items), e.place, e.before, e.now, e.verdict)
	}
	return t.compact()
}

// ImpactLead says in a few sentences what the table shows, and what was not compared. It is "" for a run that had no base.
func (d *document) ImpactLead() string {
	if d.Base == "" {
		return ""
	}
	count := map[Fate]int{}
	for _, g := range d.effects() {
		count[g.key.fate] += g.key.places
	}
	counts := each(byWeight, func(fate Fate) string {
		return when(count[fate] > 0, counted(count[fate], "place")+" "+cmp.Or(string(fate), "with another value"))
	})
	against := fmt.Sprintf("Against %.10s, the trace", d.Base)
	lead := against + " now shows " + listed(counts...) + "."
	switch {
	case !slices.ContainsFunc(d.Rows(), func(v *row) bool { return v.whyNotCompared() == "" }):
		lead = against + " has nothing to compare."
	case len(count) == 0:
		lead = against + " shows no change in what a load does with any place."
	}
	sentences := []string{lead}
	for _, k := range d.Kinds {
		supported := those(k.Rows, func(v *row) bool { return v.Status != finding.StatusUnsupported })
		for _, g := range grouped(supported, (*row).whyNotCompared) {
			sentences = append(sentences, when(g.key != "", k.savesFrom(g.items)+" were not compared: "+g.key+"."))
		}
	}
	return joined(" ", sentences...)
}

func (v *row) whyNotCompared() string {
	switch {
	case v.Impact != nil:
		return short(strings.ReplaceAll(v.Impact.NotCompared, "\n", ": "), 200)
	case v.Status == finding.StatusRefused || v.Status == finding.StatusCrashes:
		return "they do not load"
	}
	return "they were not traced"
}

// A remedy is the one command that records or accepts all that a change does to values.
type remedy struct{ Lead, Command string }

// Remedy is nil if there is nothing to review. It accepts no loss that the table does not show.
func (d *document) Remedy() *remedy {
	var losses []*entry
	for _, v := range those(d.Rows(), func(v *row) bool { return v.Impact != nil }) {
		for _, c := range v.Impact.Changes {
			losses = append(losses, those(v.findingsOn(c), (*entry).isOpenLoss)...)
		}
	}
	ids := strings.Join(distinct(losses, func(e *entry) string { return e.ID }), " ")
	hasChanges := slices.ContainsFunc(inState(d.Entries, isError), func(e *entry) bool { return e.Rule.Fault() == finding.Changed })
	if ids == "" && !hasChanges {
		return nil
	}
	folder := path.Dir(d.Config)
	return &remedy{
		Lead:    joined(" ", "If all of that is meant, run this", when(folder != ".", "in "+folder), "and commit what it writes:"),
		Command: joined(" ", "compatcheck review", when(hasChanges, "--record"), when(ids != "", "--accept "+ids+` --reason "WHY"`)),
	}
}

func (d *document) markdownImpact(out *bytes.Buffer) {
	if d.Base == "" {
		return
	}
	fmt.Fprintf(out, "\n### %s\n\n%s\n", impactTitle, prose(d.ImpactLead()))
	if t := d.ImpactTable(); len(t.Rows) > 0 {
		markdownTable(out, t, prose)
	}
	if r := d.Remedy(); r != nil {
		fence := fenceFor(r.Command, 3)
		fmt.Fprintf(out, "\n%s\n\n%s\n%s\n%[2]s\n", prose(r.Lead), fence, safe(r.Command))
	}
	out.WriteString("\n### All that was checked\n")
}

// impact writes the section for a terminal or a CI log.
func (p *page) impact(d *document) {
	const mostRows = 50
	if d.Base == "" {
		return
	}
	p.paragraph(span{impactTitle, bold})
	p.line(text("  " + d.ImpactLead()))
	if t := d.ImpactTable(); len(t.Rows) > 0 {
		rows := each(t.Rows[:min(len(t.Rows), mostRows)], func(cells []string) []span { return texts(cells...) })
		p.table("  ", headed(rows, t.Head...))
		if more := len(t.Rows) - mostRows; more > 0 {
			p.line(text("  " + labelled(more, "more")))
		}
	}
	if r := d.Remedy(); r != nil {
		p.line(text("  " + r.Lead))
		p.line(text("    "), span{r.Command, cyan})
	}
	p.separation = true
}
