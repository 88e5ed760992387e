package damaged

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// plan lists the mutations of every version that should load, the newest first.
func (s *search) plan(ctx context.Context) error {
	planned := map[string]bool{}
	for _, v := range slices.Backward(s.runner.Versions) {
		if v.Retired || s.valid.Tally(v).StoppedAtSlowFailure() {
			continue
		}
		p := &planner{search: s, version: v, novelty: noveltyOf(s.runner.Versions, v, planned)}
		first := len(s.mutations)
		for _, from := range []func(context.Context) error{p.fromGenerated, p.fromStored, p.fromNoValidSave} {
			if p.hasBase() {
				break
			}
			if err := from(ctx); err != nil {
				return err
			}
		}
		s.choose(s.mutations[first:])
		p.addCrashes()
	}
	s.keepOwnShare()
	if len(s.firsts) == 0 {
		return nil
	}
	s.noteUndeclaredLimits()
	if !slices.ContainsFunc(s.firsts, func(b *Base) bool { return b.loads }) {
		s.runner.Notes.CutOff = append(s.runner.Notes.CutOff, "the game loads no valid save, so to refuse a damaged one proves nothing")
	}
	return nil
}

// keepOwnShare keeps all the damage to one place in one shard, where its failures are then grouped as in a whole run.
// The other versions were planned only to know what is new in each.
func (s *search) keepOwnShare() {
	if s.runner.ShareOf(s.runner.Versions.Current()).Leads() {
		s.unreached = s.unreachedFields()
	}
	for i, m := range s.mutations {
		m.turn = i
	}
	s.mutations = slices.DeleteFunc(s.mutations, func(m *mutation) bool {
		return m.Name != nearReal && !s.runner.ShareOf(m.base.version).HasNamed(m.Pattern)
	})
}

func (s *search) noteUndeclaredLimits() {
	var missing []string
	if s.runner.Game.MaxSize == 0 {
		missing = append(missing, "`limits.size`")
	}
	if s.runner.Game.MaxDepth == 0 {
		missing = append(missing, "`limits.depth`")
	}
	if missing != nil {
		s.runner.Notes.SkipOptional("hostile limits", "declare "+strings.Join(missing, " and ")+" to test what the loader promises to refuse")
	}
}

// A planner adds one version's mutations.
type planner struct {
	*search
	version *project.Version
	novelty *novelty
}

func (p *planner) hasBase() bool {
	return len(p.firsts) > 0 && p.firsts[len(p.firsts)-1].version == p.version
}

// fromGenerated takes the first valid save, which has every field, and then those that reach more, such as a union's other arms.
func (p *planner) fromGenerated(ctx context.Context) error {
	const mostRefused = 4
	source, reached, refused := p.runner.Source(p.version), map[string]bool{}, 0
	for i := 0; source != nil && i < source.Cases.Planned() && refused < mostRefused; i++ {
		value, err := source.Cases.At(i)
		if err != nil || (i > 0 && value.Size() > testcase.LargeSave) {
			continue
		}
		value = p.valid.Loadable(p.version, value)
		sites := hostile.Sites(p.version.Schema.Root, value)
		if !slices.ContainsFunc(sites, func(site string) bool { return !reached[site] }) {
			continue
		}
		loads, err := p.add(ctx, Written(ctx, p.runner.Game, p.version, value))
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

func (p *planner) fromStored(ctx context.Context) error {
	for _, original := range p.storedSaves() {
		if loads, err := p.add(ctx, Decoded(original)); loads || err != nil {
			return err
		}
	}
	return nil
}

// storedSaves gives the smallest first.
func (p *planner) storedSaves() (subjects []hostile.BaseSave) {
	const mostRead = 16
	v := p.version
	for _, stored := range v.Saves[:min(len(v.Saves), mostRead)] {
		if save, _, err := p.runner.Project.Store.Read(stored); err == nil && save.Size() > 0 && !v.IsProjectFile(save) {
			subjects = append(subjects, Of(p.runner.Game, v, schema.Value{}, save))
		}
	}
	slices.SortStableFunc(subjects, func(a, b hostile.BaseSave) int { return a.Save.Size() - b.Save.Size() })
	return subjects
}

// fromNoValidSave is for a version of which the game loads and saves nothing. It must still survive any bytes, and refuse none at all.
func (p *planner) fromNoValidSave(ctx context.Context) error {
	p.runner.Notes.Skip("hostile", p.version.Label, "there is no valid save that the game loads and saves, so only damage that needs none is tried")
	if len(p.firsts) > 0 {
		return nil // a later version has had all of that
	}
	original := Of(p.runner.Game, p.version, schema.Value{}, formats.SingleFile([]byte("no save at all")))
	if stored := p.storedSaves(); len(stored) > 0 {
		original = stored[0]
	} else if p.version.IsFolder() {
		return nil
	}
	intact, err := p.runner.Game.Target.Run(ctx, target.Request{Save: original.Save})
	if err != nil {
		return err
	}
	// If the file breaks the loader as it is, so would most of what is made from it.
	isFatal := !intact.Saving && (intact.Status == target.Crashed || intact.Status == target.Hung)
	base := &Base{BaseSave: original, version: p.version, unsteady: []string{""}}
	p.firsts = append(p.firsts, base)
	for _, a := range base.FileMutants() {
		if a.Breach != hostile.Empty {
			a.Demand, a.Breach = hostile.MustSurvive, ""
		}
		if a.Breach == hostile.Empty || !isFatal {
			p.mutations = append(p.mutations, &mutation{Mutant: a, base: base})
		}
	}
	return nil
}

// add plans the mutants on a save that no other save has met, and reports whether the game loads it.
func (p *planner) add(ctx context.Context, original hostile.BaseSave) (loads bool, err error) {
	isFirst := !p.hasBase()
	var mutants []hostile.Mutant
	if isFirst && original.Save != nil {
		mutants = original.FileMutants()
	}
	mutants = slices.DeleteFunc(append(mutants, original.FieldMutants()...), p.novelty.isRepeat)
	if len(mutants) == 0 && !isFirst {
		return true, nil
	}
	base, err := NewBase(ctx, p.runner, p.version, original, slices.Concat(p.found.UnsteadyPaths(), p.valid.Tally(p.runner.Versions.Current()).Varying()))
	if base == nil {
		return false, err
	}
	if isFirst {
		p.firsts = append(p.firsts, base)
	}
	for _, a := range mutants {
		p.novelty.note(a)
		p.mutations = append(p.mutations, &mutation{Mutant: a, base: base})
	}
	return true, nil
}

// nearReal names the changed real saves that the game has broken down on. Only one shard has each.
const nearReal = "near-real"

// addCrashes takes over the changed real saves that the game has broken down on, so that they are grouped with the rest.
func (p *planner) addCrashes() {
	for _, crash := range p.valid.Tally(p.version).Crashes {
		base := &Base{BaseSave: Of(p.runner.Game, p.version, schema.Value{}, crash.Real), version: p.version, loads: true, unsteady: []string{""}}
		mutant := hostile.Mutant{
			Mutation: hostile.Mutation{Name: nearReal, Pattern: crash.Path, What: crash.What, Demand: hostile.MustSurvive, Large: true, Blind: crash.Path == ""},
			Make:     func() (formats.Save, error) { return crash.Save, nil },
		}
		p.mutations = append(p.mutations, &mutation{Mutant: mutant, base: base, chosen: true, isOrdinary: crash.IsOrdinary})
	}
}

// choose picks among one version's mutations, evenly, as many as --cases and the size of the saves allow.
// Those that test a limit, or that today's saves must refuse, are always among them.
func (s *search) choose(mutations []*mutation) {
	const mostBytes, fewest, perCaseIfLongLived = 1 << 30, 16, 8
	if len(mutations) == 0 {
		return
	}
	first, asked := mutations[0].base, s.runner.Cases
	if s.runner.Abilities().LongLived {
		asked *= perCaseIfLongLived
	}
	most := max(fewest, mostBytes/max(1, first.Save.Size(), first.Value.Size()))
	most = min(most, cmp.Or(asked, most))
	for i, m := range mutations {
		isOwed := (m.Demand != hostile.MustSurvive && first.version.IsCurrent) || m.Name == hostile.Full
		m.chosen = i*most%len(mutations) < most || isOwed
	}
}

// batches gives each chosen mutation a save of its own. If that would take too long, those of one kind are put together.
func (s *search) batches() [][]*mutation {
	const usual, forGo, longest = 400, 4000, 64 // an engine takes ten or a hundred times as long over a save as a Go game
	chosen := slices.DeleteFunc(slices.Clone(s.mutations), func(m *mutation) bool { return !m.chosen })
	if len(chosen) <= usual || (s.runner.Project.Describer != nil && len(chosen) <= forGo) {
		return slices.Collect(slices.Chunk(chosen, 1))
	}
	type kind struct {
		base *Base
		name string
	}
	var batches [][]*mutation
	open := map[kind]int{}
	for _, m := range chosen {
		i, isOpen := open[kind{m.base, m.Name}]
		if !isOpen || !m.Combines || len(batches[i]) == longest || !batches[i][0].Combines {
			i = len(batches)
			batches = append(batches, nil)
			open[kind{m.base, m.Name}] = i
		}
		batches[i] = append(batches[i], m)
	}
	return batches
}
