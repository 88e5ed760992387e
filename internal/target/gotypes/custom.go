package gotypes

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	jsonformat "github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// custom describes a type that writes itself. One whose MarshalJSON writes
// about what JSON would keeps its structure; the others are known by examples.
func (b *builder) custom(c *codec, m *method) {
	kinds := []reflect.Kind{reflect.Struct, reflect.Slice, reflect.Array, reflect.Map}
	t := c.goType
	if m != jsonMethod || !slices.Contains(kinds, t.Kind()) || b.isSealed(t) {
		b.byExamples(c, m)
		return
	}
	isUnion := func(t reflect.Type) bool { return t.Kind() == reflect.Interface && len(b.armKeys(t)) > 0 }
	if t.Kind() == reflect.Struct && t != b.root && t.NumField() == 1 && isUnion(t.Field(0).Type) {
		b.wrapper(c)
		return
	}
	b.structural(c)
	// A MarshalJSON around interfaces is there to tag them, and the union's layout describes that.
	if !b.reaches(t, isUnion, map[reflect.Type]bool{}) {
		b.after(marshalerPhase, func() {
			if !c.fitToJSON() && t != b.root && !b.fitAsSet(c) {
				b.byExamples(c, m)
			}
		})
	}
}

// wrapper describes a struct that exists to give an interface its JSON methods.
func (b *builder) wrapper(c *codec) {
	var inner *codec
	c.typ.Kind = schema.KindOptional
	c.toGo = func(v schema.Value, dst reflect.Value) error { return inner.set(v, fieldOf(dst, 0)) }
	c.fromGo = func(src reflect.Value, w *walk) schema.Value { return inner.fromGo(fieldOf(addressable(src), 0), w) }
	inner = b.codec(c.goType.Field(0).Type)
	c.typ.Elem = inner.typ.Elem
}

// A sample is one value as its parts describe it, and as it writes itself.
type sample struct{ parts, written schema.Value }

func (c *codec) samples() []sample {
	var samples []sample
	for _, x := range filledValues(c.goType) {
		if data, err := jsonMethod.marshal(x); err == nil {
			if written, err := jsonMethod.value(data); err == nil {
				samples = append(samples, sample{c.read(x), written})
			}
		}
	}
	return samples
}

// fitAsSet describes a map of empty structs as a set, if its MarshalJSON writes a list of the keys.
func (b *builder) fitAsSet(c *codec) bool {
	if c.typ.Kind != schema.KindMap || c.goType.Elem().Size() > 0 {
		return false
	}
	m := mapCodec{codec: c, key: b.keyCodec(c.goType.Key()), elem: b.codec(c.goType.Elem())}
	if !all(c.samples(), func(t sample) bool { return m.keysOf(t.parts).Equal(t.written) }) {
		return false
	}
	c.typ.Kind, c.typ.Key, c.typ.Elem = schema.KindSet, nil, m.key.typ
	c.fromGo = func(src reflect.Value, w *walk) schema.Value { return m.keysOf(m.fromGo(src, w)) }
	c.toGo = func(v schema.Value, dst reflect.Value) error {
		entries := make([]schema.Value, len(v.Items()))
		for i, key := range v.Items() {
			entries[i] = schema.Object(schema.Member{Key: entryKey, Value: key})
		}
		return m.toGo(schema.List(entries...), dst)
	}
	return true
}

func (m mapCodec) keysOf(object schema.Value) schema.Value {
	keys := make([]schema.Value, len(object.Members()))
	for i, member := range object.Members() {
		keys[i] = m.key.typ.KeyValue(member.Key)
	}
	return schema.List(keys...)
}

// fitToJSON reports whether c's structure is what its MarshalJSON writes, and
// takes on the names and the constant members that the method gives a struct.
// A field that the method leaves out stays, for the round trip to find.
func (c *codec) fitToJSON() bool {
	samples := c.samples()
	if c.typ.Kind != schema.KindStruct {
		return all(samples, func(t sample) bool { return agree(c.typ, t.parts, t.written) })
	}
	if !all(samples, func(t sample) bool { return t.written.Kind() == schema.ObjectValue }) {
		return false
	}
	keys := writtenKeys(samples)
	names, fits := c.matchFields(samples, &keys)
	isConstant := func(key string) bool {
		return all(samples, func(t sample) bool { return t.written.Get(key).Equal(samples[0].written.Get(key)) })
	}
	if !fits || !all(keys, isConstant) {
		return false
	}
	for f, name := range names {
		f.Name = name
	}
	for _, key := range slices.Backward(keys) {
		constant := &schema.Field{Name: key, Type: ConstantType(samples[0].written.Get(key))}
		c.fields, c.typ.Fields = slices.Insert(c.fields, 0, &field{Field: constant}), slices.Insert(c.typ.Fields, 0, constant)
	}
	return true
}

func writtenKeys(samples []sample) []string {
	var keys []string
	for _, t := range samples {
		for _, m := range t.written.Members() {
			if !slices.Contains(keys, m.Key) {
				keys = append(keys, m.Key)
			}
		}
	}
	return keys
}

// matchFields finds the key that each field is written under, and takes it out of keys.
func (c *codec) matchFields(samples []sample, keys *[]string) (map[*field]string, bool) {
	names := map[*field]string{}
	claim := func(f *field, candidate func(key string) bool) {
		i := slices.IndexFunc(*keys, func(key string) bool {
			return candidate(key) && all(samples, func(t sample) bool { return agree(f.Type, t.parts.Get(f.Name), t.written.Get(key)) })
		})
		if i >= 0 && names[f] == "" {
			names[f] = (*keys)[i]
			*keys = slices.Delete(*keys, i, i+1)
		}
	}
	for _, f := range c.fields {
		claim(f, func(key string) bool { return strings.EqualFold(key, f.Name) })
	}
	for _, f := range c.fields {
		claim(f, func(key string) bool { return c.typ.Field(key) == nil })
	}
	for _, f := range c.fields {
		// A method may write a constant, such as a tag or a version, over a field's value.
		if i := slices.Index(*keys, f.Name); i >= 0 {
			written := samples[0].written.Get(f.Name)
			if f.codec.byHand || !all(samples, func(t sample) bool { return t.written.Get(f.Name).Equal(written) }) {
				return nil, false
			}
			*keys = slices.Delete(*keys, i, i+1)
		}
	}
	return names, true
}

// agree reports whether JSON holds the value, give or take what was left out.
func agree(t *schema.Type, parts, written schema.Value) bool {
	return len(Mismatches(parts, FromJSON(t, written), true)) == 0
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

var kindsOfValues = map[schema.ValueKind]schema.Kind{
	schema.BoolValue: schema.KindBool, schema.IntValue: schema.KindInt64,
	schema.FloatValue: schema.KindFloat64, schema.StringValue: schema.KindString,
}

// ConstantType returns a type whose only value is v.
func ConstantType(v schema.Value) *schema.Type {
	return &schema.Type{Kind: cmp.Or(kindsOfValues[v.Kind()], schema.KindAny), Const: v}
}

// ToJSON returns a value as encoding/json writes it: with the "string" option applied.
func ToJSON(t *schema.Type, v schema.Value) schema.Value {
	v, _ = rewrite(t, v, func(t *schema.Type, v schema.Value) (schema.Value, bool) {
		if HasWord(t, wordQuoted) {
			return schema.String(v.String()), true
		}
		return v, false
	})
	return v
}

var emptyValues = map[schema.Kind]schema.Value{
	schema.KindList: schema.List(), schema.KindSet: schema.List(), schema.KindSlots: schema.List(),
	schema.KindMap: schema.Object(), schema.KindBytes: schema.String(""),
}

// FromJSON is the reverse of [ToJSON]. It also reads the null of a nil slice or map as empty.
func FromJSON(t *schema.Type, v schema.Value) schema.Value {
	v, _ = rewrite(t, v, func(t *schema.Type, v schema.Value) (schema.Value, bool) {
		if v.Kind() == schema.NullValue && emptyValues[t.Kind].Exists() {
			return emptyValues[t.Kind], true
		}
		if HasWord(t, wordQuoted) {
			if inner, err := jsonformat.Parse([]byte(v.Text())); err == nil {
				return inner, true
			}
		}
		return v, false
	})
	return v
}

// rewrite passes each part of v through change, innermost first. It copies only what leads to a change.
func rewrite(t *schema.Type, v schema.Value, change func(*schema.Type, schema.Value) (schema.Value, bool)) (_ schema.Value, changed bool) {
	switch {
	case t.Kind == schema.KindOptional && v.Kind() != schema.NullValue:
		return rewrite(t.Elem, v, change)
	case t.Kind == schema.KindUnion:
		if arm, content := t.Unwrap(v); arm != nil && content.Exists() {
			content, _ = rewrite(arm.Type, content, change)
			return t.Wrap(arm, content), true
		}
	case v.Kind() == schema.ListValue && t.Elem != nil:
		for i, item := range v.Items() {
			if item, differs := rewrite(t.Elem, item, change); differs {
				if !changed {
					v, changed = schema.List(slices.Clone(v.Items())...), true
				}
				v.Items()[i] = item
			}
		}
	case v.Kind() == schema.ObjectValue:
		for i, m := range v.Members() {
			if member, differs := rewrite(memberType(t, m.Key, i), m.Value, change); differs {
				if !changed {
					v, changed = schema.Object(slices.Clone(v.Members())...), true
				}
				v.Members()[i].Value = member
			}
		}
	}
	v, differs := change(t, v)
	return v, changed || differs
}

var anything = &schema.Type{Kind: schema.KindAny}

func memberType(t *schema.Type, key string, likelyIndex int) *schema.Type {
	if likelyIndex < len(t.Fields) && t.Fields[likelyIndex].Name == key {
		return t.Fields[likelyIndex].Type
	}
	if f := t.Field(key); f != nil {
		return f.Type
	}
	if t.Kind == schema.KindMap {
		return t.Elem
	}
	return anything
}

// Mismatches returns the pointers of the parts of want that got does not hold.
// If lenient, got may leave out what is zero or empty.
func Mismatches(want, got schema.Value, lenient bool) []string {
	var paths []string
	var visit func(path string, want, got schema.Value, lenient bool)
	visit = func(path string, want, got schema.Value, lenient bool) {
		lenientWithin := lenient && (want.Kind() == got.Kind() || !got.Exists())
		for _, m := range want.Members() {
			visit(schema.Join(path, m.Key), m.Value, got.Get(m.Key), lenientWithin)
		}
		for i, item := range want.Items() {
			visit(schema.Join(path, strconv.Itoa(i)), item, got.At("/"+strconv.Itoa(i)), lenientWithin)
		}
		isLeaf := len(want.Members())+len(want.Items()) == 0
		excused := lenient && !got.Exists() && slices.ContainsFunc(blankValues, want.Equal)
		if isLeaf && !excused && !want.Equal(got) {
			paths = append(paths, path)
		}
	}
	visit("", want, got, lenient)
	return paths
}

var blankValues = []schema.Value{schema.Null(), schema.Int(0), schema.Bool(false), schema.String(""), schema.List(), schema.Object()}
