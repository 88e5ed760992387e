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

// A Result is the outcome of a check.
type Result struct {
	OK       bool              `json:"ok"`
	Seed     int64             `json:"seed"`
	Versions []Version         `json:"versions"`
	Findings []finding.Finding `json:"findings"`
	Waived   []finding.Finding `json:"waived"`
	Skipped  []Skip            `json:"skipped"`
	// Incomplete gives each reason that the run did not do all its work. Such a run is never OK.
	Incomplete []string `json:"incomplete,omitempty" compat:"default=[]"`
	// Hostile has an entry for each kind of save that was damaged.
	Hostile []HostileCoverage `json:"hostile,omitempty"`
	// Fuzz is set in the result of a fuzzing run.
	Fuzz *Search `json:"fuzz,omitempty"`
	// Builds holds the old builds that were heard.
	Builds []Build `json:"builds,omitempty"`
	// Known holds the errors that the baseline lists, which do not fail the gate.
	Known []finding.Finding `json:"known"`
	// Gone holds the entries of the baseline that this run did not find.
	Gone []Gone `json:"gone,omitempty"`
	// Baseline is the file that the known errors were written to, if they were.
	Baseline string `json:"baseline,omitempty"`
	// Config is the configuration file, from the root of its repository. Findings' paths start at its folder.
	Config string `json:"config,omitempty"`
	// Only holds the families that the run was kept to, if it was.
	Only []finding.Family `json:"only,omitempty"`
	// Saves holds, by finding, the text of its save if that is small and cannot be a player's. It may differ between runs of one seed.
	Saves map[string]string `json:"saves,omitempty"`
	// Redacted means that what is private has been taken out.
	Redacted bool `json:"redacted,omitempty" compat:"default=false"`
}

// A Version says how the saves of one version fare in today's build.
type Version struct {
	Kind        string         `json:"kind,omitempty"`
	Version     string         `json:"version"`
	Status      finding.Status `json:"status"`
	Cases       int            `json:"cases"`
	StoredSaves int            `json:"storedSaves"`
	Coverage    *Coverage      `json:"coverage,omitempty"`
	Note        string         `json:"note,omitempty"`
	// Checks gives, by family, how many cases of this version were judged.
	Checks map[finding.Family]int `json:"checks,omitempty"`
	// NoneLoaded means that every save failed outright or, in an unsupported version, was refused cleanly.
	NoneLoaded bool `json:"noneLoaded,omitempty"`
	// Parent is the version that a hotfix was made from.
	Parent string `json:"parent,omitempty"`
	// Changes says how the version differs from the one that it was made from.
	Changes []string `json:"changes,omitempty"`
	// Measured differs between runs of one seed.
	Measured *Measured `json:"measured,omitempty"`
}

// NoteUncompared is the [Version]'s note for saves that load, when no check has compared their values. Stored results are read by it.
const NoteUncompared = "values not compared"

// fuzzFamily stands for all families among the cases of a search, which does not count by family.
const fuzzFamily finding.Family = "fuzz"

// Settle sets OK, from the findings and from whether the run did all its work.
func (r *Result) Settle() { r.OK = !finding.HasError(r.Findings) && len(r.Incomplete) == 0 }

// ChecksOf returns a version's cases by family. Those of a search are under "fuzz".
func (r Result) ChecksOf(v Version) map[finding.Family]int {
	if r.Fuzz != nil && len(v.Checks) == 0 && v.Cases > 0 {
		return map[finding.Family]int{fuzzFamily: v.Cases}
	}
	return v.Checks
}

// Repeatable returns the result without what can differ between two runs of one seed.
func (r Result) Repeatable() Result {
	r.Saves = nil
	r.Versions = slices.Clone(r.Versions)
	for i := range r.Versions {
		r.Versions[i].Measured = nil
	}
	return r
}

// Measured gives the cost of the saves that loaded.
type Measured struct {
	Saves int `json:"saves"`
	// LoadMicros is the time to load a save and write it again, as seen from outside the game.
	LoadMicros Spread `json:"loadMicros"`
	SaveBytes  Spread `json:"saveBytes"`
}

// A Spread gives the middle and the 99th percentile of some measurements.
type Spread struct {
	Median int64 `json:"median"`
	P99    int64 `json:"p99"`
}

// Coverage says how much of a schema the generated saves reached.
type Coverage struct {
	Fields  Count    `json:"fields"`
	Choices Count    `json:"choices"` // enum members and union arms
	Edges   Count    `json:"edges"`
	Missed  []string `json:"missed"`
}

// A Count is a part of a whole.
type Count struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

// A Skip is a check that could not run.
type Skip struct {
	Kind    string `json:"kind,omitempty"`
	Check   string `json:"check"`
	Version string `json:"version,omitempty"` // "" for all
	Reason  string `json:"reason"`
}

// WriteText writes the findings, a table of versions, what was skipped or waived, and the verdict.
func (r Result) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	p.findings(r.Findings)
	p.table("", versionRows(r.Versions))
	p.section("Old builds", buildRows(r.Builds))
	p.section("Not covered", missedRows(r.Versions))
	p.section("Hostile saves", hostileRows(r.Hostile))
	p.section("Fuzzing", r.Fuzz.rows())
	p.section("Skipped", skipRows(r.Skipped))
	p.section("Waived", waivedRows(r.Waived))
	r.writeBaseline(p)
	p.section("The run is incomplete", reasonRows(r.Incomplete))
	if len(r.Findings) > 0 {
		p.paragraph()
		p.line(span{"For more on a rule: compatcheck explain " + string(errorsFirst(r.Findings)[0].Rule), faint})
	}
	summary := joined(", ", tally(r.Findings), labelled(len(r.Known), "known"), labelled(len(r.Waived), "waived"))
	summary = fmt.Sprintf("%s; %s (seed %d)", summary, r.work(), r.Seed)
	if len(r.Incomplete) > 0 && finding.HasError(r.Findings) {
		summary += "; the run is incomplete"
	}
	return p.finish(w, verdict(r.OK, r.Incomplete, r.Findings), summary)
}

func reasonRows(reasons []string) [][]span {
	return each(reasons, func(reason string) []span { return []span{text(oneLine(reason))} })
}

// work says how much was tried, so that a run that tried nothing does not read like a full pass.
func (r Result) work() string {
	if r.Fuzz != nil {
		return r.Fuzz.work()
	}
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

func versionRows(versions []Version) [][]span {
	var rows [][]span
	for _, v := range versions {
		c := cmp.Or(v.Coverage, &Coverage{})
		rows = append(rows, []span{
			text(v.Kind), text(v.Version), statusSpan(v.Status), text(strconv.Itoa(v.Cases)), text(strconv.Itoa(v.StoredSaves)),
			text(share(c.Fields)), text(share(c.Choices)), text(share(c.Edges)), text(v.Note),
		})
	}
	return headed(rows, "Kind", "Version", "Status", "Cases", "Stored", "Fields", "Choices", "Edges", "Note")
}

// headed puts a title over each column that has any text.
func headed(rows [][]span, titles ...string) [][]span {
	if len(rows) == 0 {
		return nil
	}
	head := make([]span, len(titles))
	for i, title := range titles {
		if slices.ContainsFunc(rows, func(row []span) bool { return row[i].text != "" }) {
			head[i] = span{title, bold}
		}
	}
	return slices.Insert(rows, 0, head)
}

func missedRows(versions []Version) [][]span {
	const shown = 3
	var rows [][]span
	for _, v := range versions {
		if v.Coverage == nil || len(v.Coverage.Missed) == 0 {
			continue
		}
		n := min(shown, len(v.Coverage.Missed))
		missed := joined(" and ", strings.Join(v.Coverage.Missed[:n], "; "), labelled(len(v.Coverage.Missed)-n, "more"))
		rows = append(rows, []span{text(v.Kind), text(versionName(v.Version)), text(missed)})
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
	return each(causes, func(s Skip) []span { return []span{text(s.Kind), text(s.Check), text(s.Version), text(s.Reason)} })
}

func waivedRows(waived []finding.Finding) [][]span {
	var rows [][]span
	for _, f := range waived {
		rows = append(rows, []span{text(f.Kind), text(string(f.Rule)), text(versionName(f.Version)), text(cmp.Or(keyedPlace(f), f.Path)), text(oneLine(f.Waiver))})
	}
	return rows
}
