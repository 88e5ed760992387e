package oracles

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// behindAcceptedLengths returns the differences in the items of lists whose change of length is accepted.
// A list of another length is one difference, which would otherwise hide whatever else happens to its items.
func (g *Game) behindAcceptedLengths(family finding.Family, c Case, expected, state schema.Value, differences []schema.Difference) (inner []schema.Difference) {
	var lists []string
	for _, d := range differences {
		if len(d.Expected.Items()) > 0 && len(d.Actual.Items()) > 0 && g.acceptsLoss(family, c.Version, d) {
			expected, lists = expected.WithAt(d.Path, pairedWith(d.Actual.Items(), d.Expected.Items())), append(lists, d.Path)
		}
	}
	if lists == nil {
		return nil
	}
	declared, undeclared := g.differences(expected, state)
	inner = slices.DeleteFunc(append(declared, undeclared...), func(d schema.Difference) bool {
		isInside := slices.ContainsFunc(lists, func(list string) bool { return strings.HasPrefix(d.Path, list+"/") })
		return !isInside || (d.Undeclared && !wasSaved(d))
	})
	inner = g.firstFew(family, c, inner)
	return append(inner, g.behindAcceptedLengths(family, c, expected, state, inner)...)
}

// isInAcceptedShift reports whether a difference comes of items having changed places in a list whose change is accepted.
func (g *Game) isInAcceptedShift(family finding.Family, c Case, expected, state schema.Value, d schema.Difference) bool {
	path, pattern, at := strings.Split(d.Path, "/"), strings.Split(d.Pattern, "/"), strings.Split(d.At, "/")
	for depth := 1; depth < min(len(path), len(pattern), len(at)); depth++ {
		list := schema.Difference{Path: strings.Join(path[:depth], "/"), Pattern: strings.Join(pattern[:depth], "/"), At: strings.Join(at[:depth], "/")}
		list.Expected, list.Actual = expected.At(list.Path), state.At(list.Path)
		if len(list.Expected.Items()) < 2 || !g.acceptsLoss(family, c.Version, list) {
			continue
		}
		if !pairedWith(list.Actual.Items(), list.Expected.Items()).Equal(list.Expected) {
			return true
		}
	}
	return false
}

// pairedWith returns for each loaded item the saved one that is most like it, or itself if none is left.
func pairedWith(loaded, saved []schema.Value) schema.Value {
	const mostToPair = 300 // as that is quadratic
	unmatched := map[string]int{}
	for _, item := range saved {
		unmatched[item.String()]++
	}
	var open []int
	for i, item := range loaded {
		if text := item.String(); unmatched[text] > 0 {
			unmatched[text]--
		} else if len(open) < mostToPair {
			open = append(open, i)
		}
	}
	var left []schema.Value
	for _, item := range saved {
		if text := item.String(); unmatched[text] > 0 && len(left) < mostToPair {
			unmatched[text]--
			left = append(left, item)
		}
	}
	type pair struct{ loaded, saved, likeness int }
	var pairs []pair
	for _, i := range open {
		for j, item := range left {
			pairs = append(pairs, pair{i, j, likeness(item, loaded[i])})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return b.likeness - a.likeness })
	paired, hasPartner := slices.Clone(loaded), map[int]bool{}
	for _, p := range pairs {
		if !hasPartner[p.loaded] && left[p.saved].Exists() {
			paired[p.loaded], hasPartner[p.loaded] = left[p.saved], true
			left[p.saved] = schema.Value{}
		}
	}
	return schema.List(paired...)
}

// likeness counts the members that two items share, and text twice, as that is what usually names an item.
func likeness(a, b schema.Value) (n int) {
	for _, m := range a.Members() {
		if m.Value.Equal(b.Get(m.Key)) {
			n += 1 + min(1, len(m.Value.Text()))
		}
	}
	return n
}
