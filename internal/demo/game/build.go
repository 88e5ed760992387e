package game

import (
	"encoding/json"
	"fmt"
	"time"
)

// A Build is the save system in parts, so that one part can be swapped for a faulty one.
type Build struct {
	Write func(*World) ([]byte, error)
	Read  func([]byte, *World) error

	CheckVersion func(version int) error
	CheckDoors   func(*World) error
	Upgrades     Upgrades
	// Aliases gives today's name for each content id or item type that has gone.
	Aliases map[string]string
	// Wake makes a loaded world ready to play.
	Wake func(*World)
}

// New returns the correct build.
func New() *Build {
	return &Build{
		Write:        func(w *World) ([]byte, error) { return json.Marshal(w) },
		Read:         func(data []byte, w *World) error { return json.Unmarshal(data, w) },
		CheckVersion: checkVersion,
		CheckDoors:   checkDoors,
		Upgrades:     upgrades(),
		Aliases:      map[string]string{"potion": "flask", "stew": "hotpot", "marsh": "caves", "hound": "wolf"},
		Wake:         func(w *World) { w.Banner = fmt.Sprint("You wake on floor ", w.Camps[len(w.Camps)-1]) },
	}
}

// Save writes a world in the current version.
func (b *Build) Save(w World) ([]byte, error) {
	w.Version, w.SavedAt = Version, time.Now().Unix()
	return b.Write(&w)
}

// Load reads a save of any version up to the current one.
func (b *Build) Load(data []byte) (World, error) {
	var w World
	if err := b.Read(data, &w); err != nil {
		return World{}, err
	}
	if err := b.CheckVersion(w.Version); err != nil {
		return World{}, err
	}
	if err := b.CheckDoors(&w); err != nil {
		return World{}, err
	}
	b.Upgrades.apply(&w)
	if err := b.resolveContent(&w); err != nil {
		return World{}, err
	}
	w.Version = Version
	b.Wake(&w)
	return w, nil
}

func checkVersion(version int) error {
	if version < 1 || version > Version {
		return fmt.Errorf("this build cannot read a version %d save", version)
	}
	return nil
}

func checkDoors(w *World) error {
	doors := 3
	if w.Version < 3 {
		doors = 2
	}
	if len(w.Doors) != doors {
		return fmt.Errorf("the save has %d doors, not %d", len(w.Doors), doors)
	}
	return nil
}
