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
		return schema.List(slices.DeleteFunc(v.Items(), func(item schema.Value) bool { return !item.Exists() })...)
	}
	return v
}
