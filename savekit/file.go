package savekit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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

// A fileReader reads the part of a save that lies around the objects' data. It keeps the first failure.
type fileReader struct {
	path path
	err  error
}

func (r *fileReader) file(f *file, v *jsontree.Value) {
	r.expectStructure(v)
	r.member(v, "Format", func(v *jsontree.Value) { f.format = r.integer(v) })
	r.member(v, "Engine", func(v *jsontree.Value) { f.engine = r.text(v) })
	r.member(v, "Description", func(v *jsontree.Value) { f.description = r.text(v) })
	f.mods = readAll(r, v, "Mods", jsontree.Object, func(at step, v *jsontree.Value) section {
		r.expectStructure(v)
		return r.section(at.name, v)
	})
	f.section = r.section("", v)
}

func (r *fileReader) section(mod string, v *jsontree.Value) section {
	return section{
		mod: mod,
		versions: readAll(r, v, "Versions", jsontree.Object, func(at step, v *jsontree.Value) savedVersion {
			return savedVersion{at.name, r.integer(v)}
		}),
		globals: readAll(r, v, "Globals", jsontree.Object, r.entry),
		placed:  readAll(r, v, "Placed", jsontree.List, r.entry),
		spawned: readAll(r, v, "Spawned", jsontree.List, r.entry),
		removed: readAll(r, v, "Removed", jsontree.List, func(_ step, v *jsontree.Value) string { return r.text(v) }),
	}
}

// entry puts the data aside until there is an object to read it into.
func (r *fileReader) entry(at step, v *jsontree.Value) savedEntry {
	r.expectStructure(v)
	e := savedEntry{step: at, data: v.Member("Data")}
	e.class = e.data.Member(typeKey).AsString()
	if e.class == "" {
		r.fail("the entry has no Data with a " + typeKey)
	}
	r.member(v, "GUID", func(v *jsontree.Value) { e.guid = r.text(v) })
	return e
}

// readAll reads the items of a list, or the members of an object in order of key. It may be null or absent.
func readAll[T any](r *fileReader, owner *jsontree.Value, name string, kind jsontree.Kind, read func(step, *jsontree.Value) T) (all []T) {
	add := func(at step, v *jsontree.Value) {
		r.under(at, v, func(v *jsontree.Value) { all = append(all, read(at, v)) })
	}
	r.member(owner, name, func(v *jsontree.Value) {
		all = make([]T, 0, len(v.Items))
		switch {
		case v.Kind == jsontree.Null:
		case v.Kind != kind && kind == jsontree.List:
			r.fail("expected a list")
		case v.Kind != kind:
			r.fail("expected an object")
		case kind == jsontree.List:
			for i := range v.Items {
				add(toItem(i), &v.Items[i])
			}
		default:
			for _, member := range v.SortedMembers() {
				add(toMember(member.Key), member)
			}
		}
	})
	return all
}

func (r *fileReader) member(owner *jsontree.Value, name string, read func(*jsontree.Value)) {
	r.under(toMember(name), owner.Member(name), read)
}

func (r *fileReader) under(at step, v *jsontree.Value, read func(*jsontree.Value)) {
	if v != nil && r.err == nil {
		r.path.push(at)
		read(v)
		r.err = r.path.popUnless(r.err)
	}
}

func (r *fileReader) expectStructure(v *jsontree.Value) {
	if v.Kind != jsontree.Object {
		r.fail("expected an object")
	} else if len(v.Member(extraKey).AsList()) > 0 {
		r.fail("no hand-written values belong here")
	}
}

func (r *fileReader) integer(v *jsontree.Value) int {
	n, err := strconv.Atoi(v.Text)
	if v.Kind != jsontree.Number || err != nil {
		r.fail("the value does not fit the type int")
	}
	return n
}

func (r *fileReader) text(v *jsontree.Value) string {
	if v.Kind != jsontree.String {
		r.fail("the value does not fit the type string")
	}
	return strings.Clone(v.Text)
}

func (r *fileReader) fail(reason string) {
	if r.err == nil {
		r.err = fmt.Errorf("the save is damaged at %q: %s", r.path, reason)
	}
}

// A path leads to a value in a save.
type path []step

// A step is to a list's item or, if index is negative, to an object's member.
type step struct {
	name  string
	index int
}

func toMember(name string) step { return step{name: name, index: -1} }

func toItem(index int) step { return step{index: index} }

func (p *path) push(s step) { *p = append(*p, s) }

// popUnless keeps the last step after a failure, so that the path ends at the value to blame.
func (p *path) popUnless(err error) error {
	if err == nil {
		*p = (*p)[:len(*p)-1]
	}
	return err
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// String gives a JSON pointer.
func (p path) String() string {
	text := make([]byte, 0, 128)
	for _, s := range p {
		text = append(text, '/')
		if s.index < 0 {
			text = append(text, pointerEscapes.Replace(s.name)...)
		} else {
			text = strconv.AppendInt(text, int64(s.index), 10)
		}
	}
	return string(text)
}
