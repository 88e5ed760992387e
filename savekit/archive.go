package savekit

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

// An Archive is one struct's part of a save. A Serialize method uses it both to
// write and to read, so that the two cannot disagree. After a failure it does nothing.
// It must not be kept once the method returns.
type Archive struct {
	// One of writer and reader is set.
	writer *writer
	reader *reader

	value reflect.Value
	plan  *plan
	// done names the members that Field has dealt with.
	done        []string
	flaggedDone bool
	err         error

	// saved is the object that is being read, and savedExtra its hand-written values.
	saved      *jsontree.Value
	savedExtra []jsontree.Value
	// next counts the hand-written values so far, and extra holds those written.
	next  int
	extra []byte
}

// Loading reports whether values are being read.
func (a *Archive) Loading() bool { return a.reader != nil }

// Version returns the number that the save was written with: the latest, when saving.
func (a *Archive) Version(c Concern) int {
	if a.reader == nil || a.reader.versions == nil {
		return c.Latest
	}
	return a.reader.versions[c.GUID]
}

// Fail refuses the save or the load. It ignores nil.
func (a *Archive) Fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Flagged saves or loads the flagged fields now. Otherwise that follows Serialize.
func (a *Archive) Flagged() {
	if a.flaggedDone {
		return
	}
	a.flaggedDone = true
	a.Fail(a.plan.err)
	for _, f := range a.plan.fields {
		switch {
		case a.err != nil || slices.Contains(a.done, f.name):
		case a.Loading():
			a.err = a.reader.field(a.value, f, a.saved)
		default:
			a.err = a.writer.field(a.value, f)
		}
	}
}

// Field saves or loads a value by name, and reports whether the save has it. Called
// before Flagged, it stands in for the flagged field of that name, as a conversion needs.
func (a *Archive) Field(name string, pointer any) bool {
	v, ok := a.target(pointer)
	if !ok {
		return false
	}
	a.done = append(a.done, name)
	if !a.Loading() {
		a.err = a.writer.member(name, v, planOf(v.Type()))
		return true
	}
	saved := a.saved.Member(name)
	if saved != nil {
		a.err = a.reader.at(toMember(name), v, planOf(v.Type()), saved)
	}
	return saved != nil
}

// Next saves or loads the next hand-written value. These have no names, so a
// value that is no longer wanted must still be read from the saves that have it.
func (a *Archive) Next(pointer any) {
	v, ok := a.target(pointer)
	if !ok {
		return
	}
	a.next++
	if !a.Loading() {
		a.extra, a.err = a.writer.aside(comma(a.extra), v)
		return
	}
	if a.next > len(a.savedExtra) {
		a.err = fmt.Errorf("hand-written value %d is missing", a.next)
		return
	}
	a.err = a.reader.at(toMember(extraKey), v, planOf(v.Type()), &a.savedExtra[a.next-1])
}

// Count returns the length of a list in the save that is being read, or else 0.
func (a *Archive) Count(name string) int { return len(a.saved.Member(name).AsList()) }

func (a *Archive) target(pointer any) (reflect.Value, bool) {
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		a.Fail(errors.New("an archive needs a pointer to the value"))
	}
	return reflect.Indirect(v), a.err == nil
}

func (a *Archive) run() {
	if a.plan.serializes {
		a.value.Addr().Interface().(serializer).Serialize(a)
	}
	a.Flagged()
}

// borrowArchive reuses archives, since one for every struct would be much of a save's garbage.
func (w *World) borrowArchive(v reflect.Value, p *plan) (a *Archive) {
	if last := len(w.spareArchives) - 1; last >= 0 {
		a, w.spareArchives = w.spareArchives[last], w.spareArchives[:last]
	} else {
		a = new(Archive)
	}
	a.value, a.plan = v, p
	return a
}

// returnArchive gives the archive's failure.
func (w *World) returnArchive(a *Archive) error {
	err := a.err
	*a = Archive{done: a.done[:0], extra: a.extra[:0]}
	w.spareArchives = append(w.spareArchives, a)
	return err
}
