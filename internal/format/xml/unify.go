package xml

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// A place is the values that a series of saves has at one path. They are the unifier's own copies, and it changes them.
type place []*schema.Value

func (p place) some(holds func(schema.Value) bool) bool {
	return slices.ContainsFunc(p, func(v *schema.Value) bool { return holds(*v) })
}

func (p place) only(holds func(schema.Value) bool) place {
	return slices.DeleteFunc(slices.Clone(p), func(v *schema.Value) bool { return !holds(*v) })
}

func (p place) convert(change func(schema.Value) schema.Value) {
	for _, v := range p {
		*v = change(*v)
	}
}

// A nesting is the name of an element with that of its parent.
type nesting struct{ parent, child string }

// A unifier knows which elements are repeated anywhere, which also settles the last level of a tree.
type unifier struct{ isRepeated map[nesting]bool }

func unify(saves []schema.Value) []schema.Value {
	u := unifier{isRepeated: map[nesting]bool{}}
	saves = slices.Clone(saves)
	var roots place
	for i, save := range saves {
		u.findLists("", save)
		roots = append(roots, &saves[i])
	}
	u.files(roots)
	return saves
}

func nameOf(key string, element schema.Value) string {
	if tag := element.Get(tagKey); tag.Exists() {
		return tag.Text()
	}
	return key
}

func (u unifier) findLists(key string, element schema.Value) {
	name := nameOf(key, element)
	for _, m := range element.Members() {
		if m.Value.Kind() == schema.ListValue && isElement(m.Key) {
			u.isRepeated[nesting{name, m.Key}] = true
		}
		for _, child := range occurrences(m.Value) {
			u.findLists(m.Key, child)
		}
	}
}

// files finds the documents in saves that may be folders, and takes those with one root for one kind.
func (u unifier) files(saves place) {
	documents := map[string]place{}
	for len(saves) > 0 {
		v := saves[0]
		saves = saves[1:]
		if tag := v.Get(tagKey); tag.Exists() {
			documents[tag.Text()] = append(documents[tag.Text()], v)
		} else if v.Kind() == schema.ObjectValue {
			members := slices.Clone(v.Members())
			*v = schema.Object(members...).WithStyle(v.Style())
			for i := range members {
				saves = append(saves, &members[i].Value)
			}
		}
	}
	for name, roots := range documents {
		u.objects(name, roots)
	}
}

// kindOf returns what tells an element from others in its place. Unity's PlayerPrefs have a plain "type".
func kindOf(element schema.Value) string {
	return element.Get(tagKey).Text() + " " + element.Get(typeKey).Text() + " " + element.Get("@type").Text()
}

func (u unifier) elements(name string, all place) {
	all = all.only(func(v schema.Value) bool { return v.Kind() != schema.NullValue })
	isObject := func(v schema.Value) bool { return v.Kind() == schema.ObjectValue }
	if all.some(isScalar) && !all.some(func(v schema.Value) bool { return len(v.Members()) > 0 }) {
		unifyScalars(all)
		return
	}
	// Text in one save and elements in another is a change, and stays one.
	if all.some(func(v schema.Value) bool {
		return v.Get(childrenKey).Exists() || (len(v.Members()) > 0 && !hasChildren(v))
	}) {
		all.convert(asObject)
	}
	unifyScalars(all.only(isScalar))
	kinds := map[string]place{}
	for _, v := range all.only(isObject) {
		kinds[kindOf(*v)] = append(kinds[kindOf(*v)], v)
	}
	for _, objects := range kinds {
		u.objects(nameOf(name, *objects[0]), objects)
	}
}

func (u unifier) objects(name string, all place) {
	if all.some(func(v schema.Value) bool { return v.Get(childrenKey).Exists() }) {
		all.convert(asSequence)
	}
	if child := onlyChild(all); u.isRepeated[nesting{name, child}] {
		all.convert(func(v schema.Value) schema.Value { return withBlank(v, child, schema.List()) })
	}
	if all.some(func(v schema.Value) bool { return v.Get(textKey).Kind() == schema.StringValue }) {
		all.convert(func(v schema.Value) schema.Value { return withBlank(v, textKey, schema.String("")) })
	}
	for key, inner := range u.placesIn(name, all) {
		if isElement(key) || key == childrenKey {
			u.elements(key, inner)
		} else {
			unifyScalars(inner)
		}
	}
}

// onlyChild returns the name of the elements that objects hold, if they hold no others.
func onlyChild(objects place) (name string) {
	for _, v := range objects {
		for _, m := range v.Members() {
			if isElement(m.Key) && name != "" && name != m.Key {
				return ""
			} else if isElement(m.Key) {
				name = m.Key
			}
		}
	}
	return name
}

// placesIn copies the objects, with a list for each element that may be repeated.
func (u unifier) placesIn(name string, objects place) map[string]place {
	places := map[string]place{}
	for _, v := range objects {
		members := slices.Clone(v.Members())
		*v = schema.Object(members...)
		for i, m := range members {
			if m.Key != childrenKey && !u.isRepeated[nesting{name, m.Key}] {
				places[m.Key] = append(places[m.Key], &members[i].Value)
				continue
			}
			items := slices.Clone(occurrences(m.Value))
			members[i].Value = schema.List(items...)
			for k := range items {
				places[m.Key] = append(places[m.Key], &items[k])
			}
		}
	}
	return places
}

// unifyScalars makes text of all, unless all are numbers or all are bools.
func unifyScalars(all place) {
	isNoNumber := func(v schema.Value) bool { return !isNumber(v) && !slices.Contains(nonFinite, v.Text()) }
	switch {
	case !all.some(isNoNumber) && all.some(isNumber):
		all.convert(asNumber)
	case all.some(func(v schema.Value) bool { return v.Kind() != schema.BoolValue }):
		all.convert(asText)
	}
}
