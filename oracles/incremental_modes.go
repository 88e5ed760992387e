package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// ChangeDetection checks that an incremental save walks the objects that their modes say it must, and no clean one.
func ChangeDetection(ctx context.Context, g *Game, c Case) (Verdict, error) {
	s, err := g.scriptOf(c)
	if abilities := g.Target.Abilities(); err != nil || !abilities.Can(target.OpSaveChanges) || !abilities.Objects || !abilities.Events {
		return Verdict{}, ErrNotApplicable
	}
	before, first, idle := s.do(target.OpLook), s.do(target.OpSaveChanges), s.do(target.OpSaveChanges)
	after, full := s.do(target.OpLook), s.do(target.OpSave)
	results, err := g.play(ctx, finding.Incremental, c, s)
	if err != nil {
		return Verdict{}.endedBy(err)
	}
	verdict := Verdict{Save: results[idle].Saved}
	if firstRefusal(results, first, idle, full) != nil {
		return verdict, nil
	}
	// What not even a full save walks, such as a placed object that nothing has touched, is not judged.
	judged := slices.DeleteFunc(objectList(results[after].Objects).saved(), func(o target.Object) bool {
		return o.Detection == "" || !reported(results[full].Events, target.PhaseWalk, o.ID)
	})
	for _, o := range judged {
		was, _ := objectList(results[before].Objects).find(o.ID)
		verdict = verdict.with(judgeIdleSave(c, was, o, results[idle].Events)...)
		// A game may warn once in a process, so only a new one can be judged.
		lacksCounter := o.Detection == target.DetectRevision && o.Revision == nil
		if c.Fresh && lacksCounter && !slices.ContainsFunc(results, logsAnything) {
			verdict = verdict.with(modeFailure(c, finding.IncrementalNoWarning, o, "has no revision counter, and the game does not warn that it is saved every time",
				"log a warning at the first save that meets such an object"))
		}
	}
	ignored, err := ignoredMarks(ctx, g, c, judged)
	return verdict.with(ignored...).endedBy(err)
}

func logsAnything(r target.Result) bool { return reportsAny(r.Events, target.PhaseLog) }

func isSkippable(o target.Object) bool {
	return o.Detection == target.DetectManual || (o.Detection != target.DetectAlways && o.Revision != nil)
}

func modeFailure(c Case, rule finding.Rule, o target.Object, what, fix string) Failure {
	f := ruleFailure(c, rule, "/modes/"+string(o.Detection), fmt.Sprintf("%q, in the mode %s, %s.", o.ID, o.Detection, what), fix)
	f.At = schema.Join("/objects", o.ID)
	return f
}

func skippedWithoutSignal(c Case, o target.Object) Failure {
	return modeFailure(c, finding.IncrementalSkipped, o, "gives no signal of its changes, and an incremental save skips it",
		"capture at every save an object that is in the mode always, or has no counter and is not in the mode manual")
}

// judgeIdleSave judges a save that follows another with nothing between them.
func judgeIdleSave(c Case, was, o target.Object, events []target.Event) []Failure {
	walked := reported(events, target.PhaseWalk, o.ID)
	bumped := o.Revision != nil && (was.Revision == nil || *was.Revision != *o.Revision)
	switch {
	case !isSkippable(o) && !walked:
		return []Failure{skippedWithoutSignal(c, o)}
	case isSkippable(o) && walked && !bumped:
		return []Failure{modeFailure(c, finding.IncrementalCleanWalked, o, "has not changed since the save before, and an incremental save walks it again",
			"decide by the counter or the mark alone, clear marks after a save, and write the kept entry")}
	}
	return nil
}

// ignoredMarks marks one object of each mode, and finds those that the next incremental save skips.
func ignoredMarks(ctx context.Context, g *Game, c Case, objects objectList) (failures []Failure, err error) {
	if !g.Target.Abilities().Can(target.OpMark) {
		return nil, nil
	}
	s, _ := g.scriptOf(c)
	s.do(target.OpSaveChanges)
	var marked objectList
	var saves []int
	for _, o := range objects {
		if isSkippable(o) && !slices.ContainsFunc(marked, func(other target.Object) bool { return other.Detection == o.Detection }) {
			s.doTo(target.OpMark, o.ID)
			marked, saves = append(marked, o), append(saves, s.do(target.OpSaveChanges))
		}
	}
	look := s.do(target.OpLook)
	results, err := g.play(ctx, finding.Incremental, c, s)
	if err != nil {
		return nil, err
	}
	for i, o := range marked {
		if objectList(results[look].Objects).saved().has(o.ID) && !reported(results[saves[i]].Events, target.PhaseWalk, o.ID) {
			failures = append(failures, modeFailure(c, finding.IncrementalMarkIgnored, o, "was marked as changed, and the next incremental save skips it",
				"capture a marked object in every mode"))
		}
	}
	return failures, nil
}
