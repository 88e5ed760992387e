package unreal

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A scope is the properties of one struct or class.
type scope struct {
	name       string
	byIdentity map[string]*slot
	keyUses    map[string]int
	first      *slot // of the last property list
}

// A slot is one tag in a scope, with the way to read its values.
type slot struct {
	scope    *scope
	identity string // the tag's bytes, with no size or value
	key      string
	tag      Tag
	codec    Codec
	settled  bool // a value has shown that the codec is the right one
	shape    tagShape
	next     *slot // what followed it the last time
}

// Properties returns the layout of a property list.
func Properties(scope string) Codec {
	return Codec{
		Read:  func(d *Decoder) schema.Value { return d.Properties(scope) },
		Write: func(e *Encoder, v schema.Value) { e.Properties(scope, v) },
	}
}

// Properties reads a property list. The scope, a class or a struct, is where its tags go in the table of types.
func (d *Decoder) Properties(scopeName string) schema.Value {
	in := d.scopes[scopeName]
	if in == nil {
		in = &scope{name: scopeName, byIdentity: map[string]*slot{}, keyUses: map[string]int{RawKey: 1}}
		d.scopes[scopeName] = in
	}
	mark := d.members.mark()
	d.enter()
	for expected := &in.first; d.err == nil; {
		start := d.at
		s := *expected
		size, ok := d.takeExpected(s)
		if !ok {
			s, size = d.propertyTag(in)
			if s == nil {
				break
			}
			*expected = s
		}
		d.made(1)
		if tag := &s.shape.outer; tag.truthAt != 0 {
			d.members.push(schema.Member{Key: s.key, Value: tag.truthIn(d.data[start:])})
		} else {
			d.members.push(schema.Member{Key: s.key, Value: d.value(s, size)})
		}
		expected = &s.next
	}
	d.depth--
	return schema.Object(d.members.since(mark)...)
}

// propertyTag reads a tag, and returns its slot and the size of its value. There is no slot at the end of the list or after an error.
func (d *Decoder) propertyTag(in *scope) (*slot, int) {
	start, name := d.Offset(), d.Str()
	if name.Text() == endOfList && name.Style() == 0 {
		return nil, 0
	}
	tag := Tag{Name: name.Text()}
	span := d.readTag(&tag, start)
	if d.err != nil {
		return nil, 0
	}
	size := int(int32(binary.LittleEndian.Uint32(d.data[span.sizeAt:])))
	if size < 0 || size > d.Left() {
		d.failAt(span.sizeAt, "the data is cut off or damaged: the property %s needs %d bytes, with %d left", name.Brief(), size, d.Left())
		return nil, 0
	}
	s := d.slotFor(in, &tag, span, size)
	switch {
	case s == nil:
		d.failAt(start, "the data is damaged: the tag of the property %s is not one that the engine writes", name.Brief())
	case span.truthAt != 0 && size != 0:
		d.failAt(span.sizeAt, "the data is damaged: the boolean %s has a size of %d", name.Brief(), size)
	default:
		return s, size
	}
	return nil, 0
}

// truthIn returns the value that a boolean's tag holds.
func (s *tagSpan) truthIn(tag []byte) schema.Value {
	if s.truthMask == flagTrue {
		return schema.Bool(tag[s.truthAt]&flagTrue != 0)
	}
	return truth(tag[s.truthAt])
}

// slotFor finds or makes a tag's slot. It returns nil for a tag that could not be written back as it is.
func (d *Decoder) slotFor(in *scope, tag *Tag, span tagSpan, size int) *slot {
	d.identity = d.appendIdentity(d.identity[:0], span)
	shape := tagShape{outer: span.fromStart(), reliable: true}
	if d.hasInnerTag(tag.Type) {
		shape.inner, shape.reliable = d.peekInnerTag(tag, size)
	}
	if s := in.byIdentity[string(d.identity)]; s != nil {
		return s
	}
	if spelt, _, _ := d.spell(*tag); !bytes.Equal(spelt, d.identity[:span.end-span.start]) {
		return nil
	}
	s := &slot{scope: in, identity: string(d.identity), key: tag.key(), tag: *tag, shape: shape}
	for plain := s.key; in.keyUses[s.key] > 0; {
		in.keyUses[plain]++
		s.key = plain + "#" + strconv.Itoa(in.keyUses[plain])
	}
	s.tag.As = d.hinted(s.tag)
	s.codec = d.codecOf(in.name, s.tag)
	in.keyUses[s.key], in.byIdentity[s.identity], d.slots = 1, s, append(d.slots, s)
	return s
}

func (d *Decoder) appendIdentity(identity []byte, span tagSpan) []byte {
	shift := len(identity) - span.start
	identity = append(identity, d.data[span.start:span.end]...)
	clear(identity[span.sizeAt+shift:][:4])
	if span.truthAt != 0 {
		identity[span.truthAt+shift] &^= span.truthMask
	}
	return identity
}

// peekInnerTag completes the type of an old array of structs, if its inner tag can be read.
func (d *Decoder) peekInnerTag(tag *Tag, size int) (fromStart tagSpan, found bool) {
	start, end := d.at, d.end
	d.end = start + size
	d.Take(4)
	inner := Tag{Name: d.Str().Text()}
	if span := d.readTag(&inner, start+4); d.err == nil && inner.Type.Name == "Struct" {
		fromStart, found = span.fromStart(), true
		d.identity, tag.Type.Args[0] = d.appendIdentity(d.identity, span), inner.Type
		if inner.Name != tag.Name || inner.Index != 0 || inner.Guid != "" || strings.Trim(inner.extension, "\x00") != "" {
			odd := inner
			odd.Type = Type{Name: "Struct"}
			tag.inner = &odd
		}
	}
	d.at, d.end, d.err = start, end, nil
	return fromStart, found
}

// forgetSlots drops the tags that a failed attempt met.
func (d *Decoder) forgetSlots(keep int) {
	for _, s := range d.slots[keep:] {
		delete(s.scope.byIdentity, s.identity)
		delete(s.scope.keyUses, s.key)
		s.shape.reliable = false
	}
	d.slots = d.slots[:keep]
}

// value reads a property's value. Until one has settled the matter, it tries each layout that the tag allows.
func (d *Decoder) value(s *slot, size int) schema.Value {
	if s.settled {
		return d.Within(size, s.codec)
	}
	// A struct may hold itself, and the values further in must be read in the same way.
	s.settled = true
	if v, ok := d.Try(size, s.codec); ok {
		s.settled = !s.tag.Type.IsContainer() || (!IsEmpty(v) && v.Kind() != schema.NullValue)
		if !s.settled && s.tag.Type.Name == "Map" && len(s.tag.Type.Arg(0).Args) == 0 {
			return schema.Object() // keys that a tag does not name are most often GUIDs
		}
		return v
	}
	const costOfGuess = 16
	tag, codec := s.tag, s.codec
	for guess := range d.guesses(tag) {
		d.patience -= costOfGuess
		if d.patience < 0 || d.err != nil {
			break
		}
		s.tag, s.codec = guess, d.codecOf(s.scope.name, guess)
		if v, ok := d.Try(size, s.codec); ok {
			return v
		}
	}
	s.tag, s.codec, s.settled = tag, codec, false
	return d.KeepRaw(size)
}

// Types returns the tags of all the properties read so far, by scope and key.
func (d *Decoder) Types() schema.Value {
	var scopes []schema.Member
	tags := map[*scope][]schema.Member{}
	for _, s := range d.slots {
		if tags[s.scope] == nil {
			scopes = append(scopes, schema.Member{Key: s.scope.name})
		}
		tags[s.scope] = append(tags[s.scope], schema.Member{Key: s.key, Value: schema.String(s.tag.text(s.key))})
	}
	for i, m := range scopes {
		scopes[i].Value = schema.Object(tags[d.scopes[m.Key]]...)
	}
	return schema.Object(scopes...)
}

// A writer writes the properties of one tag.
type writer struct {
	tag   []byte
	span  tagSpan
	codec Codec
}

// Properties writes a property list. A member that the table of types lacks
// gets its tag from the type declared for the scope, or else from its value.
func (e *Encoder) Properties(scope string, v schema.Value) {
	if e.err != nil || !e.expect(v.Kind() == schema.ObjectValue, v, "an object") {
		return
	}
	writers := e.writers[scope]
	if writers == nil {
		writers = map[string]*writer{}
		e.writers[scope] = writers
	}
	for _, m := range v.Members() {
		w := writers[m.Key]
		if w == nil {
			w = e.newWriter(scope, m)
		}
		if e.err == nil {
			w.write(e, m.Value)
		}
		if !e.passed(m.Key) {
			return
		}
	}
	e.str(endOfList)
}

func (e *Encoder) newWriter(scope string, m schema.Member) *writer {
	tag, lasting, err := e.tagOf(scope, m)
	w := &writer{}
	if err == nil {
		w.tag, w.span, err = e.spell(tag)
	}
	if err != nil {
		e.Fail("%w", err)
		return nil
	}
	if tag.Name == endOfList {
		e.Fail("no property can be named %s, which ends a list", endOfList)
	}
	w.codec = e.codecOf(scope, tag)
	if lasting {
		e.writers[scope][m.Key] = w
	}
	return w
}

// tagOf also reports whether the tag holds for all values of the member.
func (e *Encoder) tagOf(scope string, m schema.Member) (tag Tag, lasting bool, err error) {
	if text := e.types[scope].Get(m.Key); text.Exists() {
		tag, err = ParseTag(m.Key, text.Text())
		return tag, true, err
	}
	if owner := e.declared[scope]; owner != nil {
		if f := owner.Field(m.Key); f != nil && f.Type.Kind != schema.KindAny {
			tag, err = e.declaredTag(scope, m.Key, f.Type)
			return tag, true, err
		}
	}
	tag, err = e.declaredTag(scope, m.Key, typeOfValue(m.Value))
	return tag, false, err
}

func (w *writer) write(e *Encoder, v schema.Value) {
	start := len(e.Out)
	e.Out = append(e.Out, w.tag...)
	switch {
	case w.span.truthAt == 0:
		e.Put(w.codec, v)
		e.setSize(start+w.span.sizeAt, start+len(w.tag))
	case w.span.truthMask == flagTrue:
		e.Out[start+w.span.truthAt] |= flagIf(e.truthByte(v) != 0, flagTrue)
	default:
		e.Out[start+w.span.truthAt] = e.truthByte(v)
	}
}
