package loadrules

import (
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
