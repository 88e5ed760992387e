package gvas_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

var hooks = gvas.Definition.Engine

func (r release) byteArray(name string, data []byte) []byte {
	return r.property(name, 0, holding("Array", "Byte"), le(len(data), data))
}

func (r release) named(name string) []byte { return r.property("Name", 0, kind{name: "Str"}, le(name)) }

func chunk(plain []byte) []byte {
	sizes := le(int64(len(packed(plain))), int64(len(plain)))
	return le(chunkTag, 0x22222222, int64(1<<17), uint8(3), sizes, sizes, packed(plain))
}

func sized(data []byte) []byte { return le(len(data), data) }

// A holder is one way for a game to keep properties in bytes, with the path at which they are read.
type holder struct {
	path string
	hold func(r release, properties []byte) []byte
}

func (r release) object(properties []byte) []byte {
	return le(only(r.ue5 >= 1011, uint8(0)), properties, "None", 0)
}

var holders = map[string]holder{
	"struct":       {"/$properties", func(_ release, p []byte) []byte { return le(p, "None") }},
	"object":       {"/$properties", release.object},
	"own tail":     {"/$properties", func(r release, p []byte) []byte { return le(r.object(p), 7, 8) }},
	"after object": {"/$properties", func(r release, p []byte) []byte { return le(0, sized(r.object(p))) }},
	"zlib":         {"/$properties", func(r release, p []byte) []byte { return packed(r.object(p)) }},
	"sized zlib":   {"/$properties", func(r release, p []byte) []byte { return le(len(r.object(p)), packed(r.object(p))) }},
	"chunk":        {"/$properties", func(r release, p []byte) []byte { return chunk(sized(r.object(p))) }},
	"save":         {"/$properties", func(r release, p []byte) []byte { return r.file(p) }},
	"second list":  {"/$tail/$parts/1/$properties", func(r release, p []byte) []byte { return le(r.object(nil), "Hull", sized(r.object(p)), 9) }},
	"own lead":     {"/$parts/1/$properties", func(r release, p []byte) []byte { return le("Crane", sized(le(p, "None")), "End") }},
	"lead, chunk":  {"/$parts/1/$properties", func(r release, p []byte) []byte { return le(3, sized(chunk(r.object(p)))) }},
	"array inside": {"/$properties/In/$properties", func(r release, p []byte) []byte { return r.object(r.byteArray("In", packed(r.object(p)))) }},
}

func TestWriteThenReadInsideBytes(t *testing.T) {
	anything := &schema.Schema{Root: &schema.Type{Kind: schema.KindAny}}
	names, engines := slices.Sorted(maps.Keys(holders)), []string{"4.15", "4.27", "5.3", "5.4 preview", "5.4", "5.6"}
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 7))
		r, name := releases[engines[rng.IntN(len(engines))]], names[rng.IntN(len(names))]
		want := (&fixture{release: r, Rand: rng}).structure(2).next()
		held := holders[name].hold(r, bytes.TrimSuffix(want.data, str("None")))
		file, path := r.file(r.byteArray("Data", held)), "/properties/Data"
		if seed%3 == 0 {
			file, path = le(r.file(), held), "/tail"
		}
		v := read(t, file)
		require.Empty(t, anything.Compare(want.value, v.At(path+holders[name].path)), "seed %d, %s at %s", seed, name, path)

		viaJSON, err := json.Parse(v.AppendJSON(nil))
		require.NoError(t, err)
		again, err := gvas.Codec{}.Like(file).Encode(viaJSON, nil)
		require.NoError(t, err)
		require.Equal(t, file, again, "seed %d, through JSON", seed)
	}
}

func TestSizesFollowAnEditInsideBytes(t *testing.T) {
	for name, h := range holders {
		file := func(text string) []byte { return ue5.file(ue5.byteArray("Data", h.hold(ue5, ue5.named(text)))) }
		requireAdoptable(t, file("Ada"), ue5.file(ue5.byteArray("Data", nil)), ue5.file(ue5.byteArray("Data", []byte{1, 2})))

		edited := read(t, file("Ada")).WithAt("/properties/Data"+h.path+"/Name", schema.String("Adelheid"))
		data, err := gvas.Codec{}.Like(file("Adelheid")).Encode(edited, nil)
		require.NoError(t, err)
		assert.Equal(t, file("Adelheid"), data, name)

		data, err = gvas.Codec{}.Like(file("Ada")).Encode(edited, nil)
		require.NoError(t, err)
		assert.True(t, edited.Equal(read(t, data)), "%s, compressed anew", name)
	}
}

func TestWhatDoesNotParseStaysBytes(t *testing.T) {
	object := ue4.object(ue4.named("Ada"))
	for name, data := range map[string][]byte{
		"no properties":      bytes.Repeat([]byte{0, 0, 0, 0xff}, 50),
		"cut list":           object[:len(object)-8],
		"cut zlib":           packed(object)[:40],
		"compressed picture": packed(make([]byte, 500)),
		"bytes after zlib":   le(packed(bytes.Repeat(object, 9)), 1),
		"past the limit":     packed(le(object, make([]byte, 1<<16))),
	} {
		v, err := gvas.Codec{Limits: limit.Limits{Inflated: 1 << 16}}.Decode(ue4.file(ue4.byteArray("Data", data)), nil)
		require.NoError(t, err, name)
		assert.True(t, v.At("/properties/Data").Equal(schema.Bytes(data)), name)
		assert.False(t, v.Get("nested").Exists(), name)
	}
}

func TestArraysInsideArraysEnd(t *testing.T) {
	data := ue5.named("Ada")
	for range 100 {
		data = ue5.byteArray("In", ue5.file(data))
	}
	assert.Equal(t, 8, strings.Count(read(t, ue5.file(data)).String(), `"$properties"`))
}

func TestBytesKeptFromAnOlderEngine(t *testing.T) {
	file := ue5.file(ue5.byteArray("Data", ue4.object(ue4.named("Ada"))))
	assert.Equal(t, "Ada", read(t, file).At("/properties/Data/$properties/Name").Text())
	requireAdoptable(t, file)
}

func rootOf(t *testing.T, text string) *schema.Type {
	t.Helper()
	s, err := schema.Parse("schema.yaml", []byte(text))
	require.NoError(t, err)
	return s.Root
}

func TestASchemaKeepsBytes(t *testing.T) {
	held := packed(ue4.object(ue4.named("Ada")))
	file := ue4.file(ue4.byteArray("Data", held))
	for _, save := range []string{
		"{fields: {properties: {fields: {Data: any}}}}",
		"{wire: open-bytes, fields: {properties: {fields: {Data: bytes}}}}",
	} {
		v, err := gvas.Codec{}.Decode(file, rootOf(t, "root: Save\ntypes:\n  Save: "+save))
		require.NoError(t, err)
		assert.True(t, v.At("/properties/Data").Equal(schema.Bytes(held)), save)
	}
}

func TestExpectedBytesAreComparedWithAnOpenedArray(t *testing.T) {
	file := func(name string) []byte {
		held := packed(ue4.object(ue4.named(name)))
		return le(ue4.file(ue4.byteArray("Data", held)), held)
	}
	frozen, err := gvas.Codec{}.Decode(file("Ada"), rootOf(t, "root: Save\ntypes:\n  Save: {fields: {properties: any}}"))
	require.NoError(t, err)
	root := inferred(nil, read(t, file("Ada"))).Root
	for name, isSame := range map[string]bool{"Ada": true, "Bo": false} {
		expected, loaded := hooks.Align(root, frozen, read(t, file(name)))
		assert.Equal(t, isSame, expected.Equal(loaded), name)
	}
}

func inferred(previous *schema.Schema, saves ...schema.Value) *schema.Schema {
	return hooks.Infer([]engine.Samples{{Label: "1", Saves: saves, Previous: previous}}, "").History[0].Schema
}

func TestAHistoryOfBytesStaysSo(t *testing.T) {
	side := func(property []byte, s *schema.Schema) engine.Side {
		return engine.Side{Saves: []engine.Save{{Value: read(t, ue4.file(ue4.byteArray("Data", ue4.object(property))))}}, Schema: s}
	}
	ofBytes := &schema.Schema{Root: rootOf(t, "root: Save\ntypes:\n  Save: {fields: {properties: {fields: {Data: bytes}}}}")}
	old, now := side(ue4.named("Ada"), ofBytes), side(ue4.property("Name", 0, kind{name: "Int"}, le(1)), ofBytes)
	next := inferred(ofBytes, now.Values()...).Root
	assert.Equal(t, schema.KindBytes, next.Field("properties").Type.Field("Data").Type.Kind)

	changes, err := hooks.History([]engine.Side{old, now})
	require.NoError(t, err)
	assert.Empty(t, changes)

	comparison, err := hooks.Diff(old, now)
	require.NoError(t, err)
	require.Len(t, comparison.Changes, 1)
	assert.Equal(t, "/properties/Data/$properties/Name", comparison.Changes[0].Path)
	assert.Equal(t, schema.Breaking, comparison.Changes[0].Level)
}

func TestObjectsOfSeveralClasses(t *testing.T) {
	text, number := ue4.named("Ada"), ue4.property("Name", 0, kind{name: "Int"}, le(1))
	actors := func(properties ...[]byte) schema.Value {
		var items []byte
		for _, p := range properties {
			items = le(items, ue4.byteArray("Data", ue4.object(p)), "None")
		}
		actor := kind{name: "Struct", of: "Actor"}
		return read(t, ue4.file(ue4.property("Actors", 0, holding("Array", "Struct"), le(len(properties), ue4.property("Actors", 0, actor, items)))))
	}
	both := actors(text, number)
	rest := both.WithAt("/properties/Actors", schema.List(both.At("/properties/Actors/1")))
	expected, loaded := hooks.Align(inferred(nil, both).Root, rest, actors(number))
	assert.True(t, expected.Equal(loaded), "%s is not %s", loaded, expected)

	comparison, err := hooks.Diff(engine.Side{Saves: []engine.Save{{Value: both}}}, engine.Side{Saves: []engine.Save{{Value: actors(number)}}})
	require.NoError(t, err)
	require.Len(t, comparison.Changes, 1)
	assert.Equal(t, schema.Risky, comparison.Changes[0].Level)
}
