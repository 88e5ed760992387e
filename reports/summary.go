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

// A Step is a thing to do next, and the command that does it, if one does.
type Step struct{ What, Command string }

// WriteText writes the verdict and what to do next, then the findings, a table of versions, and what was not tested or is waived.
func (r Result) WriteText(w io.Writer, style Style) error { return r.TextWith()(w, style) }

// TextWith returns [Result.WriteText] with the further steps that the caller knows of.
func (r Result) TextWith(steps ...Step) Text {
	return func(w io.Writer, style Style) error {
		d := Report{Result: &r}.document()
		p := &page{style: style}
		p.section("The run is incomplete", reasonRows(r.Incomplete))
		p.impact(d)
		p.findings(r.Findings)
		p.separation = true
		p.table("", headed(each(r.Versions, versionRow), "Kind", "Version", "Status", "Cases", "Stored", "Fields", "Choices", "Edges", "Note"))
		p.section("Old builds", each(r.Builds, buildRow))
		p.section("Not covered", d.missedRows())
		p.section(unreachedTitle, unreachedRows(r.Unreached))
		p.section("Damaged saves", hostileRows(r.Hostile))
		p.section("Fuzzing", r.Fuzz.rows())
		p.section("Skipped", skipRows(those(r.Skipped, r.isWorthListing)))
		p.section("Waived", each(r.Waived, waivedRow))
		p.section("Known", each(r.Known, knownRow))
		p.section("No longer found; `check --update-baseline` takes these out of the baseline", each(r.Gone, goneRow))
		return p.finish(w, verdict(r.OK, r.Incomplete, r.Findings), r.summary(), d.lead(append(r.steps(), steps...))...)
	}
}

func (r Result) summary() string {
	counts := joined(", ", tally(r.Findings), labelled(len(r.Known), "known"), labelled(len(r.Waived), "waived"))
	summary := fmt.Sprintf("%s; %s (seed %d)", counts, r.work(), r.Seed)
	return summary + when(len(r.Incomplete) > 0 && finding.HasError(r.Findings), "; the run is incomplete")
}

func (r Result) steps() (steps []Step) {
	if finding.HasError(r.Findings) {
		steps = append(steps, Step{"Mend the errors below. For more on a rule", "compatcheck explain " + string(errorsFirst(r.Findings)[0].Rule)})
	}
	if r.Baseline != "" {
		steps = append(steps, Step{What: "Commit " + r.Baseline + ". From then on, only new errors fail the gate."})
	}
	return steps
}

// lead says what becomes of players' saves, and what to do about it.
func (d *document) lead(steps []Step) (lines [][]span) {
	sentences := d.sentences()
	broken := those(sentences, func(s sentence) bool { return isBroken(s.status) })
	sound := those(sentences, func(s sentence) bool { return s.status == finding.StatusLoads })
	for _, s := range append(broken, sound...) {
		lines = append(lines, texts(s.text+s.caveat+"."))
	}
	if n := len(those(inState(d.Entries, isError), func(e *entry) bool { return isOfDamagedSave(e.Finding) })); n > 0 {
		lines = append(lines, texts("The game mishandles damaged saves: "+counted(n, "error")+"."))
	}
	label := span{"Next  ", bold}
	for _, step := range steps {
		lines = append(lines, []span{label, text(step.What + when(step.Command != "", ": ")), {step.Command, cyan}})
		label = text("      ")
	}
	return lines
}

// isWorthListing leaves out the checks that most games will never have, unless they were asked for. The report lists them all.
func (r Result) isWorthListing(s Skip) bool { return !s.Optional || len(r.Only) > 0 }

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

// missedRows names the first few things that no save covered, each once for all the versions that share it.
func (d *document) missedRows() (rows [][]span) {
	const shown = 3
	type missed struct {
		what string
		in   *row
	}
	for _, k := range d.Kinds {
		var all []missed
		for _, v := range those(k.NewestFirst(), (*row).hasMissed) {
			all = append(all, each(v.Coverage.Missed, func(what string) missed { return missed{what, v} })...)
		}
		groups := grouped(all, func(m missed) string { return m.what })
		for _, g := range groups[:min(shown, len(groups))] {
			versions := each(g.items, func(m missed) *row { return m.in })
			rows = append(rows, texts(k.Name, "version"+when(len(versions) > 1, "s")+" "+k.spans(versions), g.key))
		}
		if more := len(groups) - shown; more > 0 {
			rows = append(rows, texts(k.Name, fmt.Sprintf("and %d more", more), "--output json lists them"))
		}
	}
	return rows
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
		if left := c.Fields.Total - c.Fields.Covered; left > 0 {
			line += fmt.Sprintf("; %d of %d fields did not get every mutation that applies to them", left, c.Fields.Total)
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
