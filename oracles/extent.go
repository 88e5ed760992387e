package oracles

import (
	"slices"
	"strings"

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

func keysIn(d schema.Difference) string {
	pattern := strings.Split(d.Pattern, "/")
	isInPattern := func(segment string) bool { return slices.Contains(pattern, segment) }
	return strings.Join(slices.DeleteFunc(strings.Split(d.At, "/"), isInPattern), "/")
}

// whatCameBack is coarse, as a wrong value may follow the clock or the game's balance.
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
func (g *Game) lessMoved(c Case, expected, state schema.Value, differences []schema.Difference) []schema.Difference {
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

// eachLeaf gives a value that is as common as 0 along with its name.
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
