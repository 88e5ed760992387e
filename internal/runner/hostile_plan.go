package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/target"
)

// plan lists the strikes of every version that should load, the newest first.
func (s *siege) plan(ctx context.Context) error {
	planned := map[string]bool{}
	for _, v := range slices.Backward(s.versions) {
		if v.retired || slices.ContainsFunc(s.tallies[v].causes, func(c *cause) bool { return s.tallies[v].stopped && c.takesLong() }) {
			continue
		}
		s.novelty = s.noveltyOf(v, planned)
		first := len(s.strikes)
		for _, plan := range []func(context.Context, *version) error{s.planGenerated, s.planStored, s.planWithoutValidSave} {
			if s.hasVictimOf(v) {
				break
			}
			if err := plan(ctx, v); err != nil {
				return err
			}
		}
		s.choose(s.strikes[first:])
	}
	if len(s.firsts) > 0 {
		s.noteUndeclared()
	}
	if len(s.firsts) > 0 && !slices.ContainsFunc(s.firsts, func(v *victim) bool { return v.loads }) {
		s.cutOff = append(s.cutOff, "the game loads no valid save, so to refuse a damaged one proves nothing")
	}
	return nil
}

func (s *siege) hasVictimOf(v *version) bool {
	return slices.ContainsFunc(s.firsts, func(f *victim) bool { return f.version == v })
}

// planWithoutValidSave is for a version of which the game loads and saves nothing. It must still survive any bytes, and refuse none at all.
func (s *siege) planWithoutValidSave(ctx context.Context, v *version) error {
	s.skip("hostile", v.Label, "there is no valid save that the game loads and saves, so only damage that needs none is tried")
	if len(s.firsts) > 0 {
		return nil // a later version has had all of that
	}
	subject := s.subjectOf(v, noValue, formats.SingleFile([]byte("no save at all")))
	if stored := s.storedSubjects(v); len(stored) > 0 {
		subject = stored[0]
	} else if v.isFolder() {
		return nil
	}
	intact, err := s.game.Target.Run(ctx, target.Request{Save: subject.Save})
	if err != nil {
		return err
	}
	// If the file breaks the loader as it is, so would most of what is made from it.
	isFatal := !intact.Saving && (intact.Status == target.Crashed || intact.Status == target.Hung)
	target := &victim{Subject: subject, version: v, unsteady: []string{""}}
	s.firsts = append(s.firsts, target)
	for _, a := range target.FileAttacks() {
		if a.Breach != hostile.Empty {
			a.Demand, a.Breach = hostile.MustSurvive, ""
		}
		if a.Breach == hostile.Empty || !isFatal {
			s.strikes = append(s.strikes, &strike{Attack: a, victim: target})
		}
	}
	return nil
}

func (s *siege) noteUndeclared() {
	var missing []string
	if s.game.MaxSize == 0 {
		missing = append(missing, "`limits.size`")
	}
	if s.game.MaxDepth == 0 {
		missing = append(missing, "`limits.depth`")
	}
	if missing != nil {
		s.skip("hostile limits", "", "declare %s to test what the loader promises to refuse", strings.Join(missing, " and "))
	}
}

// planGenerated takes the first valid save, which has every field, and then those that reach more, such as a union's other arms.
func (s *siege) planGenerated(ctx context.Context, v *version) error {
	const mostRefused = 4
	source, reached, refused := s.sources[v], map[string]bool{}, 0
	for i := 0; source != nil && i < source.cases.Planned() && refused < mostRefused; i++ {
		value, err := source.cases.At(i)
		if err != nil || (i > 0 && value.Size() > largeSave) {
			continue
		}
		value = s.avoiding(v, source, trial{}.withValue(value), true).Value
		sites := hostile.Sites(v.Schema.Root, value)
		if !slices.ContainsFunc(sites, func(site string) bool { return !reached[site] }) {
			continue
		}
		loads, err := s.besiege(ctx, v, s.writtenSubject(ctx, v, value))
		if err != nil {
			return err
		}
		if !loads {
			refused++
			continue
		}
		for _, site := range sites {
			reached[site] = true
		}
	}
	return nil
}

func (s *siege) planStored(ctx context.Context, v *version) error {
	for _, subject := range s.storedSubjects(v) {
		if loads, err := s.besiege(ctx, v, withValue(subject)); loads || err != nil {
			return err
		}
	}
	return nil
}

// besiege adds the attacks on a save that no other save has met, and reports whether the game loads it.
func (s *siege) besiege(ctx context.Context, v *version, subject hostile.Subject) (loads bool, err error) {
	isFirst := len(s.firsts) == 0 || s.firsts[len(s.firsts)-1].version != v
	target := &victim{Subject: subject}
	var attacks []hostile.Attack
	if isFirst && subject.Save != nil {
		attacks = target.FileAttacks()
	}
	attacks = slices.DeleteFunc(append(attacks, target.FieldAttacks()...), s.novelty.isRepeat)
	if len(attacks) == 0 && !isFirst {
		return true, nil
	}
	target, err = s.victimOf(ctx, v, subject)
	if target == nil {
		return false, err
	}
	if isFirst {
		s.firsts = append(s.firsts, target)
	}
	for _, a := range attacks {
		s.novelty.note(a)
		s.strikes = append(s.strikes, &strike{Attack: a, victim: target})
	}
	return true, nil
}

// choose picks among one version's strikes, evenly, as many as --cases and the size of the saves allow.
// Those that test a limit, or that today's saves must refuse, are always among them.
func (s *siege) choose(strikes []*strike) {
	const mostBytes, fewest, perCaseIfLongLived = 1 << 30, 16, 8
	if len(strikes) == 0 {
		return
	}
	first := strikes[0].victim
	most := max(fewest, mostBytes/max(1, first.Save.Size(), first.Value.Size()))
	if s.Cases > 0 {
		most = min(most, s.Cases*map[bool]int{false: 1, true: perCaseIfLongLived}[s.game.Target.Abilities().LongLived])
	}
	for i, k := range strikes {
		isOwed := (k.Demand != hostile.MustSurvive && first.version == s.current()) || k.Name == hostile.Full
		k.chosen = i*most%len(strikes) < most || isOwed
	}
}

// volleys gives each chosen strike a save of its own. If that would take too long, those of one mutation are put together.
func (s *siege) volleys() [][]*strike {
	const forCommands, forLongLived, longest = 400, 4000, 64
	chosen := slices.DeleteFunc(slices.Clone(s.strikes), func(k *strike) bool { return !k.chosen })
	if len(chosen) <= forCommands || (s.game.Target.Abilities().LongLived && len(chosen) <= forLongLived) {
		return slices.Collect(slices.Chunk(chosen, 1))
	}
	type kind struct {
		*victim
		name string
	}
	var volleys [][]*strike
	open := map[kind]int{}
	for _, k := range chosen {
		i, found := open[kind{k.victim, k.Name}]
		if !found || !k.Combines || len(volleys[i]) == longest || !volleys[i][0].Combines {
			i, volleys = len(volleys), append(volleys, nil)
			open[kind{k.victim, k.Name}] = i
		}
		volleys[i] = append(volleys[i], k)
	}
	return volleys
}
