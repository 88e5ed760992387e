package oracles

import (
	"context"
	"fmt"
	"maps"
	"regexp"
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
	own, accepts := s.add(load), s.loadWith(target.ValidatorAccepts, load)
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
		return checkValidation(c, save, short, shown[0]), nil
	}
	return Verdict{}, nil
}

var (
	descriptionKey = regexp.MustCompile(`(?i)^(save_?)?description$`)
	engineKey      = regexp.MustCompile(`(?i)^engine(_?version)?$`)
)

// checkValidation checks that what the validator was shown comes from the save.
func checkValidation(c Case, save formats.Save, short []restoredList, shown target.Validation) Verdict {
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
	for _, detail := range []struct {
		name, shown string
		key         *regexp.Regexp
	}{{"description", shown.Description, descriptionKey}, {"engine", shown.EngineVersion, engineKey}} {
		if saved := headerText(c.Value, detail.key); saved.Text() != "" && saved.Text() != detail.shown {
			return failure(detail.name, detail.name+": "+saved.Brief(), detail.name+": "+schema.String(detail.shown).Brief())
		}
	}
	return Verdict{}
}

var headerKey = regexp.MustCompile(`(?i)^(header|meta|metadata|info)$`)

// headerText returns a member of the save, or of its header.
func headerText(save schema.Value, key *regexp.Regexp) (found schema.Value) {
	for _, m := range save.Members() {
		if key.MatchString(m.Key) {
			return m.Value
		}
		if headerKey.MatchString(m.Key) {
			found = headerText(m.Value, key)
		}
	}
	return found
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
