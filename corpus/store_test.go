package corpus

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

const shipSchema = "root: Ship\ntypes:\n  Ship:\n    fields:\n      hull: {type: int32, min: 0}\n      name: string\n"

var awkward = schema.List(
	schema.Uint(math.MaxUint64), schema.Int(1<<53+1), schema.Float(math.NaN()), schema.Float(math.Inf(-1)), schema.String(" a\r\n\x00🎮"),
)

func file(text string) formats.Save { return formats.SingleFile([]byte(text)) }

func snapshot(version string) Snapshot {
	return Snapshot{Label: version, Format: "json", Extension: ".json", Schema: []byte(shipSchema), Saves: []FrozenSave{
		{Save: file("{\n\"hull\": 1\n}\n"), Expected: awkward},
		{Save: file("{\r\n\"hull\": 2\r\n}\r\n"), Expected: schema.Null()},
		{Save: formats.Save{{Name: "world.dat", Data: []byte("\x00\r\n\n")}, {Name: "maps/0.dat", Data: []byte("map")}}},
	}}
}

// newStore returns a store in the working folder, with the versions frozen in that order.
func newStore(t *testing.T, versions ...string) *Store {
	t.Chdir(t.TempDir())
	s := Open(filepath.Join("my game", "été"))
	for _, version := range versions {
		require.NoError(t, s.Freeze(snapshot(version)))
	}
	return s
}

func put(t *testing.T, s *Store, file, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(s.onDisk(file)), 0o755))
	require.NoError(t, os.WriteFile(s.onDisk(file), []byte(text), 0o644))
}

func get(t *testing.T, s *Store, file string) string {
	data, err := s.read(file)
	require.NoError(t, err)
	return string(data)
}

func replace(t *testing.T, s *Store, file, old, with string) {
	text := get(t, s, file)
	require.Contains(t, text, old)
	put(t, s, file, strings.ReplaceAll(text, old, with))
}

func version(t *testing.T, s *Store, name string) *Version {
	v, err := s.Version(name)
	require.NoError(t, err)
	return v
}

func edits(t *testing.T, s *Store) []Edit {
	found, err := s.Edits()
	require.NoError(t, err)
	return found
}

func assertAsFrozen(t *testing.T, s *Store, name string) {
	v, want := version(t, s, name), snapshot(name).Saves
	assert.True(t, v.Frozen)
	assert.NotNil(t, v.Schema.Root.Field("hull"))
	require.Len(t, v.Saves, len(want))
	for i, stored := range v.Saves {
		save, expected, err := s.Read(stored)
		require.NoError(t, err)
		assert.Equal(t, want[i].Save, save)
		assert.True(t, want[i].Expected.Equal(expected), "got %s", expected)
	}
	assert.Empty(t, edits(t, s))
}

func TestFreezeAndRead(t *testing.T) {
	s := newStore(t, "1")
	assertAsFrozen(t, s, "1")
	assert.Equal(t, "json", version(t, s, "1").Format)
	assert.Empty(t, version(t, s, "1").Ignored)
	assert.Equal(t, &Version{Label: "2"}, version(t, s, "2"))
	assert.ErrorIs(t, s.Freeze(snapshot("1")), errFrozen)

	embedded := OpenFS(os.DirFS(s.dir), "demo")
	assertAsFrozen(t, embedded, "1")
	assert.EqualError(t, embedded.Freeze(snapshot("2")), "demo is read-only")
}

func TestLabels(t *testing.T) {
	s := newStore(t, "beta", "alpha")
	for _, file := range []string{"1.10/schema.yaml", "1.9/saves/a", "findings/saves/a", "notes/a.txt", "README.md", ".old/schema.yaml"} {
		put(t, s, file, shipSchema)
	}
	require.NoError(t, os.CopyFS(s.onDisk("beta - Copy"), os.DirFS(s.onDisk("beta"))))
	labels, err := s.Labels()
	require.NoError(t, err)
	assert.Equal(t, []string{"1.9", "1.10", "beta", "alpha"}, labels)
	_, err = s.Version("beta - Copy")
	assert.ErrorContains(t, err, "copy only schema.yaml")
	assert.Error(t, s.Freeze(snapshot("BETA")))
}

func TestPlayersSaves(t *testing.T) {
	s := newStore(t, "1")
	saves := []string{"1/saves/Zoë's run/slot 1.999", "1/saves/frozen-lake.json", "1/saves/noextension"}
	for _, file := range append([]string{"1/misplaced.sav", "1/saves/.DS_Store", "1/saves/__MACOSX/a.sav", "1/saves/shot.png"}, saves...) {
		put(t, s, file, file)
	}
	v := version(t, s, "1")
	assert.Equal(t, []string{"1/misplaced.sav", "1/saves/.DS_Store", "1/saves/__MACOSX", "1/saves/shot.png"}, v.Ignored)
	require.Len(t, v.Saves, 6)
	for i, stored := range v.Saves[3:] {
		save, expected, err := s.Read(stored)
		require.NoError(t, err)
		assert.Equal(t, file(saves[i]), save)
		assert.False(t, expected.Exists())
	}
	assert.Empty(t, edits(t, s))
}

func TestLinkedFoldersAreFollowedOnce(t *testing.T) {
	s := newStore(t)
	put(t, s, "pile/a.sav", "a")
	put(t, s, "1/saves/b.sav", "b")
	_ = os.Symlink(s.onDisk("pile"), s.onDisk("1/saves/pile")) // Wine reports success, and makes none
	if _, err := os.Lstat(s.onDisk("1/saves/pile")); err != nil {
		t.Skip("this system does not allow links:", err)
	}
	require.NoError(t, os.Symlink(s.onDisk("1/saves"), s.onDisk("pile/back")))
	assert.Equal(t, []StoredSave{{Path: "1/saves/b.sav"}, {Path: "1/saves/pile/a.sav"}}, version(t, s, "1").Saves)
}

func TestEdits(t *testing.T) {
	s := newStore(t, "1", "2")
	saves := version(t, s, "1").Saves
	expected := strings.Replace(saves[1].Path, "saves", "expected", 1)
	replace(t, s, "1/schema.yaml", "min: 0", "min: 1")
	replace(t, s, saves[0].Path, "1", "9")
	replace(t, s, expected, "null", "0")
	require.NoError(t, s.remove(saves[2].Path+"/world.dat"))
	require.NoError(t, s.remove("2/frozen.json"))

	assert.Equal(t, []Edit{
		{"1", "1/schema.yaml", changed}, {"1", saves[0].Path, changed}, {"1", expected, changed},
		{"1", saves[2].Path + "/world.dat", deleted}, {"2", "2/frozen.json", deleted},
	}, edits(t, s))
	for _, stored := range saves[:2] {
		_, value, err := s.Read(stored)
		require.NoError(t, err)
		assert.False(t, value.Exists(), "an edited save has no expected value")
	}
	assert.ErrorContains(t, s.Freeze(snapshot("2")), "frozen.json was deleted")
}

func TestFingerprint(t *testing.T) {
	of := func(text string) string {
		sum, err := fingerprint("schema.yaml", []byte(text))
		require.NoError(t, err)
		return sum
	}
	// Users' histories hold this hash. If this fails, mend the code and not the test.
	assert.Equal(t, digest([]byte("{1:a[4:1.102:é~]1:b{}}")), of("a: [1.10, é, null]\nb: {}"))

	restyled := "\ufeff---\r\n# Ships\r\nroot: 'Ship'\r\n\r\ntypes: {Ship: {fields: {\"hull\": {type: int32, min: 0}, name: string}}} # all\r\n"
	assert.Equal(t, of(shipSchema), of(restyled))
	assert.NotEqual(t, of("{a: x, b: x}"), of("{b: x, a: x}"))
	assert.NotEqual(t, of("[ab, c]"), of("[a, bc]"))
}

func TestInterruptedFreezeRunsAgain(t *testing.T) {
	s := newStore(t)
	put(t, s, "1/saves/player.sav", "mine")
	first := snapshot("1")
	first.Saves[0].Save = file("written at another time")
	first.Saves[2].Save = formats.Save{{Name: "a"}, {Name: "a/b"}} // fails at the second file
	require.Error(t, s.Freeze(first))
	assert.Empty(t, edits(t, s))
	assert.Equal(t, []StoredSave{{Path: "1/saves/player.sav"}}, version(t, s, "1").Saves)

	require.NoError(t, s.Freeze(snapshot("1")))
	assert.Equal(t, "mine", get(t, s, "1/saves/player.sav"))
	require.NoError(t, s.remove("1/saves/player.sav"))
	assertAsFrozen(t, s, "1")
}

func TestFreezeKeepsUsersFiles(t *testing.T) {
	s := newStore(t)
	mine := "# mine\n" + shipSchema
	for _, file := range []string{".gitattributes", "1/schema.yaml", "2/schema.yaml"} {
		put(t, s, file, mine)
	}
	require.NoError(t, s.Freeze(Snapshot{Label: "1"}))
	require.NoError(t, s.Freeze(snapshot("2")))
	for _, file := range []string{".gitattributes", "1/schema.yaml", "2/schema.yaml.bak"} {
		assert.Equal(t, mine, get(t, s, file))
	}
	require.NoError(t, s.remove("1/schema.yaml"))
	assert.Equal(t, []Edit{{"1", "1/schema.yaml", deleted}}, edits(t, s))
}

func TestBadRecords(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{`"storeFormat": 1`, `"storeFormat": 2, "order": []`, "written by a newer compatcheck"},
		{`"storeFormat": 1,`, ``, `no "storeFormat"`},
		{`"order"`, `<<<<<<< HEAD`, "damaged"},
		{`"path": "saves/`, `"path": "../../`, `"../../frozen-001`},
		{`"path": "expected/`, `"path": "/`, `"/frozen-001`},
		{`"name": "maps/`, `"name": "..\\`, `"..\\0.dat" is not a safe name`},
	} {
		s := newStore(t, "1")
		replace(t, s, "1/frozen.json", c.old, c.with)
		_, err := s.Version("1")
		require.Error(t, err)
		assert.True(t, strings.HasPrefix(err.Error(), filepath.FromSlash("my game/été/1/frozen.json")+": "+c.want), err.Error())
	}
}

func TestNothingLeavesTheFolder(t *testing.T) {
	s := newStore(t)
	escaping := formats.Save{{Name: "a"}, {Name: "../../../../b"}}
	assert.Error(t, s.Freeze(snapshot("../1")))
	assert.Error(t, s.Freeze(Snapshot{Label: "1", Saves: []FrozenSave{{Save: escaping}}}))
	for _, c := range []Case{{ID: "../a", Save: file("")}, {ID: "a", Version: "../1", Save: file("")}, {ID: "a", Save: escaping}} {
		_, err := s.Keep(c)
		assert.Error(t, err)
	}
	assert.NoDirExists(t, "my game")

	put(t, s, "../outside", "")
	_, _, err := s.Read(StoredSave{Path: "../outside"})
	assert.Error(t, err)
	_, err = s.Version("..")
	assert.Error(t, err)
	input, err := s.Keep(Case{ID: "a", Extension: "/../../x", Save: file("")})
	require.NoError(t, err)
	assert.Equal(t, s.onDisk("findings/a/input.sav"), input)
}

var leak = Case{
	ID: "3f9a1c", Rule: "roundtrip/leak", Version: "1", Path: "/hull", Message: "It leaks.", Check: "leak", Extension: ".json",
	Save: file("{\n}\n"), Before: file("[\r\n]"), Value: awkward, BeforeValue: schema.Bool(true),
}

func assertOnlyCase(t *testing.T, s *Store, want Case) {
	cases, err := s.Cases()
	require.NoError(t, err)
	require.Len(t, cases, 1)
	got := cases[0]
	assert.True(t, want.Value.Equal(got.Value) && want.BeforeValue.Equal(got.BeforeValue))
	got.Value, got.BeforeValue = want.Value, want.BeforeValue
	assert.Equal(t, want, got)
}

func keep(t *testing.T, s *Store, c Case) string {
	input, err := s.Keep(c)
	require.NoError(t, err)
	return input
}

func TestKeep(t *testing.T) {
	s := newStore(t)
	input := keep(t, s, leak)
	assert.Equal(t, s.onDisk("findings/3f9a1c/input.json"), input)
	put(t, s, "findings/.DS_Store", "")
	assertOnlyCase(t, s, leak)

	past := time.Unix(1e9, 0)
	require.NoError(t, os.Chtimes(input, past, past))
	keep(t, s, leak)
	info, err := os.Stat(input)
	require.NoError(t, err)
	assert.True(t, info.ModTime().Equal(past), "an identical case is not written again")

	smaller := Case{ID: leak.ID, Extension: ".sav", Save: file("{}")}
	keep(t, s, smaller)
	assertOnlyCase(t, s, smaller)
	assert.NoFileExists(t, input)
}

func TestUnreadableCasesLeaveTheRest(t *testing.T) {
	s := newStore(t)
	for _, id := range []string{"a", "b", "c"} {
		keep(t, s, Case{ID: id, Save: file(id)})
	}
	replace(t, s, "findings/a/finding.json", `"storeFormat": 1`, `"storeFormat": 2`)
	require.NoError(t, s.remove("findings/b/input.sav"))
	cases, err := s.Cases()
	assert.Len(t, cases, 1)
	assert.ErrorIs(t, err, errNewerFormat)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = s.Keep(Case{ID: "a", Save: file("a")})
	assert.ErrorIs(t, err, errNewerFormat)
}
