package savekit

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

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
