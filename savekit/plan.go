package savekit

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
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

// The members of an object's data that are not its fields.
const (
	typeKey = "$type"
	// extraKey holds the hand-written values, in order.
	extraKey = "Extra"
)

// A field is a flagged field of a struct.
type field struct {
	name string
	// key is the name as JSON, with its colon.
	key string
	// was holds its older names, the latest first.
	was                  []string
	index                []int
	plan                 *plan
	isSlots, isComponent bool
}

// A layout is the flagged fields of a struct, with those of the structs that it embeds.
type layout struct {
	fields, components []*field
	err                error
}

func (l *layout) collect(t reflect.Type, outer []int, planner planner) error {
	for i := range t.NumField() {
		source, index := t.Field(i), append(slices.Clone(outer), i)
		var err error
		switch tag, flagged := source.Tag.Lookup("save"); {
		case flagged && tag != "-":
			err = l.add(source, index, tag, planner)
		case !flagged && source.Anonymous && source.Type.Kind() == reflect.Struct:
			err = l.collect(source.Type, index, planner)
		}
		if err != nil {
			return fmt.Errorf("%s.%s: %w", t.Name(), source.Name, err)
		}
	}
	return nil
}

func (l *layout) add(source reflect.StructField, index []int, tag string, planner planner) error {
	words := strings.Split(tag, ",")
	f := &field{name: words[0], key: string(appendKey(nil, words[0])), index: index, plan: planner.plan(source.Type)}
	for _, word := range words[1:] {
		switch old, isRename := strings.CutPrefix(word, "was="); {
		case isRename:
			f.was = strings.Split(old, "|")
		case word == "slots" && source.Type.Kind() == reflect.Slice:
			f.isSlots = true
		case word == "component" && isStruct(source.Type):
			f.isComponent = true
		default:
			return fmt.Errorf("%q is not was=NAME, slots on a slice or component on a struct", word)
		}
	}
	if !source.IsExported() {
		return fmt.Errorf("the flagged field %q must be exported", f.name)
	}
	for _, name := range append([]string{f.name}, f.was...) {
		if l.isTaken(name) {
			return fmt.Errorf("the name %q is empty, reserved or another field's", name)
		}
	}
	l.fields = append(l.fields, f)
	if f.isComponent {
		l.components = append(l.components, f)
	}
	return nil
}

func (l *layout) isTaken(name string) bool {
	return name == "" || name == typeKey || name == extraKey ||
		slices.ContainsFunc(l.fields, func(f *field) bool { return f.name == name || slices.Contains(f.was, name) })
}

func isStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct || (t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct)
}
