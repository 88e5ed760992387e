package gotypes

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

func (b *builder) pointer(c *codec) {
	elem := b.codec(c.goType.Elem())
	// gob leaves out a pointer to a zero number or to an empty slice, so it loads as nil.
	kind := elem.goType.Kind()
	nullable := b.rules.keepsPointers() || kind == reflect.Struct || kind == reflect.Array || b.methodOf(elem.goType) != nil
	c.typ.Kind, c.typ.Elem = schema.KindOptional, elem.typ
	if !nullable || elem.typ.Kind == schema.KindOptional {
		c.typ = elem.typ
	}
	c.toGo = func(v schema.Value, dst reflect.Value) error {
		if x, isDrawn := b.model.drawn(elem, v); isDrawn {
			dst.Set(x.Addr())
			return nil
		}
		dst.Set(reflect.New(elem.goType))
		return elem.set(v, dst.Elem())
	}
	c.fromGo = func(src reflect.Value, w *walk) schema.Value {
		if src.IsNil() && !nullable {
			return elem.fromGo(reflect.Zero(elem.goType), w)
		}
		return w.through(src, func() schema.Value { return elem.fromGo(src.Elem(), w) })
	}
}

// elemType describes what a container holds. Few games put a nil interface in
// one, and gob cannot write a nil pointer there.
func (b *builder) elemType(elem *codec) *schema.Type {
	if elem.typ.Kind == schema.KindOptional && (elem.typ.Elem.Kind == schema.KindUnion || !b.rules.keepsPointers()) {
		return elem.typ.Elem
	}
	return elem.typ
}

var arrayWords = map[Encoder]string{Gob: wordArray, Generic: wordArray, Binary: "fixed"}

func (b *builder) sequence(c *codec) {
	t := c.goType
	isByteSlice := t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
	if isByteSlice && (b.rules.Encoder == Gob || b.methodOf(t.Elem()) == nil) {
		c.asBytes()
		return
	}
	c.typ.Kind = schema.KindList
	elem := b.codec(t.Elem())
	b.settleElem(c, elem)
	c.typ.Elem = elem.typ
	if t.Kind() == reflect.Array {
		c.typ.Length, c.typ.Wire = &schema.Range{Min: t.Len(), Max: t.Len()}, arrayWords[b.rules.Encoder]
	}
	var empty reflect.Value
	if t.Kind() == reflect.Slice {
		empty = reflect.MakeSlice(t, 0, 0)
	}
	c.toGo = func(v schema.Value, dst reflect.Value) error {
		items := v.Items()
		if t.Kind() == reflect.Slice {
			dst.Set(empty)
			dst.Grow(len(items))
			dst.SetLen(len(items))
			dst.SetCap(len(items))
		}
		err := c.expect(v.Kind() == schema.ListValue && len(items) == dst.Len(), v)
		for i := 0; i < len(items) && err == nil; i++ {
			err = elem.set(items[i], dst.Index(i))
		}
		return err
	}
	c.fromGo = elem.readAll
}

// settleElem settles a container's element type once that type is whole.
func (b *builder) settleElem(container, elem *codec) {
	b.after(marshalerPhase, func() {
		if !container.byHand {
			container.typ.Elem = b.elemType(elem)
		}
	})
}

func (c *codec) readAll(src reflect.Value, w *walk) schema.Value {
	if src.Kind() == reflect.Slice {
		if src.Len() == 0 || !w.enter(src) {
			return schema.List()
		}
		defer w.leave(src)
	}
	items := w.items.Take(src.Len())
	for i := range items {
		items[i] = c.fromGo(src.Index(i), w)
	}
	return schema.List(items...)
}

// keyCodec follows JSON, which writes a key as text even if the type has a MarshalJSON.
func (b *builder) keyCodec(t reflect.Type) *codec {
	switch {
	case b.rules.Encoder != JSON:
		return b.codec(t)
	case t.Implements(textMethod.marshaler):
		return b.codecBy(t, textMethod)
	}
	return b.codecBy(t, nil)
}

func isKey(t *schema.Type) bool {
	kinds := []schema.Kind{schema.KindString, schema.KindBool, schema.KindEnum, schema.KindTime, schema.KindBytes}
	return t.Kind.IsInteger() || slices.Contains(kinds, t.Kind)
}

// mapping describes a map: as a list of entries, if its keys cannot be an object's.
func (b *builder) mapping(c *codec) {
	c.typ.Kind = schema.KindMap
	m := mapCodec{codec: c, key: b.keyCodec(c.goType.Key()), elem: b.codec(c.goType.Elem())}
	c.toGo, c.fromGo = m.toGo, m.fromGo
	if isKey(m.key.typ) {
		c.typ.Key, c.typ.Elem = m.key.typ, m.elem.typ
		b.settleElem(c, m.elem)
		return
	}
	key, value := &schema.Field{Name: entryKey, Type: m.key.typ}, &schema.Field{Name: entryValue, Type: m.elem.typ}
	b.after(marshalerPhase, func() { key.Type, value.Type = b.elemType(m.key), b.elemType(m.elem) })
	c.typ.Kind, c.typ.ItemKey, c.typ.Wire = schema.KindList, []string{entryKey}, wordMap
	c.typ.Elem = &schema.Type{Kind: schema.KindStruct, Name: b.unique(m.key.typ.Name + "Entry"), Fields: []*schema.Field{key, value}}
}

type mapCodec struct {
	codec, key, elem *codec
}

// newEntry makes room for a key and an element on their way into or out of a map.
func (m mapCodec) newEntry() (key, elem reflect.Value) {
	return reflect.New(m.key.goType).Elem(), reflect.New(m.elem.goType).Elem()
}

func (m mapCodec) toGo(v schema.Value, dst reflect.Value) error {
	count := len(v.Members()) + len(v.Items())
	dst.Set(reflect.MakeMapWithSize(dst.Type(), count))
	err := m.codec.expect(v.Kind() == schema.ObjectValue || v.Kind() == schema.ListValue, v)
	if count == 0 {
		return err
	}
	k, e := m.newEntry()
	insert := func(key, elem schema.Value) {
		k.SetZero()
		e.SetZero()
		err = cmp.Or(err, m.key.set(key, k), m.elem.set(elem, e))
		if err == nil {
			dst.SetMapIndex(k, e)
		}
	}
	for _, member := range v.Members() {
		insert(m.key.typ.KeyValue(member.Key), member.Value)
	}
	for _, entry := range v.Items() {
		insert(entry.Get(entryKey), entry.Get(entryValue))
	}
	return err
}

func (m mapCodec) fromGo(src reflect.Value, w *walk) schema.Value {
	asObject := isKey(m.key.typ)
	members := w.members.Take(src.Len())[:0]
	if src.Len() > 0 && w.enter(src) {
		k, e := m.newEntry()
		for range entriesOf(src, k, e, w.once) {
			key, elem := m.key.fromGo(k, w), m.elem.fromGo(e, w)
			if !asObject {
				elem = schema.Object(schema.Member{Key: entryKey, Value: key}, schema.Member{Key: entryValue, Value: elem})
			}
			members = append(members, schema.Member{Key: key.Key(), Value: elem})
		}
		w.leave(src)
	}
	slices.SortFunc(members, byKey)
	if asObject {
		return schema.Object(members...)
	}
	entries := make([]schema.Value, len(members))
	for i, member := range members {
		entries[i] = member.Value
	}
	return schema.List(entries...)
}

// entriesOf puts each entry of a map in key and elem. In a graph, the order decides where a shared struct is read whole.
func entriesOf(src, key, elem reflect.Value, sorted bool) func(func() bool) {
	return func(yield func() bool) {
		if sorted {
			for _, k := range sortedKeys(src) {
				key.Set(k)
				elem.Set(src.MapIndex(k))
				yield()
			}
			return
		}
		for entry := src.MapRange(); entry.Next(); yield() {
			key.SetIterKey(entry)
			elem.SetIterValue(entry)
		}
	}
}

func byKey(a, b schema.Member) int { return cmp.Compare(a.Key, b.Key) }

// Words of Type.Wire, and the members of an entry in a list that is a map.
const (
	wordArray    = "array"
	wordMap      = "map"
	wordQuoted   = "quoted"
	wordToArray  = "toarray"
	wordKeyAsInt = "keyasint"

	entryKey   = "key"
	entryValue = "value"
)
