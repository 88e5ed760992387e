package savekit

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

// formatVersion numbers the layout of a save, apart from what the game's concerns number.
const formatVersion = 1

// A file is a parsed save, whose objects' data is not yet read.
type file struct {
	Format      int                `save:"Format"`
	Engine      string             `save:"Engine"`
	Description string             `save:"Description"`
	Mods        map[string]section `save:"Mods"`
	section
	// tree holds that data. Releasing it spares the next load its allocation.
	tree *jsontree.Tree
}

// A section is the game's part of a save, or one mod's.
type section struct {
	Versions map[string]int        `save:"Versions"`
	Globals  map[string]savedEntry `save:"Globals"`
	Placed   []savedEntry          `save:"Placed"`
	Spawned  []savedEntry          `save:"Spawned"`
	Removed  []string              `save:"Removed"`
}

type savedEntry struct {
	GUID  string `save:"GUID"`
	class string
	data  *jsontree.Value
}

// Serialize puts the data aside until there is an object to read it into.
func (e *savedEntry) Serialize(a *Archive) {
	e.data = a.saved.Member("Data")
	if e.class = e.data.Member(typeKey).AsString(); e.class == "" {
		a.Fail(fmt.Errorf("the entry has no Data with a %s", typeKey))
	}
}

// parseFile touches nothing of the running game, so any goroutine may call it.
func (w *World) parseFile(data []byte) (*file, error) {
	if len(data) > w.game.MaxSize {
		return nil, fmt.Errorf("the save has %d bytes, and the limit is %d", len(data), w.game.MaxSize)
	}
	tree, err := jsontree.Parse(string(data), w.game.MaxDepth)
	if err != nil {
		return nil, fmt.Errorf("the save is damaged: %w", err)
	}
	f := file{tree: tree}
	r := w.newReader(nil)
	if err := r.structure(reflect.ValueOf(&f).Elem(), planOf(reflect.TypeFor[file]()), &tree.Root); err != nil {
		return nil, fmt.Errorf("the save is damaged at %q: %w", r.path, err)
	}
	if f.Format != formatVersion || len(f.Versions) == 0 {
		return nil, fmt.Errorf("this is not a save of format %d with its versions", formatVersion)
	}
	return &f, nil
}

func (s *section) checkVersions(concerns []Concern) error {
	for _, guid := range slices.Sorted(maps.Keys(s.Versions)) {
		if !slices.ContainsFunc(concerns, func(c Concern) bool { return c.GUID == guid }) {
			return fmt.Errorf("the save is from a newer build: this one has no concern %.40q", guid)
		}
	}
	for _, c := range concerns {
		if v := s.Versions[c.GUID]; v < c.Oldest || v > c.Latest {
			return fmt.Errorf("the save has version %d of concern %s, and this build reads %d to %d", v, c.GUID, c.Oldest, c.Latest)
		}
	}
	return nil
}
