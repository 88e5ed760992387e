package oracles

import (
	"context"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// keptInPlayersSaves returns the lost values that come back once they are put into a player's save. They were lost for what else had been made up.
func (g *Game) keptInPlayersSaves(ctx context.Context, c Case, lost []schema.Difference) (kept []schema.Difference, err error) {
	const mostSaves = 2
	tried := 0
	for _, save := range g.PlayersStates() {
		fitting := slices.DeleteFunc(lessPaths(lost, kept), func(d schema.Difference) bool { return placeIn(save, d) == "" })
		if len(fitting) == 0 || tried == mostSaves {
			continue
		}
		tried++
		more, err := g.keptIn(ctx, c, save, fitting)
		if err != nil {
			return nil, err
		}
		kept = append(kept, more...)
	}
	return kept, nil
}

// keptIn tries all values in one load. One of a struct's may take the others with it, as an unknown id does, so those are then tried apart.
func (g *Game) keptIn(ctx context.Context, c Case, save schema.Value, lost []schema.Difference) (kept []schema.Difference, err error) {
	grafted := save
	for _, d := range lost {
		grafted = grafted.WithAt(placeIn(save, d), d.Expected)
	}
	state, err := g.stateFor(ctx, Case{Version: g.Current.Label, Fresh: c.Fresh}, grafted)
	if err != nil {
		return nil, err
	}
	kept = slices.DeleteFunc(slices.Clone(lost), func(d schema.Difference) bool { return !isBack(d, state.At(placeIn(save, d))) })
	some, others := partedSiblings(lessPaths(lost, kept))
	if len(others) == 0 {
		return kept, nil
	}
	for _, part := range [][]schema.Difference{some, others} {
		more, err := g.keptIn(ctx, c, save, part)
		if err != nil {
			return nil, err
		}
		kept = append(kept, more...)
	}
	return kept, nil
}

// isBack leaves what a list or a struct holds to the differences at those places.
func isBack(d schema.Difference, loaded schema.Value) bool {
	if !d.Expected.IsContainer() || loaded.Kind() != d.Expected.Kind() {
		return loaded.Equal(d.Expected)
	}
	wasGone := !d.Actual.IsContainer()
	return loaded.Len() == d.Expected.Len() || (wasGone && loaded.Len() > 0)
}

// partedSiblings deals out in turn the differences that one struct holds. Others is empty if no two have one holder.
func partedSiblings(all []schema.Difference) (some, others []schema.Difference) {
	held := map[string]int{}
	for _, d := range all {
		holder := parentOf(d.Path)
		if held[holder]%2 == 0 {
			some = append(some, d)
		} else {
			others = append(others, d)
		}
		held[holder]++
	}
	return some, others
}

func lessPaths(all, some []schema.Difference) []schema.Difference {
	return slices.DeleteFunc(slices.Clone(all), func(d schema.Difference) bool {
		return slices.ContainsFunc(some, func(other schema.Difference) bool { return other.Path == d.Path })
	})
}

// placeIn returns where another save would hold a difference's value, or "" if it lacks what holds it.
func placeIn(save schema.Value, d schema.Difference) string {
	last := strings.TrimPrefix(d.Path, parentOf(d.Path))
	for _, holder := range slices.Concat([]string{parentOf(d.Path)}, save.Find(parentOf(d.Pattern))) {
		if save.At(holder).Kind() == schema.ObjectValue || save.At(holder+last).Exists() {
			return holder + last
		}
	}
	return ""
}

func parentOf(pointer string) string { return pointer[:max(0, strings.LastIndex(pointer, "/"))] }
