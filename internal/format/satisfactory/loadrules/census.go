package loadrules

import (
	"iter"
	"regexp"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A census counts what saves hold.
type census struct {
	saves              []schema.Value
	saveVersion, build int // the newest
	listed             modList

	levels, objects, actors, destroyed, references, rawBytes int
	objectVersions                                           map[int]int
	classes                                                  map[string]*class
	mods                                                     map[string]*footprint
	raw                                                      map[string]*rawPart // by the property or class that holds it

	owners    map[string]string // the mod of each namespace
	modObject map[string]string // the mod that each object's path would go with
}

type class struct {
	mod        string
	objects    int
	properties map[string]int // how many objects have each
}

// A footprint is what a save loses with a mod.
type footprint struct {
	objects     int // of its classes
	parts       int // objects of other classes inside those, such as a machine's inventory
	lightweight int // foundations and the like, which are no objects
	references  int // from what would remain, to its objects, items, recipes and other assets
	inRawBytes  int // further mentions, in bytes that are not decoded
}

type rawPart struct{ count, bytes int }

// takeCensus adds up saves.
func takeCensus(saves ...schema.Value) *census {
	c := &census{
		listed: modList{versions: map[string]string{}, complete: true}, objectVersions: map[int]int{},
		classes: map[string]*class{}, mods: map[string]*footprint{}, raw: map[string]*rawPart{}, owners: map[string]string{},
	}
	for _, save := range saves {
		c.listed.add(save.Get("header"))
		c.saveVersion = max(c.saveVersion, number(save.Get("header"), "saveVersion"))
		c.build = max(c.build, number(save.Get("header"), "buildVersion"))
	}
	for mod := range c.listed.versions {
		c.footprintOf(mod)
	}
	for _, save := range saves {
		c.count(save)
	}
	return c
}

func (c *census) count(save schema.Value) {
	c.saves, c.modObject = append(c.saves, save), map[string]string{}
	for object := range objectsOf(save) {
		c.countObject(object)
	}
	c.findParts(save)
	for object := range objectsOf(save) {
		c.searchObject(object)
	}
	destroyed := map[string]bool{}
	for _, level := range save.Get("levels").Items() {
		c.levels++
		destroyedIn(level, destroyed)
		for _, m := range level.Members() {
			if data, isRaw := unreal.RawBytes(m.Value); isRaw {
				c.countRaw("a level's "+m.Key, data, theGame)
			}
		}
	}
	c.destroyed += len(destroyed)
}

func (c *census) footprintOf(mod string) *footprint {
	if c.mods[mod] == nil {
		c.mods[mod] = &footprint{}
	}
	return c.mods[mod]
}

func (c *census) modOf(path string) string {
	namespace := namespaceOf(path)
	mod, known := c.owners[namespace]
	if !known {
		mod = c.listed.owner(namespace)
		c.owners[namespace] = mod
	}
	return mod
}

func (c *census) countObject(object schema.Value) {
	name := object.Get("class").Text()
	cl := c.classes[name]
	if cl == nil {
		cl = &class{mod: c.modOf(name), properties: map[string]int{}}
		c.classes[name] = cl
	}
	c.objects++
	cl.objects++
	if object.Get("actor").Bool() {
		c.actors++
	}
	if object.Get("version").Exists() {
		c.objectVersions[number(object, "version")]++
	}
	previous := ""
	for _, m := range object.Get("properties").Members() {
		if name := propertyName(m.Key); name != previous { // the elements of a fixed array follow each other
			cl.properties[name]++
			previous = name
		}
	}
	if cl.mod != theGame {
		c.footprintOf(cl.mod).objects++
		c.modObject[object.Get("path").Text()] = cl.mod
	}
	for _, group := range object.Get("native").Get("buildables").Get("classes").Items() {
		if mod := c.modOf(group.Get("class").Get("path").Text()); mod != theGame {
			c.footprintOf(mod).lightweight += len(group.Get("instances").Items())
		}
	}
}

// findParts gives a mod the objects inside its own. An inner object's path starts with that of its outer one.
func (c *census) findParts(save schema.Value) {
	for object := range objectsOf(save) {
		path, outer := object.Get("path").Text(), object.Get("outer").Text()
		for c.modObject[path] == theGame && outer != "" {
			if mod := c.modObject[outer]; mod != theGame {
				c.modObject[path] = mod
				c.footprintOf(mod).parts++
			}
			outer = outer[:max(0, strings.LastIndexByte(outer, '.'))]
		}
	}
}

// searchObject counts the references and raw bytes in an object.
func (c *census) searchObject(object schema.Value) {
	within := c.modObject[object.Get("path").Text()]
	visit := func(key string, part schema.Value) bool {
		if data, isRaw := unreal.RawBytes(part); isRaw {
			c.countRaw(shortName(object.Get("class").Text())+"."+propertyName(key), data, within)
			return false
		}
		if part.HoldsBytes() {
			data, _ := part.Bytes()
			c.listRaw(shortName(object.Get("class").Text())+"."+propertyName(key), len(data))
			return false
		}
		if path, isRef := refPath(part); isRef {
			c.countReference(path, within)
			return false
		}
		if isSoftReference(part) {
			c.countReference(part.Text(), within)
		}
		// A mod's lightweight buildables go with it, and take their references along.
		return key != "classes" || c.modOf(part.Get("class").Get("path").Text()) == theGame
	}
	for _, key := range []string{"owner", "components", "properties", "native", "content"} {
		walk(object.Get(key), key, visit)
	}
}

var assetPath = regexp.MustCompile(`^/\w+/[\w/-]+\.[\w.:-]+$`)

// isSoftReference reports whether v is text that names an asset.
func isSoftReference(v schema.Value) bool {
	const longestPath = 1024 // and so no array of bytes is spelt out to be matched
	return v.Kind() == schema.StringValue && v.Size() < longestPath && strings.HasPrefix(v.Text(), "/") && assetPath.MatchString(v.Text())
}

// countReference leaves out of a mod's footprint what is within the mod's own objects, as that is no further loss.
func (c *census) countReference(path, within string) {
	if path == "" {
		return
	}
	c.references++
	mod := c.modObject[path]
	if mod == theGame {
		mod = c.modOf(path)
	}
	if mod != theGame && mod != within {
		c.footprintOf(mod).references++
	}
}

// A stored path has the last byte of its length before it, and a NUL after it.
var pathInBytes = regexp.MustCompile(`\x00(/\w+/[\w/-]+\.[\w.:-]+)\x00`)

// listRaw adds to the table of what is not read as values.
func (c *census) listRaw(holder string, size int) {
	if size == 0 {
		return
	}
	if c.raw[holder] == nil {
		c.raw[holder] = &rawPart{}
	}
	c.raw[holder].count++
	c.raw[holder].bytes += size
}

// countRaw is for bytes that fit no layout, in which a mod may be mentioned.
func (c *census) countRaw(holder string, data []byte, within string) {
	c.listRaw(holder, len(data))
	c.rawBytes += len(data)
	for _, match := range pathInBytes.FindAllSubmatch(data, -1) {
		if mod := c.modOf(string(match[1])); mod != theGame && mod != within {
			c.footprintOf(mod).inRawBytes++
		}
	}
}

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
