package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// MissingPlugin checks that a save still loads once a mod or a plugin is gone, and that the others still get their own data.
func MissingPlugin(ctx context.Context, g *Game, c Case) (Verdict, error) {
	s, err := g.played(c)
	if err != nil || !g.Target.Abilities().Can(target.OpDisableMod) {
		return Verdict{}, ErrNotApplicable
	}
	saved := s.do(target.OpSave)
	load, look := s.reload(saved)
	results, _, err := g.playAside(ctx, c, s)
	if err != nil || firstRefusal(results, saved, load) != nil {
		return Verdict{}, err
	}
	verdict, withAll := Verdict{Save: results[saved].Saved}, census(results[look].Objects).saved()
	var tried []string
	for _, o := range withAll {
		if o.Mod == "" || slices.Contains(tried, o.Mod) {
			continue
		}
		tried = append(tried, o.Mod)
		f, err := g.loadWithout(ctx, c, o.Mod, target.Step{Op: target.OpLoad, Save: verdict.Save}, withAll)
		if err != nil {
			return verdict, err
		}
		if f != nil {
			f.CauseName = "a missing plugin"
			verdict = verdict.with(*f)
		}
	}
	return verdict, nil
}

func (g *Game) loadWithout(ctx context.Context, c Case, mod string, load target.Step, withAll census) (*Failure, error) {
	s := &script{}
	s.add(target.Step{Op: target.OpDisableMod, Name: mod})
	loaded, look := s.add(load), s.do(target.OpLook)
	results, crash, err := g.play(ctx, finding.Counts, c, s)
	if err != nil || crash != nil {
		return crash, err
	}
	failure := func(effect string) *Failure {
		return new(inPlay(c, finding.CountsPluginGone, schema.Join("/mods", mod), fmt.Sprintf("With the mod or plugin %q gone, %s", mod, effect),
			"keep each one's data under its name, and read past the data of one that is not installed"))
	}
	if results[loaded].Refused {
		return failure("the game refuses a save that has its data" + because(results[loaded].Reason)), nil
	}
	for _, o := range withAll {
		now, isThere := census(results[look].Objects).find(o.ID)
		if !isThere || o.Mod == "" || strings.EqualFold(o.Mod, mod) {
			continue // the game's own objects may hold the mod's items, and lose them
		}
		for _, name := range differingFields(o.State, now.State) {
			if !withAll.refersTo(mod, fieldOf(o.State, name).String()) {
				return new(failure(fmt.Sprintf("%q of %q does not get its saved state.", o.ID, o.Mod)).showing(&mismatch{
					expected: showField(o.ID, o.State, name), actual: showField(o.ID, now.State, name),
				})), nil
			}
		}
	}
	return nil, nil
}

// refersTo reports whether a text names a mod or one of its objects.
func (c census) refersTo(mod, text string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(mod)) || slices.ContainsFunc(c, func(o target.Object) bool {
		return strings.EqualFold(o.Mod, mod) && (strings.Contains(text, o.ID) || (o.GUID != "" && strings.Contains(text, o.GUID)))
	})
}
