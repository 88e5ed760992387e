package loadrules_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/ags"
	"github.com/compatcheck/compatcheck/internal/format/ags/agstest"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

var hooks = ags.Definition.Engine

type made = agstest.Game

var engine351, engine361, engine363 = agstest.Engines[2], agstest.Engines[4], agstest.Engines[7]

func sideOf(t testing.TB, path string, data []byte) engine.Side {
	t.Helper()
	v, err := ags.Codec{}.Decode(data, nil)
	require.NoError(t, err, path)
	return engine.Side{Label: path, Saves: []engine.Save{{Path: path, Data: data, Value: v}}}
}

func saveOf(t testing.TB, g *made, e agstest.Engine) engine.Side {
	t.Helper()
	return sideOf(t, "agssave.001", g.Save(e))
}

// projectOf writes the game's scripts, with some replaced, beside where its project would be.
func projectOf(t testing.TB, g *made, replaced map[string]string) engine.Side {
	t.Helper()
	dir, sources := t.TempDir(), g.Sources()
	maps.Copy(sources, replaced)
	for name, source := range sources {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o644))
	}
	return sideOf(t, filepath.Join(dir, "Game.agf"), g.Project())
}

func edited(edit func(*made)) *made {
	g := agstest.New()
	edit(g)
	return g
}

// outcome is the verdict, and then the rule and path of each change that is at least as grave as the level.
func outcome(t testing.TB, old, now engine.Side, level schema.Level) []string {
	t.Helper()
	c, err := hooks.Diff(old, now)
	require.NoError(t, err)
	return append([]string{c.Verdict}, named(c.Changes, level)...)
}

func named(changes []schema.Change, level schema.Level) (names []string) {
	for _, c := range changes {
		if c.Level >= level {
			names = append(names, string(c.Rule)+" "+c.Path)
		}
	}
	return names
}

func TestEveryPairOfSaveAndProjectGivesTheSameVerdict(t *testing.T) {
	const more, fewer = "counts/save-has-more ", "counts/save-has-fewer "
	olds := []engine.Side{saveOf(t, agstest.New(), engine363), projectOf(t, agstest.New(), nil)}
	for _, c := range []struct {
		edit func(*made)
		want []string
	}{
		{func(*made) {}, []string{"loads"}},
		{func(g *made) { g.Characters[0], g.GUID, g.Clips = "cEve", "{two}", append(g.Clips, "aNew") }, []string{"loads"}},
		{func(g *made) { slices.Reverse(g.Modules) }, []string{"loads"}},
		{func(g *made) { g.Characters = append(g.Characters, "cCy") }, []string{"needs-validator", fewer + "/characters"}},
		{func(g *made) { g.Views[0][1]++; g.Inventory = g.Inventory[:1] }, []string{"refused", more + "/inventory_items", fewer + "/views/1/loops/1/frames"}},
		{func(g *made) { g.Views[0] = g.Views[0][:1] }, []string{"refused", more + "/views/1/loops"}},
		{func(g *made) { g.Dialogs[0] = g.Dialogs[0][:1] }, []string{"refused", more + "/dialogs/0/options"}},
		{func(g *made) { g.GUIs[1].Labels, g.GUIs[1].Buttons = g.GUIs[1].Buttons, nil }, []string{"refused", more + "/controls/buttons", fewer + "/controls/labels"}},
		{func(g *made) { g.GUIs[1].Labels, g.GUIs[0].Labels = g.GUIs[0].Labels, nil }, []string{"loads"}},
		{func(g *made) { g.Modules[1].Name = "rain" }, []string{"refused", more + "/scripts/Rain.asc", fewer + "/scripts/rain.asc"}},
		{func(g *made) { g.Modules[0].Size, g.GlobalSize = 4, 8 }, []string{"refused", fewer + "/scripts/GlobalScript.asc", more + "/scripts/Doors.asc"}},
		{func(g *made) { g.Rooms[0].Size, g.Rooms[1].Size = 8, 4 }, []string{"loads", "counts/room-data /rooms/2"}},
		{func(g *made) { g.GUID, g.ID = "{two}", 8 }, []string{"refused", "counts/other-game /game_guid"}},
		{func(g *made) { g.Depth = 16 }, []string{"refused", "counts/colour-depth /colour_depth"}},
	} {
		for _, now := range []engine.Side{saveOf(t, edited(c.edit), engine363), projectOf(t, edited(c.edit), nil)} {
			for _, old := range olds {
				assert.Equal(t, c.want, outcome(t, old, now, schema.Breaking), "%s to %s", old.Label, now.Label)
			}
		}
	}
}

func TestTheEngineMatters(t *testing.T) {
	g := agstest.New()
	for i, old := range agstest.Engines[1:7] {
		for j, now := range agstest.Engines[1:7] {
			assert.Equal(t, map[bool]string{true: "loads", false: "refused"}[i <= j], outcome(t, saveOf(t, g, old), saveOf(t, g, now), 0)[0])
		}
	}
	grown := projectOf(t, edited(func(g *made) { g.Clips = append(g.Clips, "aNew") }), nil)
	assert.Equal(t, []string{"loads"}, outcome(t, saveOf(t, g, engine351), grown, 0))
	grown.Engine = "3.5.1"
	assert.Equal(t, []string{"refused", "counts/save-has-fewer /audio_clips"}, outcome(t, saveOf(t, g, engine351), grown, 0))
	grown.Engine = "new"
	_, err := hooks.Diff(grown, grown)
	require.ErrorContains(t, err, "from 3.5.0 to 3.6.3")

	swapped := projectOf(t, edited(func(g *made) { slices.Reverse(g.Modules) }), nil)
	assert.Equal(t, "refused", outcome(t, saveOf(t, g, engine361), swapped, 0)[0], "modules match by position")
	assert.Equal(t, []string{"refused", "counts/save-format /format_version"}, outcome(t, sideOf(t, "old", agstest.LegacySave()), swapped, 0))
}

func TestWhatLoadsIntoTheWrongPlace(t *testing.T) {
	const moved = "schema/slots-moved "
	for _, c := range []struct {
		editor string
		edit   func(*made)
		want   []string
	}{
		{"3.6.3", func(g *made) { slices.Reverse(g.Characters); slices.Reverse(g.Clips) }, []string{"loads", moved + "/characters", moved + "/audio_clips"}},
		{"3.6.3", func(g *made) { g.Inventory = []string{"iCup", "iNew"} }, []string{"loads", moved + "/inventory_items"}},
		{"3.6.3", func(g *made) { slices.Reverse(g.Dialogs[0]); slices.Reverse(g.GUIs[0].Buttons) }, []string{"loads", moved + "/dialogs/0/options", moved + "/guis/0/buttons"}},
		{"3.6.3", func(g *made) { g.Rooms[0].Number, g.Rooms[1].Number = 2, 1; g.Rooms[0].Size, g.Rooms[1].Size = 8, 4 }, []string{"loads", moved + "/rooms"}},
		{"3.6.3", func(g *made) { g.Modules[0].Key, g.Sprites[1] = 9, "dragon.png" }, []string{"loads", "schema/id-reused /scripts/Doors.asc", "schema/id-reused /sprites"}},
		{"3.6.3", func(g *made) {
			g.Inventory[0], g.GUIs[0].Name, g.GUIs[0].Buttons[0], g.Rooms[0].Description = "a", "b", "c", "d"
		}, []string{"loads"}},
		{"3.6.1", func(g *made) { g.Modules[0].Name = "Gates" }, []string{"loads"}},
		{"3.6.1", func(g *made) { g.Modules[0].Name, g.Modules[1].Name = "Rain", "Snow"; g.Modules[0].Key = 2 }, []string{"loads", moved + "/modules"}},
		{"3.6.1", func(g *made) { g.GUIs[0].Buttons = append(g.GUIs[0].Buttons, "btnNew") }, []string{
			"needs-validator", "counts/save-has-fewer /controls/buttons", "counts/controls-differ /guis/0/controls", "counts/controls-shifted /controls/buttons",
		}},
	} {
		old := edited(func(g *made) { g.Editor = c.editor })
		assert.Equal(t, c.want, outcome(t, projectOf(t, old, nil), projectOf(t, edited(c.edit), nil), schema.Risky))
	}
}

func TestVariables(t *testing.T) {
	const moved, retyped = "schema/slots-moved /scripts/Rain.asc", "schema/type-changed /scripts/Rain.asc"
	script := func(source string) engine.Side {
		return projectOf(t, agstest.New(), map[string]string{"Rain.asc": source})
	}
	for _, c := range [][]string{
		{"int a, b;", "int b, a;", "loads", moved},
		{"int a, b;", "int first; bool b;", "loads"},
		{"int a;", "float a;", "loads", retyped},
		{"int a, spare[9], z;", "int a; float b; int spare[8], z;", "loads"},
		{"struct S { int x, y; }; S s;", "struct T { int y, x; }; T s;", "loads", moved},
		{"struct S { int x; }; S s[4];", "struct S { int x, y; }; S s[2];", "loads", moved},
	} {
		assert.Equal(t, c[2:], outcome(t, script(c[0]), script(c[1]), schema.Risky), c[1])
	}
	validated := script("int a, b; void validate_restored_save(RestoredSaveInfo* info) { info.Cancel = false; }")
	assert.Equal(t, []string{"needs-validator"}, outcome(t, script("int a;"), validated, schema.Breaking))
	bare := sideOf(t, filepath.Join(t.TempDir(), "Game.agf"), agstest.New().Project())
	assert.Equal(t, []string{"loads", "counts/not-compared /scripts"}, outcome(t, validated, bare, 0))
}

func TestAMissingHeaderHidesOnlyTheSize(t *testing.T) {
	lacking := func(source string) engine.Side {
		side := projectOf(t, agstest.New(), map[string]string{"Rain.asc": source})
		require.NoError(t, os.Remove(filepath.Join(filepath.Dir(side.Label), "Doors.ash")))
		return side
	}
	assert.Equal(t, []string{"refused", "counts/save-has-more /scripts/Rain.asc", "schema/slots-moved /scripts/Rain.asc"},
		outcome(t, lacking("int a, b;"), lacking("int b;"), schema.Risky))
	assert.Equal(t, []string{"loads", "counts/not-compared /scripts"}, outcome(t, saveOf(t, agstest.New(), engine363), lacking(""), 0))
}

func TestScan(t *testing.T) {
	save := saveOf(t, agstest.New(), engine363).Saves[0]
	for want, edit := range map[string]func(*made){
		"loads ": func(*made) {},
		"refused counts/save-has-fewer /characters":     func(g *made) { g.Characters = append(g.Characters, "cCy") },
		"refused counts/content-missing /rooms/1":       func(g *made) { g.Rooms = g.Rooms[1:] },
		"refused counts/content-missing /audio_clips/1": func(g *made) { g.Clips = g.Clips[:1] },
		"crashes counts/room-data /rooms/2":             func(g *made) { g.Rooms[1].Size = 0 },
	} {
		j, err := hooks.Scan(save, projectOf(t, edited(edit), nil))
		require.NoError(t, err)
		assert.Equal(t, want, string(j.Status)+" "+j.Detail)
	}
	j, err := hooks.Scan(save, engine.Side{})
	require.NoError(t, err)
	assert.Equal(t, finding.StatusUntested, j.Status)
}

func TestHistoryFindsReuse(t *testing.T) {
	gone := edited(func(g *made) { g.Rooms, g.Modules, g.Sprites = g.Rooms[:1], g.Modules[:1], nil })
	reusing := edited(func(g *made) { g.Rooms[1].Description, g.Modules[1].Key, g.Sprites[1] = "Attic", 9, "bob.png" })
	for now, want := range map[*made][]string{
		agstest.New(): nil,
		reusing:       {"schema/id-reused /scripts/Rain.asc", "schema/id-reused /rooms/2", "schema/id-reused /sprites"},
	} {
		first := projectOf(t, agstest.New(), nil)
		changes, err := hooks.History([]engine.Side{first, projectOf(t, gone, nil), projectOf(t, now, nil)})
		require.NoError(t, err)
		assert.Equal(t, want, named(slices.DeleteFunc(changes, func(c schema.Change) bool { return c.Version != first.Label }), schema.Risky))
	}
}
