package gotypes

import (
	"fmt"
	"reflect"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/internal/base/slab"
	"github.com/compatcheck/compatcheck/schema"
)

// A codec is one Go type's description and its converters, built once.
type codec struct {
	goType    reflect.Type
	typ       *schema.Type
	generator gopter.Gen
	toGo      func(v schema.Value, dst reflect.Value) error
	fromGo    func(src reflect.Value, w *walk) schema.Value

	fields []*field // of a struct
	byHand bool     // the type writes itself, and the schema only has examples of that
}

// set fills dst, which must be zero. A value that is not there leaves it so.
func (c *codec) set(v schema.Value, dst reflect.Value) error {
	isNil := v.Kind() == schema.NullValue && !c.byHand
	if isNil || !v.Exists() || v.Kind() == schema.UnknownValue {
		return nil
	}
	return c.toGo(v, dst)
}

func (c *codec) expect(ok bool, v schema.Value) error {
	if ok {
		return nil
	}
	return fmt.Errorf("%s does not fit the Go type %s", v.Brief(), c.goType)
}

// read converts a whole value.
func (c *codec) read(src reflect.Value) schema.Value {
	w := &walk{}
	if v := c.fromGo(src, w); !w.cyclic {
		return v
	}
	return c.fromGo(src, &walk{once: true})
}

// A walk keeps a cyclic graph from being followed for ever. Most values are
// shallow, so it starts to remember its path only far down. A walk that finds
// a cycle is given up for one that enters each pointer once.
type walk struct {
	depth      int
	entered    map[visit]bool
	cyclic     bool
	once       bool
	isSnapshot bool // see [Snapshot]

	items   slab.Of[schema.Value]
	members slab.Of[schema.Member]
}

type visit struct {
	address uintptr
	goType  reflect.Type
}

const untrackedDepth = 64

// enter reports whether to follow a pointer, map or slice. If so, leave must follow.
func (w *walk) enter(src reflect.Value) bool {
	if w.cyclic {
		return false
	}
	if w.once || w.depth >= untrackedDepth {
		here := visit{src.Pointer(), src.Type()}
		if w.entered[here] {
			w.cyclic = !w.once
			return false
		}
		if w.entered == nil {
			w.entered = map[visit]bool{}
		}
		w.entered[here] = true
	}
	w.depth++
	return true
}

func (w *walk) leave(src reflect.Value) {
	w.depth--
	if !w.once && w.depth >= untrackedDepth {
		delete(w.entered, visit{src.Pointer(), src.Type()})
	}
}

func addressable(x reflect.Value) reflect.Value {
	if x.CanAddr() {
		return x
	}
	copied := reflect.New(x.Type()).Elem()
	copied.Set(x)
	return copied
}

// fieldOf returns a field of an addressable struct, usable even if it is unexported.
func fieldOf(structure reflect.Value, index int) reflect.Value {
	f := structure.Field(index)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// guarded calls the game's code, and returns its panic as an error.
func guarded[T any](call func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return call()
}
