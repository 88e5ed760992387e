package savekit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

// ErrCancelled refuses a save that has fewer slots or globals than the game, and that no validator accepted.
var ErrCancelled = errors.New("the save has less in it than this game, and was not accepted")

// A Validation is what a validator is shown of a save.
type Validation struct {
	Description, Engine string
	// Versions is by the GUID of the concern.
	Versions map[string]int
	// Counts gives the length of each list of slots, by its JSON pointer in the save.
	Counts map[string]int
	// Cancel starts as true. Clear it to let the save load.
	Cancel bool
}

// Load replaces the running game with a save. A save that is refused leaves the game as it was.
func (w *World) Load(data []byte) error {
	f, err := w.parseFile(data)
	if err != nil {
		return err
	}
	return w.load(f)
}

func (w *World) load(f *file) error {
	if err := w.replaceScene(f); err != nil {
		return err
	}
	for _, listener := range w.listeners {
		listener()
	}
	return nil
}

func (w *World) replaceScene(f *file) error {
	if !w.begin() {
		return ErrBusy
	}
	defer w.end()
	restored, err := w.restore(f)
	if err != nil {
		return err
	}
	w.Scene, w.Description, w.losses = restored.scene, f.description, restored.losses
	for _, r := range w.live() {
		r.registered = true
	}
	notifyAll(w.live(), func(h postLoader) { h.PostLoad(w.Scene) })
	w.beginPlay()
	return nil
}

// Prescan returns what Load would, by restoring the save into objects that it then throws away.
func (w *World) Prescan(data []byte) error {
	if !w.begin() {
		return ErrBusy
	}
	defer w.end()
	f, err := w.parseFile(data)
	if err == nil {
		_, err = w.restore(f)
	}
	return err
}

// OnRestored adds a listener that runs after each load, when the game may fix things up.
func (w *World) OnRestored(listener func()) { w.listeners = append(w.listeners, listener) }

// Losses says what the last load left out, for want of a mod or of a place on the base map.
func (w *World) Losses() []string { return slices.Clone(w.losses) }

// restore builds the saved game beside the running one, and uses up the file.
func (w *World) restore(f *file) (*restoration, error) {
	defer f.tree.Release()
	scene, err := w.baseMap()
	if err != nil {
		return nil, err
	}
	r := &restoration{world: w, scene: scene, reader: w.newReader(map[string]int{}), pending: make([]pendingData, 0, len(scene.records)+len(f.spawned))}
	if err := r.arrange(f); err != nil {
		return nil, err
	}
	notifyAll(scene.live(), preLoader.PreLoad)
	for _, p := range r.pending {
		r.reader.path = p.place.appendTo(r.reader.path[:0])
		if err := r.reader.object(p.record, p.data); err != nil {
			return nil, fmt.Errorf("the save cannot be read %w", err)
		}
	}
	if r.reader.fewer && !w.validates(f, r.reader) {
		return nil, ErrCancelled
	}
	if w.game.Check != nil {
		err = w.game.Check(scene)
	}
	return r, err
}

func (w *World) validates(f *file, r *reader) bool {
	v := Validation{Description: f.description, Engine: f.engine, Versions: r.versions, Counts: map[string]int{}, Cancel: true}
	for _, c := range r.counts {
		v.Counts[c.pointer] = c.length
	}
	if w.Validator != nil {
		w.Validator(&v)
	}
	return !v.Cancel
}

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
