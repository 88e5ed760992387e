package oracles

import (
	"context"
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// An attemptScript gives texts to one object, one after another, and looks at what each does.
type attemptScript struct {
	script
	id string
	// baseline holds looks after a capture, after another, and after the object has taken its own entry. They show what changes anyway.
	baseline [3]int
}

// attemptSteps are indexes of steps. Those from capture on are 0 for a text that is expected to be refused.
type attemptSteps struct {
	entries.Attempt
	before, apply, after                 int
	capture, held, again, recapture, end int
}

// newAttemptScript takes the baseline in one game, and readies another for the attempts. Both start with the given steps.
func newAttemptScript(start []target.Step, id string) *attemptScript {
	s := &attemptScript{id: id}
	s.replay(start)
	s.do(target.OpLook)
	for i := range s.baseline {
		if i == 2 {
			s.applyCaptured(id, s.baseline[1]-1)
		}
		s.capture(id)
		s.baseline[i] = s.do(target.OpLook)
	}
	s.replay(start)
	s.capture(id)
	s.do(target.OpLook)
	return s
}

// try adds the steps that apply a text and look at the game. If the text may be taken, more steps capture the object and apply that entry.
func (s *attemptScript) try(a entries.Attempt, mayBeTaken bool) attemptSteps {
	steps := attemptSteps{Attempt: a, before: len(s.steps) - 1}
	steps.apply, steps.after = s.apply(s.id, a.Text), s.do(target.OpLook)
	if mayBeTaken {
		steps.capture, steps.held = s.capture(s.id), s.do(target.OpLook)
		steps.again = s.applyCaptured(s.id, steps.capture)
		steps.recapture, steps.end = s.capture(s.id), s.do(target.OpLook)
	}
	return steps
}

// judgeAlone puts one text to an object in a game of its own.
func judgeAlone(ctx context.Context, g *Game, c Case, a entries.Attempt) ([]Failure, error) {
	start, err := g.scriptOf(c)
	if err != nil {
		return nil, err
	}
	s := newAttemptScript(start.steps, a.Object)
	firstLook := s.baseline[0] - 2
	steps := s.try(a, true)
	results, err := g.playEntries(ctx, c, &s.script)
	if len(results) > firstLook && !objectList(results[firstLook].Objects).has(a.Object) {
		return nil, ErrNotApplicable
	}
	if len(results) < steps.apply {
		return nil, err
	}
	steps.Attempt = entries.Read(a.Object, results[steps.before-1].Text).Classify(a, g.entryLimits())
	var failures []Failure
	if broken, isBroken := errors.AsType[*scriptError](err); isBroken {
		failures = []Failure{blameEntry(broken.Failure, steps, len(results))}
	} else {
		failures = g.judgeAttempt(c, s, steps, results)
	}
	c.Detail = a.Detail()
	for i := range failures {
		failures[i].Case = &c
	}
	return failures, nil
}

// blameEntry rewords a crash or a hang, which came after so many steps, to blame the text.
func blameEntry(f Failure, a attemptSteps, finished int) Failure {
	how, when := "crashes", "is given"
	if f.IsHang() {
		how = "hangs"
	}
	if finished > a.apply {
		when = "has been given"
	}
	f.Message = fmt.Sprintf("The game %s when %q %s an entry %s%s", how, a.Object, when, a.What, because(f.Reason))
	f.Path, f.Shown = a.Path, formats.SingleFile([]byte(a.Text))
	return f
}

// acceptedWrongly gives the rule and the fix for each sort of text that must be refused.
var acceptedWrongly = map[string]struct {
	rule finding.Rule
	fix  string
}{
	"limit":     {finding.ApplyLimit, "measure the text before parsing it: its length in UTF-16 units, and its brackets outside strings"},
	"malformed": {finding.ApplyMalformed, "scan the text before parsing it, and refuse whatever follows the entry's end"},
	"guid":      {finding.ApplyWrongGUID, "compare the entry's GUID with the object's before anything changes"},
	"data":      {finding.ApplyWrongType, "refuse Data that does not parse as the object's own type"},
	"type":      {finding.ApplySmuggled, "check every type name in the parsed entry, and all that it reaches, against the game's own types before building anything"},
}

// failure describes what Apply does with the attempt's text.
func (a attemptSteps) failure(c Case, rule finding.Rule, does, fix string) Failure {
	return entryFailure(c, rule, a.Path, fmt.Sprintf("Given an entry for %q %s, Apply %s.", a.Object, a.What, does), fix, a.Text)
}

// judgeAttempt returns the failure that an attempt's results show, if they show one.
func (g *Game) judgeAttempt(c Case, s *attemptScript, a attemptSteps, results []target.Result) []Failure {
	switch outcome := results[a.apply]; {
	case outcome.Canaries > 0:
		return []Failure{a.failure(c, finding.ApplySmuggled, "builds the canary, so a sender can choose what the game constructs", acceptedWrongly["type"].fix)}
	case !outcome.Refused && a.Must == entries.Refuse:
		if wrong, isKnown := acceptedWrongly[a.Sort()]; isKnown {
			return []Failure{a.failure(c, wrong.rule, "takes it", wrong.fix)}
		}
	case outcome.Refused && a.Must == entries.Accept:
		return []Failure{a.failure(c, finding.ApplyRefused, "refuses it, though it is valid",
			"refuse only what is past a limit, count length in UTF-16 units, and pass over what is inside strings")}
	case outcome.Refused:
		return judgeRefusal(g, c, s, a, results)
	case a.capture > 0:
		return judgeTaken(g, c, s, a, results)
	}
	return nil
}

// judgeRefusal checks that a refused text changes neither the object, the rest of the game, nor what is not saved.
func judgeRefusal(g *Game, c Case, s *attemptScript, a attemptSteps, results []target.Result) []Failure {
	at := func(look int) target.Object { return objectIn(results[look], s.id, "") }
	before, after, first, second := at(a.before), at(a.after), at(s.baseline[0]), at(s.baseline[1])
	rule, fix := finding.ApplyHalfApplied, "load into a copy and swap it in, or take a backup first and refuse if none can be made"
	if a.Must == entries.Refuse && a.Sort() != "data" && a.Sort() != "type" { // a game may fairly notice those only as it loads
		rule, fix = finding.ApplyTouched, "finish every check before changing anything"
	}
	f := a.failure(c, rule, "refuses it and still changes the game", fix)
	if fields := g.steadyDifferences(before.State, after.State, after.Revision, [2]schema.Value{first.State, second.State}); len(fields) > 0 {
		return []Failure{f.showing(fieldMismatch(s.id, fields[0], before.State, after.State))}
	}
	if change := steadyChange(g, s, results, a.before, a.after); change != nil {
		return []Failure{f.showing(change)}
	}
	if fields := g.steadyDifferences(before.Transient, after.Transient, after.Revision, [2]schema.Value{first.Transient, second.Transient}); len(fields) > 0 {
		f = a.failure(c, finding.ApplyResidue, "refuses it and leaves a change in a field that is not saved",
			"load into a copy and swap it in: a rollback by loading again restores only what a save holds")
		f.Severity = Warning
		return []Failure{f.showing(fieldMismatch(s.id, fields[0], before.Transient, after.Transient))}
	}
	return nil
}

// steadyChange returns a change to the game as a whole between two looks, if it is not one that a capture makes too.
func steadyChange(g *Game, s *attemptScript, results []target.Result, before, after int) *mismatch {
	if g.Current.Schema == nil || results[before].State.Equal(results[after].State) {
		return nil
	}
	changes := g.compare(results[before].State, results[after].State)
	noise := g.compare(results[s.baseline[0]].State, results[s.baseline[1]].State)
	revision := objectIn(results[after], s.id, "").Revision
	for _, d := range without(changes, noise) {
		if !isRevision(d.Actual, revision) {
			return valueMismatch(d)
		}
	}
	return nil
}

// judgeTaken checks that an object which took a text can be captured and applied to the same state, as it could before.
func judgeTaken(g *Game, c Case, s *attemptScript, a attemptSteps, results []target.Result) []Failure {
	unstable := func(then string) Failure {
		return a.failure(c, finding.ApplyUnstable, "takes it, and then "+then,
			"refuse or repair such an entry, so that the object is left in a state that the game could have reached")
	}
	at := func(look int) target.Object { return objectIn(results[look], s.id, results[look-1].Text) }
	held, end, entry := at(a.held), at(a.end), results[a.capture].Text
	couldCapture, tookOwnEntry := !results[s.baseline[0]-1].Refused, !results[s.baseline[1]+1].Refused
	noise := [2]schema.Value{at(s.baseline[1]).State, at(s.baseline[2]).State}
	switch {
	case held.ID == "" || held.Unsaved: // the text may fairly remove the object from saves
	case entry == "" && couldCapture:
		return []Failure{unstable("the object cannot be captured")}
	case results[a.again].Refused:
		if tookOwnEntry && !g.mayRefuse(s.id, entry) {
			return []Failure{unstable("refuses the object's own entry")}
		}
	default:
		if fields := g.steadyDifferences(held.State, end.State, end.Revision, noise); len(fields) > 0 {
			f := unstable("the object changes each time that it is captured and applied")
			return []Failure{f.showing(fieldMismatch(s.id, fields[0], held.State, end.State))}
		}
	}
	return nil
}
