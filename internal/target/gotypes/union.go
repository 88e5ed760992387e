package gotypes

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"

	gobformat "github.com/compatcheck/compatcheck/internal/format/gob"
	"github.com/compatcheck/compatcheck/schema"
)

const defaultTag = "$type"

// An arm is one registered type of an interface.
type arm struct {
	example reflect.Value
	codec   *codec // of the example, less its pointer
}

type unionCodec struct {
	typ     *schema.Type
	arms    []arm
	content string
}

// choice describes an interface: as a union of the registered types that implement it.
func (b *builder) choice(c *codec) {
	keys := b.armKeys(c.goType)
	if len(keys) == 0 {
		b.unregistered(c)
		return
	}
	u := &unionCodec{typ: &schema.Type{Kind: schema.KindUnion}}
	b.name(&codec{goType: c.goType, typ: u.typ})
	layout := b.rules.Layouts[u.typ.Name]
	u.typ.Tag, u.content = cmp.Or(layout.Tag, defaultTag), layout.Content
	c.typ.Kind, c.typ.Elem, c.toGo, c.fromGo = schema.KindOptional, u.typ, u.toGo, u.fromGo
	for _, key := range keys {
		example := reflect.ValueOf(b.source.Types[key])
		a := arm{example, b.codec(pointee(example.Type()))}
		choice := schema.Choice{Name: cmp.Or(b.rules.GobNames[key], key), Type: a.codec.typ}
		if u.content != "" {
			choice.Type = &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{{Name: u.content, Type: a.codec.typ}}}
		}
		u.arms, u.typ.Choices = append(u.arms, a), append(u.typ.Choices, choice)
	}
	if b.rules.Encoder != Gob {
		b.after(unionPhase, func() { u.settleTag(layout.Tag != "") })
	}
}

// armKeys gives "any" the registered types that no other interface in the save takes.
func (b *builder) armKeys(iface reflect.Type) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.source.Types)), func(key string) bool {
		t := reflect.TypeOf(b.source.Types[key])
		if t == nil || iface.NumMethod() > 0 {
			return t == nil || !t.Implements(iface)
		}
		takes := func(other reflect.Type) bool {
			return other.Kind() == reflect.Interface && other.NumMethod() > 0 && t.Implements(other)
		}
		return b.reaches(b.root, takes, map[reflect.Type]bool{})
	})
}

// reaches reports whether t or any saved part of it matches.
func (b *builder) reaches(t reflect.Type, match func(reflect.Type) bool, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	var parts []reflect.Type
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		parts = append(parts, t.Elem())
	case reflect.Struct:
		for _, m := range b.members(t) {
			parts = append(parts, m.Type)
		}
	case reflect.Interface:
		for _, example := range b.source.Types {
			if example != nil && reflect.TypeOf(example).Implements(t) {
				parts = append(parts, reflect.TypeOf(example))
			}
		}
	default:
	}
	return match(t) || slices.ContainsFunc(parts, func(part reflect.Type) bool { return b.reaches(part, match, seen) })
}

func (b *builder) unregistered(c *codec) {
	c.typ.Kind, c.fromGo = schema.KindAny, readAny
	c.toGo = func(v schema.Value, dst reflect.Value) error {
		if c.goType.NumMethod() == 0 {
			dst.Set(reflect.ValueOf(native(v, b.rules.Encoder == JSON)))
		}
		return c.expect(c.goType.NumMethod() == 0, v)
	}
	if c.goType.NumMethod() > 0 {
		c.typ.Seen = []schema.Value{schema.Null()}
		b.note("the interface %s is only tested as nil: list the types that it holds in Game.Types", c.goType)
	}
}

var tagLike = regexp.MustCompile(`(?i)^[$@_]*(type|kind|tag)$`)

// settleTag finds a tag that the arms keep in a field of their own, and fixes that field's value in each.
func (u *unionCodec) settleTag(known bool) {
	for _, f := range u.typ.Choices[0].Type.Fields {
		lacks := func(c schema.Choice) bool { return c.Type.Field(f.Name) == nil }
		if !known && tagLike.MatchString(f.Name) && !slices.ContainsFunc(u.typ.Choices, lacks) && u.canTag(f) {
			u.typ.Tag, known = f.Name, true
		}
	}
	for i, choice := range u.typ.Choices {
		if f := choice.Type.Field(u.typ.Tag); f != nil {
			f.Type = inPlace(f.Type)
			f.Type.Const = u.typ.Stored(&u.typ.Choices[i])
		}
	}
}

// canTag takes text for a tag as it is, and a number if the examples all differ in it.
func (u *unionCodec) canTag(f *schema.Field) bool {
	if !f.Type.Kind.IsInteger() {
		return f.Type.Kind == schema.KindString || (f.Type.Kind == schema.KindEnum && f.Type.Choice(u.typ.Choices[0].Name) != nil)
	}
	var numbers []int64
	for _, a := range u.arms {
		example := reflect.Indirect(a.example)
		if !example.IsValid() {
			return false
		}
		n, _ := a.codec.read(example).Get(f.Name).Int()
		if slices.Contains(numbers, n) {
			return false
		}
		numbers = append(numbers, n)
	}
	for i, n := range numbers {
		u.typ.Choices[i].Number, u.typ.Numbered = n, true
	}
	return true
}

func (u *unionCodec) toGo(v schema.Value, dst reflect.Value) error {
	choice, content := u.typ.Unwrap(v)
	if choice == nil {
		return fmt.Errorf("%s is none of the types in Game.Types", v.Brief())
	}
	if u.content != "" {
		content = content.Get(u.content)
	}
	a := u.arms[slices.IndexFunc(u.typ.Choices, func(c schema.Choice) bool { return c.Name == choice.Name })]
	concrete := reflect.New(a.codec.goType)
	err := a.codec.set(content, concrete.Elem())
	if a.example.Kind() != reflect.Pointer {
		concrete = concrete.Elem()
	}
	dst.Set(concrete)
	return err
}

func (u *unionCodec) fromGo(src reflect.Value, w *walk) schema.Value {
	if held := src.Elem(); held.Kind() == reflect.Pointer {
		return w.through(held, func() schema.Value { return u.read(held.Elem(), w) })
	}
	return u.read(src.Elem(), w)
}

func (u *unionCodec) read(src reflect.Value, w *walk) schema.Value {
	if !src.IsValid() {
		return schema.Null()
	}
	i := slices.IndexFunc(u.arms, func(a arm) bool { return a.codec.goType == src.Type() })
	if i < 0 {
		return schema.Object(schema.Member{Key: u.typ.Tag, Value: schema.String(src.Type().String())})
	}
	content := u.arms[i].codec.fromGo(src, w)
	if u.content != "" {
		content = schema.Object(schema.Member{Key: u.content, Value: content})
	}
	return u.typ.Wrap(&u.typ.Choices[i], content)
}

// GobNames asks encoding/gob under which name each example is registered.
func GobNames(examples map[string]any) map[string]string {
	names := map[string]string{}
	for key, example := range examples {
		if t := reflect.TypeOf(example); t != nil && t.Kind() == reflect.Pointer {
			example = reflect.New(t.Elem()).Interface()
		}
		var stream bytes.Buffer
		if _, err := guarded(func() (any, error) { return nil, gob.NewEncoder(&stream).Encode(&example) }); err != nil {
			continue
		}
		// A union with no arms makes the decoder give the name of every type, even a basic one.
		v, _ := gobformat.Codec{}.Decode(stream.Bytes(), &schema.Type{Kind: schema.KindUnion, Tag: defaultTag})
		names[key] = v.Get(defaultTag).Text()
	}
	return names
}
