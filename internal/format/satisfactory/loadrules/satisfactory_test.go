package loadrules_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory/loadrules"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory/testworld"
	"github.com/compatcheck/compatcheck/schema"
)

const theGame, saveVersionPath = loadrules.TheGame, "/header/saveVersion"

var hooks = satisfactory.Definition.Engine

type (
	object     = testworld.Object
	properties = []testworld.Property
)

const box = "/Game/FactoryGame/Box.Box_C"

func read(t *testing.T, file []byte) engine.Save {
	t.Helper()
	v, err := satisfactory.Codec{}.Decode(file, nil)
	require.NoError(t, err)
	return engine.Save{Data: file, Value: v}
}

func saveOf(t *testing.T, metadata string, objects ...object) engine.Save {
	t.Helper()
	return read(t, testworld.World{
		Version: 46, Build: 400000, Modded: metadata != "", Metadata: metadata, Persistent: testworld.Level{Objects: objects, Destroyed: []string{"rock"}},
	}.File())
}

func listing(mods ...string) string {
	return `{"Mods": [{"Version": "1.0", "Reference": "` + strings.Join(mods, `"}, {"Version": "1.0", "Reference": "`) + `"}]}`
}

func side(saves ...engine.Save) engine.Side { return engine.Side{Label: "1", Saves: saves} }

// changes gives each message under its level, rule and path.
func changes(t *testing.T, old, now engine.Save) map[string]string {
	t.Helper()
	comparison, err := hooks.Diff(side(old), side(now))
	require.NoError(t, err)
	messages := map[string]string{}
	for _, c := range comparison.Changes {
		messages[[]string{"note", "warning", "error"}[c.Level]+" "+string(c.Rule)+" "+c.Path] = c.Message
	}
	return messages
}

var withLamps = []object{
	{Class: "/Lamps/Lamp.Lamp_C", Path: "lamp", Components: []string{"lamp.power"}, Properties: properties{{Name: "mRecipe", Value: testworld.Ref("/Lamps/R.R_C")}}},
	{Class: "/Script/FactoryGame.FGPower", Path: "lamp.power", Outer: "lamp"},
	{Class: "/Script/LampsCore.Subsystem", Path: "subsystem"},
	{Class: box, Path: "box", Properties: properties{
		{Name: "mLinks", Value: []testworld.Ref{"lamp", "lamp.power", "box", ""}},
		{Name: "mItem", Value: testworld.Item{Class: "/Lamps/Bulb.Bulb_C"}},
		{Name: "mSecret", Value: testworld.Opaque(testworld.Pack(testworld.Ref("/Lamps/Bulb.Bulb_C")))},
	}},
}

func TestWhatAMissingModTakes(t *testing.T) {
	emptied := object{Class: box, Path: "box", Properties: properties{{Name: "mLinks", Value: []testworld.Ref{}}, {Name: "mItem", Value: testworld.Item{}}, {Name: "mSecret", Value: testworld.Opaque{1}}}}
	assert.Equal(t, map[string]string{
		"error schema/mod-missing /mods/Lamps": "Without it, old saves lose 2 objects with 1 component of other classes, " +
			"3 references from the rest of the world and 1 mention in bytes left raw. Certain: the new saves list their mods, and it is not one.",
		"note schema/mods-changed /mods/unused": "1 mod no longer listed, with nothing in the old saves under such a name: Hud.",
		"note schema/mods-changed /mods/added":  "1 mod only in the new saves: Maps.",
	}, changes(t, saveOf(t, listing("Lamps", "Hud"), withLamps...), saveOf(t, listing("Maps"), withLamps[1], emptied)))
}

func TestHowSureAMissingModIs(t *testing.T) {
	for _, c := range []struct{ old, now, level string }{
		{listing("Lamps"), "", "error"},
		{"INVALID_METADATA", "", "error"},
		{listing("Lamps"), "INVALID_METADATA", "warning"},
		{listing("Lights"), listing("Lights"), "warning"},
		{listing("Lights"), listing("Maps"), "error"},
		{"INVALID_METADATA", listing("Maps"), "warning"},
	} {
		assert.Contains(t, changes(t, saveOf(t, c.old, withLamps...), saveOf(t, c.now)), c.level+" schema/mod-missing /mods/Lamps", c)
	}
	for key := range changes(t, saveOf(t, "INVALID_METADATA", withLamps...), saveOf(t, listing("Lamps"))) {
		assert.True(t, strings.HasPrefix(key, "note"), "the mod is only unused: %s", key)
	}
}

func TestNamespaces(t *testing.T) {
	for path, namespace := range map[string]string{
		box: theGame, "/Script/Engine.Actor": theGame, "Persistent_Level:PersistentLevel.Box": theGame, "/Game/Loose.Loose": theGame,
		"/Lamps/A.A_C": "Lamps", "/Script/Lamps.A": "Lamps", "/Game/Lamps/A.A_C": "Lamps",
	} {
		assert.Equal(t, namespace, loadrules.NamespaceOf(path), path)
	}
}

func TestClassesAndProperties(t *testing.T) {
	boxes := func(rare string, all properties) []object {
		return append(slices.Repeat([]object{{Class: box, Path: "box", Properties: all}}, 10),
			object{Class: box, Path: "odd", Properties: append(properties{{Name: rare, Value: 1}}, all...)}, object{Class: box + rare, Path: "other"})
	}
	old := saveOf(t, listing("Hud"), boxes("mOld", properties{{Name: "mColour", Value: 1}, {Name: "mSize", Value: 1}})...)
	now := saveOf(t, listing("Hud"), boxes("mNew", properties{{Name: "mSize", Value: "large"}})...)
	found := changes(t, old, now)
	for key, name := range map[string]string{
		"warning schema/property-gone /properties": "Box_C.mColour.", "warning schema/property-retyped /properties": "Box_C.mSize from Int to Str",
		"note schema/field-unseen /properties": "Box_C.mOld.", "note schema/field-added /properties": "Box_C.mNew.",
		"note schema/class-unseen /classes": "Box_CmOld.", "note schema/class-added /classes": "Box_CmNew.",
	} {
		assert.Contains(t, found[key], name, key)
	}
	assert.Len(t, found, 6)
	assert.Empty(t, changes(t, old, old))
}

func TestNewTagsAreNoRetype(t *testing.T) {
	found := changes(t, read(t, testworld.Random(36, 1).File()), read(t, testworld.Random(60, 1).File()))
	assert.Contains(t, found, "note schema/game-updated /header/saveVersion")
	assert.NotContains(t, found, "warning schema/property-retyped /properties")
}

func TestScan(t *testing.T) {
	modded, plain := saveOf(t, listing("Lamps"), withLamps...), saveOf(t, "")
	for _, c := range []struct {
		current engine.Side
		verdict string
	}{
		{side(), "loads: reads whole; needs Lamps"},
		{side(modded), "loads: "},
		{side(plain), "loses-data: needs Lamps"},
		{side(read(t, testworld.Random(42, 1).File())), "refused: newer than save version 42"},
	} {
		j, err := hooks.Scan(modded, c.current)
		require.NoError(t, err)
		assert.Equal(t, c.verdict, string(j.Status)+": "+j.Detail)
	}
}

func schemaOf(t *testing.T, saves ...schema.Value) *schema.Schema {
	t.Helper()
	s := hooks.Infer([]engine.Samples{{Label: "1", Saves: saves}}, saveVersionPath).History[0].Schema
	require.NotNil(t, s)
	return s
}

func TestWhatIsEqual(t *testing.T) {
	with := func(p ...testworld.Property) object { return object{Class: box, Path: "box", Properties: p} }
	five, zero, other := testworld.Property{Name: "mCount", Value: 5}, testworld.Property{Name: "mSpare", Value: 0}, object{Class: box, Path: "other"}
	expected := saveOf(t, "", with(five, zero), other).Value
	s := schemaOf(t, expected)
	differences := func(loaded schema.Value) (patterns []string) {
		loaded = loaded.WithAt("/levels/0/objects/1/position", expected.At("/levels/0/objects/1/position"))
		for _, d := range s.Compare(hooks.Align(s.Root, expected, loaded)) {
			patterns = append(patterns, d.Pattern)
		}
		return patterns
	}
	assert.Empty(t, differences(saveOf(t, "", with(testworld.Property{Name: "mNew", Value: 1}, five), other, object{Class: box, Path: "spawned"}).Value))
	assert.Len(t, differences(saveOf(t, "", with(zero), other).Value), 1, "a property is lost")
	assert.Len(t, differences(saveOf(t, "", with(five)).Value), 1, "an object is lost")
	assert.Len(t, differences(saveOf(t, "", with(five), other, other).Value), 1, "an object is doubled")
	assert.Len(t, differences(expected.WithAt("/levels/0/destroyed", schema.Value{})), 1, "a destroyed actor is back")
}

func TestObjectsThatShareAPath(t *testing.T) {
	expected := saveOf(t, "", object{Class: box, Path: "twin"}, object{Class: box, Path: "twin"}).Value
	twins := expected.At("/levels/0/objects").Items()
	s := schemaOf(t, expected)
	require.NoError(t, s.Validate(expected))
	assert.Empty(t, s.Compare(hooks.Align(s.Root, expected, expected.WithAt("/levels/0/objects", schema.List(twins[1], twins[0])))))
	assert.NotEmpty(t, s.Compare(hooks.Align(s.Root, expected, expected.WithAt("/levels/0/objects", schema.List(twins[1], twins[1])))))
}

func TestStamp(t *testing.T) {
	a, b := saveOf(t, "").Value, read(t, testworld.Random(52, 1).File()).Value
	assert.Equal(t, saveVersionPath, hooks.Stamp([][]schema.Value{{a, b}}))
	assert.Equal(t, saveVersionPath, hooks.Stamp([][]schema.Value{{a, a}, {b}}))
	assert.Empty(t, hooks.Stamp([][]schema.Value{{a}, {a}}))
}

func TestRealSavesAgreeWithTheirManifest(t *testing.T) {
	for _, real := range testworld.RealSaves(t) {
		t.Run(filepath.Base(real.Facts["file"]), func(t *testing.T) {
			save := read(t, real.Read(t))
			facts := schema.Object(hooks.Summary(save)...)
			for _, column := range []string{"header_version", "save_version", "build_version", "inflated_bytes", "level_count", "object_count"} {
				assert.Equal(t, real.Facts[column], facts.Get(column).String(), column)
			}
			assert.Equal(t, real.Facts["modded"] == "yes", facts.Get("modded").Bool())
			inflated, _ := facts.Get("inflated_bytes").Int()
			assert.Less(t, loadrules.RawBytesIn(save.Value), inflated/5000)
			assert.NoError(t, schemaOf(t, save.Value).Validate(save.Value))
		})
	}
}
