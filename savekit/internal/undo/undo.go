// Package undo remembers all the memory that a value reaches, and puts it back in place.
// Pointers, slices and maps keep their identity, so whatever shared them still does.
package undo

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Mark returns the function that undoes every later change to what root points at, unexported fields included.
// It does not follow a pointer for which outside is true, or a field tagged apply:"shared".
func Mark(root any, outside func(pointer any) bool) (restore func()) {
	v := reflect.ValueOf(root)
	m := marker{outside: outside, home: topFolder(v.Type().Elem()), seen: map[region]bool{}}
	m.keep(v.Elem())
	// A queue, since a long linked list would overflow the stack.
	for i := 0; i < len(m.pending); i++ {
		m.follow(m.pending[i])
	}
	restores := m.restores
	return func() {
		for _, restore := range restores {
			restore()
		}
	}
}

type marker struct {
	outside func(any) bool
	// home is the first part of the game's own import path.
	home     string
	seen     map[region]bool
	pending  []reflect.Value
	restores []func()
}

type region struct {
	start  unsafe.Pointer
	length int
	typ    reflect.Type
}

func (m *marker) isNew(r region) bool {
	seen := m.seen[r]
	m.seen[r] = true
	return !seen
}

func (m *marker) keep(v reflect.Value) {
	m.keepItems(reflect.SliceAt(v.Type(), v.Addr().UnsafePointer(), 1))
}

// keepItems writes back only what has changed, as other goroutines may be reading the rest.
func (m *marker) keepItems(items reflect.Value) {
	if items.Len() == 0 || !m.isNew(region{items.UnsafePointer(), items.Len(), items.Type().Elem()}) {
		return
	}
	was := reflect.MakeSlice(items.Type(), items.Len(), items.Len())
	reflect.Copy(was, items)
	m.restores = append(m.restores, func() {
		if !bytes.Equal(memoryOf(items), memoryOf(was)) {
			reflect.Copy(items, was)
		}
	})
	if !isFlat(items.Type().Elem().Kind()) {
		for _, item := range was.Seq2() {
			m.pending = append(m.pending, item)
		}
	}
}

// isFlat reports whether values of a kind lead to nothing that can change.
func isFlat(kind reflect.Kind) bool { return kind <= reflect.Complex128 || kind == reflect.String }

func memoryOf(items reflect.Value) []byte {
	return unsafe.Slice((*byte)(items.UnsafePointer()), uintptr(items.Len())*items.Type().Elem().Size())
}

func (m *marker) keepMap(live reflect.Value) {
	if live.IsNil() || !m.isNew(region{live.UnsafePointer(), 0, live.Type()}) {
		return
	}
	var was [][2]reflect.Value
	for key, value := range live.Seq2() {
		was = append(was, [2]reflect.Value{copyOf(key), copyOf(value)})
		m.pending = append(m.pending, was[len(was)-1][:]...)
	}
	m.restores = append(m.restores, func() {
		if live.Len() == len(was) && !slices.ContainsFunc(was, func(e [2]reflect.Value) bool { return !isSame(live.MapIndex(e[0]), e[1]) }) {
			return
		}
		live.Clear()
		for _, e := range was {
			live.SetMapIndex(e[0], e[1])
		}
	})
}

func isSame(now, was reflect.Value) bool {
	memory := func(v reflect.Value) []byte { return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size()) }
	return now.IsValid() && bytes.Equal(memory(copyOf(now)), memory(was))
}

func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// follow keeps what a value points at. The value is a copy, and addressable.
func (m *marker) follow(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && m.isPlainData(v.Type().Elem()) && !m.outside(v.Interface()) {
			m.keep(v.Elem())
		}
	case reflect.Interface:
		if !v.IsNil() {
			m.pending = append(m.pending, copyOf(v.Elem()))
		}
	case reflect.Slice:
		m.keepItems(v)
	case reflect.Map:
		m.keepMap(v)
	case reflect.Array:
		for _, item := range v.Seq2() {
			m.follow(item)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			part := v.Field(i)
			if isFlat(part.Kind()) {
				continue
			}
			if field := v.Type().Field(i); field.Tag.Get("apply") != "shared" && m.isPlainData(field.Type) {
				m.follow(reflect.NewAt(field.Type, part.Addr().UnsafePointer()).Elem())
			}
		}
	}
}

// isPlainData is false for most of the standard library, whose files, locks and time zones must not be wound back.
func (m *marker) isPlainData(t reflect.Type) bool {
	top := topFolder(t)
	return top == m.home || strings.Contains(top, ".") || slices.Contains([]string{"", "main", "bytes", "container", "image", "math", "strings"}, top)
}

func topFolder(t reflect.Type) string {
	top, _, _ := strings.Cut(t.PkgPath(), "/")
	return top
}
