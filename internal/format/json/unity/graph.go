package unity

import (
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

func idOf(v schema.Value) (string, bool) {
	id := v.Get(IDKey)
	return id.Text(), id.Kind() == schema.StringValue
}

// targetOf returns the id that v stands for, if it is a link. Newtonsoft may write a $type beside one.
func targetOf(v schema.Value) (string, bool) {
	id, members := v.Get(RefKey), len(v.Members())
	return id.Text(), id.Kind() == schema.StringValue && (members == 1 || (members == 2 && v.Get(typeKey).Exists()))
}

func linkTo(id string) schema.Value {
	return schema.Object(schema.Member{Key: RefKey, Value: schema.String(id)})
}

// definitions returns the first object with each id.
func definitions(save schema.Value) map[string]schema.Value {
	objects := map[string]schema.Value{}
	anyObject(save, func(object schema.Value) bool {
		if id, has := idOf(object); has && !objects[id].Exists() {
			objects[id] = object
		}
		return false
	})
	return objects
}

// HasIDs reports whether a save is written as a graph of objects.
func HasIDs(save schema.Value) bool {
	return anyObject(save, func(object schema.Value) bool {
		_, has := idOf(object)
		return has
	})
}

// definedBeforeUse makes an object change places with the first link to it, if that comes earlier.
func definedBeforeUse(save schema.Value) schema.Value {
	unmet, moved := definitions(save), map[string]bool{}
	if len(unmet) == 0 {
		return save
	}
	var place func(string, schema.Value) schema.Value
	place = func(_ string, v schema.Value) schema.Value {
		if id, isLink := targetOf(v); isLink && unmet[id].Exists() {
			v, moved[id] = unmet[id], true
			delete(unmet, id)
		} else if id, has := idOf(v); has && moved[id] {
			return linkTo(id)
		} else if has {
			delete(unmet, id)
		}
		return mapParts(v, place)
	}
	return place("", save)
}

// Mend makes a sound graph of a save that was put together or cut down. It gives a
// repeated id a new one, and takes out the nearest list item around a link to
// nothing. It returns false if such a link is in no list.
func Mend(save schema.Value, root *schema.Type) (mended schema.Value, ok bool) {
	ok = true
	mended = eachFile(save, root, func(_ string, _ *schema.Type, content schema.Value) schema.Value {
		content = withDistinctIDs(content)
		for again := true; again && ok; {
			p := pruner{objects: definitions(content)}
			content = p.prune("", content)
			again, ok = p.pruned, content.Exists()
		}
		return content
	})
	return mended, ok
}

func withDistinctIDs(save schema.Value) schema.Value {
	objects, met, next := definitions(save), map[string]bool{}, 0
	var renumber func(string, schema.Value) schema.Value
	renumber = func(_ string, v schema.Value) schema.Value {
		if id, has := idOf(v); has && met[id] {
			for next++; objects[strconv.Itoa(next)].Exists(); {
				next++
			}
			v = v.With(IDKey, schema.String(strconv.Itoa(next)))
		} else if has {
			met[id] = true
		}
		return mapParts(v, renumber)
	}
	return renumber("", save)
}

type pruner struct {
	objects map[string]schema.Value
	pruned  bool
}

// prune returns the zero Value for what cannot stay.
func (p *pruner) prune(_ string, v schema.Value) schema.Value {
	if id, isLink := targetOf(v); isLink && !p.objects[id].Exists() {
		p.pruned = true
		return schema.Value{}
	}
	v = mapParts(v, p.prune)
	if slices.ContainsFunc(v.Members(), func(m schema.Member) bool { return !m.Value.Exists() }) {
		return schema.Value{}
	}
	if v.Kind() == schema.ListValue {
		return schema.List(slices.DeleteFunc(v.Items(), func(item schema.Value) bool { return !item.Exists() })...).WithStyle(v.Style())
	}
	return v
}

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
		want := expected.At(pointer)
		a := &aligner{expected: definitions(want), loaded: definitions(content), partner: map[string]string{}, placed: map[string]bool{}}
		// A link can come before its object in an upgraded save, so the first pass only pairs objects.
		a.align(t, want, content)
		a.placed, a.paired = map[string]bool{}, true
		return a.align(t, want, content)
	})
}

type aligner struct {
	expected, loaded map[string]schema.Value
	partner          map[string]string // the expected id of each loaded one
	placed           map[string]bool   // loaded ids that have been written out
	paired           bool
}

func (a *aligner) align(t *schema.Type, want, got schema.Value) schema.Value {
	id, moved := targetOf(got)
	target, isLink := targetOf(want)
	switch {
	case !moved:
	case a.loaded[id].Exists():
		got = a.loaded[id]
	case isLink && !a.expected[target].Exists():
		return got
	default:
		return linkTo(toNothing) // or it could pass for a sound link with the same number
	}
	if isLink {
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
	hasTwoEmptyForms := isPairsType(t) || (t.Kind == schema.KindAny && len(a.loaded) > 0)
	switch number, isText := nonFinite(got); {
	case isText && number.Equal(want), hasTwoEmptyForms && isEmpty(want) && isEmpty(got):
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
