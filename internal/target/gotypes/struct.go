package gotypes

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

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
	b.model.origins[f.Field] = f.member.origin()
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
	c.model.wire(dst)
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

// A member is a Go field that an encoder writes.
type member struct {
	reflect.StructField // with an Index from the outermost struct
	owner               reflect.Type
	name                string
	named               bool // by the encoder's tag
	options             []string
}

func (m member) has(option string) bool { return slices.Contains(m.options, option) }

func (m member) origin() origin { return origin{m.owner, m.Name} }

func (m member) isBlank() bool { return m.Name == "_" }

// members lists a struct's saved fields, and its blank ones for their tags.
func (b *builder) members(t reflect.Type) []member {
	all := b.collect(t, member{}, nil)
	return slices.DeleteFunc(slices.Clone(all), func(m member) bool {
		isLeftOut := isLeftAlone(m.StructField) || slices.ContainsFunc(all, m.losesTo)
		return isLeftOut && !m.isBlank()
	})
}

// losesTo follows Go and JSON: of fields with one name the shallowest counts,
// then the tagged one, and a tie hides them all.
func (m member) losesTo(rival member) bool {
	switch {
	case rival.name != m.name || slices.Equal(rival.Index, m.Index):
		return false
	case len(rival.Index) != len(m.Index):
		return len(rival.Index) < len(m.Index)
	}
	return rival.named || !m.named
}

func (b *builder) collect(t reflect.Type, outer member, embedders []reflect.Type) []member {
	var all []member
	embedders = append(embedders, t)
	for i := range t.NumField() {
		m := member{StructField: t.Field(i), owner: t}
		m.Index = append(slices.Clone(outer.Index), i)
		if !b.readEncoderTag(&m) {
			continue
		}
		switch inner := pointee(m.Type); {
		case m.isBlank():
			all = append(all, m)
		case b.flattens(m):
			if !slices.Contains(embedders, inner) && !isLeftAlone(m.StructField) {
				all = append(all, b.collect(inner, m, embedders)...)
			}
		case b.isSaved(m):
			all = append(all, m)
		}
	}
	return all
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// readEncoderTag names a member, and reports false if its tag keeps it out of saves.
func (b *builder) readEncoderTag(m *member) bool {
	m.name = m.Name
	if b.rules.Lowercase {
		m.name = strings.ToLower(m.Name)
	}
	if b.rules.Encoder == Unknown {
		return !slices.ContainsFunc(knownTagKeys, func(key string) bool { return m.Tag.Get(key) == "-" })
	}
	keys := b.rules.TagKeys
	if b.rules.Encoder == JSON {
		keys = []string{"json"}
	}
	for _, key := range keys {
		if tag := m.Tag.Get(key); tag != "" {
			parts := strings.Split(tag, ",")
			m.options = parts[1:]
			if isValidName(parts[0]) {
				m.name, m.named = parts[0], true
			}
			return tag != "-"
		}
	}
	return true
}

func isValidName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

func (b *builder) flattens(m member) bool {
	if pointee(m.Type).Kind() != reflect.Struct {
		return false
	}
	if b.rules.Encoder == Generic && m.has("inline") {
		return true
	}
	return m.Anonymous && !m.named && (b.rules.Encoder == JSON || b.rules.Flatten)
}

func (b *builder) isSaved(m member) bool {
	_, tagged := m.Tag.Lookup(tagKey)
	byHand := b.rules.Encoder == Binary || b.rules.Encoder == Unknown
	isStruct := pointee(m.Type).Kind() == reflect.Struct
	switch {
	case !canHoldData(m.Type, nil):
		return false
	case m.IsExported():
		return true
	case m.Anonymous && isStruct:
		return byHand || m.named
	}
	return byHand && (tagged || (b.rules.Private && b.model.owns(m.owner)))
}

// canHoldData is false for functions, channels, locks and what only C can make, and for containers of them.
func canHoldData(t reflect.Type, outer []reflect.Type) bool {
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return false
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return slices.Contains(outer, t) || canHoldData(t.Elem(), append(outer, t))
	default:
		return t.PkgPath() != "sync" && !isIncomplete(t)
	}
}

// isIncomplete reports whether cgo knows a type only by its name. Reflection shows that by a panic alone.
func isIncomplete(t reflect.Type) bool {
	_, err := guarded(func() (reflect.Value, error) { return reflect.New(t), nil })
	return err != nil
}
