package loadrules

import (
	"iter"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

func objectsOf(save schema.Value) iter.Seq[schema.Value] {
	return func(yield func(schema.Value) bool) {
		for _, level := range save.Get("levels").Items() {
			for _, object := range level.Get("objects").Items() {
				if !yield(object) {
					return
				}
			}
		}
	}
}

// walk visits v and its parts, each with the nearest key above it, and goes into those for which visit says so.
func walk(v schema.Value, key string, visit func(key string, part schema.Value) bool) {
	if !visit(key, v) {
		return
	}
	for _, item := range v.Items() {
		walk(item, key, visit)
	}
	for _, m := range v.Members() {
		walk(m.Value, m.Key, visit)
	}
}

// refPath returns what a reference points at, which is "" for null.
func refPath(v schema.Value) (path string, isRef bool) {
	if m := v.Members(); len(m) == 2 && m[0].Key == "level" && m[1].Key == "path" {
		return m[1].Value.Text(), true
	}
	return "", false
}

// destroyedIn adds the actors that a level says are gone. It lists them twice, and the two lists may differ.
func destroyedIn(level schema.Value, paths map[string]bool) {
	for _, key := range []string{"destroyedInTable", "destroyed"} {
		walk(level.Get(key), key, func(_ string, part schema.Value) bool {
			path, isRef := refPath(part)
			if isRef {
				paths[path] = true
			}
			return !isRef
		})
	}
}

func number(object schema.Value, key string) int {
	n, _ := object.Get(key).Int()
	return int(n)
}

// propertyName takes off a key the index of a fixed array, and the number of a second type.
func propertyName(key string) string {
	if i := strings.IndexAny(key, "[#"); i > 0 {
		return key[:i]
	}
	return key
}

// shortName returns a class's name without its package.
func shortName(class string) string { return class[strings.LastIndexAny(class, "./")+1:] }
