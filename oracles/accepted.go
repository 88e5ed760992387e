package oracles

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// An Extent says how much of a save is lost at one path, so that a known loss can be told from one that has grown.
type Extent struct {
	// Part names the keys of the place and what came back there, and no field, as those get renamed.
	Part string
	// Size counts what is lost.
	Size int
}

func extentsOf(d schema.Difference) []Extent {
	var extents []Extent
	indexes := map[string]int{}
	for _, each := range withAlike(d) {
		part := keysIn(each) + "\x00" + whatCameBack(each)
		if _, isThere := indexes[part]; !isThere {
			indexes[part], extents = len(extents), append(extents, Extent{Part: part})
		}
		extents[indexes[part]].Size += each.Size
	}
	return extents
}

func withAlike(d schema.Difference) []schema.Difference {
	return append([]schema.Difference{d}, d.Alike...)
}

// keysIn returns the map keys and item selectors on the way to a difference.
func keysIn(d schema.Difference) string {
	pattern := strings.Split(d.Pattern, "/")
	isInPattern := func(segment string) bool { return slices.Contains(pattern, segment) }
	return strings.Join(slices.DeleteFunc(strings.Split(d.At, "/"), isInPattern), "/")
}

// whatCameBack sorts the loaded value into a few classes. They are coarse, as a wrong value may follow the clock or the game's balance.
func whatCameBack(d schema.Difference) string {
	n, isNumber := d.Actual.Float()
	switch {
	case !d.Actual.Exists():
		return "nothing"
	case d.Actual.Kind() == schema.ListValue && len(d.Actual.Items()) < len(d.Expected.Items()):
		return "fewer"
	case (isNumber && n == 0) || d.Actual.Equal(schema.String("")) || d.Actual.Kind() == schema.NullValue:
		return "blank"
	}
	return "other"
}

// lessMoved sizes each part that is absent by those of its values that are nowhere in the loaded save.
// A record that is known to have moved then hides no loss inside it.
func lessMoved(g *Game, c Case, expected, state schema.Value, differences []schema.Difference) []schema.Difference {
	isAbsent := func(d schema.Difference) bool { return !d.Actual.Exists() }
	if !c.Real || !slices.ContainsFunc(differences, isAbsent) {
		return differences
	}
	if root := g.root(); root != nil {
		expected, state = root.WithoutVolatile(expected), root.WithoutVolatile(state)
	}
	missing := map[string]int{}
	eachLeaf("", expected, func(leaf string) { missing[leaf]++ })
	eachLeaf("", state, func(leaf string) { missing[leaf]-- })
	for i := range differences {
		counted := map[string]int{}
		resize := func(d *schema.Difference) {
			if !isAbsent(*d) {
				return
			}
			d.Size = 0
			eachLeaf(nameAt(differences[i].Path), d.Expected, func(leaf string) {
				counted[leaf]++
				if counted[leaf] <= missing[leaf] {
					d.Size++
				}
			})
		}
		resize(&differences[i])
		for j := range differences[i].Alike {
			resize(&differences[i].Alike[j])
		}
	}
	return differences
}

// eachLeaf visits each number, text and bool in a value. One that is as common as 0 comes with its name, to tell it from others.
func eachLeaf(name string, v schema.Value, visit func(string)) {
	for _, m := range v.Members() {
		eachLeaf(m.Key, m.Value, visit)
	}
	for _, item := range v.Items() {
		eachLeaf("", item, visit)
	}
	switch {
	case v.Kind() == schema.ListValue || v.Kind() == schema.ObjectValue:
	case isTelling(v):
		visit(v.String())
	default:
		visit(name + ": " + v.String())
	}
}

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
func isInAcceptedShift(g *Game, family finding.Family, c Case, expected, state schema.Value, d schema.Difference) bool {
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
