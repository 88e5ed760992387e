package savekit

import (
	"fmt"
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
	if err := r.arrangeSection(&f.section, r.world.namespaces[0]); err != nil {
		return err
	}
	for _, s := range f.mods {
		if mod := r.world.mod(s.mod); mod == nil {
			r.losef("the mod %q is not installed: its objects (%d) and removals (%d) are left out",
				s.mod, len(s.globals)+len(s.placed)+len(s.spawned), len(s.removed))
		} else if err := r.arrangeSection(&s, mod); err != nil {
			return fmt.Errorf("mod %q: %w", s.mod, err)
		}
	}
	return nil
}

func (r *restoration) arrangeSection(s *section, n *namespace) error {
	if err := s.noteVersions(r.reader.versions, n.Concerns); err != nil {
		return err
	}
	for _, guid := range s.removed {
		if gone := r.onMap(guid, n, placed); gone != nil {
			r.scene.Remove(gone.guid)
		}
	}
	for _, e := range s.globals {
		if err := r.matchGlobal(e.step.name, e, n, place{s.mod, "Globals", e.step}); err != nil {
			return err
		}
	}
	for _, e := range s.placed {
		if err := r.matchPlaced(e, n, place{s.mod, "Placed", e.step}); err != nil {
			return err
		}
	}
	for _, e := range s.spawned {
		if err := r.spawn(e, n, place{s.mod, "Spawned", e.step}); err != nil {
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
	return r.world.today(e.class) == "" || (e.guid != "" && r.world.today(e.guid) == "")
}

func (r *restoration) matchGlobal(name string, e savedEntry, n *namespace, at place) error {
	switch o := r.onMap(name, n, global); {
	case r.isRetired(e):
		return nil
	case o == nil || e.guid != name:
		return fmt.Errorf("the save has a global %.80q, with the GUID %.80q, and the game has none", name, e.guid)
	default:
		return r.match(o, e, at)
	}
}

func (r *restoration) matchPlaced(e savedEntry, n *namespace, at place) error {
	switch o := r.onMap(e.guid, n, placed); {
	case r.isRetired(e):
	case o == nil:
		r.losef("%.80q is not on the map, and is left out", e.guid)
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
		return fmt.Errorf("%.80q is of the class %.80q, which cannot be spawned", e.guid, e.class)
	}
	if err := r.scene.Spawn(e.guid, class.build()); err != nil {
		return err
	}
	return r.match(r.scene.byGUID[e.guid], e, at)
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
