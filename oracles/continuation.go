package oracles

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// PlayDetail returns the Detail for the oracles of this file. Unsteady paths are those at which
// a load is already known to change a value, with "" for all, and varying ones differ from load to load.
func PlayDetail(unsteady, varying []string) schema.Value {
	texts := func(paths []string) schema.Value {
		var items []schema.Value
		for _, path := range paths {
			items = append(items, schema.String(path))
		}
		return schema.List(items...)
	}
	return schema.Object().With("unsteady", texts(unsteady)).With("varying", texts(varying))
}

// isListed reports whether a path is in, or around, one of a list of the case's Detail.
func (p *splitPlay) isListed(list, path string) bool {
	return slices.ContainsFunc(p.c.Detail.Get(list).Items(), func(listed schema.Value) bool {
		return schema.IsAt(path, listed.Text()) || (path != "" && schema.IsAt(listed.Text(), path))
	})
}

// Continuation checks that a game which loads the save among the case's moves goes on as the one that wrote it.
func Continuation(ctx context.Context, g *Game, c Case) (Verdict, error) {
	p, err := g.split(c)
	if err != nil {
		return Verdict{}, err
	}
	rounds := comparison{splitPlay: p, pair: func() (unbroken, loaded playthrough, err error) { return p.unbrokenAndLoaded(ctx) }}
	if g.runsScripts() { // a command's unbroken game is not the one that saved, so it proves nothing unless all such games agree
		rounds.twin = func(of playthrough) (playthrough, error) { return p.loaded(ctx, of.saved) }
	}
	unbroken, loaded, err := rounds.pair()
	if err != nil {
		return Verdict{}.endedBy(err)
	}
	verdict := Verdict{Save: unbroken.saved}
	if changed := p.changedOnPurpose(unbroken.looks[0], loaded.looks[0]); changed != "" {
		rounds.ignored = places(p.gapsBeyondNoise(unbroken.looks[0], loaded.looks[0]))
		if !p.partsAfterLoad(unbroken, loaded) || changed == inObjects {
			return verdict, nil
		}
		isHarmless, err := p.changesHarmlessly(ctx, unbroken.looks[0], loaded.looks[0])
		if !isHarmless {
			verdict.Skipped = []Skip{{string(finding.PlayDiverges), "some plays are not judged, as they may follow from what a load changes at " + changed}}
			return verdict, err
		}
	}
	parting, err := rounds.parting(unbroken, loaded)
	if parting == nil || err != nil {
		return verdict.endedBy(err)
	}
	return verdict.with(p.parted(*parting)), nil
}

const inObjects = "objects that are not saved whole"

// changedOnPurpose names what a load has changed that is declared, or another check's to report. Play may fairly differ after that.
func (p *splitPlay) changedOnPurpose(saved, loaded target.Result) string {
	for _, o := range slices.Concat(saved.Objects, loaded.Objects) {
		a, _ := objectList(saved.Objects).find(o.ID)
		b, _ := objectList(loaded.Objects).find(o.ID)
		if a.ID != b.ID || !a.State.Equal(b.State) || !a.Transient.Equal(b.Transient) {
			return inObjects
		}
	}
	for _, d := range p.Current.Schema.Compare(saved.State, loaded.State) {
		if p.Normalizer.Covers(saved.State, d.Path) {
			return d.Pattern
		}
	}
	for _, each := range p.gapsBeyondNoise(saved, loaded) {
		isAccepted := p.excuse(playFailure(p.c, finding.PlayLost, each.path, "", "")) != ""
		if each.pointer != "" && (isAccepted || p.isListed("unsteady", each.path)) {
			return each.path
		}
	}
	return ""
}

// partsAfterLoad reports whether two games come to differ in more places than the load has made them.
func (p *splitPlay) partsAfterLoad(unbroken, loaded playthrough) bool {
	atLoad := places(p.gapsBeyondNoise(unbroken.looks[0], loaded.looks[0]))
	return len(p.placesApart(unbroken, loaded)) > len(atLoad)
}

// changesHarmlessly reports whether a load before the first move makes the very same changes, and play then goes on as it should.
// Nearly every real loader changes something, and that must not hide all else.
func (p *splitPlay) changesHarmlessly(ctx context.Context, saved, loaded target.Result) (bool, error) {
	control := *p
	control.before = nil
	unbroken, again, err := control.unbrokenAndLoaded(ctx)
	if errors.Is(err, ErrNotApplicable) || errors.As(err, new(*scriptError)) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return slices.Equal(p.changes(saved, loaded), p.changes(unbroken.looks[0], again.looks[0])) && !p.partsAfterLoad(unbroken, again), nil
}

func (p *splitPlay) changes(saved, loaded target.Result) (all []string) {
	for _, d := range p.Current.Schema.Compare(saved.State, loaded.State) {
		if !p.isListed("varying", d.Pattern) {
			all = append(all, d.Path, d.Expected.String(), d.Actual.String())
		}
	}
	return all
}

func (p *splitPlay) parted(at parting) Failure {
	c := p.upTo(at.moves)
	var f Failure
	if at.moves == 0 {
		f = playFailure(c, finding.PlayLost, at.path, fmt.Sprintf("After this play, saving and loading does not keep %s.", at.name),
			"write it, and restore it in the running game; if it changes on every save or load, mark it `"+p.Current.Schema.Notation().Volatile()+"`")
		f.Saved, f.Loaded = at.expected, at.actual
	} else {
		f = ruleFailure(c, finding.PlayDiverges, at.path,
			fmt.Sprintf("A game that is saved and loaded does not go on as an unbroken one. They part in %s, at %s after the load.", at.name, p.nameOfMove(at.moves)),
			"save what that move depends on, such as the state of the dice, a timer or a counter, or work it out again on a load; load a shared object as one")
		f.Expected, f.Loaded = at.expected, at.actual
	}
	f.Steps, f.Case = p.steps(at.moves, savedAndLoaded), new(p.upTo(at.movesNeeded))
	return f
}

const savedAndLoaded = "save, and load that in a new process"

func (p *splitPlay) nameOfMove(n int) string {
	return fmt.Sprintf("move %d, %s,", n, describeMoves(p.after[n-1 : n])[0])
}

func (p *splitPlay) steps(moves int, atCut string) []string {
	return slices.Concat(p.c.start(), describeMoves(p.before), []string{atCut}, describeMoves(p.after[:moves]))
}

// Undisturbed checks that a game which saves among the case's moves goes on as one that does not.
func Undisturbed(ctx context.Context, g *Game, c Case) (Verdict, error) {
	p, err := g.split(c)
	if err != nil || !g.runsScripts() {
		return Verdict{}, ErrNotApplicable
	}
	rounds := comparison{splitPlay: p, pair: func() (unsaved, saved playthrough, err error) {
		unsaved, err = p.unsaved(ctx)
		if err == nil {
			saved, err = p.unbroken(ctx)
		}
		return unsaved, saved, err
	}}
	unsaved, saved, err := rounds.pair()
	if err != nil {
		return Verdict{}.endedBy(err)
	}
	rounds.ignored = places(p.gaps(unsaved.looks[0], saved.looks[0])) // such as a count of saves
	at, err := rounds.parting(unsaved, saved)
	if at == nil || at.moves == 0 || err != nil {
		return Verdict{}.endedBy(err)
	}
	f := ruleFailure(c, finding.PlayDisturbed, at.path,
		fmt.Sprintf("To save changes how the game goes on. It parts from one that did not save in %s, at %s after the save.", at.name, p.nameOfMove(at.moves)),
		"have the writer only read the game: it must not empty a queue, roll the dice or sort a list in place")
	f.Expected, f.Loaded, f.Steps, f.Case = at.expected, at.actual, p.steps(at.moves, "save, and go on"), new(p.upTo(at.movesNeeded))
	return Verdict{Save: saved.saved}.with(f), nil
}

// Deterministic checks that two new processes come to the same states by the same moves.
func Deterministic(ctx context.Context, g *Game, c Case) (Verdict, error) {
	c.Fresh = true
	p, err := g.split(c)
	if err != nil {
		return Verdict{}, err
	}
	var games [2]playthrough
	for i := range games {
		if games[i], err = p.unbroken(ctx); err != nil {
			return Verdict{}.endedBy(err)
		}
	}
	apart := p.placesApart(games[0], games[1])
	at := p.firstParting(games[0], games[1], apart)
	if at == nil {
		return Verdict{}, nil
	}
	when := "from the start"
	if at.moves > 0 {
		when = fmt.Sprint("by move ", at.moves)
	}
	message := fmt.Sprintf("The game is not deterministic: two unbroken games differ in %s %s. What varies by itself cannot show that a load has changed it.", at.name, when)
	f := playFailure(c, finding.PlayNondeterministic, at.path, message, "give the game a fixed seed and clock when it is tested, and mark timestamps `"+g.Current.Schema.Notation().Volatile()+"`")
	f.Severity, f.Expected, f.Loaded, f.Steps = Warning, at.expected, at.actual, nil
	if at.pointer != "" {
		delete(apart, at.place)
		f.AlsoPaths = slices.Sorted(maps.Keys(apart))
	}
	return Verdict{Save: games[0].saved}.with(f), nil
}
