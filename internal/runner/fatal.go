package runner

import (
	"context"
	"regexp"
	"strings"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
)

// A cause is one reason that the game fails a version's saves outright.
type cause struct {
	*lead
	// accepted means that it does not fail the gate, and known that this is because the baseline has it.
	accepted, known bool
	// trigger, if there is one, is what a case can do without, so that the cause hides no other fault.
	trigger *generators.Trigger
	// wording, for a cause that cannot be avoided, is what the game says of it. Failures counts how often it did.
	wording  string
	failures int
	// isTotal means that even the simplest save fails.
	isTotal bool
}

func (c *cause) takesLong() bool { return takesLong(c.best().Failure) }

// explainFatal finds why the game failed a case outright, and reports whether the case can do without that cause.
func (e *exercise) explainFatal(ctx context.Context, h hearing, again bool) (avoidable bool, err error) {
	f, _ := h.fatal()
	switch large := e.failsWhenLarge; {
	case large != nil && h.size() > largeSave/2 && h.file == "" && faultName(f.Rule) == faultName(large.Rule) && !e.excuses.wasTried(h.id):
		f.Path = large.Path
		e.addLead(&lead{Finding: f.Finding, sightings: []sighting{h.sighting(f)}, shrunk: true})
		return false, nil
	case !e.isShrinkable(h.trial) || e.tally.stopped:
		e.addLead(&lead{Finding: f.Finding, sightings: []sighting{h.sighting(f)}})
		return false, nil
	}
	switch earlier, err := e.earlierCause(ctx, h, again); {
	case err != nil:
		return false, err
	case earlier != nil:
		earlier.noteCase(h.id)
		if earlier.trigger == nil {
			e.tolerate(earlier)
		}
		return earlier.trigger != nil, nil
	case e.hasTooManyCauses():
		return false, nil
	}
	found, triggers, err := e.diagnose(ctx, e.source, h)
	if err != nil {
		return false, err
	}
	return e.addCause(found, triggers, h).trigger != nil, nil
}

// earlierCause returns the cause that has been found already for a failure, or nil.
// A case that fails again has done without every trigger.
func (e *exercise) earlierCause(ctx context.Context, h hearing, again bool) (*cause, error) {
	f, _ := h.fatal()
	for _, c := range e.tally.causes {
		isAlike := faultName(c.Rule) == faultName(f.Rule) && errorKind(c.best().Failure) == errorKind(f)
		if c.accepted && (!isAlike || (c.known && e.excuses.wasTried(h.id))) {
			continue
		}
		if c.trigger == nil {
			if c.failures > 0 && (c.wording == wording(f) || (c.isTotal && e.tally.loaded == 0 && faultName(c.Rule) == faultName(f.Rule))) {
				return c, nil
			}
			continue
		}
		if without, ok := e.source.Without(h.Value, *c.trigger); again || !ok || without.Equal(h.Value) {
			continue
		}
		if h.Save == nil || !c.accepted {
			return c, nil
		}
		// A stored save may fail for its bytes, and not for its values.
		rewritten, err := e.hear(ctx, h.withValue(h.Value))
		if err != nil || !rewritten.endsBatch() {
			return nil, err
		}
		return c, nil
	}
	return nil, nil
}

func (e *exercise) addCause(found *lead, triggers []generators.Trigger, h hearing) *cause {
	f, _ := h.fatal()
	found.id = h.id
	for _, t := range triggers {
		found.needed = append(found.needed, t.Pattern)
	}
	c := &cause{accepted: e.excuses.acceptsLead(found), known: len(e.excuses.entriesFor(found)) > 0}
	c.lead = e.addLead(found)
	repeats := 0
	for _, other := range e.tally.causes {
		if other.Path == c.Path && other.accepted == c.accepted {
			repeats++
		}
	}
	e.tally.causes = append(e.tally.causes, c)
	switch {
	case found == e.failsWhenLarge || found.Severity != finding.Error || found.best().file != "":
	case len(triggers) == 0 || repeats > 1:
		c.wording, c.isTotal = wording(f), len(triggers) == 0
		e.tolerate(c)
	case repeats == 1:
		c.trigger = new(triggers[0].Widened())
	default:
		c.trigger = &triggers[0]
	}
	return c
}

// hasTooManyCauses stops a version's search once it is plain that the gate fails. Accepted causes have a bound of their own.
func (e *exercise) hasTooManyCauses() bool {
	const mostNew, mostAccepted = 8, 256
	accepted := 0
	for _, c := range e.tally.causes {
		if c.accepted {
			accepted++
		}
	}
	switch {
	case len(e.tally.causes)-accepted == mostNew:
		e.stop("the search stopped after %d crashes, hangs and refusals; mend those first", mostNew)
	case accepted == mostAccepted:
		e.stop("the search stopped after %d waived or known crashes, hangs and refusals", mostAccepted)
	}
	return e.tally.stopped
}

func (e *exercise) stop(format string, args ...any) {
	e.tally.stopped = true
	e.stoppedEarly("all", e.version.Label, format, args...)
}

// tolerate lets a version's run go on past a failure that cannot be avoided, until that has cost too much.
func (e *exercise) tolerate(c *cause) {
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
	case e.tally.loaded > 0 || c.Path != "":
		e.stop("the search stopped early, as the same failure kept coming; mend that first")
	default:
		e.tally.stopped = true // every save fails, so there is no more to learn
	}
}

// avoiding takes the triggers of the causes so far out of a generated case, or of one that has already failed.
// A cause that is accepted may stay for good, so a case first meets it as it is: other values at its place may show another fault.
func (r *run) avoiding(v *version, s *source, t trial, again bool) trial {
	if !t.Value.Exists() || (t.Save != nil && !again) {
		return t
	}
	var avoided []generators.Trigger
	for _, c := range r.tallies[v].causes {
		if c.trigger != nil && (again || !c.accepted || c.takesLong()) {
			avoided = append(avoided, *c.trigger)
		}
	}
	if len(avoided) == 0 {
		return t
	}
	if value, ok := s.Without(t.Value, avoided...); ok && !value.Equal(t.Value) {
		return t.withValue(value)
	}
	return t
}

var exhaustion = regexp.MustCompile(`(?i)stack ?overflow|out ?of ?memory`)

// takesLong reports whether the game failed by using up its time, stack or memory.
func takesLong(f oracles.Failure) bool { return isHang(f) || exhaustion.MatchString(f.Message) }

var particulars = regexp.MustCompile(`0x[0-9a-fA-F]+|[0-9]+|"[^"]*"|'[^']*'`)

// wording is what the game said of a failure, less the values that it quotes.
func wording(f oracles.Failure) string {
	return faultName(f.Rule) + " " + particulars.ReplaceAllString(f.Reason, "")
}

var errorName = regexp.MustCompile(`\b[A-Z]\w*(?:Error|Exception)\b|runtime error: \w+`)

// errorKind is the type of exception or panic that the game named, or "".
func errorKind(f oracles.Failure) string { return errorName.FindString(f.Reason) }

// faultName returns a rule's name without its family.
func faultName(rule finding.Rule) string {
	_, name, _ := strings.Cut(string(rule), "/")
	return name
}

func (r *run) isShrinkable(t trial) bool {
	v := r.version(t.Version)
	return r.sources[v] != nil && t.Value.Exists() && (t.Save == nil || v.Schema.Validate(t.Value) == nil)
}
