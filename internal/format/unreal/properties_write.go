package unreal

import "github.com/compatcheck/compatcheck/schema"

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
