package gotypes

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/internal/target"
)

// A Link is a field that, in the game's own states, points at structs which live elsewhere in the state.
type Link struct {
	// Site and Home are Go fields. Home is "" for a link back to an owner.
	Site, Home string
	// Within is the innermost struct that has both, and Positions are the places in its Home that are pointed at.
	// For a link to an owner, Within is that owner, and Positions count the nearer ones of its type, as a node is nearer than its parent.
	Within    string
	Positions []int
	// Always means that the field never has a struct of its own, and NeverNil that it always has one.
	Always, NeverNil bool
}

// homes gives each struct the spot that it lives at: where it is held by value, or else the outermost container that lists it.
func (g *graph) homes() map[visit]*spot {
	rank := func(s *spot) int {
		switch {
		case s.slot.Kind() == reflect.Struct:
			return 0
		case s.pointsAtOwner():
			return 5
		case s.inContainer && !s.hidden:
			return 1
		case !s.hidden:
			return 2
		case s.inContainer:
			return 3
		}
		return 4
	}
	homes := map[visit]*spot{}
	for _, s := range g.spots {
		if !s.object.IsValid() {
			continue
		}
		home := homes[identityOf(s.object)]
		if home == nil || cmp.Or(rank(s)-rank(home), len(s.owners)-len(home.owners)) < 0 {
			homes[identityOf(s.object)] = s
		}
	}
	return homes
}

func (s *spot) pointsAtOwner() bool {
	return slices.ContainsFunc(s.owners, func(owner reflect.Value) bool { return identityOf(owner) == identityOf(s.object) })
}

// ownersOf returns the structs of a type around a spot, the innermost first.
func (s *spot) ownersOf(typeName string) (owners []reflect.Value) {
	for _, owner := range slices.Backward(s.owners) {
		if owner.Type().String() == typeName {
			owners = append(owners, owner)
		}
	}
	return owners
}

// A neighbourhood is the spots of one field inside one struct.
type neighbourhood struct {
	site  string
	owner visit
}

func (g *graph) neighbourhoods() map[neighbourhood][]*spot {
	all := map[neighbourhood][]*spot{}
	for _, s := range g.spots {
		for _, owner := range s.owners {
			key := neighbourhood{s.site, identityOf(owner)}
			all[key] = append(all[key], s)
		}
	}
	return all
}

func followsAll(*spot) bool { return false }

// LinksIn returns the links that some states have, each given as a pointer to the saved struct.
func (m *Model) LinksIn(states []reflect.Value) []Link {
	links := map[string]*Link{}
	hasOwn, hasNil := map[string]bool{}, map[string]bool{}
	for _, state := range states {
		g := m.graphOf(state, followsAll)
		homes, neighbours := g.homes(), g.neighbourhoods()
		for _, s := range g.spots {
			switch {
			case !s.object.IsValid():
				hasNil[s.site] = true
			case homes[identityOf(s.object)].site == s.site:
				hasOwn[s.site] = true
			default:
				links[s.site] = joined(links[s.site], linkOf(s, homes[identityOf(s.object)], neighbours))
			}
		}
	}
	var found []Link
	for _, site := range slices.Sorted(maps.Keys(links)) {
		link := *links[site]
		link.Always, link.NeverNil = !hasOwn[site], !hasNil[site]
		found = append(found, link)
	}
	return found
}

func linkOf(s, home *spot, neighbours map[neighbourhood][]*spot) *Link {
	if s.pointsAtOwner() && (home.site == "" || len(home.owners) < len(s.owners)) {
		within := s.object.Type().String()
		position := slices.IndexFunc(s.ownersOf(within), func(owner reflect.Value) bool { return identityOf(owner) == identityOf(s.object) })
		return &Link{Site: s.site, Within: within, Positions: []int{position}}
	}
	shared := s.owners[0]
	for i := 0; i < min(len(s.owners), len(home.owners)) && identityOf(s.owners[i]) == identityOf(home.owners[i]); i++ {
		shared = s.owners[i]
	}
	position := slices.Index(neighbours[neighbourhood{home.site, identityOf(shared)}], home)
	return &Link{Site: s.site, Home: home.site, Within: shared.Type().String(), Positions: []int{position}}
}

// joined keeps the first home that a field is seen to have.
func joined(known, seen *Link) *Link {
	const mostPositions = 16
	if known == nil {
		return seen
	}
	isAlike := known.Home == seen.Home && known.Within == seen.Within
	if isAlike && len(known.Positions) < mostPositions && !slices.Contains(known.Positions, seen.Positions[0]) {
		known.Positions = append(known.Positions, seen.Positions[0])
	}
	return known
}

func (m *Model) linkAt(site string) *Link {
	if i := slices.IndexFunc(m.own.Links, func(link Link) bool { return link.Site == site }); i >= 0 {
		return &m.own.Links[i]
	}
	return nil
}

// ErrImpossible means that a value has nothing for a link to point at, where the game's own states always have.
var ErrImpossible = errors.New("the game has no such state")

// link makes a state that was built as a tree share its structs as the game's own states do.
func (m *Model) link(state reflect.Value) error {
	if len(m.own.Links) == 0 {
		return nil
	}
	turns := map[string]int{}
	isLinked := map[reflect.Value]bool{}
	g := m.graphOf(state, func(s *spot) bool {
		link := m.linkAt(s.site)
		turns[s.site]++
		isLinked[s.slot] = link != nil && (link.Always || turns[s.site]%2 == 1)
		return isLinked[s.slot] || (s.hidden && link == nil) // the rest of what is hidden is not this state's to change
	})
	neighbours := g.neighbourhoods()
	for i, s := range g.spots {
		link := m.linkAt(s.site)
		fillsNil := link != nil && !s.object.IsValid() && (link.NeverNil || s.hidden)
		if !isLinked[s.slot] && !fillsNil {
			continue
		}
		object := link.choose(s, neighbours, i)
		switch {
		case object.IsValid() && object.Type().AssignableTo(s.slot.Type()):
			s.slot.Set(object)
		case link.Always && (link.NeverNil || s.inContainer):
			return ErrImpossible
		case link.Always:
			s.slot.SetZero()
		}
	}
	for _, store := range g.putBack {
		store()
	}
	return nil
}

// choose returns what a spot is to point at, or the zero Value if there is nothing.
func (l *Link) choose(s *spot, neighbours map[neighbourhood][]*spot, turn int) reflect.Value {
	owners := s.ownersOf(l.Within)
	switch {
	case len(owners) == 0 || (l.Home == "" && len(owners) <= slices.Min(l.Positions)):
		return reflect.Value{}
	case l.Home == "" && len(l.Positions) > 1:
		return owners[len(owners)-1] // from several depths, it is the root of a tree
	case l.Home == "":
		return owners[l.Positions[0]]
	}
	homes := neighbours[neighbourhood{l.Home, identityOf(owners[0])}]
	for i := range l.Positions {
		if position := l.Positions[(turn+i)%len(l.Positions)]; position < len(homes) {
			return homes[position].object
		}
	}
	if len(homes) == 0 {
		return reflect.Value{}
	}
	return homes[len(homes)-1].object
}

// sharing counts, for each field, its pointers to structs that another spot has too. It gives one such pair of paths for each.
type sharing struct {
	counts map[string]int
	// alone counts the others that are not nil.
	alone map[string]int
	pairs map[string][2]string
}

func (m *Model) sharingIn(state reflect.Value) sharing {
	g := m.graphOf(state, func(s *spot) bool { return s.mayBeLost })
	g.spots = slices.DeleteFunc(g.spots, func(s *spot) bool { return s.mayBeLost || !s.object.IsValid() })
	homes, holders := g.homes(), map[visit]int{}
	for _, s := range g.spots {
		holders[identityOf(s.object)]++
	}
	found := sharing{map[string]int{}, map[string]int{}, map[string][2]string{}}
	for _, s := range g.spots {
		if holders[identityOf(s.object)] > 1 {
			found.counts[s.site]++
		} else {
			found.alone[s.site]++
		}
		if home := homes[identityOf(s.object)]; home != s && found.pairs[s.site][0] == "" {
			found.pairs[s.site] = [2]string{s.path, home.path}
		}
	}
	return found
}

// splitIn returns the fields that share less in a loaded state than they did before it was saved.
func (before sharing) splitIn(after sharing) (split []target.Unsaved) {
	for _, site := range slices.Sorted(maps.Keys(before.pairs)) {
		if pair := before.pairs[site]; after.counts[site] < before.counts[site] {
			split = append(split, target.Unsaved{Path: pair[0], Name: site, SharedWith: cmp.Or(pair[1], "/")})
		}
	}
	return split
}

// Splits saves and loads a made-up state, and returns the fields that then point at a copy.
// One that is then nil is not judged, as the index or id that the game links it by was made up too.
func (m *Model) Splits(state reflect.Value, cycle Cycle) []target.Unsaved {
	if !m.HasLinks() {
		return nil
	}
	shared := m.sharingIn(state)
	loaded, err := guarded(func() (reflect.Value, error) { return cycle.Reload(state) })
	if err != nil || loaded.IsNil() {
		return nil // the round trip reports that
	}
	after := m.sharingIn(loaded)
	return slices.DeleteFunc(shared.splitIn(after), func(field target.Unsaved) bool { return after.alone[field.Name] <= shared.alone[field.Name] })
}
