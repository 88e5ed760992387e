package oracles

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

func validatorFailure(c Case, save formats.Save, path, message, fix string) Verdict {
	return Verdict{Save: save}.with(playFailure(c, finding.CountsValidator, "/validator/"+path, message, fix))
}

// loadWith adds a load with one of the validators, and returns its step.
func (s *script) loadWith(validator string, load target.Step) int {
	s.doTo(target.OpValidator, validator)
	return s.add(load)
}

// Validator checks that a save with fewer slots loads just when the validator accepts it, and that the validator is shown the save.
func Validator(ctx context.Context, g *Game, c Case) (Verdict, error) {
	save, short, err := shortened(g, c)
	if err != nil || !g.Target.Abilities().Can(target.OpValidator) {
		return Verdict{}, ErrNotApplicable
	}
	s, load := &script{}, target.Step{Op: target.OpLoad, Save: save}
	own := s.add(load)
	s.do(target.OpStart)
	running, accepts := s.do(target.OpLook), s.loadWith(target.ValidatorAccepts, load)
	cancels, silent, none := s.loadWith(target.ValidatorCancels, load), s.loadWith(target.ValidatorSilent, load), s.loadWith(target.ValidatorNone, load)
	results, err := g.playCounts(ctx, c, s)
	if err != nil {
		return Verdict{}, err
	}
	what := short[0].describe(c.Version)
	const onlyIfAccepted = "load a save with fewer slots, in any list, only if a validator clears Cancel"
	switch shown := results[accepts].Validations; {
	case !results[cancels].Refused && len(results[cancels].Validations) == 0:
		return validatorFailure(c, save, "not-asked", fmt.Sprintf("The game loads %s, and does not ask the validator.", what), onlyIfAccepted), nil
	case !results[cancels].Refused:
		return validatorFailure(c, save, "ignored", fmt.Sprintf("The game loads %s, though the validator cancels.", what), onlyIfAccepted), nil
	case !results[silent].Refused || (len(shown) > 0 && !shown[0].Cancel):
		return validatorFailure(c, save, "default", fmt.Sprintf("For %s, a validator that does nothing has not cancelled.", what), "start the validator's answer as Cancel"), nil
	case !results[none].Refused:
		return validatorFailure(c, save, "none", fmt.Sprintf("With no validator, the game loads %s.", what), onlyIfAccepted), nil
	case results[accepts].Refused && !results[own].Refused:
		return validatorFailure(c, save, "ignored", fmt.Sprintf("The game refuses %s, though the validator accepts%s", what, because(results[accepts].Reason)), onlyIfAccepted), nil
	case len(shown) > 0:
		return checkValidation(c, save, short, shown[0], results[running].State), nil
	}
	return Verdict{}, nil
}

// checkValidation checks that what the validator was shown comes from the save, and not from the state of the running game.
func checkValidation(c Case, save formats.Save, short []restoredList, shown target.Validation, running schema.Value) Verdict {
	failure := func(path, saved, seen string) Verdict {
		verdict := validatorFailure(c, save, path, fmt.Sprintf("The validator is not shown the %s of a version %s save, so it cannot judge it.", path, c.Version),
			"fill the Validation from the save, and not from the running game")
		verdict.Failures[0].Saved, verdict.Failures[0].Loaded = saved, seen
		return verdict
	}
	for _, l := range short {
		count, isShown := shown.Counts[l.savedAt]
		if !isShown {
			count, isShown = shown.Counts[l.Pointer]
		}
		isRight := count == l.saved
		if !isShown { // the game may know the list by another name
			isRight = slices.Contains(slices.Collect(maps.Values(shown.Counts)), l.saved)
		}
		if !isRight {
			return failure("counts", fmt.Sprintf("%s: %d", l.savedAt, l.saved), fmt.Sprint("Counts: ", shown.Counts))
		}
	}
	for _, detail := range [][2]string{{"description", shown.Description}, {"engine", shown.EngineVersion}} {
		name, text := detail[0], schema.String(detail[1])
		at, isOfGame := placeOf(text, running, "")
		_, isOfSave := placeOf(text, c.Value, "")
		if saved := c.Value.At(at); detail[1] != "" && isOfGame && !isOfSave && saved.Text() != "" {
			return failure(name, show(at, saved), name+": "+text.Brief())
		}
	}
	return Verdict{}
}

// placeOf returns a pointer to the first part of a value that is equal to another.
func placeOf(wanted, within schema.Value, pointer string) (string, bool) {
	for _, m := range within.Members() {
		if at, found := placeOf(wanted, m.Value, schema.Join(pointer, m.Key)); found {
			return at, true
		}
	}
	return pointer, within.Equal(wanted)
}

// ValidatorLimits checks that the validator has no say over a save with as many slots as the game, or with more.
func ValidatorLimits(ctx context.Context, g *Game, c Case) (Verdict, error) {
	if !g.Target.Abilities().Can(target.OpValidator) {
		return Verdict{}, ErrNotApplicable
	}
	s := &script{}
	saved := s.do(target.OpSave)
	equal := target.Step{Op: target.OpLoad, From: saved + 1}
	accepts, cancels, none := s.loadWith(target.ValidatorAccepts, equal), s.loadWith(target.ValidatorCancels, equal), s.loadWith(target.ValidatorNone, equal)
	var longer [][2]int
	for _, list := range g.listsToResize(c) {
		if save, err := g.Encode(g.withExtraSlot(c, list)); err == nil {
			load := target.Step{Op: target.OpLoad, Save: save}
			longer = append(longer, [2]int{s.loadWith(target.ValidatorCancels, load), s.loadWith(target.ValidatorAccepts, load)})
		}
	}
	results, err := g.playCounts(ctx, c, s)
	if err != nil {
		return Verdict{}, err
	}
	if refusal := firstRefusal(results, cancels, none); refusal != nil && firstRefusal(results, saved, accepts) == nil {
		return validatorFailure(c, results[saved].Saved, "equal", "The game's own save, which has every slot, loads only if a validator accepts it"+because(refusal.Reason),
			"ask the validator only if a save has fewer slots than the game"), nil
	}
	for _, loads := range longer {
		if results[loads[0]].Refused && !results[loads[1]].Refused {
			verdict := validatorFailure(c, s.steps[loads[1]].Save, "more", "A save with more slots than the game loads if the validator accepts it.", "refuse a greater count before the validator is asked")
			verdict.Failures[0].CauseName = extraCause
			return verdict, nil
		}
	}
	return Verdict{}, nil
}
