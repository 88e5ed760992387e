package gotypes

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/compatcheck/compatcheck/schema"
)

// Holds reports whether a state has the value v, without converting it. False
// means only that [Model.FromGo] and the schema's own comparison must say.
func (m *Model) Holds(state reflect.Value, v schema.Value) bool {
	state = reflect.Indirect(state)
	return state.IsValid() && m.root.holds(state, v)
}

func (c *codec) holds(src reflect.Value, v schema.Value) bool {
	if c.compare == nil {
		return c.read(src).Equal(v)
	}
	return c.compare(src, v)
}

func scalarHolds(src reflect.Value, v schema.Value) bool {
	switch src.Kind() {
	case reflect.String:
		return v.Kind() == schema.StringValue && v.Text() == src.String()
	case reflect.Float32:
		f, isNumber := v.Float()
		return isNumber && float32(f) == float32(src.Float())
	default:
		return readScalar(src).Equal(v)
	}
}

func (c *codec) fieldsHold(src reflect.Value, v schema.Value) bool {
	src = addressable(src)
	base := unsafe.Pointer(src.UnsafeAddr())
	for i, f := range c.fields {
		part := f.partOf(v, i)
		if f.direct != nil && f.direct.holds(unsafe.Add(base, f.offset), part) {
			continue
		}
		if !part.Exists() {
			part = f.Absent
		}
		if (f.codec == nil && !f.Type.Const.Equal(part)) || (f.codec != nil && !f.Volatile && !f.codec.holds(f.in(src, false), part)) {
			return false
		}
	}
	return v.Kind() == schema.ObjectValue
}

func (c *codec) pointeeHolds(src reflect.Value, v schema.Value) bool {
	if src.IsNil() || v.Kind() == schema.NullValue {
		return src.IsNil() && v.Kind() == schema.NullValue
	}
	return v.Exists() && c.holds(src.Elem(), v)
}

func (c *codec) itemsHold(src reflect.Value, v schema.Value) bool {
	if v.Kind() != schema.ListValue || len(v.Items()) != src.Len() {
		return false
	}
	for i, item := range v.Items() {
		if !c.holds(src.Index(i), item) {
			return false
		}
	}
	return true
}

func (m mapCodec) holds(src reflect.Value, v schema.Value) bool {
	const worthSorting = 32
	members := v.Members()
	if v.Kind() != schema.ObjectValue || len(members) != src.Len() || len(members) > worthSorting {
		return m.codec.read(src).Equal(v)
	}
	if len(members) == 0 {
		return true
	}
	spare := m.borrowEntry()
	defer m.codec.spareEntry.Store(spare)
	k, e := spare.key, spare.elem
	var matched uint64 // two keys can be spelt alike
	for entry := src.MapRange(); entry.Next(); {
		k.SetIterKey(entry)
		e.SetIterValue(entry)
		key := m.key.spell(k)
		i := slices.IndexFunc(members, func(member schema.Member) bool { return member.Key == key })
		if i < 0 || matched&(1<<i) != 0 || !m.elem.holds(e, members[i].Value) {
			return false
		}
		matched |= 1 << i
	}
	return true
}

func (c *codec) spell(key reflect.Value) string {
	if key.Kind() == reflect.String && c.compare != nil {
		return key.String()
	}
	return c.read(key).Key()
}
