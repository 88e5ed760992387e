package valid

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// A Tally counts what a version was put through.
type Tally struct {
	// Judged counts the valid saves, repeats among them. Compared and loaded count those that got so far.
	Judged, Compared, loaded int
	// Stopped means that the search gave up on the version.
	Stopped    bool
	isFinished bool

	counts
	// ofLeader is the part of the counts that another shard reports.
	ofLeader counts
	waiting  backlog
	// drawn is how many cases were taken from the generator.
	drawn int
	// unconverted counts the generated saves for which a formula had no result.
	unconverted  int
	values       *valueCoverage
	storedValues storedValues
	causes       []*cause
	costs        []testcase.Cost

	// trace is nil unless the version was traced.
	trace *trace.Trace
	// Crashes holds the changed real saves that the game broke down on. IsTooSlow means that one of them took long.
	Crashes   []trace.Crash
	isTooSlow bool
}

type counts struct {
	// generated counts the cases that the game had not been given before, and written those that an old build wrote.
	generated, written, stored int
	byFamily                   map[finding.Family]int
}

func (c counts) less(other counts) counts {
	rest := counts{c.generated - other.generated, c.written - other.written, c.stored - other.stored, map[finding.Family]int{}}
	for family, n := range c.byFamily {
		if n > other.byFamily[family] {
			rest.byFamily[family] = n - other.byFamily[family]
		}
	}
	return rest
}

// Count adds a case of a family.
func (t *Tally) Count(family finding.Family) { t.byFamily[family]++ }

// NoteOwnStates counts the game's own states as the valid saves of a version that has none made up.
func (t *Tally) NoteOwnStates(count int) {
	t.Judged, t.Compared, t.loaded, t.written = t.Judged+count, t.Compared+count, t.loaded+count, t.written+count
}

// HasCases reports whether any family had a case for the version.
func (t *Tally) HasCases() bool { return len(t.byFamily) > 0 }

// ConvertsNothing reports whether a formula failed for every generated save.
func (t *Tally) ConvertsNothing() bool { return t.generated > 0 && t.unconverted >= t.generated }

// StoppedAtSlowFailure reports whether more of the version's saves would each take long to fail.
func (t *Tally) StoppedAtSlowFailure() bool {
	return t.Stopped && slices.ContainsFunc(t.causes, (*cause).takesLong)
}

func (t *Tally) countNew(result testcase.Result) {
	t.Count(result.Check.Family)
	if result.Cost != nil {
		t.costs = append(t.costs, *result.Cost)
	}
	isUnconverted := func(f oracles.Failure) bool {
		return f.Rule == finding.SchemaConversionFailed && f.Version == result.Version
	}
	switch {
	case result.Writer != nil:
		t.written++
	case result.File != "":
		t.stored++
	default:
		t.generated++
		if slices.ContainsFunc(result.Verdict.Failures, isUnconverted) {
			t.unconverted++
		}
	}
}

// Row returns a version's line of the result. IsStranded means that a static rule has shown that its saves lose something.
func (s *Saves) Row(v *project.Version, isStranded func() bool) reports.Version {
	t := s.tallies[v]
	own := t.less(t.ofLeader)
	row := reports.Version{
		Kind: s.runner.Project.Config.Kind, Version: v.Label, Status: finding.StatusLoads,
		Cases: own.generated + own.written, StoredSaves: own.stored, Checks: own.byFamily, Measured: t.measured(),
	}
	for _, g := range s.found.All() {
		if g.Version == v.Label {
			row.Status = row.Status.Worse(g.Status())
		}
	}
	if t.trace != nil {
		row.Places = PlacesOf(t.trace)
	}
	switch {
	case t.Judged == 0 && row.Status == finding.StatusLoads:
		row.Status = finding.StatusUntested
		return row
	case !t.isFinished && row.Status == finding.StatusLoads:
		row.Status, row.Note = finding.StatusUntested, "cut short"
		return row
	case v.Retired:
		row.Status = finding.StatusUnsupported
		row.NoneLoaded = !s.found.Any(func(g *triage.Group) bool { return g.Version == v.Label && g.Family() == finding.Forward })
		return row
	}
	row.NoneLoaded = s.LoadsNothing(v)
	if isStranded() {
		row.Status = row.Status.Worse(finding.StatusLosesData)
	}
	if i := slices.IndexFunc(t.causes, func(c *cause) bool { return c.trigger != nil }); i >= 0 {
		row.Note = "later cases avoided " + t.causes[i].trigger.Pattern
	} else if (t.Compared == 0 || isAllRewritten(t.trace)) && row.Status == finding.StatusLoads {
		row.Note = reports.NoteUncompared
	}
	if t.trace != nil && s.runner.IsLearned(v.Label) {
		row.Coverage = coverageOfTrace(t.trace)
	} else if t.drawn > 0 && !t.Stopped {
		drawn := s.runner.Source(v).Cases.Coverage(t.drawn)
		fields, missed := t.values.fields()
		row.Coverage = &reports.Coverage{Fields: fields, Choices: reports.Count(drawn.Choices), Edges: reports.Count(drawn.Edges), Missed: append(missed, drawn.Missed...)}
	}
	return row
}

// measured returns nil unless loads were timed.
func (t *Tally) measured() *reports.Measured {
	if len(t.costs) == 0 {
		return nil
	}
	var micros, bytes []int64
	for _, cost := range t.costs {
		micros = append(micros, cost.Micros)
		bytes = append(bytes, cost.Bytes)
	}
	return &reports.Measured{Saves: len(t.costs), LoadMicros: spreadOf(micros), SaveBytes: spreadOf(bytes)}
}

// spreadOf takes percentiles by nearest rank, so each is a value that was measured.
func spreadOf(values []int64) reports.Spread {
	slices.Sort(values)
	percentile := func(p int) int64 { return values[(len(values)*p+99)/100-1] }
	return reports.Spread{Median: percentile(50), P99: percentile(99)}
}

// Varying returns the patterns that the trace has seen to differ from load to load.
func (t *Tally) Varying() []string {
	if t.trace == nil {
		return nil
	}
	return t.trace.Varying
}
