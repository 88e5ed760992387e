package savekit

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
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

// tutorialGUID is the one that people copy from examples.
const tutorialGUID = "11111111222222223333333344444444"

// A namespace is a mod, or the game itself, which has no id.
type namespace struct {
	Mod
	classes map[string]*Class
}

// RegisterMod adds a mod. What it places appears with the next new game or load.
func (w *World) RegisterMod(mod Mod) error {
	if !w.begin() {
		return ErrBusy
	}
	defer w.end()
	if mod.ID == "" {
		return errors.New("a mod needs an id")
	}
	if err := w.register(mod); err != nil {
		return fmt.Errorf("mod %q: %w", mod.ID, err)
	}
	return nil
}

// RemoveMod takes a mod and its objects out of the game, if it is there.
func (w *World) RemoveMod(id string) error {
	if !w.begin() {
		return ErrBusy
	}
	defer w.end()
	gone := w.mod(id)
	if gone == nil {
		return nil
	}
	for _, r := range slices.Clone(w.live()) {
		if r.class.mod == gone {
			w.forget(r)
		}
	}
	for _, class := range gone.classes {
		delete(w.classes, class.typ)
	}
	w.namespaces = slices.DeleteFunc(w.namespaces, func(n *namespace) bool { return n == gone })
	return nil
}

func (w *World) mod(id string) *namespace {
	for _, n := range w.namespaces {
		if id != "" && strings.EqualFold(n.ID, id) {
			return n
		}
	}
	return nil
}

// register changes nothing if it fails.
func (w *World) register(mod Mod) error {
	if other := w.mod(mod.ID); other != nil {
		return fmt.Errorf("it is already registered, as %q", other.ID)
	}
	if err := w.checkConcerns(mod.Concerns); err != nil {
		return err
	}
	n := &namespace{Mod: mod, classes: map[string]*Class{}}
	for i, class := range mod.Classes {
		class.plan = planOf(class.typ).pointee()
		if err := w.checkClass(&class, n, mod.Classes[:i]); err != nil {
			return fmt.Errorf("class %q: %w", class.name, err)
		}
		class.mod, n.classes[class.name] = n, &class
	}
	for _, class := range n.classes {
		w.classes[class.typ] = class
	}
	w.namespaces = append(w.namespaces, n)
	if mod.BaseMap != nil {
		w.baseEntries = nil
	}
	return nil
}

func (w *World) checkClass(class *Class, n *namespace, earlier []Class) error {
	clashes := func(other Class) bool { return other.name == class.name || other.typ == class.typ }
	switch {
	case class.name == "" || class.plan.kind != reflect.Struct:
		return errors.New("a class needs a name and a struct")
	case w.classes[class.typ] != nil || slices.ContainsFunc(earlier, clashes):
		return errors.New("its name or its type is declared twice")
	case class.isVariant && n.ID != "":
		return errors.New("a mod cannot add a variant, which would be saved outside its namespace")
	}
	return class.plan.err
}

func (w *World) checkConcerns(added []Concern) error {
	taken := map[string]bool{"": true, tutorialGUID: true}
	for _, n := range w.namespaces {
		for _, c := range n.Concerns {
			taken[digitsOf(c.GUID)] = true
		}
	}
	for _, c := range added {
		if taken[digitsOf(c.GUID)] {
			return fmt.Errorf("the GUID %q is empty, in use or a tutorial's; generate a new one", c.GUID)
		}
		taken[digitsOf(c.GUID)] = true
	}
	return nil
}

// digitsOf is the same for every spelling of a GUID.
func digitsOf(guid string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Trim(guid, "{}"), "-", ""))
}

// today follows a name's redirects, and stops if they go round in a circle.
func (w *World) today(name string) string {
	for range len(w.game.Redirects) {
		next, renamed := w.game.Redirects[name]
		if !renamed {
			break
		}
		name = next
	}
	return name
}

// variant returns the class that a "$type" inside an object's data names, or nil.
func (w *World) variant(name string) *Class {
	if class := w.namespaces[0].classes[w.today(name)]; class != nil && class.isVariant {
		return class
	}
	return nil
}
