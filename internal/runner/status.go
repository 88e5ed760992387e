package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

// statuses lists what a version's saves can come to, the best first.
var statuses = []string{"loads", "loses-data", "refused", "crashes"}

// statusAfter says what a finding makes of its version's saves, whether or not it is waived.
func statusAfter(f finding.Finding) string {
	_, name, _ := strings.Cut(string(f.Rule), "/")
	switch {
	case f.Severity != finding.Error || (f.Family() != "roundtrip" && f.Family() != "forward"):
		return "loads"
	case name == "crash" || name == "hang":
		return "crashes"
	case name == "refused":
		return "refused"
	}
	return "loses-data"
}

// status is [statusAfter] for a lead, which knows whether its save was a valid one.
func (l *lead) status() string {
	f := l.Finding
	if l.isOfValidSave() {
		f.Rule = finding.Rule("forward" + strings.TrimPrefix(strings.Replace(string(f.Rule), "fewer-slots", "refused", 1), "counts"))
	}
	return statusAfter(f)
}

func worse(a, b string) string {
	return statuses[max(slices.Index(statuses, a), slices.Index(statuses, b))]
}

var strandingRules = []finding.Rule{
	finding.SchemaFieldRemoved, finding.SchemaMemberRemoved, finding.SchemaTypeNarrowed, finding.SchemaTypeChanged, finding.SchemaSlotsRemoved, finding.SchemaSlotsMoved,
}

func (r *run) row(v *version) reports.Version {
	tally := r.tallies[v]
	row := reports.Version{Kind: r.config.Kind, Version: v.Label, Status: "loads", Cases: tally.generated + tally.witnessed, StoredSaves: tally.stored, Checks: tally.byFamily}
	for _, l := range r.leads {
		if l.Version == v.Label {
			row.Status = finding.Status(worse(string(row.Status), l.status()))
		}
	}
	switch {
	case tally.judged == 0 && row.Status == "loads":
		row.Status = "untested"
		return row
	case !tally.finished && row.Status == "loads":
		row.Status, row.Note = "untested", "cut short"
		return row
	case v.retired:
		row.Status = "unsupported"
		row.NoneLoaded = !slices.ContainsFunc(r.leads, func(l *lead) bool { return l.Version == v.Label && l.Family() == "forward" })
		return row
	}
	row.NoneLoaded = r.loadsNothing(v)
	avoided := slices.IndexFunc(tally.causes, func(c *cause) bool { return c.trigger != nil })
	if slices.ContainsFunc(r.static, func(f finding.Finding) bool { return slices.Contains(strandingRules, f.Rule) && r.reaches(f, v) }) {
		row.Status = finding.Status(worse(string(row.Status), "loses-data"))
	}
	switch {
	case avoided >= 0:
		row.Note = fmt.Sprintf("later cases avoided %s", tally.causes[avoided].trigger.Pattern)
	case tally.compared == 0 && row.Status == "loads":
		row.Note = reports.NoteUncompared
	}
	if s := r.sources[v]; s != nil && tally.drawn > 0 && !tally.stopped {
		c := s.cases.Coverage(tally.drawn)
		fields, missed := tally.values.fields()
		row.Coverage = &reports.Coverage{Fields: fields, Choices: reports.Count(c.Choices), Edges: reports.Count(c.Edges), Missed: append(missed, c.Missed...)}
	}
	return row
}
