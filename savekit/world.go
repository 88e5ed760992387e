package savekit

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"
)

// ErrBusy refuses a call that is made while a save or a load is running.
var ErrBusy = errors.New("a save or a load is running")

// A World is a running game. Its methods, but for Busy, belong to the game's own goroutine.
type World struct {
	// Scene is replaced by each load, so find objects again after one.
	*Scene
	// Description is saved with the game, for the load menu and the validator.
	Description string
	// Validator judges a save that has fewer slots or globals than the game. If it is nil, they are refused.
	Validator func(*Validation)
	// Guards are what Apply puts an entry through.
	Guards Guards

	game    Game
	classes map[reflect.Type]*Class
	// namespaces holds the game, and then its mods.
	namespaces []*namespace
	// baseEntries holds each placed object's entry as the base map makes it, by GUID.
	baseEntries map[string]string
	// mapSize is how many objects the last base map had.
	mapSize   int
	listeners []func()
	losses    []string
	// writer and spareArchives keep their memory from one save or load to the next.
	writer        writer
	spareArchives []*Archive
	// refusalsLogged has a bit for each stage of Apply.
	refusalsLogged uint
	busy           atomic.Bool
}

// New checks a game's declarations, and starts a new game with these mods.
func New(game Game, mods ...Mod) (*World, error) {
	game.MaxSize, game.MaxDepth = cmp.Or(game.MaxSize, 64<<20), cmp.Or(game.MaxDepth, 64)
	w := &World{game: game, classes: map[reflect.Type]*Class{}}
	w.Guards = w.usualGuards()
	if len(game.Concerns) == 0 {
		return nil, errors.New("a game needs a concern, or its saves would have no version")
	}
	if err := w.register(Mod{Concerns: game.Concerns, Classes: game.Classes, BaseMap: game.BaseMap}); err != nil {
		return nil, err
	}
	for _, mod := range mods {
		if err := w.RegisterMod(mod); err != nil {
			return nil, err
		}
	}
	if err := w.studyBaseMap(); err != nil {
		return nil, err
	}
	return w, w.Restart()
}

// Restart puts a new game in the running one's place.
func (w *World) Restart() error {
	if !w.begin() {
		return ErrBusy
	}
	defer w.end()
	scene, err := w.baseMap()
	if err != nil {
		return err
	}
	w.Scene, w.Description, w.losses = scene, "", nil
	scene.beginPlay()
	return nil
}

// Busy reports whether a save or a load is running.
func (w *World) Busy() bool { return w.busy.Load() }

func (w *World) begin() bool { return w.busy.CompareAndSwap(false, true) }

func (w *World) end() { w.busy.Store(false) }

func (w *World) logf(format string, args ...any) {
	if w.game.Log != nil {
		w.game.Log(fmt.Sprintf(format, args...))
	}
}

func (w *World) baseMap() (*Scene, error) {
	s := &Scene{classes: w.classes, records: make([]*record, 0, w.mapSize), byGUID: make(map[string]*record, w.mapSize)}
	s.unused = make([]record, w.mapSize)
	for _, n := range w.namespaces {
		if n.BaseMap != nil {
			n.BaseMap(s)
		}
	}
	if s.err != nil {
		return nil, fmt.Errorf("the base map: %w", s.err)
	}
	s.stage, w.mapSize = restoring, len(s.records)
	return s, nil
}

// studyBaseMap records what a placed object's entry must differ from to be saved.
func (w *World) studyBaseMap() error {
	if w.baseEntries != nil {
		return nil
	}
	scene, err := w.baseMap()
	if err != nil {
		return err
	}
	entries := map[string]string{}
	for _, r := range scene.live() {
		if r.origin != placed {
			continue
		}
		notify(r, preSaver.PreSave)
		text, err := w.writeEntry(r)
		notify(r, postSaver.PostSave)
		if err != nil {
			return err
		}
		entries[r.guid] = string(text)
	}
	w.baseEntries = entries
	return nil
}

// initial returns a new object in the state that this one started in.
func (w *World) initial(r *record) (any, error) {
	if r.origin == spawned {
		return r.class.build(), nil
	}
	scene, err := w.baseMap()
	if err != nil {
		return nil, err
	}
	if scene.byGUID[r.guid] == nil {
		return nil, fmt.Errorf("the base map no longer has %q", r.guid)
	}
	return scene.byGUID[r.guid].object, nil
}
