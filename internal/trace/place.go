package trace

import (
	"cmp"
	"slices"
	"strings"
)

// A Place is a pattern in a version's saves, or one of the game's own keys in a map, with its fate.
type Place struct {
	Path string
	Fate Fate
	// To is where a value that is moved or converted goes.
	To string
	// Why says more of a place that is unchecked or recomputed, or whose loss is declared.
	Why string
}

// weight says which fate stands for a place whose leaves differ.
var weight = map[Fate]int{Unchecked: 0, Recomputed: 1, Kept: 2, Moved: 3, Converted: 4, Lost: 5}

// places lists each pattern once, and then by its key each entry of a map that fares otherwise than most.
func (j *judge) places() []Place {
	var patterns []string
	keysOf, byPlace := map[string][]string{}, map[string]Place{}
	isFilled := map[string]bool{}
	for _, b := range j.bases {
		for _, n := range b.root.leaves() {
			if n.isTag && len(n.parent.children) > 1 {
				continue
			}
			for outer := n.parent; outer != nil; outer = outer.parent {
				isFilled[outer.pattern] = true
			}
			if keysOf[n.pattern] == nil {
				patterns = append(patterns, n.pattern)
			}
			p := j.placeOf(b, n)
			earlier, isKnown := byPlace[n.place]
			if !isKnown {
				keysOf[n.pattern] = append(keysOf[n.pattern], n.place)
			}
			if !isKnown || weight[p.Fate] > weight[earlier.Fate] || (earlier.Fate == Unchecked && p.Why == WhyRewritten) {
				byPlace[n.place] = p
			}
		}
	}
	var places []Place
	for _, pattern := range patterns {
		var keyed []Place
		for _, key := range keysOf[pattern] {
			keyed = append(keyed, byPlace[key])
		}
		if !isFilled[pattern] || keyed[0].Fate != Unchecked {
			places = append(places, underPattern(pattern, keyed)...)
		}
	}
	return places
}

func (j *judge) placeOf(b *base, n *node) Place {
	v := j.verdictOn(b, n)
	p := Place{Path: n.place, Fate: v.fate, Why: v.why}
	if v.fate == Moved || v.fate == Converted {
		p.To = v.to.place
		keepsItsKey := v.to.entry == n.entry || lastKey(v.to.name) == lastKey(n.name)
		if (n.place != n.pattern && keepsItsKey) || n.probe == nil {
			p.To = v.to.pattern
		}
	}
	return p
}

// underPattern gives the pattern to the entries that fare as most do.
func underPattern(pattern string, keyed []Place) []Place {
	fareOf := func(p Place) Place {
		p.Path = pattern
		return p
	}
	counts := map[Place]int{}
	for _, p := range keyed {
		counts[fareOf(p)]++
	}
	usual := fareOf(slices.MaxFunc(keyed, func(a, b Place) int {
		// An entry whose key cannot be shown has only the pattern to go by.
		isOpen := func(p Place) int { return strings.Count(p.Path, "*") }
		return cmp.Or(isOpen(a)-isOpen(b), counts[fareOf(a)]-counts[fareOf(b)])
	}))
	return append([]Place{usual}, slices.DeleteFunc(keyed, func(p Place) bool { return fareOf(p) == usual || p.Path == pattern })...)
}
