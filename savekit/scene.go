package savekit

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
)

// A Scene is the objects of one game in progress. Each load makes a new one.
type Scene struct {
	classes map[reflect.Type]*Class
	records []*record
	byGUID  map[string]*record
	// byObject is nil until it is needed.
	byObject map[any]*record
	// removed holds what has been taken from the base map, and vacant the GUIDs that it has lost, to mods that are gone too.
	removed []*record
	vacant  map[string]bool
	// unused holds records that were allocated together, for the base map.
	unused  []record
	journal journal
	// stale keeps its memory from one save to the next.
	stale []*record
	// hasGaps means that records still holds objects that are gone.
	hasGaps bool
	stage   stage
	// err is the base map's first mistake.
	err error
}

type stage int

const (
	mapping stage = iota
	restoring
	playing
)

// An origin says how an object came to be, and so in which list a save holds it.
type origin uint8

const (
	global origin = iota
	placed
	spawned
)

// A record is what the save system knows of one object.
type record struct {
	tracker
	guid   string
	object any
	class  *Class
	// inJournal is its position in the scene's journal.
	inJournal int
	origin    origin
	gone      bool
	// matched means that the load which made it found its entry.
	matched bool
	// registered means that calls by GUID may find it.
	registered bool
}

// Global adds to the base map an object that is always there and always saved,
// such as the player or a script module. Globals match by name, in any order.
func (s *Scene) Global(name string, object any) { s.addToMap(name, object, global) }

// Place adds to the base map an object that is saved only if it changes or is removed.
func (s *Scene) Place(guid string, object any) { s.addToMap(guid, object, placed) }

func (s *Scene) addToMap(guid string, object any, from origin) {
	if s.stage != mapping {
		panic("savekit: only BaseMap may call Global and Place; use Spawn")
	}
	s.err = cmp.Or(s.err, s.add(guid, object, from))
}

// Spawn adds an object that is not part of the base map.
func (s *Scene) Spawn(guid string, object any) error {
	if s.stage == mapping {
		return errors.New("BaseMap cannot spawn; use Place")
	}
	if r := s.byGUID[guid]; (r != nil && r.origin != spawned) || s.vacant[guid] {
		return fmt.Errorf("the GUID %q belongs to the base map", guid)
	}
	if err := s.add(guid, object, spawned); err != nil {
		return err
	}
	if s.stage == playing {
		notify(s.byGUID[guid], func(h beginner) { h.BeginPlay(s) })
	}
	return nil
}

func (s *Scene) add(guid string, object any, from origin) error {
	class := s.classes[reflect.TypeOf(object)]
	switch {
	case class == nil || class.isVariant || reflect.ValueOf(object).IsNil():
		return fmt.Errorf("%q is a %T, which is nil or not declared as an Actor", guid, object)
	case from == spawned && class.build == nil:
		return fmt.Errorf("%q cannot be spawned: the class %s has no constructor", guid, class.name)
	case guid == "" || s.byGUID[guid] != nil:
		return fmt.Errorf("the GUID %q is empty or in use", guid)
	}
	r := s.newRecord()
	*r = record{tracker: trackerFor(object), guid: guid, object: object, class: class, origin: from}
	s.records, s.byGUID[guid] = append(s.records, r), r
	if s.byObject != nil {
		s.byObject[object] = r
	}
	notify(r, func(h joiner) { h.Join(guid) })
	return nil
}

func (s *Scene) newRecord() (r *record) {
	if len(s.unused) == 0 {
		return new(record)
	}
	r, s.unused = &s.unused[0], s.unused[1:]
	return r
}

// Remove takes a placed or spawned object out of the game, and reports whether there was one.
func (s *Scene) Remove(guid string) bool {
	r := s.byGUID[guid]
	if r == nil || r.origin == global {
		return false
	}
	s.forget(r)
	if r.origin == placed {
		s.removed = append(s.removed, r)
	}
	return true
}

func (s *Scene) forget(r *record) {
	delete(s.byGUID, r.guid)
	delete(s.byObject, r.object)
	r.gone, s.hasGaps = true, true
	if r.origin != spawned {
		if s.vacant == nil {
			s.vacant = map[string]bool{}
		}
		s.vacant[r.guid] = true
	}
}

// holding returns an object's record, or nil.
func (s *Scene) holding(object any) *record {
	if s.byObject == nil {
		s.byObject = make(map[any]*record, len(s.records))
		for _, r := range s.live() {
			s.byObject[r.object] = r
		}
	}
	return s.byObject[object]
}

// live returns the objects in the order that they were added. Later changes leave the result as it is.
func (s *Scene) live() []*record {
	if s.hasGaps {
		s.records, s.hasGaps = slices.DeleteFunc(slices.Clone(s.records), func(r *record) bool { return r.gone }), false
	}
	return s.records
}

// Find returns the object with this GUID, or nil if there is none or it is not a T.
func Find[T any](s *Scene, guid string) (object T) {
	if r := s.byGUID[guid]; r != nil {
		object, _ = r.object.(T)
	}
	return object
}

// All yields each object that is a T with its GUID, in the order that they were added.
func All[T any](s *Scene) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, r := range s.live() {
			if object, ok := r.object.(T); ok && !r.gone && !yield(r.guid, object) {
				return
			}
		}
	}
}

func (s *Scene) beginPlay() {
	s.stage = playing
	for _, r := range s.live() {
		if !r.gone {
			notify(r, func(h beginner) { h.BeginPlay(s) })
		}
	}
}
