package oracles

import (
	"context"
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/target"
)

// An attemptScript gives texts to one object, one after another, and looks at what each does.
type attemptScript struct {
	script
	id string
	// calm holds looks after a capture, after another, and after the object has taken its own entry. They show what changes anyway.
	calm     [3]int
	attempts []attemptSteps
}

// attemptSteps are indexes of steps. Those from capture on are 0 for a text that is expected to be refused.
type attemptSteps struct {
	entries.Attempt
	before, apply, after                 int
	capture, held, again, recapture, end int
}

func (g *Game) newAttemptScript(c Case, id string) (*attemptScript, error) {
	s := &attemptScript{id: id}
	if err := g.reach(&s.script, c); err != nil {
		return nil, err
	}
	s.do(target.OpLook)
	for i := range s.calm {
		if i == 2 {
			s.applyCaptured(id, s.calm[1]-1)
		}
		s.capture(id)
		s.calm[i] = s.do(target.OpLook)
	}
	if err := g.reach(&s.script, c); err != nil {
		return nil, err
	}
	s.capture(id)
	s.do(target.OpLook)
	return s, nil
}

func (s *attemptScript) try(a entries.Attempt, mayBeTaken bool) {
	steps := attemptSteps{Attempt: a, before: len(s.steps) - 1}
	steps.apply, steps.after = s.add(target.Step{Op: target.OpApply, Name: s.id, Text: a.Text}), s.do(target.OpLook)
	if mayBeTaken {
		steps.capture, steps.held = s.capture(s.id), s.do(target.OpLook)
		steps.again = s.applyCaptured(s.id, steps.capture)
		steps.recapture, steps.end = s.capture(s.id), s.do(target.OpLook)
	}
	s.attempts = append(s.attempts, steps)
}

// judgeAlone puts one text to an object in a game of its own.
func (g *Game) judgeAlone(ctx context.Context, c Case, a entries.Attempt) ([]Failure, error) {
	s, err := g.newAttemptScript(c, a.Object)
	if err != nil {
		return nil, err
	}
	firstLook := s.calm[0] - 2
	s.try(a, true)
	results, err := g.playEntries(ctx, c, &s.script)
	broken, _ := errors.AsType[*brokenScript](err)
	if len(results) > firstLook && !census(results[firstLook].Objects).has(a.Object) {
		return nil, ErrNotApplicable
	}
	steps := s.attempts[0]
	if len(results) < steps.apply {
		return nil, err
	}
	steps.Attempt = entries.Read(a.Object, results[steps.before-1].Text).Classify(a, g.entryLimits())
	var failures []Failure
	if broken == nil {
		failures = g.judgeAttempt(c, s, steps, results)
	} else {
		failures = []Failure{brokenBy(broken.Failure, steps, len(results))}
	}
	for i := range failures {
		c.Detail, failures[i].Case = a.Detail(), &c
	}
	return failures, nil
}

// brokenBy rewords a crash or a hang, which came after so many steps, to blame the text.
func brokenBy(f Failure, a attemptSteps, finished int) Failure {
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
