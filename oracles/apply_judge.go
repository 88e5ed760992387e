package oracles

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// acceptedWrongly gives the rule and the fix for each sort of text that must be refused.
var acceptedWrongly = map[string]struct {
	rule finding.Rule
	fix  string
}{
	"limit":     {"apply/limit", "measure the text before parsing it: its length in UTF-16 units, and its brackets outside strings"},
	"malformed": {"apply/malformed", "scan the text before parsing it, and refuse whatever follows the entry's end"},
	"guid":      {"apply/wrong-guid", "compare the entry's GUID with the object's before anything changes"},
	"data":      {"apply/wrong-type", "refuse Data that does not parse as the object's own type"},
	"type":      {"apply/smuggled", "check every type name in the parsed entry, and all that it reaches, against the game's own types before building anything"},
}

func (g *Game) judgeAttempt(c Case, s *attemptScript, a attemptSteps, results []target.Result) (failures []Failure) {
	fail := func(rule finding.Rule, does, fix string) *Failure {
		message := fmt.Sprintf("Given an entry for %q %s, Apply %s.", a.Object, a.What, does)
		failures = append(failures, aboutEntry(c, rule, a.Path, message, fix, a.Text))
		return &failures[len(failures)-1]
	}
	switch outcome := results[a.apply]; {
	case outcome.Canaries > 0:
		fail(finding.ApplySmuggled, "builds the canary, so a sender can choose what the game constructs", acceptedWrongly["type"].fix)
	case !outcome.Refused && a.Must == entries.Refuse:
		if verdict, known := acceptedWrongly[a.Sort()]; known {
			fail(verdict.rule, "takes it", verdict.fix)
		}
	case outcome.Refused && a.Must == entries.Accept:
		fail(finding.ApplyRefused, "refuses it, though it is valid", "refuse only what is past a limit, count length in UTF-16 units, and pass over what is inside strings")
	case outcome.Refused:
		g.judgeRefusal(s, a, results, fail)
	case a.capture > 0:
		g.judgeTaken(s, a, results, fail)
	}
	return failures
}

type attemptFailer func(rule finding.Rule, does, fix string) *Failure

func (g *Game) judgeRefusal(s *attemptScript, a attemptSteps, results []target.Result, fail attemptFailer) {
	at := func(look int) target.Object { return objectIn(results[look], s.id, "") }
	before, after, calm := at(a.before), at(a.after), [2]target.Object{at(s.calm[0]), at(s.calm[1])}
	rule, fix := finding.ApplyHalfApplied, "load into a copy and swap it in, or take a backup first and refuse if none can be made"
	if a.Must == entries.Refuse && a.Sort() != "data" && a.Sort() != "type" { // a game may fairly notice those only as it loads
		rule, fix = finding.ApplyTouched, "finish every check before changing anything"
	}
	const does = "refuses it and still changes the game"
	if fields := g.steadyDifferences(before.State, after.State, after.Revision, [2]schema.Value{calm[0].State, calm[1].State}); len(fields) > 0 {
		f := fail(rule, does, fix)
		f.Expected, f.Loaded = showField(s.id, before.State, fields[0]), showField(s.id, after.State, fields[0])
	} else if d := g.steadyChange(s, results, a.before, a.after); d != nil {
		f := fail(rule, does, fix)
		f.Expected, f.Loaded = show(d.Path, d.Expected), show(d.Path, d.Actual)
	} else if fields := g.steadyDifferences(before.Transient, after.Transient, after.Revision, [2]schema.Value{calm[0].Transient, calm[1].Transient}); len(fields) > 0 {
		f := fail(finding.ApplyResidue, "refuses it and leaves a change in a field that is not saved", "load into a copy and swap it in: a rollback by loading again restores only what a save holds")
		f.Expected, f.Loaded = showField(s.id, before.Transient, fields[0]), showField(s.id, after.Transient, fields[0])
		f.Severity = Warning
	}
}

// steadyChange returns a change to the game as a whole between two looks, if it is not one that a capture makes too.
func (g *Game) steadyChange(s *attemptScript, results []target.Result, before, after int) *schema.Difference {
	if g.Current.Schema == nil || results[before].State.Equal(results[after].State) {
		return nil
	}
	changes, _ := g.compare(results[before].State, results[after].State)
	noise, _ := g.compare(results[s.calm[0]].State, results[s.calm[1]].State)
	revision := objectIn(results[after], s.id, "").Revision
	for _, d := range changes {
		if !isRevision(d.Actual, revision) && !slices.ContainsFunc(noise, func(n schema.Difference) bool { return n.Pattern == d.Pattern }) {
			return &d
		}
	}
	return nil
}

func (g *Game) judgeTaken(s *attemptScript, a attemptSteps, results []target.Result, fail attemptFailer) {
	const fix = "refuse or repair such an entry, so that the object is left in a state that the game could have reached"
	at := func(look int) target.Object { return objectIn(results[look], s.id, results[look-1].Text) }
	held, end, entry := at(a.held), at(a.end), results[a.capture].Text
	switch {
	case held.ID == "" || held.Unsaved:
	case entry == "" && !results[s.calm[0]-1].Refused:
		fail(finding.ApplyUnstable, "takes it, and then the object cannot be captured", fix)
	case results[a.again].Refused:
		if !g.mayRefuse(s.id, entry) && !results[s.calm[1]+1].Refused {
			fail(finding.ApplyUnstable, "takes it, and then refuses the object's own entry", fix)
		}
	default:
		if fields := g.steadyDifferences(held.State, end.State, end.Revision, [2]schema.Value{at(s.calm[1]).State, at(s.calm[2]).State}); len(fields) > 0 {
			f := fail(finding.ApplyUnstable, "takes it, and then the object changes each time that it is captured and applied", fix)
			f.Expected, f.Loaded = showField(s.id, held.State, fields[0]), showField(s.id, end.State, fields[0])
		}
	}
}
