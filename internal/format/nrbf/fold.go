package nrbf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// entryClass is that of a dictionary's entry, which the value shows with no class. No record can have it.
var entryClass = typeName{library: "\x00entry"}

func (n *node) member(key string) slot {
	for _, m := range n.members {
		if m.key == key {
			return m.slot
		}
	}
	return slot{}
}

// derivedForm knows a class that derives from List or Dictionary by its members.
func derivedForm(n *node) *form {
	if items := n.member(listPrefix + list.arrays[0]).node; items != nil {
		element, _ := items.class.element()
		return formOf(typeName{name: list.class + "[[" + element.String() + "]]"}, true)
	}
	if !n.member(dictionary.capacity).value.Exists() || !n.member("Version").value.Exists() || n.member(comparerKey).node == nil {
		return nil
	}
	arguments := ""
	if pairs := n.member(dictionary.arrays[0]).node; pairs != nil {
		element, _ := pairs.class.element()
		_, arguments = element.generic()
	}
	return formOf(typeName{name: dictionary.class + arguments}, true)
}

// fold turns a collection's members into its content. It leaves alone one that is not laid out as expected.
func (r *reader) fold(n *node) {
	for _, m := range n.members {
		// Any number of objects may share one with a long name, which is read for each.
		if m.node != nil && (m.node.hasItems || m.key == comparerKey) && !r.grow(len(m.node.class.name)+len(m.node.class.library)) {
			return
		}
	}
	f := cmp.Or(formOf(n.class, false), derivedForm(n))
	if f == nil || n.hasItems {
		return
	}
	items, isSound := r.content(n, f)
	if !isSound {
		return
	}
	n.members = slices.DeleteFunc(n.members, func(m member) bool {
		return f.isBookkeeping(m.key) || (f.isHashed && !f.isDerived && m.key == comparerKey && isDefaultComparer(m.node))
	})
	if f.isDerived {
		n.members = slices.Insert(n.members, 0, member{baseKey, slot{value: schema.String(f.base.name)}})
	}
	n.items, n.hasItems = items, true
}

func (r *reader) content(n *node, f *form) (items []slot, isSound bool) {
	if first := n.member(f.key(f.arrays[0])); first.node == nil {
		// A collection that has never held anything may be saved with no array.
		return nil, !first.value.Exists() && n.member(f.key(cmp.Or(f.count, f.capacity))).value.Equal(schema.Int(0))
	}
	var columns [][]slot
	for i, element := range f.elements {
		column, isArray := r.inUse(n, f, n.member(f.key(f.arrays[i])).node, element)
		if !isArray {
			return nil, false
		}
		columns = append(columns, column)
	}
	switch {
	case len(columns) == 2 && len(columns[0]) == len(columns[1]):
		for i, key := range columns[0] {
			items = append(items, entry(n, key, columns[1][i]))
		}
		return items, true
	case len(columns) != 1:
		return nil, false
	case !f.hasPairs:
		return columns[0], true
	}
	for _, pair := range columns[0] {
		if pair.node == nil || len(pair.node.members) != 2 || pair.node.members[0].key != "key" || pair.node.members[1].key != "value" {
			return nil, false
		}
		items = append(items, entry(n, pair.node.members[0].slot, pair.node.members[1].slot))
	}
	return items, true
}

func entry(holder *node, key, value slot) slot {
	return slot{node: &node{class: entryClass, offset: holder.offset, members: []member{{"key", key}, {"value", value}}}}
}

// inUse returns the items of an array that belong to a collection.
func (r *reader) inUse(n *node, f *form, array *node, element typeName) (items []slot, isSound bool) {
	if array == nil || !array.hasItems || len(array.members) > 0 || array.class.name != element.array(1).name ||
		(array.class.library == "") != (element.library == "") {
		return nil, false
	}
	data, _ := array.whole.Bytes()
	length := int64(max(len(array.items), len(data)))
	count, head, hasCount := length, int64(0), true
	if f.count != "" {
		count, hasCount = n.member(f.key(f.count)).value.Int()
	}
	if f.head != "" {
		head, _ = n.member(f.head).value.Int()
	}
	if !hasCount || count < 0 || count > length || head < 0 || head > length || !r.CountValues(int(count)) {
		return nil, false
	}
	for i := range count {
		if at := (head + i) % length; len(data) > 0 {
			items = append(items, slot{value: primitives[octet].wire.On(schema.Int(int64(data[at])))})
		} else {
			items = append(items, array.items[at])
			r.grow(len(array.items[at].value.Text()))
		}
	}
	return items, true
}

// unfold is the reverse of fold. It returns the members that the collection's class reads.
func unfold(f *form, v schema.Value) ([]schema.Member, error) {
	items := v.Get(valuesKey).Items()
	columns, err := f.columns(v.Get(valuesKey))
	if err != nil {
		return nil, err
	}
	var members []schema.Member
	add := func(name string, value schema.Value) {
		members = append(members, schema.Member{Key: f.key(name), Value: value})
	}
	for i, element := range f.elements {
		add(f.arrays[i], schema.Object(
			schema.Member{Key: typeKey, Value: schema.String(element.array(1).String())},
			schema.Member{Key: valuesKey, Value: schema.List(columns[i]...)},
		))
	}
	switch {
	case f.count != "":
		add(f.count, schema.Int(int64(len(items))))
	case f.elements == nil:
		add(f.capacity, schema.Int(0))
	default:
		add(f.capacity, schema.Int(bucketsFor(len(items))))
	}
	for _, m := range f.constants {
		add(m.Key, m.Value)
	}
	if f.isHashed && f.elements != nil && !v.Get(comparerKey).Exists() {
		add(comparerKey, f.defaultComparer())
	}
	return members, nil
}

// columns returns the items of each array.
func (f *form) columns(values schema.Value) ([][]schema.Value, error) {
	items := values.Items()
	switch {
	case values.Kind() != schema.ListValue:
		return nil, fmt.Errorf("the items of a %s are not a list", f.class)
	case f.elements == nil && len(items) > 0:
		return nil, fmt.Errorf("%s does not give the types of the keys and values", baseKey)
	case f.class == plainStack:
		return [][]schema.Value{append(slices.Clip(items), schema.Null())}, nil
	case !f.hasPairs && len(f.arrays) == 1:
		return [][]schema.Value{items}, nil
	}
	columns := make([][]schema.Value, len(f.arrays))
	for _, item := range items {
		key, value := item.Get("key"), item.Get("value")
		switch {
		case !key.Exists() || !value.Exists():
			return nil, errors.New(`an entry of a dictionary has a "key" and a "value"`)
		case f.hasPairs:
			class := schema.Member{Key: typeKey, Value: schema.String(f.elements[0].name)}
			columns[0] = append(columns[0], valueType.On(schema.Object(append([]schema.Member{class}, item.Members()...)...)))
		default:
			columns[0], columns[1] = append(columns[0], key), append(columns[1], value)
		}
	}
	return columns, nil
}
