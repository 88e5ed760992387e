package savekit

import (
	"errors"
	"fmt"
	"slices"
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
