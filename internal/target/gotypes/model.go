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

	"github.com/compatcheck/compatcheck/schema"
)

// A Source is what a game says about its saved type.
type Source struct {
	Type       reflect.Type
	Types      map[string]any // an example of each type that an interface may hold, by tag or gob name
	Generators map[reflect.Type]gopter.Gen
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

	described   map[reflect.Type]*codec // every struct that is known by its fields
	transparent map[reflect.Type]bool   // what showsAll has found
	generators  map[reflect.Type]gopter.Gen
	locator     *locator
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
		generators: source.Generators, locator: newLocator(),
	}
	b.model.root = b.codec(root)
	b.model.Schema = &schema.Schema{Root: b.model.root.typ}
	for _, phase := range b.later {
		for i := 0; i < len(phase) && len(b.errs) == 0; i++ {
			phase[i]()
		}
	}
	if t := b.model.root.typ; t.Kind == schema.KindStruct && len(t.Fields) == 0 {
		b.fail(fmt.Errorf("%s has no saved fields to check: export them, or give each a compat tag and save it by hand", root))
	}
	return b.model, errors.Join(b.errs...)
}

// ToGo returns a pointer to a new value of the saved struct. Members that v lacks stay zero.
func (m *Model) ToGo(v schema.Value) (reflect.Value, error) {
	state := reflect.New(m.root.goType)
	return state, m.root.set(v, state.Elem())
}

// FromGo reads the saved struct, or a pointer to it. A nil pointer is null,
// and so is a pointer that closes a cycle.
func (m *Model) FromGo(state reflect.Value) schema.Value {
	state = reflect.Indirect(state)
	if !state.IsValid() {
		return schema.Null()
	}
	return m.root.read(state)
}

// Samples draws from the game's generators, the same values on every run, by schema type name.
func (m *Model) Samples() (map[string][]schema.Value, error) {
	const draws = 300
	samples := map[string][]schema.Value{}
	for _, c := range m.generated {
		drawn, err := draw(c.generator, c.goType, draws)
		if err != nil {
			return nil, err
		}
		for _, x := range drawn {
			samples[c.typ.Name] = append(samples[c.typ.Name], c.read(x))
		}
	}
	return samples, nil
}

func draw(generator gopter.Gen, t reflect.Type, count int) ([]reflect.Value, error) {
	const seed, largest, triesEach = 1, 20, 50
	parameters := gopter.DefaultGenParameters().CloneWithSeed(seed).WithSize(largest)
	var drawn []reflect.Value
	for try := 0; try < count*triesEach && len(drawn) < count; try++ {
		result, ok := generator(parameters).Retrieve()
		if !ok || result == nil {
			continue
		}
		x := reflect.Indirect(reflect.ValueOf(result))
		if reflect.TypeOf(result).AssignableTo(t) {
			x = reflect.ValueOf(result)
		}
		fits := x.IsValid() && (x.Type().AssignableTo(t) || (x.Kind() == t.Kind() && x.CanConvert(t)))
		if !fits {
			return nil, fmt.Errorf("the generator for %s makes a %T", t, result)
		}
		drawn = append(drawn, addressable(x.Convert(t)))
	}
	if len(drawn) == 0 {
		return nil, fmt.Errorf("the generator for %s makes no values", t)
	}
	return drawn, nil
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
