package savekit

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

// formatVersion numbers the layout of a save, apart from what the game's concerns number.
const formatVersion = 1

// A file is a parsed save, whose objects' data is not yet read.
type file struct {
	format              int
	engine, description string
	section
	// mods is in order of id.
	mods []section
	// tree holds the data. Releasing it spares the next load its allocation.
	tree *jsontree.Tree
}

// A section is the game's part of a save, or one mod's.
type section struct {
	mod string
	// versions and globals are in order of key.
	versions                 []savedVersion
	globals, placed, spawned []savedEntry
	removed                  []string
}

type savedVersion struct {
	concern string
	number  int
}

type savedEntry struct {
	// step leads to it from its list.
	step        step
	guid, class string
	data        *jsontree.Value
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
	f, r := &file{tree: tree}, fileReader{path: make(path, 0, 6)}
	r.file(f, &tree.Root)
	if r.err != nil {
		return nil, r.err
	}
	if f.format != formatVersion || len(f.versions) == 0 {
		return nil, fmt.Errorf("this is not a save of format %d with its versions", formatVersion)
	}
	return f, nil
}

// noteVersions adds the section's versions to those known, and refuses any that this build cannot read.
func (s *section) noteVersions(known map[string]int, concerns []Concern) error {
	for _, v := range s.versions {
		i := slices.IndexFunc(concerns, func(c Concern) bool { return c.GUID == v.concern })
		if i < 0 {
			return fmt.Errorf("the save is from a newer build: this one has no concern %.40q", v.concern)
		}
		known[concerns[i].GUID] = v.number
	}
	for _, c := range concerns {
		number := 0
		if i := slices.IndexFunc(s.versions, func(v savedVersion) bool { return v.concern == c.GUID }); i >= 0 {
			number = s.versions[i].number
		}
		if number < c.Oldest || number > c.Latest {
			return fmt.Errorf("the save has version %d of concern %s, and this build reads %d to %d", number, c.GUID, c.Oldest, c.Latest)
		}
	}
	return nil
}
