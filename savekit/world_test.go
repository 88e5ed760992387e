package savekit_test

import (
	"errors"
	"go/build"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/savekit"
)

func TestItImportsOnlyTheStandardLibrary(t *testing.T) {
	require.NoError(t, filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		source, _ := build.ImportDir(dir, 0) // a folder without Go files imports nothing
		for _, path := range source.Imports {
			host, _, _ := strings.Cut(path, "/")
			assert.True(t, !strings.Contains(host, ".") || strings.Contains(path, "/compatcheck/savekit"), "%s imports %s", dir, path)
		}
		return nil
	}))
}

func TestASaveIsADifferenceFromTheBaseMap(t *testing.T) {
	assert.NotContains(t, saved(t, started(t, farm(nil)), savekit.Full), "Hedge")

	save, w := saved(t, busyFarm(t), savekit.Full), started(t, farm(nil), bees)
	require.NoError(t, w.Load([]byte(save)))
	assert.Equal(t, &hedge{3}, savekit.Find[*hedge](w.Scene, "north"))
	assert.Nil(t, savekit.Find[*hedge](w.Scene, "south"))
	assert.Error(t, w.Spawn("south", &cow{}))
	assert.Equal(t, save, saved(t, w, savekit.Full))
}

func TestOnlyWhatShouldBeSavedIs(t *testing.T) {
	w := started(t, farm(nil))
	farmerOf(w).Tired, farmerOf(w).Skipped = true, 1
	require.NoError(t, w.Spawn("wild", &cow{Wild: true}))
	require.NoError(t, w.Spawn("quiet", &cow{Milk: 1, Bell: bell{Rings: 1}}))
	require.NoError(t, w.Spawn("loud", &cow{Bell: bell{Rings: 2}}))
	require.NoError(t, w.Load([]byte(saved(t, w, savekit.Full))))

	rings := map[string]int{}
	for guid, c := range savekit.All[*cow](w.Scene) {
		rings[guid] = c.Bell.Rings
	}
	assert.Equal(t, map[string]int{"quiet": 0, "loud": 2}, rings)
	assert.False(t, farmerOf(w).Tired)
	assert.Zero(t, farmerOf(w).Skipped)
}

func TestHooksRunPhaseByPhase(t *testing.T) {
	d := &diary{}
	w, c := started(t, farm(d)), newCow(d)
	c.Bell.Rings = 2
	w.OnRestored(func() { d.lines = append(d.lines, "restored") })
	require.NoError(t, w.Spawn("cow", c))
	phases := func(names ...string) (lines []string) {
		for _, name := range names {
			lines = append(lines, name+" farmer", name+" cow", name+" bell of cow")
		}
		return lines
	}
	d.take()
	save := saved(t, w, savekit.Full)
	assert.Equal(t, phases("pre-save", "walk", "post-save"), d.take())
	require.NoError(t, w.Load([]byte(save)))
	assert.Equal(t, append(phases("join", "pre-load", "restore", "post-load", "begin"), "restored"), d.take())
}

func TestAModHasANamespaceOfItsOwn(t *testing.T) {
	w := busyFarm(t)
	save := saved(t, w, savekit.Full)
	own, mods, _ := strings.Cut(save, `"Mods":{"Bees":`)
	assert.NotContains(t, own, "Hive")
	assert.Equal(t, 2, strings.Count(mods, "Hive"))
	assert.ErrorContains(t, w.RegisterMod(savekit.Mod{ID: "bEES"}), "already registered")

	require.NoError(t, w.Load(edited(t, save, "Bees", "BEES")))
	assert.Empty(t, w.Losses())
	assert.Equal(t, &hive{1}, savekit.Find[*hive](w.Scene, "swarm"))

	require.NoError(t, w.RemoveMod("bees"))
	require.NoError(t, w.Load([]byte(save)))
	assert.Equal(t, []string{`the mod "Bees" is not installed: its objects (2) and removals (0) are left out`}, w.Losses())
	without := saved(t, w, savekit.Full)
	assert.Equal(t, own+`"Mods":{}}`, without)

	require.NoError(t, w.RegisterMod(bees))
	require.NoError(t, w.Load([]byte(without)))
	assert.Equal(t, &hive{5}, savekit.Find[*hive](w.Scene, "queen"))
}

func TestRedirectsRenameAndRetire(t *testing.T) {
	save, game := saved(t, busyFarm(t), savekit.Full), farm(nil)
	game.Redirects = map[string]string{"Calf": "Heifer", "Heifer": "Cow", "peasant": "farmer", "east": "south", "Goat": ""}
	w := started(t, game, bees)
	require.NoError(t, w.Load([]byte(strings.NewReplacer("Cow", "Calf", "farmer", "peasant", "south", "east").Replace(save))))
	assert.Equal(t, save, saved(t, w, savekit.Full))
	require.NoError(t, w.Load(edited(t, save, "Cow", "Goat")))
	assert.Nil(t, savekit.Find[any](w.Scene, "daisy"))
}

func TestFewerSlotsLoadOnlyIfTheValidatorAccepts(t *testing.T) {
	w := busyFarm(t)
	short := edited(t, saved(t, w, savekit.Full), `[{"bins":[9,2]},{"bins":[3]}]`, `[{"bins":[8]}]`)
	farmerOf(w).Sheds = []shed{{[]int{5, 5}}, {[]int{5}}}
	assert.ErrorIs(t, w.Load(short), savekit.ErrCancelled)

	var shown savekit.Validation
	w.Validator = func(v *savekit.Validation) { shown = *v }
	assert.ErrorIs(t, w.Load(short), savekit.ErrCancelled)
	assert.Equal(t, savekit.Validation{
		Description: "Spring", Engine: "2.1", Versions: map[string]int{farmGUID: 2}, Cancel: true,
		Counts: map[string]int{"/Globals/farmer/Data/sheds": 1, "/Globals/farmer/Data/sheds/0/bins": 1},
	}, shown)

	w.Validator = func(v *savekit.Validation) { v.Cancel = false }
	require.NoError(t, w.Prescan(short))
	assert.Equal(t, 5, farmerOf(w).Sheds[0].Bins[0])
	require.NoError(t, w.Load(short))
	assert.Equal(t, []shed{{[]int{8, 2}}, {[]int{3}}}, farmerOf(w).Sheds)
}

func TestGlobalsMatchByNameInAnyOrder(t *testing.T) {
	modules := func(names ...string) *savekit.World {
		game := farm(nil)
		game.BaseMap = func(s *savekit.Scene) {
			for i, name := range names {
				s.Global(name, &hedge{i})
			}
		}
		return started(t, game)
	}
	save, w := []byte(saved(t, modules("a", "b"), savekit.Full)), modules("b", "a")
	require.NoError(t, w.Load(save))
	assert.Equal(t, &hedge{1}, savekit.Find[*hedge](w.Scene, "b"))
	assert.ErrorIs(t, modules("a", "b", "c").Load(save), savekit.ErrCancelled)
	assert.ErrorContains(t, modules("a").Load(save), `a global "b"`)
}

// damage gives a part of busyFarm's save, what to put in its place, and why that is refused.
var damage = [][3]string{
	{`[9,2]`, `[9,2,1]`, "sheds/0/bins: the save has 3 slots"},
	{`{"bins":[3]}`, `{"bins":[3]},{}`, "sheds: the save has 3 slots"},
	{`e34":2`, `e34":3`, "has version 3"},
	{`e34":2`, `e34":0`, "has version 0"},
	{`e34":2`, `e34":2,"other":1`, "newer build"},
	{`"Format":1`, `"Format":2`, "not a save"},
	{`"Format":1`, `"Format":"1"`, `at "/Format"`},
	{`e34":2`, `e34":2.5`, "fit the type int"},
	{`"daisy"`, `7`, `at "/Spawned/0/GUID"`},
	{`"Cow"`, `null`, "no Data with a $type"},
	{`"Removed":[]}}}`, `"Removed":{}}}}`, `/Removed": expected a list`},
	{`"milk":4`, `"milk":1e99`, "/Spawned/0/Data/milk"},
	{`"milk":4`, `"milk":-1`, "negative milk"},
	{`{"rings":2}`, `null`, "is null"},
	{`"Cow"`, `"Farmer"`, "cannot be spawned"},
	{`"Cow"`, `"Hive"`, "cannot be spawned"},
	{`"Hedge"`, `"Cow"`, "is a Hedge"},
	{`"daisy"`, `"north"`, "base map"},
	{`"swarm"`, `"daisy"`, "in use"},
	{`"fields":[]`, `"fields":` + strings.Repeat("[", 99) + strings.Repeat("]", 99), "deeper than 64"},
	{`"Spring"`, strings.Repeat(" ", 2000) + `""`, "the limit is 2000"},
	{`"Removed":[]}}}`, `"Removed":[]}}}x`, "after its end"},
	{`]}}}`, ``, "not JSON"},
}

func strictFarm(t testing.TB) *savekit.World {
	game := farm(nil)
	game.MaxSize, game.Check = 2000, func(s *savekit.Scene) error {
		if c := savekit.Find[*cow](s, "daisy"); c != nil && c.Milk < 0 {
			return errors.New("negative milk")
		}
		return nil
	}
	w := started(t, game, bees)
	w.Validator, farmerOf(w).Coins = func(v *savekit.Validation) { v.Cancel = false }, 99
	return w
}

func TestARefusalLeavesTheGameAsItWas(t *testing.T) {
	save, w := saved(t, busyFarm(t), savekit.Full), strictFarm(t)
	before := saved(t, w, savekit.Full)
	w.OnRestored(func() { t.Error("restored") })
	for _, d := range damage {
		bad := edited(t, save, d[0], d[1])
		assert.ErrorContains(t, w.Load(bad), d[2])
		assert.ErrorContains(t, w.Prescan(bad), d[2])
		assert.Equal(t, before, saved(t, w, savekit.Full))
	}
}

func FuzzLoad(f *testing.F) {
	save := saved(f, busyFarm(f), savekit.Full)
	f.Add([]byte(save))
	for _, d := range damage {
		f.Add(edited(f, save, d[0], d[1]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w := strictFarm(t)
		before, verdict := saved(t, w, savekit.Full), w.Prescan(data)
		require.Equal(t, before, saved(t, w, savekit.Full), "a prescan changed the game")
		if err := w.Load(data); err != nil {
			require.EqualError(t, verdict, err.Error())
			require.Equal(t, before, saved(t, w, savekit.Full), "a refusal changed the game")
			return
		}
		require.NoError(t, verdict)
		if again, err := w.Save(savekit.Full); err == nil { // defaults can take it past the size limit
			require.NoError(t, w.Load(again))
			require.Equal(t, string(again), saved(t, w, savekit.Full))
		}
	})
}
