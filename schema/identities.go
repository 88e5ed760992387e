package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Identities are the names and numbers that saves are found and matched by, and that
// must keep their meaning for ever. A nil list says nothing; an empty one says there are none.
type Identities struct {
	Concerns  []Concern
	SaveSlots []SaveSlot
	IDs       []ID
}

// A Concern is a part of the game with a version number of its own, which a save keeps under a GUID.
type Concern struct {
	Name, GUID string
	// Was lists its earlier names, and earlier GUIDs that the loader still looks under.
	Was []string
}

// A SaveSlot is where a platform keeps a save.
type SaveSlot struct {
	Name string
	User int
	// Was lists the earlier slots that the game still looks in.
	Was []SaveSlot
	// Gone means that its saves are given up on purpose.
	Gone bool
}

// An ID is a name or a number that stands for one thing.
type ID struct {
	// Kind is any word, such as "modules" or "rooms". Reuse is only a warning for "sprites".
	Kind, ID string
	// Is says what it stands for, and Was lists earlier words for the same thing.
	Is  string
	Was []string
	// Gone means that it is no longer in use, and must not be used again.
	Gone bool
}

func (c Concern) path() string { return Join("/concerns", c.Name) }

func (s SaveSlot) path() string { return Join(Join("/saveSlots", s.Name), strconv.Itoa(s.User)) }

func (id ID) path() string {
	if n, err := strconv.ParseInt(id.ID, 10, 64); err == nil {
		id.ID = strconv.FormatInt(n, 10) // room 007 is room 7
	}
	return Join(Join("/ids", id.Kind), id.ID)
}

func (id ID) isSprite() bool { return strings.TrimSuffix(strings.ToLower(id.Kind), "s") == "sprite" }

// Joined returns all that a version has declared, once a later build of it has had its say.
func (d Identities) Joined(later Identities) Identities {
	stillNamed := slices.DeleteFunc(slices.Clone(d.Concerns), func(c Concern) bool {
		return slices.ContainsFunc(later.Concerns, func(heir Concern) bool { return slices.Contains(heir.Was, c.Name) })
	})
	return Identities{
		Concerns:  joinDeclared(stillNamed, later.Concerns, Concern.followedBy),
		SaveSlots: joinDeclared(d.SaveSlots, later.SaveSlots, SaveSlot.followedBy),
		IDs:       joinDeclared(d.IDs, later.IDs, ID.followedBy),
	}
}

func (c Concern) followedBy(next *Concern) Concern {
	if next != nil {
		c.GUID, c.Was = next.GUID, union(c.Was, next.Was, strings.Clone)
	}
	return c
}

func (s SaveSlot) followedBy(next *SaveSlot) SaveSlot {
	if next != nil {
		s.Gone, s.Was = next.Gone, union(s.Was, next.Was, SaveSlot.path)
	}
	return s
}

func (id ID) followedBy(next *ID) ID {
	id.Gone = next == nil || next.Gone
	if next != nil {
		id.Is, id.Was = cmp.Or(next.Is, id.Is), union(id.Was, next.Was, strings.Clone)
	}
	return id
}

// joinDeclared updates each earlier entry by its successor, or by nil if it has none, and adds the new ones.
func joinDeclared[T interface{ path() string }](earlier, later []T, update func(T, *T) T) []T {
	if later == nil {
		return earlier
	}
	successors := map[string]*T{}
	for i, entry := range later {
		successors[entry.path()] = &later[i]
	}
	all := make([]T, len(earlier))
	for i, entry := range earlier {
		all[i] = update(entry, successors[entry.path()])
	}
	return union(all, later, T.path)
}

// union returns a, and then what is new in b.
func union[T any](a, b []T, key func(T) string) []T {
	a = slices.Clip(a)
	has := map[string]bool{}
	for _, item := range a {
		has[key(item)] = true
	}
	for _, item := range b {
		if !has[key(item)] {
			a, has[key(item)] = append(a, item), true
		}
	}
	return a
}
