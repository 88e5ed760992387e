package savekit

import (
	"encoding"
	"reflect"
	"sync"
)

// A plan is what saving and loading need to know of a type, worked out once.
type plan struct {
	typ  reflect.Type
	kind reflect.Kind
	// These say which methods a pointer to it has.
	writesText, readsText, serializes, setsDefaults bool
	isBytes                                         bool
	// elem is for what a pointer, list or map holds, and key for a map's keys.
	elem, key *plan
	layout
}

var plans sync.Map

func planOf(t reflect.Type) *plan {
	if known, ok := plans.Load(t); ok {
		return known.(*plan)
	}
	p := planner{}.plan(t)
	plans.Store(t, p)
	return p
}

// A planner holds the plans that it has begun, as a type may lead back to itself.
type planner map[reflect.Type]*plan

func (begun planner) plan(t reflect.Type) *plan {
	if p := begun[t]; p != nil {
		return p
	}
	p := &plan{typ: t, kind: t.Kind(), isBytes: t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]()}
	begun[t] = p
	pointer := reflect.Zero(reflect.PointerTo(t)).Interface()
	_, p.writesText = pointer.(encoding.TextMarshaler)
	_, p.readsText = pointer.(encoding.TextUnmarshaler)
	_, p.serializes = pointer.(serializer)
	_, p.setsDefaults = pointer.(defaulter)
	switch p.kind {
	case reflect.Struct:
		p.err = p.collect(t, nil, begun)
	case reflect.Map:
		p.key, p.elem = begun.plan(t.Key()), begun.plan(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		p.elem = begun.plan(t.Elem())
	}
	return p
}

// pointee returns the plan of what a pointer points at, or else p itself.
func (p *plan) pointee() *plan {
	if p.kind == reflect.Pointer {
		return p.elem
	}
	return p
}

func (p *plan) newValue() reflect.Value {
	v := reflect.New(p.typ).Elem()
	p.setDefaults(v)
	return v
}

// setDefaults works from the inside out, so that a struct has the last word on its fields.
func (p *plan) setDefaults(v reflect.Value) {
	for _, f := range p.fields {
		f.plan.setDefaults(v.FieldByIndex(f.index))
	}
	if p.kind == reflect.Array {
		for i := range v.Len() {
			p.elem.setDefaults(v.Index(i))
		}
	}
	if p.setsDefaults {
		v.Addr().Interface().(defaulter).SetDefaults()
	}
}
