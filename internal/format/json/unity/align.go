package unity

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// What a link is shown as when it does not lead where it should.
const (
	toACopy   = "(a separate object)"
	toNothing = "(nothing)"
)

// Align returns a loaded save in the spelling of the expected one: with its ids,
// its names for classes, and each shared object in the same place. What still
// differs is a difference between the two graphs of objects.
func Align(expected, loaded schema.Value, root *schema.Type) schema.Value {
	return eachFile(loaded, root, func(pointer string, t *schema.Type, content schema.Value) schema.Value {
		return alignFile(expected.At(pointer), content, t)
	})
}

func alignFile(expected, loaded schema.Value, root *schema.Type) schema.Value {
	a := &aligner{
		expected: definitions(expected), loaded: definitions(loaded),
		partner: map[string]string{}, placed: map[string]bool{},
	}
	// A link can come before its object in an upgraded save, so the first pass only pairs objects.
	a.align(root, expected, loaded)
	a.placed, a.paired = map[string]bool{}, true
	return a.align(root, expected, loaded)
}

type aligner struct {
	expected, loaded map[string]schema.Value
	partner          map[string]string // the expected id of each loaded one
	placed           map[string]bool   // loaded ids that have been written out
	paired           bool
}

func (a *aligner) align(t *schema.Type, want, got schema.Value) schema.Value {
	id, moved := targetOf(got)
	if moved && !a.loaded[id].Exists() {
		return a.alignDangling(want, got)
	} else if moved {
		got = a.loaded[id]
	}
	if target, isLink := targetOf(want); isLink {
		return a.alignLink(want, target, got)
	}
	if id, has := idOf(got); has {
		if a.placed[id] {
			return linkTo(a.partner[id]) // two objects have become one
		}
		a.placed[id] = true
		a.partner[id], _ = idOf(want)
	}
	t = typeOf(t, want)
	got = inWrapperOf(want, got)
	if t.Kind == schema.KindMap && isPairs(got) {
		got = asDictionary(got)
	}
	switch number, isText := nonFinite(got); {
	case (isText && number.Equal(want)) || (isEmpty(want) && isEmpty(got) && (isPairsType(t) || (t.Kind == schema.KindAny && len(a.loaded) > 0))):
		return want
	case want.Kind() != got.Kind():
		return got
	case got.Kind() == schema.ListValue:
		return a.alignItems(t, want, got)
	case got.Kind() == schema.ObjectValue:
		return a.alignMembers(t, want, withMetadataOf(want, got, moved))
	}
	return got
}

// alignDangling keeps a link to nothing from passing for a sound one with the same number.
func (a *aligner) alignDangling(want, got schema.Value) schema.Value {
	if target, isLink := targetOf(want); isLink && !a.expected[target].Exists() {
		return got
	}
	return linkTo(toNothing)
}

func (a *aligner) alignLink(want schema.Value, target string, got schema.Value) schema.Value {
	id, has := idOf(got)
	switch partner := a.partner[id]; {
	case !a.paired || !a.expected[target].Exists(): // an upgrade has dropped the place that said what the object holds
		return want
	case has && partner == target:
		return want
	case has && partner != "":
		return linkTo(partner)
	case got.Kind() == schema.ObjectValue || got.Kind() == schema.ListValue:
		return linkTo(toACopy)
	}
	return got
}

// inWrapperOf adds or takes off the object that a list or a scalar is put in so that it can have an id.
func inWrapperOf(want, got schema.Value) schema.Value {
	for _, key := range []string{valuesKey, contentKey} {
		wanted, content := want.Get(key), got.Get(key)
		switch {
		case content.Exists() && !wanted.Exists() && len(got.Members()) == 2 && got.Get(IDKey).Exists():
			return content
		case wanted.Exists() && wanted.Kind() == got.Kind() && !content.Exists() && len(want.Members()) == 2 && want.Get(IDKey).Exists():
			return want.With(key, got)
		}
	}
	return got
}

// withMetadataOf gives got the id and the class's name that want has. Whether a
// class is named depends on the place, so it is free for an object that has moved.
func withMetadataOf(want, got schema.Value, moved bool) schema.Value {
	if wanted, has := want.Get(IDKey), got.Get(IDKey); (wanted.Kind() == schema.StringValue || has.Kind() == schema.StringValue) && !wanted.Equal(has) {
		got = got.With(IDKey, wanted)
	}
	for _, key := range []string{typeKey, easyTypeKey} {
		if wanted, has := want.Get(key), got.Get(key); sameType(wanted, has) || (moved && wanted.Exists() != has.Exists()) {
			got = got.With(key, wanted)
		}
	}
	return got
}

// alignMembers goes in the expected order, so that the first of two merged objects keeps its place.
func (a *aligner) alignMembers(t *schema.Type, want, got schema.Value) schema.Value {
	members := slices.Clone(got.Members())
	indexes := make(map[string]int, len(members))
	for i, m := range members {
		indexes[m.Key] = i
	}
	for _, m := range want.Members() {
		if i, has := indexes[m.Key]; has {
			members[i].Value = a.align(partOf(t, m.Key), m.Value, members[i].Value)
			delete(indexes, m.Key)
		}
	}
	return schema.Object(members...)
}

// alignItems pairs items by their key if they have one, and else by position.
func (a *aligner) alignItems(t *schema.Type, want, got schema.Value) schema.Value {
	items := slices.Clone(got.Items())
	waiting := map[string][]int{}
	for i, item := range items {
		key := keyOf(t, item, a.loaded)
		waiting[key] = append(waiting[key], i)
	}
	for _, item := range want.Items() {
		if key := keyOf(t, item, a.expected); len(waiting[key]) > 0 {
			i := waiting[key][0]
			items[i], waiting[key] = a.align(t.Elem, item, items[i]), waiting[key][1:]
		}
	}
	return schema.List(items...)
}

func keyOf(list *schema.Type, item schema.Value, objects map[string]schema.Value) string {
	if id, isLink := targetOf(item); isLink {
		item = objects[id]
	}
	key := ""
	for _, name := range list.ItemKey {
		switch part := item.Get(name); {
		case isTypeKey(name):
			key += bareTypeName(part.Text()) + "\x00"
		case name != IDKey && part.Kind() != schema.ObjectValue:
			key += part.Key() + "\x00"
		}
	}
	return key
}
