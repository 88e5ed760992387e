package oracles

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// A Move is one thing that a player does. Any list of moves can be played, so any part of one can.
type Move struct {
	// Op is OpAct, OpSave, OpSaveChanges or OpLoad.
	Op target.Op `json:"op"`
	// Name is the action's.
	Name string `json:"name,omitempty"`
	// Which goes to the action. For a load it counts back from the latest save, and wraps round.
	Which  int `json:"which,omitempty"`
	Amount int `json:"amount,omitempty"`
}

// A script is steps in the making. Each method that adds one returns its index.
type script struct {
	steps []target.Step
	saves []int
}

func (s *script) add(step target.Step) int {
	s.steps = append(s.steps, step)
	return len(s.steps) - 1
}

func (s *script) do(op target.Op) int { return s.add(target.Step{Op: op}) }

func (s *script) doTo(op target.Op, name string) int { return s.add(target.Step{Op: op, Name: name}) }

func (s *script) load(save formats.Save) int {
	return s.add(target.Step{Op: target.OpLoad, Save: save})
}

// reload has a new game load what an earlier step saved, and looks at it.
func (s *script) reload(saved int) (load, look int) {
	s.do(target.OpStart)
	return s.add(target.Step{Op: target.OpLoad, From: saved + 1}), s.do(target.OpLook)
}

// move adds the step of a move. It returns -1 for a load that no save comes before.
func (s *script) move(m Move) int {
	switch m.Op {
	case target.OpLoad:
		if len(s.saves) == 0 {
			return -1
		}
		saved := s.saves[len(s.saves)-1-max(m.Which, 0)%len(s.saves)]
		return s.add(target.Step{Op: target.OpLoad, From: saved + 1})
	case target.OpSave, target.OpSaveChanges:
		s.saves = append(s.saves, s.do(m.Op))
		return len(s.steps) - 1
	default:
		return s.add(target.Step{Op: target.OpAct, Name: m.Name, Which: m.Which, Amount: m.Amount})
	}
}

func (s *script) moveAll(moves []Move) {
	for _, m := range moves {
		s.move(m)
	}
}

// newScript starts a script with the load of the case's save, if it has one.
func (g *Game) newScript(c Case) (*script, error) {
	abilities := g.Target.Abilities()
	isUnknown := func(m Move) bool {
		return !abilities.Can(m.Op) || (m.Op == target.OpAct && !slices.Contains(abilities.Actions, m.Name))
	}
	if !abilities.Can(target.OpStart) || slices.ContainsFunc(c.Moves, isUnknown) {
		return nil, ErrNotApplicable
	}
	s := &script{}
	if c.Save == nil && !c.Value.Exists() {
		return s, nil
	}
	save, err := g.Encode(c)
	s.load(save)
	return s, err
}

// scriptOf starts a script with the case's save and moves. Once it has succeeded for a case, it cannot fail for it.
func (g *Game) scriptOf(c Case) (*script, error) {
	s, err := g.newScript(c)
	if err != nil {
		return nil, err
	}
	s.moveAll(c.Moves)
	return s, nil
}

// A scriptError is a crash or a hang that ended a script early. It is an error so that it ends the check too.
type scriptError struct {
	Failure
	step    target.Step
	outcome target.Outcome
	// acts counts the actions that had begun.
	acts int
}

func (e *scriptError) Error() string { return e.Message }

// endedBy adds the failure of a [scriptError] to the verdict. It passes any other error on.
func (v Verdict) endedBy(err error) (Verdict, error) {
	if broken, isBroken := errors.AsType[*scriptError](err); isBroken {
		return v.with(broken.Failure), nil
	}
	return v, err
}

// play runs a script. With a [scriptError], it returns the results of the steps before the one that failed.
func (g *Game) play(ctx context.Context, family finding.Family, c Case, s *script) ([]target.Result, error) {
	outcome, err := g.Target.Run(ctx, target.Request{Script: s.steps, Fresh: c.Fresh})
	if err != nil || outcome.Status == target.Loaded {
		return outcome.Results, err
	}
	at := target.Step{Op: target.OpStart}
	if len(outcome.Results) < len(s.steps) {
		at = s.steps[len(outcome.Results)]
	}
	broken := brokeAt(family, c, at, outcome)
	for _, step := range s.steps[:min(len(s.steps), len(outcome.Results)+1)] {
		if step.Op == target.OpAct {
			broken.acts++
		}
	}
	return outcome.Results, broken
}

func brokeAt(family finding.Family, c Case, at target.Step, outcome target.Outcome) *scriptError {
	fault, verb, fix := finding.Crash, "crashes", "handle this case"
	if outcome.Status == target.Hung {
		fault, verb, fix = finding.Hang, "hangs", hangFix
	}
	message := fmt.Sprintf("The running game %s at the step %q%s", verb, strings.TrimSpace(string(at.Op)+" "+at.Name), because(outcome.Reason))
	f := fatal(family.Rule(fault), c.Version, message, fix, outcome)
	f.Fatal, f.Path, f.Steps = false, "/"+string(at.Op), describeMoves(c.Moves)
	if at.Op == target.OpAct {
		f.Path += "/" + at.Name
	}
	return &scriptError{Failure: f, step: at, outcome: outcome}
}

// describeMoves puts moves into words.
func describeMoves(moves []Move) []string {
	var lines []string
	saves := 0
	repeats := 0
	for i, m := range moves {
		switch {
		case m.Op == target.OpAct && i > 0 && m == moves[i-1]:
			repeats++
			lines[len(lines)-1] = fmt.Sprintf("%s(%d, %d), %d times", m.Name, m.Which, m.Amount, repeats)
		case m.Op == target.OpAct:
			repeats = 1
			lines = append(lines, fmt.Sprintf("%s(%d, %d)", m.Name, m.Which, m.Amount))
		case m.Op == target.OpSave:
			saves++
			lines = append(lines, fmt.Sprintf("save %d, in full", saves))
		case m.Op == target.OpSaveChanges:
			saves++
			lines = append(lines, fmt.Sprintf("save %d, only the changes", saves))
		case saves > 0:
			lines = append(lines, fmt.Sprintf("load save %d", saves-max(m.Which, 0)%saves))
		}
	}
	return lines
}
