package gotypes

import (
	"fmt"
	"reflect"

	"github.com/compatcheck/compatcheck/schema"
)

// A field ties a schema field to the Go field behind it. One with no codec is
// a constant that the struct's MarshalJSON adds.
type field struct {
	*schema.Field
	member member
	codec  *codec
}

func (b *builder) structure(c *codec) {
	c.typ.Kind, b.model.described[c.goType] = schema.KindStruct, c
	if c.goType.Name() != "" {
		b.name(c)
		b.model.structs = append(b.model.structs, c)
	}
	c.toGo, c.fromGo = c.setFields, c.readFields
	for _, m := range b.members(c.goType) {
		f := &field{Field: &schema.Field{Name: m.name}, member: m}
		for _, word := range []string{wordToArray, wordKeyAsInt} {
			if b.rules.Encoder == Generic && m.has(word) && !HasWord(c.typ, word) {
				AddWord(c.typ, word)
			}
		}
		if !m.isBlank() {
			b.addField(c, f)
		}
		b.after(tagPhase, func() { b.applyTag(c, f, false) })
		b.after(refPhase, func() { b.applyTag(c, f, true) })
	}
}

func (b *builder) addField(c *codec, f *field) {
	f.codec = b.codec(f.member.Type)
	f.Type = f.codec.typ
	c.fields, c.typ.Fields = append(c.fields, f), append(c.typ.Fields, f.Field)
	b.model.origins[f.Field] = origin{f.member.owner, f.member.Name}
	if b.rules.Encoder == JSON && f.member.has("string") {
		f.Type = quoted(f.Type, f.codec)
	}
	b.after(zeroPhase, func() { b.nameEnums(c, f) })
	b.after(zeroPhase, func() {
		if !b.mayOmit(f) {
			return
		}
		// A field whose tags rule out its zero value is always written.
		if zero := f.zero(); (&schema.Schema{Root: f.Type}).Validate(zero) == nil {
			f.Omittable, f.Absent = true, zero
		}
	})
}

func (f *field) zero() schema.Value { return f.codec.read(reflect.Zero(f.member.Type)) }

func (b *builder) mayOmit(f *field) bool {
	t := f.member.Type
	switch {
	case b.rules.Encoder == Gob:
		return f.codec.byHand && t.Implements(b.methodOf(t).marshaler)
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Array:
		return f.member.has("omitzero")
	}
	return f.member.has("omitempty") || f.member.has("omitzero")
}

// quoted marks a type that JSON's "string" option writes inside a string.
func quoted(t *schema.Type, c *codec) *schema.Type {
	switch {
	case t.Kind == schema.KindOptional:
		t = inPlace(t)
		t.Elem = quoted(t.Elem, c)
	case reflect.PointerTo(pointee(c.goType)).Implements(jsonMethod.marshaler), reflect.PointerTo(pointee(c.goType)).Implements(textMethod.marshaler):
	case t.Kind.IsInteger(), t.Kind.IsFloat(), t.Kind == schema.KindBool, pointee(c.goType).Kind() == reflect.String:
		t = inPlace(t)
		AddWord(t, wordQuoted)
	}
	return t
}

func (c *codec) setFields(v schema.Value, dst reflect.Value) error {
	if v.Kind() != schema.ObjectValue {
		return c.expect(false, v)
	}
	for i, f := range c.fields {
		if f.codec == nil {
			continue
		}
		if err := f.codec.set(f.partOf(v, i), f.in(dst, true)); err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return nil
}

// partOf returns the field's member of an object, looking first where a generated value has it.
func (f *field) partOf(v schema.Value, likelyIndex int) schema.Value {
	if members := v.Members(); likelyIndex < len(members) && members[likelyIndex].Key == f.Name {
		return members[likelyIndex].Value
	}
	return v.Get(f.Name)
}

func (c *codec) readFields(src reflect.Value, w *walk) schema.Value {
	src = addressable(src)
	members := w.members.Take(len(c.fields))
	for i, f := range c.fields {
		members[i].Key = f.Name
		if f.codec == nil {
			members[i].Value = f.Type.Const
		} else {
			members[i].Value = f.codec.fromGo(f.in(src, false), w)
		}
	}
	return schema.Object(members...)
}

// in finds the field in a struct, through any embedded pointers.
func (f *field) in(x reflect.Value, allocate bool) reflect.Value {
	for _, index := range f.member.Index {
		if x.Kind() == reflect.Pointer {
			if x.IsNil() && !allocate {
				return reflect.Zero(f.member.Type)
			}
			if x.IsNil() {
				x.Set(reflect.New(x.Type().Elem()))
			}
			x = x.Elem()
		}
		x = fieldOf(x, index)
	}
	return x
}
