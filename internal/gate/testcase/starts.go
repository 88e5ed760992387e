package testcase

import (
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

// Playing returns the case of some moves in a new game.
func (r *Runner) Playing(check *Check, moves []oracles.Move) Case {
	return Case{Check: check, Case: oracles.Case{Version: r.Versions.Current().Label, Moves: moves}}
}

// PlayingFrom returns the case of some moves after the load of a stored save. It has no check if that file is no save.
func (r *Runner) PlayingFrom(v *project.Version, stored corpus.StoredSave, check *Check, moves []oracles.Move) Case {
	read := r.readStored(v, stored, v)
	if read.unfetched != nil || read.isSideFile || v.IsProjectFile(read.Save) {
		return Case{}
	}
	c := read.As(check)
	c.Moves, c.Thorough = moves, false
	c.Real = r.isOfPlay(v, stored)
	return c
}

// isOfPlay reports whether play can lead to a save, as it cannot to every generated one that was frozen.
func (r *Runner) isOfPlay(v *project.Version, stored corpus.StoredSave) bool {
	return !stored.Frozen || stored.Played || isInferred(v)
}

// Starts returns where play may begin: a new game, if the game can start one, and then a few saves that play has led to.
// Each version has its turn before any has a second. A command that has no such save starts from a generated one.
func (r *Runner) Starts() (starts []Case) {
	most, current := 3, r.Versions.Current()
	if r.Abilities().Can(target.OpStart) {
		most, starts = 12, []Case{r.Playing(nil, nil)}
	}
	var waiting [][]func() Case
	for _, v := range slices.Backward(r.Versions) {
		var saves []func() Case
		for _, stored := range v.Saves {
			if !v.Retired && r.isOfPlay(v, stored) {
				saves = append(saves, func() Case { return r.PlayingFrom(v, stored, RoundTrip, nil) })
			}
		}
		waiting = append(waiting, saves)
	}
	for turn := range most {
		for _, saves := range waiting {
			if turn >= len(saves) || len(starts) == most {
				continue
			}
			if c := saves[turn](); c.Check != nil {
				starts = append(starts, c)
			}
		}
	}
	if source := r.Source(current); starts == nil && source != nil {
		return []Case{Of(nil, current, source.At(Fullest))}
	}
	return starts
}
