package loadrules

import (
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// align arranges the loaded world as the expected one is. An object is known by its path, whichever level holds it,
// as updates have cut the map up anew. What only the loaded world has, the game has spawned.
func align(_ *schema.Type, expected, loaded schema.Value) (schema.Value, schema.Value) {
	w := world{objects: map[string][]schema.Value{}, destroyed: map[string]bool{}, levels: map[string]schema.Value{}, wanted: map[string]int{}}
	for _, level := range loaded.Get("levels").Items() {
		w.levels[level.Get("name").Text()] = level
		destroyedIn(level, w.destroyed)
	}
	for object := range objectsOf(loaded) {
		path := object.Get("path").Text()
		w.objects[path] = append(w.objects[path], object)
	}
	for object := range objectsOf(expected) {
		w.wanted[object.Get("path").Text()]++
	}
	levels := slices.Clone(expected.Get("levels").Items())
	for i, level := range levels {
		levels[i] = w.like(level)
	}
	return expected, loaded.With("levels", schema.List(levels...))
}

// A world is a loaded save, taken apart.
type world struct {
	levels    map[string]schema.Value
	objects   map[string][]schema.Value // not yet matched, by path
	wanted    map[string]int            // how many expected objects of each path are still to come
	destroyed map[string]bool
}

func (w world) like(level schema.Value) schema.Value {
	var objects []schema.Value
	for _, expected := range level.Get("objects").Items() {
		path := expected.Get("path").Text()
		matches := likeliestFirst(expected, w.objects[path])
		w.wanted[path]--
		if w.wanted[path] > 0 { // the last takes any copies that the loader made
			matches = matches[:min(1, len(matches))]
		}
		w.objects[path] = w.objects[path][len(matches):]
		for _, object := range matches {
			objects = append(objects, object.With("properties", alike(expected.Get("properties"), object.Get("properties"))))
		}
	}
	own := w.levels[level.Get("name").Text()]
	aligned := level.With("objects", schema.List(objects...)).With("tail", own.Get("tail"))
	destroyed := map[string]bool{}
	destroyedIn(level, destroyed)
	maps.DeleteFunc(destroyed, func(path string, _ bool) bool { return w.destroyed[path] })
	if len(destroyed) > 0 {
		return aligned.With("destroyed", own.Get("destroyed"))
	}
	return aligned
}

// likeliestFirst tells apart objects that share a path, as some in real saves do.
func likeliestFirst(expected schema.Value, objects []schema.Value) []schema.Value {
	const mostTried = 64
	best, bestScore := 0, -1
	for i := 0; len(objects) > 1 && i < min(len(objects), mostTried); i++ {
		score := 0
		for _, key := range []string{"class", "level", "outer", "position", "rotation", "scale", "properties", "native"} {
			if expected.Get(key).Equal(objects[i].Get(key)) {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	if best > 0 {
		objects[0], objects[best] = objects[best], objects[0]
	}
	return objects
}

// alike returns the loaded properties with the expected keys. One that is new is left out, and one that is
// missing counts as kept if it was zero or empty, the usual default, since a default is not written.
func alike(expected, loaded schema.Value) schema.Value {
	switch {
	case expected.Equal(loaded) || (isZero(expected) && (!loaded.Exists() || unreal.IsEmpty(loaded))):
		return expected
	case expected.Kind() != loaded.Kind():
		return loaded
	case expected.Kind() == schema.ListValue && len(expected.Items()) == len(loaded.Items()):
		items := slices.Clone(loaded.Items())
		for i, want := range expected.Items() {
			items[i] = alike(want, items[i])
		}
		return schema.List(items...)
	case expected.Kind() != schema.ObjectValue:
		return loaded
	}
	byKey := make(map[string]schema.Value, len(loaded.Members()))
	for _, m := range loaded.Members() {
		byKey[withoutNumber(m.Key)] = m.Value
	}
	var members []schema.Member
	for _, m := range expected.Members() {
		if v := alike(m.Value, byKey[withoutNumber(m.Key)]); v.Exists() {
			members = append(members, schema.Member{Key: m.Key, Value: v})
		}
	}
	return schema.Object(members...)
}

// withoutNumber takes off what marks a name's second type, which depends on the order of a file's objects.
func withoutNumber(key string) string {
	if i := strings.LastIndexByte(key, '#'); i > 0 && strings.Trim(key[i+1:], "0123456789") == "" {
		return key[:i]
	}
	return key
}

func isZero(v schema.Value) bool {
	if n, isNumber := v.Float(); isNumber {
		return n == 0
	}
	if v.Kind() == schema.ObjectValue {
		return !slices.ContainsFunc(v.Members(), func(m schema.Member) bool { return !isZero(m.Value) })
	}
	return unreal.IsEmpty(v) || v.Equal(schema.Bool(false))
}
