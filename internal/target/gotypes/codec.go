package gotypes

import (
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/internal/base/slab"
	"github.com/compatcheck/compatcheck/schema"
)

// A codec is one Go type's description and its converters, built once.
type codec struct {
	goType    reflect.Type
	typ       *schema.Type
	model     *Model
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
	if x, isDrawn := c.model.drawn(c, v); isDrawn {
		dst.Set(x)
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
	w = &walk{once: true}
	if src.CanAddr() {
		w.enter(src.Addr())
	}
	return c.fromGo(src, w)
}

// A walk keeps a cyclic graph from being followed for ever. Most values are
// shallow, so it starts to remember its path only far down. A walk that finds
// a cycle is given up for one that enters each pointer once.
type walk struct {
	depth      int
	entered    map[visit]bool
	cyclic     bool
	once       bool
	shallow    bool // within a struct that is met again
	isSnapshot bool // see [Snapshot]
	// stateOf, if set, leaves out the fields of the game's structs that hold no state.
	stateOf *Model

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
	if w.cyclic || w.shallow {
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

// through reads what a pointer leads to.
func (w *walk) through(pointer reflect.Value, read func() schema.Value) schema.Value {
	switch {
	case pointer.IsNil() || w.shallow:
	case w.enter(pointer):
		defer w.leave(pointer)
		return read()
	case w.once:
		w.shallow = true
		defer func() { w.shallow = false }()
		return read()
	}
	return schema.Null()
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

// Types are recursive, so what needs whole types waits for one of these phases.
const (
	marshalerPhase = iota
	unionPhase
	tagPhase
	refPhase
	zeroPhase
	phaseCount
)

type builder struct {
	source Source
	rules  Rules
	root   reflect.Type
	model  *Model
	codecs map[codecKey]*codec
	names  map[string]bool
	later  [phaseCount][]func()
	errs   []error
}

// A type has a second codec where it is a map key that JSON writes in another way.
type codecKey struct {
	goType reflect.Type
	method *method
}

func (b *builder) fail(err error) { b.errs = append(b.errs, err) }

func (b *builder) after(phase int, step func()) { b.later[phase] = append(b.later[phase], step) }

func (b *builder) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(b.model.Notes, note) {
		b.model.Notes = append(b.model.Notes, note)
	}
}

func (b *builder) codec(t reflect.Type) *codec { return b.codecBy(t, b.methodOf(t)) }

func (b *builder) codecBy(t reflect.Type, m *method) *codec {
	if c := b.codecs[codecKey{t, m}]; c != nil {
		if c.toGo == nil && t.Name() != "" {
			b.name(c) // it contains itself
		}
		return c
	}
	c := &codec{goType: t, typ: &schema.Type{}, model: b.model, generator: b.source.Generators[t]}
	if t == b.root && c.generator == nil {
		c.generator = b.source.Generators[reflect.PointerTo(t)]
	}
	b.codecs[codecKey{t, m}] = c
	switch mayBeJSON := b.rules.Encoder == JSON || b.rules.Encoder == Unknown; {
	case t == timeType, isTime(t) && m == nil && b.rules.Encoder == Unknown:
		c.asTime()
	case t == reflect.TypeFor[json.RawMessage]() && mayBeJSON:
		c.asRawJSON()
	case t == reflect.TypeFor[json.Number]() && mayBeJSON:
		c.asJSONNumber()
	case m != nil:
		b.custom(c, m)
	default:
		b.structural(c)
	}
	if c.generator != nil {
		b.name(c)
		b.model.generated = append(b.model.generated, c)
	}
	return c
}

// structural describes a type by its parts, whatever methods it has.
func (b *builder) structural(c *codec) {
	switch t := c.goType; t.Kind() {
	case reflect.Struct:
		b.structure(c)
	case reflect.Pointer:
		b.pointer(c)
	case reflect.Slice, reflect.Array:
		b.sequence(c)
	case reflect.Map:
		b.mapping(c)
	case reflect.Interface:
		b.choice(c)
	default:
		c.asScalar()
		b.addConstants(c)
	}
}

var (
	packagePrefix = regexp.MustCompile(`[^\[\],* ]*\.`)
	wordOfName    = regexp.MustCompile(`[\pL\pN_]+`)
)

// name gives a type a name that no other has: Chest, BoxOfChest for Box[Chest],
// and items.Chest for a second Chest.
func (b *builder) name(c *codec) {
	if c.typ.Name != "" {
		return
	}
	spelling := c.goType.Name()
	if spelling == "" {
		spelling = "Generated " + c.goType.String()
	}
	var base string
	for _, word := range wordOfName.FindAllString(packagePrefix.ReplaceAllString(strings.Replace(spelling, "[", "[Of ", 1), ""), -1) {
		letters := []rune(word)
		base += string(unicode.ToUpper(letters[0])) + string(letters[1:])
	}
	if b.names[base] && c.goType.PkgPath() != "" {
		base = path.Base(c.goType.PkgPath()) + "." + base
	}
	c.typ.Name = b.unique(base)
}

// nameEnums names the enums that tags make inside a field's containers, as a schema
// file cannot have them in place there, and numbers would shift with each new one.
func (b *builder) nameEnums(owner *codec, f *field) {
	name := func(t *schema.Type, base string) {
		if t == nil || t.Kind != schema.KindEnum || t.Name != "" {
			return
		}
		if b.names[base] {
			base = owner.typ.Name + base
		}
		t.Name = b.unique(base)
	}
	base := strings.ToUpper(string([]rune(f.member.Name)[:1])) + string([]rune(f.member.Name)[1:])
	for t := f.Type; t.Elem != nil && t.Name == "" && t.Kind != schema.KindRef; t = t.Elem {
		name(t.Key, base+"Key")
		name(t.Elem, base)
	}
}

func (b *builder) unique(base string) string {
	name := base
	for n := 2; b.names[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	b.names[name] = true
	return name
}

// HasWord reports whether a type's Wire holds the word.
func HasWord(t *schema.Type, word string) bool {
	return t.Wire != "" && slices.Contains(strings.Fields(t.Wire), word)
}

// AddWord appends to a type's Wire.
func AddWord(t *schema.Type, word string) { t.Wire = strings.TrimSpace(t.Wire + " " + word) }

// inPlace returns an unnamed copy of t, for one field to narrow.
func inPlace(t *schema.Type) *schema.Type {
	narrowed := *t
	narrowed.Name = ""
	return &narrowed
}
