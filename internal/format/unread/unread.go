// Package unread counts the bytes of a save that are not read as values, in the same way for every command and format.
//
// Those are a byte array, a block that its format keeps raw, a file of no known format, and long text that is all base64.
package unread

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// A Count adds up saves. The zero value has none.
type Count struct {
	// Bytes are the unread ones, and Size is all, out of any compression.
	Bytes, Size int
	places      map[string]*Place
}

// A Place is where unread bytes are. Its path has * for each index of a list.
type Place struct {
	Path  string
	Bytes int
	// contents holds a digest of each block, so that two counts can be compared.
	contents map[[sha256.Size]byte]bool
}

// Add counts a file whose value lies at a path. With no value, all of it is unread.
func (c *Count) Add(path string, f formats.Format, file engine.Save) {
	value, size := file.Value, len(file.Data)
	traits := registry.Of(f)
	if traits.Engine.Unpacked != nil && value.Exists() {
		value, size = traits.Engine.Unpacked(file)
	}
	if !value.Exists() {
		value = schema.Bytes(file.Data)
	}
	const usualDepth = 64 // so that the keys seldom need more room
	before := c.Bytes
	c.walk(traits, path, make([]string, 0, usualDepth), value)
	c.Size += max(size, c.Bytes-before)
}

func (c *Count) walk(traits *format.Definition, root string, keys []string, v schema.Value) {
	if traits.RawBytes != nil {
		if data, isRaw := traits.RawBytes(v); isRaw {
			c.note(root, keys, data)
			return
		}
	}
	switch {
	case v.HoldsBytes():
		data, _ := v.Bytes()
		c.note(root, keys, data)
	case isEncoded(v):
		c.note(root, keys, []byte(v.Text()))
	}
	for _, m := range v.Members() {
		if mayBeUnread(m.Value) {
			c.walk(traits, root, append(keys, m.Key), m.Value)
		}
	}
	for _, item := range v.Items() {
		if mayBeUnread(item) {
			c.walk(traits, root, append(keys, "*"), item)
		}
	}
}

func mayBeUnread(v schema.Value) bool {
	return v.IsContainer() || v.HoldsBytes() || len(v.Text()) >= shortestEncoded
}

// shortestEncoded is longer than any name, id or hash.
const shortestEncoded = 256

// isEncoded finds bytes in a format that has only text for them.
func isEncoded(v schema.Value) bool {
	if len(v.Text()) < shortestEncoded {
		return false
	}
	_, isBase64 := v.Bytes()
	return isBase64
}

func (c *Count) note(path string, keys []string, data []byte) {
	if len(data) == 0 {
		return
	}
	for _, key := range keys {
		path = schema.Join(path, key)
	}
	if c.places == nil {
		c.places = map[string]*Place{}
	}
	place := c.places[path]
	if place == nil {
		place = &Place{Path: path, contents: map[[sha256.Size]byte]bool{}}
		c.places[path] = place
	}
	place.contents[sha256.Sum256(data)] = true
	place.Bytes += len(data)
	c.Bytes += len(data)
}

// Percent returns the share that is unread.
func (c *Count) Percent() float64 { return Percent(c.Bytes, c.Size) }

// Percent has two decimals, and is 0 only for none and 100 only for all.
func Percent(part, whole int) float64 {
	switch part {
	case 0:
		return 0
	case whole:
		return 100
	}
	return min(max(math.Round(1e4*float64(part)/float64(whole)), 1), 9999) / 100
}

// Places returns the largest first.
func (c *Count) Places() []*Place {
	return slices.SortedFunc(maps.Values(c.places), func(a, b *Place) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Path, b.Path))
	})
}

// At returns the zero Place for a path with no unread bytes.
func (c *Count) At(path string) *Place { return cmp.Or(c.places[path], &Place{}) }

// HoldsSame reports whether two places have the same blocks of bytes.
func (p *Place) HoldsSame(other *Place) bool { return maps.Equal(p.contents, other.contents) }
