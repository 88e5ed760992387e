package savekit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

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
