package valid

import (
	"context"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A cause is one reason that the game fails a version's saves outright.
type cause struct {
	group *triage.Group
	// accepted means that it does not fail the gate, and known that this is because the baseline has it.
	accepted, known bool
	// trigger, if there is one, is what a case can do without, so that the cause hides no other fault.
	trigger *generators.Trigger
	// A cause that cannot be avoided is known again by the words that it was first seen with, as many faults can
	// panic in one helper's line. Failures counts how often it has been.
	firstSeen finding.Cause
	failures  int
	// isTotal means that even the simplest save fails.
	isTotal bool
}

func (c *cause) takesLong() bool { return c.group.Best().TakesLong() }

// explainFatal finds why the game failed a case outright, and reports whether the case can do without that cause.
func (q *queue) explainFatal(ctx context.Context, result testcase.Result, again bool) (avoidable bool, err error) {
	fatal, _ := result.Fatal()
	if q.failsForItsSize(result) {
		fatal.Path = q.failsWhenLarge.Path
		g := triage.NewGroup(result.Failure(fatal))
		g.Shrunk = true
		q.found.Add(g)
		return false, nil
	}
	if !q.found.IsShrinkable(result.Case) || q.tally.Stopped {
		q.found.Add(triage.NewGroup(result.Failure(fatal)))
		return false, nil
	}
	switch earlier, err := q.earlierCause(ctx, result, again); {
	case err != nil:
		return false, err
	case earlier != nil:
		earlier.group.NoteCase(result.ID)
		if earlier.trigger == nil {
			q.tolerate(earlier)
		}
		return earlier.trigger != nil, nil
	case q.stopsAtTooManyCauses():
		return false, nil
	}
	found, triggers, err := q.found.Diagnose(ctx, result)
	if err != nil {
		return false, err
	}
	q.noteSize(found)
	return q.addCause(found, triggers, result).trigger != nil, nil
}

// failsForItsSize reports whether a large generated save fails as an earlier large one did.
func (q *queue) failsForItsSize(result testcase.Result) bool {
	fatal, _ := result.Fatal()
	if q.failsWhenLarge == nil || fatal.Rule.Fault() != q.failsWhenLarge.Rule.Fault() {
		return false
	}
	isLarge := result.Failure(oracles.Failure{}).Size() > testcase.LargeSave/2
	return isLarge && result.File == "" && !q.runner.Policy.Baseline.WasTried(result.ID)
}

// noteSize spares the run more of a failure that only large saves show.
func (q *queue) noteSize(found *triage.Group) {
	if found.NeedsLargeSave {
		q.failsWhenLarge = found
	}
	if found.Rule.Fault() == finding.Slow {
		q.smallOnly = true
		q.runner.Notes.Skip("large saves", "", "generated saves above %d KB were left out once one had timed out", testcase.LargeSave>>10)
	}
}

// earlierCause returns the cause that has been found already for a failure, or nil.
// A case that fails again has done without every trigger.
func (q *queue) earlierCause(ctx context.Context, result testcase.Result, again bool) (*cause, error) {
	fatal, _ := result.Fatal()
	seen := fatal.Cause()
	for _, c := range q.tally.causes {
		// A cause that is accepted must not stand for another, or for a save that used to load.
		usedToLoad := c.known && q.runner.Policy.Baseline.WasTried(result.ID)
		if c.accepted && (usedToLoad || !c.group.Best().Cause().MayBeSame(seen)) {
			continue
		}
		if c.trigger == nil {
			failsAll := c.isTotal && q.tally.loaded == 0 && c.group.Rule.Fault() == fatal.Rule.Fault()
			if c.failures > 0 && (failsAll || c.firstSeen.Same(seen.Lasting())) {
				return c, nil
			}
			continue
		}
		without, canAvoid := q.runner.Source(q.version).Without(result.Value, *c.trigger)
		if again || !canAvoid || without.Equal(result.Value) {
			continue
		}
		if result.Save == nil || !c.accepted {
			return c, nil
		}
		// A stored save may fail for its bytes, and not for its values.
		rewritten, err := q.runner.Run(ctx, result.WithValue(result.Value))
		if err != nil || !rewritten.FailedOutright() {
			return nil, err
		}
		return c, nil
	}
	return nil, nil
}

func (q *queue) addCause(found *triage.Group, triggers []generators.Trigger, result testcase.Result) *cause {
	fatal, _ := result.Fatal()
	found.CaseID = result.ID
	for _, t := range triggers {
		found.Needed = append(found.Needed, t.Pattern)
	}
	c := &cause{accepted: q.found.Accepts(found), known: q.found.IsKnown(found), firstSeen: fatal.Cause().Lasting()}
	c.group = q.found.Add(found)
	repeats := 0
	for _, other := range q.tally.causes {
		if other.group.Path == c.group.Path && other.accepted == c.accepted {
			repeats++
		}
	}
	q.tally.causes = append(q.tally.causes, c)
	switch {
	case found.NeedsLargeSave || found.Severity != finding.Error || found.Best().Test.File != "":
	case len(triggers) == 0 || repeats > 1:
		c.isTotal = len(triggers) == 0
		q.tolerate(c)
	case repeats == 1:
		c.trigger = new(triggers[0].Widened())
	default:
		c.trigger = &triggers[0]
	}
	return c
}

// stopsAtTooManyCauses stops a version's search once it is plain that the gate fails. Accepted causes have a bound of their own.
func (q *queue) stopsAtTooManyCauses() bool {
	const mostNew, mostAccepted = 8, 256
	accepted := 0
	for _, c := range q.tally.causes {
		if c.accepted {
			accepted++
		}
	}
	switch {
	case len(q.tally.causes)-accepted == mostNew:
		q.stop("the search stopped after %d crashes, hangs and refusals; mend those first", mostNew)
	case accepted == mostAccepted:
		q.stop("the search stopped after %d waived or known crashes, hangs and refusals", mostAccepted)
	}
	return q.tally.Stopped
}

func (q *queue) stop(format string, args ...any) {
	q.tally.Stopped = true
	q.runner.Notes.StoppedEarly("all", q.version.Label, format, args...)
}

// tolerate lets a version's run go on past a failure that cannot be avoided, until that has cost too much.
func (q *queue) tolerate(c *cause) {
	const mostFailures, mostLongOnes = 24, 2
	c.failures++
	most := mostFailures
	switch {
	case c.accepted && !c.takesLong():
		return
	case !c.accepted && c.takesLong():
		most = mostLongOnes
	}
	switch {
	case c.failures < most:
	case q.tally.loaded > 0 || c.group.Path != "":
		q.stop("the search stopped early, as the same failure kept coming; mend that first")
	default:
		q.tally.Stopped = true // every save fails, so there is no more to learn
	}
}

// Loadable takes out of a generated value all that is known to make the game fail.
func (s *Saves) Loadable(v *project.Version, value schema.Value) schema.Value {
	return s.avoiding(v, testcase.Of(nil, v, value), true).Value
}

// avoiding takes the triggers of the causes so far out of a generated case, or of one that has already failed.
// A cause that is accepted may stay for good, so a case first meets it as it is: other values at its place may show another fault.
func (s *Saves) avoiding(v *project.Version, c testcase.Case, again bool) testcase.Case {
	if !c.Value.Exists() || (c.Save != nil && !again) {
		return c
	}
	var avoided []generators.Trigger
	for _, found := range s.tallies[v].causes {
		if found.trigger != nil && (again || !found.accepted || found.takesLong()) {
			avoided = append(avoided, *found.trigger)
		}
	}
	if len(avoided) == 0 {
		return c
	}
	if value, canAvoid := s.runner.Source(v).Without(c.Value, avoided...); canAvoid && !value.Equal(c.Value) {
		return c.WithValue(value)
	}
	return c
}
