// Package gotypes describes Go types as a schema, by the rules of the encoder
// that saves them, and converts between their values and schema values.
package gotypes

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/internal/target/gotypes/constants"
	"github.com/compatcheck/compatcheck/schema"
)

// A Source is what a game says about its saved type.
type Source struct {
	Type       reflect.Type
	Types      map[string]any // an example of each type that an interface may hold, by tag or gob name
	Generators map[reflect.Type]gopter.Gen
	Own        Own
	// Constants is nil for a model that only converts values, as it takes time to read the source.
	Constants func(reflect.Type) (_ constants.Set, found bool)
}

// A Model is a Go type's schema with the converters for its values.
type Model struct {
	Schema *schema.Schema
	// Notes say what could not be described, and what to do about it.
	Notes []string
	// Stamps are the patterns of the fields that are tagged as version stamps.
	Stamps []string

	root      *codec
	generated []*codec
	origins   map[*schema.Field]origin
	structs   []*codec
	named     []*codec // the types that have constants

	described   map[reflect.Type]*codec // every struct that is known by its fields
	transparent map[reflect.Type]bool   // what showsAll has found
	generators  map[reflect.Type]gopter.Gen
	locator     *locator

	rootPackage string
	own         Own
	donors      map[reflect.Type]reflect.Value
}

// Describe builds the model of a struct, or of a pointer to one.
func Describe(source Source, rules Rules) (*Model, error) {
	root := source.Type
	if root != nil && root.Kind() == reflect.Pointer {
		root = root.Elem()
	}
	if root == nil || root.Kind() != reflect.Struct {
		return nil, fmt.Errorf("the saved type must be a struct or a pointer to one, and is %v", source.Type)
	}
	b := &builder{source: source, rules: rules, root: root, codecs: map[codecKey]*codec{}, names: map[string]bool{}}
	b.model = &Model{
		origins: map[*schema.Field]origin{}, described: map[reflect.Type]*codec{}, transparent: map[reflect.Type]bool{},
		generators: source.Generators, locator: newLocator(), rootPackage: strings.TrimSuffix(root.PkgPath(), "_test"), own: source.Own, donors: map[reflect.Type]reflect.Value{},
	}
	b.model.root = b.codec(root)
	b.model.Schema = &schema.Schema{Root: b.model.root.typ}
	for _, phase := range b.later {
		for i := 0; i < len(phase) && len(b.errs) == 0; i++ {
			phase[i]()
		}
	}
	if t := b.model.root.typ; t.Kind == schema.KindStruct && len(t.Fields) == 0 {
		b.fail(fmt.Errorf("%s has no saved fields to check", root))
	}
	return b.model, errors.Join(b.errs...)
}

// ToGo returns a pointer to a new value of the saved struct. Members that v lacks stay zero.
// Where the game's own states have links, those may then hold another value than v gives them.
func (m *Model) ToGo(v schema.Value) (reflect.Value, error) {
	if state, isDrawn := m.drawn(m.root, v); isDrawn {
		return state.Addr(), nil
	}
	state := reflect.New(m.root.goType)
	if err := m.root.set(v, state.Elem()); err != nil {
		return state, err
	}
	return state, m.link(state)
}

// HasLinks reports whether a state from [Model.ToGo] may be no tree.
func (m *Model) HasLinks() bool { return len(m.own.Links) > 0 }

// ShowsLinks reports whether the schema has a field that is a link.
func (m *Model) ShowsLinks() bool {
	for _, from := range m.origins {
		if m.linkAt(from.String()) != nil {
			return true
		}
	}
	return false
}

// IsPrivate reports whether a type keeps all its state in fields that no encoder sees, and does not write itself.
func IsPrivate(t reflect.Type) bool {
	b := &builder{rules: Rules{Encoder: Unknown}, root: pointee(t)}
	return b.isSealed(b.root) && b.methodOf(b.root) == nil && !reflect.PointerTo(b.root).Implements(jsonMethod.marshaler)
}

// FromGo reads the saved struct, or a pointer to it. A nil pointer is null.
// In a graph with a cycle, a struct that is met again is read without its own pointers.
func (m *Model) FromGo(state reflect.Value) schema.Value {
	state = reflect.Indirect(state)
	if !state.IsValid() {
		return schema.Null()
	}
	return m.root.read(state)
}

// FieldOfFile returns the field of the root that a file holds, or nil.
func FieldOfFile(root *schema.Type, name string) *schema.Field {
	var found *schema.Field
	for _, f := range root.Fields {
		if f.File == name && name != "" {
			return f
		}
		if matches, _ := path.Match(f.File, name); matches && f.File != "" && (found == nil || len(f.File) > len(found.File)) {
			found = f
		}
	}
	return found
}

// TypeOfFile returns the type of what one of a field's files holds.
func TypeOfFile(f *schema.Field) *schema.Type {
	t := f.Type
	if t.Kind == schema.KindOptional || strings.Contains(f.File, "*") {
		t = t.Elem
	}
	return t
}

// HoldsBytes reports whether a field's files are kept as plain bytes.
func HoldsBytes(f *schema.Field) bool { return TypeOfFile(f).Kind == schema.KindBytes }
