package loadrules

import (
	"regexp"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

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
