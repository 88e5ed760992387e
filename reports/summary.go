package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// WriteText writes the findings, a table of versions, what was skipped or waived, and the verdict.
func (r Result) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	p.impact(Report{Result: &r}.document())
	p.findings(r.Findings)
	versions := each(r.Versions, versionRow)
	p.table("", headed(versions, "Kind", "Version", "Status", "Cases", "Stored", "Fields", "Choices", "Edges", "Note"))
	p.section("Old builds", each(r.Builds, buildRow))
	p.section("Not covered", each(those(r.Versions, Version.hasMissed), missedRow))
	p.section(unreachedTitle, unreachedRows(r.Unreached))
	p.section("Hostile saves", hostileRows(r.Hostile))
	p.section("Fuzzing", r.Fuzz.rows())
	p.section("Skipped", skipRows(r.Skipped))
	p.section("Waived", each(r.Waived, waivedRow))
	p.section("Known", each(r.Known, knownRow))
	p.section("No longer found; `check --update-baseline` takes these out of the baseline", each(r.Gone, goneRow))
	if r.Baseline != "" {
		p.paragraph(text("Wrote " + r.Baseline + ". Once it is committed, only new errors fail the gate."))
	}
	p.section("The run is incomplete", reasonRows(r.Incomplete))
	if len(r.Findings) > 0 {
		p.paragraph(span{"For more on a rule: compatcheck explain " + string(errorsFirst(r.Findings)[0].Rule), faint})
	}
	summary := joined(", ", tally(r.Findings), labelled(len(r.Known), "known"), labelled(len(r.Waived), "waived"))
	summary = fmt.Sprintf("%s; %s (seed %d)", summary, r.work(), r.Seed)
	if len(r.Incomplete) > 0 && finding.HasError(r.Findings) {
		summary += "; the run is incomplete"
	}
	return p.finish(w, verdict(r.OK, r.Incomplete, r.Findings), summary)
}

func reasonRows(reasons []string) [][]span {
	return each(reasons, func(reason string) []span { return texts(oneLine(reason)) })
}

// work says how much was tried, so that a run that tried nothing does not read like a full pass.
func (r Result) work() string {
	if r.Fuzz != nil {
		return r.Fuzz.work()
	}
	work := r.savesTested()
	if r.Shard != nil {
		work += ", in shard " + r.Shard.Part + " alone"
	}
	if r.OutOfTime {
		work += ", until the time ran out"
	}
	return work
}

func (r Result) savesTested() string {
	var cases, stored, untested, judged int
	for _, v := range r.Versions {
		for _, n := range v.Checks {
			judged += n
		}
		cases += v.Cases
		stored += v.StoredSaves
		if v.Status == finding.StatusUntested {
			untested++
		}
	}
	gameRan := slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Family() != finding.Schema })
	switch {
	case untested < len(r.Versions) || cases != 0:
		saves := cmp.Or(joined(" and ", counted(cases, "case"), counted(stored, "stored save")), "no saves")
		return joined(", ", saves+" in "+counted(len(r.Versions), "version"), labelled(untested, "untested"))
	case len(r.Hostile) > 0:
		return "only damaged saves were tested"
	case judged > 0:
		return counted(judged, "case") + ", and no version was tested as a whole"
	case gameRan:
		return "no version was tested as a whole"
	}
	return "no save was tested"
}

func versionRow(v Version) []span {
	c := cmp.Or(v.Coverage, &Coverage{})
	counts := texts(strconv.Itoa(v.Cases), strconv.Itoa(v.StoredSaves), share(c.Fields), share(c.Choices), share(c.Edges), v.Note)
	return append([]span{text(v.Kind), text(v.Version), statusSpan(v.Status)}, counts...)
}

func missedRow(v Version) []span {
	const most = 3
	all := v.Coverage.Missed
	missed := joined(" and ", strings.Join(all[:min(most, len(all))], "; "), labelled(len(all)-most, "more"))
	return texts(v.Kind, versionName(v.Version), missed)
}

// skipsByCause gives one entry to a check that was skipped for one reason in several versions, which the function names.
func skipsByCause(skips []Skip, name func(kind string, labels []string) string) (causes []Skip) {
	for _, g := range grouped(skips, func(s Skip) Skip { return Skip{Kind: s.Kind, Check: s.Check, Reason: s.Reason} }) {
		labels := each(g.items, func(s Skip) string { return s.Version })
		g.key.Version = name(g.key.Kind, nonEmpty(labels...))
		causes = append(causes, g.key)
	}
	return causes
}

func skipRows(skips []Skip) [][]span {
	causes := skipsByCause(skips, func(_ string, labels []string) string { return versionNames(labels) })
	return each(causes, func(s Skip) []span { return texts(s.Kind, s.Check, s.Version, s.Reason) })
}

func waivedRow(f finding.Finding) []span {
	return texts(f.Kind, string(f.Rule), versionName(f.Version), cmp.Or(keyedPlace(f), f.Path), oneLine(f.Waiver))
}

func knownRow(f finding.Finding) []span {
	versions := versionNames(append(nonEmpty(f.Version), f.AlsoVersions...))
	return texts(f.Kind, string(f.Rule), versions, joined(" and ", f.Path, labelled(len(f.AlsoPaths), "more")))
}

func goneRow(g Gone) []span { return texts(g.Kind, string(g.Rule), versionName(g.Version), g.Path) }

// buildRow lists the versions that share each status.
func buildRow(b Build) []span {
	var parts []string
	for _, g := range grouped(b.Saves, func(v BuildVerdict) finding.Status { return v.Status }) {
		labels := each(g.items, func(v BuildVerdict) string { return v.Version })
		parts = append(parts, versionNames(labels)+": "+string(g.key))
	}
	return texts(b.Kind, b.Name, joined("; ", parts...))
}

func hostileRows(all []HostileCoverage) (rows [][]span) {
	const shown = 2
	for _, c := range all {
		line := fmt.Sprintf("%d of %d mutations tried, %d refused", c.Mutations.Covered, c.Mutations.Total, c.Refused)
		if c.Fields.Total > 0 {
			line += fmt.Sprintf("; %d of %d fields met all that fit them", c.Fields.Covered, c.Fields.Total)
		}
		rows = append(rows, texts(c.Kind, line))
		if len(c.Missed) > 0 {
			missed := strings.Join(c.Missed[:min(shown, len(c.Missed))], "; ")
			rows = append(rows, texts(c.Kind, "not tried: "+missed+when(len(c.Missed) > shown, "; and more")))
		}
	}
	return rows
}

func (s *Search) rows() (rows [][]span) {
	if s == nil {
		return nil
	}
	rows = each(s.Fuzzers, func(f Fuzzer) []span { return texts(f.Kind, f.Name, effort(f.Executions, f.Seconds)) })
	if s.Corpus != "" {
		rows = append(rows, texts("", "corpus", fmt.Sprintf("%d kept in %s", s.Kept, s.Corpus)))
	}
	return rows
}

func effort(executions int64, seconds float64) string {
	return fmt.Sprintf("%d executions in %.1f s, %.0f a second", executions, seconds, float64(executions)/max(seconds, 0.001))
}

func (s *Search) work() string {
	if s.Fuzzers == nil {
		return cmp.Or(counted(int(s.Executions), "input"), "no input") + " judged"
	}
	work := effort(s.Executions, s.Seconds)
	if shards := strings.Join(s.Shards, ", "); len(s.Shards) > 1 {
		work += ", shards " + shards
	} else if shards != "1/1" && shards != "" {
		work += ", shard " + shards
	}
	if s.Interrupted {
		work += ", interrupted"
	}
	return work
}
