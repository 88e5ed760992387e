package oracles

import (
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// varying returns where states that came about in the same way differ, as at a clock or a random start.
func (g *Game) varying(first schema.Value, others ...schema.Value) (places []schema.Difference) {
	for _, other := range others {
		places = append(places, g.compare(first, other)...)
	}
	return places
}

// A comparison tells a difference between two sorts of game from what varies by itself.
//
// A place counts only if the two differ there in every round, while one sort holds steady there. Either will do: a game
// with a random start shows it by two loads of one save, and a load that takes its seed from the clock by two unbroken games.
// A coin passes for a fault about once in a million. The rounds alternate, so that no clock can.
type comparison struct {
	*splitPlay
	pair func() (reference, other playthrough, err error)
	// twin, if set, plays the other game again from the same save.
	twin    func(other playthrough) (playthrough, error)
	ignored placeSet
}

// A parting is where two games first differ.
type parting struct {
	gap
	// moves counts those after the cut. In another round it may take as many as movesNeeded.
	moves, movesNeeded int
}

type placeSet map[string]bool

func places(gaps []gap) placeSet {
	set := placeSet{}
	for _, each := range gaps {
		set[each.place] = true
	}
	return set
}

func (s placeSet) has(place string) bool { return s[place] || s[everywhere] }

// parting goes on from a first pair of games. It returns nil if they differ only by chance.
func (c comparison) parting(reference, other playthrough) (*parting, error) {
	rounds := 3 // enough for a shrinker, whose result is judged again
	if c.c.Thorough {
		rounds = 10
	}
	suspects := c.placesApart(reference, other)
	maps.DeleteFunc(suspects, func(place string, _ bool) bool { return c.ignored[place] || place == everywhere })
	pairs := [][2]playthrough{{reference, other}}
	referenceVaries, otherVaries := placeSet{}, placeSet{}
	for len(pairs) < rounds && c.firstParting(reference, other, suspects) != nil {
		nextReference, nextOther, err := c.pair()
		if err != nil {
			return nil, err
		}
		apart := c.placesApart(nextReference, nextOther)
		maps.DeleteFunc(suspects, func(place string, _ bool) bool { return !apart[place] })
		maps.Copy(referenceVaries, c.placesApart(reference, nextReference))
		if slices.ContainsFunc(slices.Collect(maps.Keys(suspects)), referenceVaries.has) {
			if err := c.noteVariation(pairs[len(pairs)-1][1], otherVaries); err != nil {
				return nil, err
			}
		}
		maps.DeleteFunc(suspects, func(place string, _ bool) bool { return referenceVaries.has(place) && otherVaries.has(place) })
		pairs = append(pairs, [2]playthrough{nextReference, nextOther})
	}
	at := c.firstParting(reference, other, suspects)
	for _, pair := range pairs {
		if again := c.firstParting(pair[0], pair[1], suspects); again != nil && at != nil {
			at.movesNeeded = max(at.movesNeeded, again.moves)
		}
	}
	return at, nil
}

// noteVariation adds the places at which a game and its twin differ.
func (c comparison) noteVariation(other playthrough, varies placeSet) error {
	if c.twin == nil {
		varies[everywhere] = true
		return nil
	}
	twin, err := c.twin(other)
	if err == nil {
		maps.Copy(varies, c.placesApart(other, twin))
	}
	return err
}

// gapsBeyondNoise leaves out the paths that are known to vary.
func (p *splitPlay) gapsBeyondNoise(a, b target.Result) []gap {
	return slices.DeleteFunc(p.gaps(a, b), func(each gap) bool { return each.pointer != "" && p.isListed("varying", each.path) })
}

// placesApart returns where two games differ at any look.
func (p *splitPlay) placesApart(a, b playthrough) placeSet {
	apart := placeSet{}
	for i := range a.looks {
		maps.Copy(apart, places(p.gapsBeyondNoise(a.looks[i], b.looks[i])))
	}
	return apart
}

// firstParting returns the first gap at one of some places, or nil.
func (p *splitPlay) firstParting(a, b playthrough, among placeSet) *parting {
	for i := 0; i < len(a.looks) && len(among) > 0; i++ {
		gaps := slices.DeleteFunc(p.gapsBeyondNoise(a.looks[i], b.looks[i]), func(each gap) bool { return !among[each.place] || each.place == everywhere })
		if !isReordering(gaps) {
			return &parting{gap: gaps[0], moves: p.looksAt[i]}
		}
	}
	return nil
}
