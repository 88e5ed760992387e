package savekit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

// A restoration matches a save's entries with the objects of a new scene.
type restoration struct {
	world  *World
	scene  *Scene
	reader *reader
	// pending holds the data to read once every object exists.
	pending []pendingData
	losses  []string
}

type pendingData struct {
	record *record
	data   *jsontree.Value
	place  place
}

// A place is where a save holds an entry.
type place struct {
	// mod is empty for the game's own section.
	mod, list string
	entry     step
}

// appendTo adds the steps to the entry's data.
func (at place) appendTo(p path) path {
	if at.mod != "" {
		p = append(p, toMember("Mods"), toMember(at.mod))
	}
	return append(p, toMember(at.list), at.entry, toMember("Data"))
}

// arrange removes and spawns actors until the scene has those of the save.
func (r *restoration) arrange(f *file) error {
	if err := r.arrangeSection(&f.section, r.world.namespaces[0], ""); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(f.Mods)) {
		s, mod := f.Mods[id], r.world.mod(id)
		if mod == nil {
			r.losef("the mod %q is not installed: its objects (%d) and removals (%d) are left out",
				id, len(s.Globals)+len(s.Placed)+len(s.Spawned), len(s.Removed))
		} else if err := r.arrangeSection(&s, mod, id); err != nil {
			return fmt.Errorf("mod %q: %w", id, err)
		}
	}
	return nil
}

func (r *restoration) arrangeSection(s *section, n *namespace, mod string) error {
	if err := s.checkVersions(n.Concerns); err != nil {
		return err
	}
	maps.Copy(r.reader.versions, s.Versions)
	for _, guid := range s.Removed {
		if gone := r.onMap(guid, n, placed); gone != nil {
			r.scene.Remove(gone.guid)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Globals)) {
		if err := r.matchGlobal(name, s.Globals[name], n, place{mod, "Globals", toMember(name)}); err != nil {
			return err
		}
	}
	for i, e := range s.Placed {
		if err := r.matchPlaced(e, n, place{mod, "Placed", toItem(i)}); err != nil {
			return err
		}
	}
	for i, e := range s.Spawned {
		if err := r.spawn(e, n, place{mod, "Spawned", toItem(i)}); err != nil {
			return err
		}
	}
	r.reader.fewer = r.reader.fewer || slices.ContainsFunc(r.scene.live(), func(o *record) bool {
		return o.origin == global && o.class.mod == n && !o.matched && o.shouldSave()
	})
	return nil
}

func (r *restoration) onMap(guid string, n *namespace, from origin) *record {
	if o := r.scene.byGUID[r.world.today(guid)]; o != nil && o.origin == from && o.class.mod == n {
		return o
	}
	return nil
}

func (r *restoration) isRetired(e savedEntry) bool {
	return r.world.today(e.class) == "" || e.GUID != "" && r.world.today(e.GUID) == ""
}

func (r *restoration) matchGlobal(name string, e savedEntry, n *namespace, at place) error {
	switch o := r.onMap(name, n, global); {
	case r.isRetired(e):
		return nil
	case o == nil || e.GUID != name:
		return fmt.Errorf("the save has a global %.80q, with the GUID %.80q, and the game has none", name, e.GUID)
	default:
		return r.match(o, e, at)
	}
}

func (r *restoration) matchPlaced(e savedEntry, n *namespace, at place) error {
	switch o := r.onMap(e.GUID, n, placed); {
	case r.isRetired(e):
	case o == nil:
		r.losef("%.80q is not on the map, and is left out", e.GUID)
	default:
		return r.match(o, e, at)
	}
	return nil
}

func (r *restoration) spawn(e savedEntry, n *namespace, at place) error {
	if r.world.today(e.class) == "" {
		return nil
	}
	class := n.classes[r.world.today(e.class)]
	if class == nil || class.build == nil {
		return fmt.Errorf("%.80q is of the class %.80q, which cannot be spawned", e.GUID, e.class)
	}
	if err := r.scene.Spawn(e.GUID, class.build()); err != nil {
		return err
	}
	return r.match(r.scene.byGUID[e.GUID], e, at)
}

func (r *restoration) match(o *record, e savedEntry, at place) error {
	if o.matched {
		return fmt.Errorf("the save has two entries for %q", o.guid)
	}
	if r.world.today(e.class) != o.class.name {
		return fmt.Errorf("%q is a %s, not a %.80q", o.guid, o.class.name, e.class)
	}
	o.matched, r.pending = true, append(r.pending, pendingData{o, e.data, at})
	return nil
}

func (r *restoration) losef(format string, args ...any) {
	r.losses = append(r.losses, fmt.Sprintf(format, args...))
}
