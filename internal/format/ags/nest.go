package ags

import "github.com/compatcheck/compatcheck/schema"

// mostItems bounds the memory that small list items can take. A large game has some tens of thousands.
const mostItems = 1 << 21

// within walks a layout as an object of its own. It writes v, or returns what it read.
func (w *walk) within(v schema.Value, layout func()) schema.Value {
	members, object := w.members, w.object
	w.members, w.object = nil, v
	layout()
	v = schema.Object(w.members...)
	w.members, w.object = members, object
	return v
}

func (w *walk) record(key string, layout func()) {
	w.keep(key, w.within(w.object.Get(key), layout))
}

// list is a count, and then that many objects.
func (w *walk) list(key string, item func()) {
	at, n := w.pos, w.word(key, len(w.object.Get(key).Items()))
	if !w.writing && (n < 0 || n > w.left()) {
		w.failAt(at, "there are said to be %d %s, which the %d bytes that follow cannot hold", n, key, w.left())
	}
	w.repeat(key, n, item)
}

// repeat is n objects.
func (w *walk) repeat(key string, n int, item func()) {
	given := w.object.Get(key).Items()
	if w.writing && len(given) != n {
		w.failAt(0, "%q must have %d items", key, n)
	}
	var read []schema.Value
	for i := 0; i < n && w.err == nil; i++ {
		if w.writing {
			w.within(given[i], item)
			continue
		}
		w.countItem(key)
		read = append(read, w.within(schema.Value{}, item))
	}
	w.keep(key, schema.List(read...))
}

func (w *walk) countItem(what string) {
	w.items++
	if w.items > mostItems {
		w.failAt(w.pos, "the %s bring the save to more than %d items, which no game has", what, mostItems)
	}
}

// orRaw walks a layout that must reach the end of the input. If it does not
// fit, as with the extra records of a game from 2.72, those bytes stay raw.
func (w *walk) orRaw(layout func()) {
	const key = "undecoded"
	if (w.writing && w.object.Get(key).Exists()) || w.err != nil {
		w.rest(key)
		return
	}
	pos, kept := w.pos, len(w.members)
	layout()
	if !w.writing && (w.err != nil || w.left() > 0) {
		w.pos, w.members, w.err = pos, w.members[:kept], nil
		w.keep(key, schema.Bytes(w.take(key, w.left())))
	}
}
