package adopt_test

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/schema"
)

type files map[string]string

// within makes a working folder that holds the files.
func within(t *testing.T, contents files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range contents {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
	}
}

func tree(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		found[name] = ""
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join(dir, name))
			found[name] = string(data)
			return err
		}
		return err
	}))
	return found
}

type project struct {
	*adopt.Result
	config  *config.Config
	history schema.History
	text    string
}

// initIn runs Init and reads back all that it wrote, as check would.
func initIn(t *testing.T, options adopt.Options) project {
	t.Helper()
	result, err := adopt.Init(t.Context(), options)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, result.WriteText(&text))
	p := project{Result: result, text: text.String()}
	p.config, err = config.Load(filepath.Join(options.Dir, config.FileName))
	require.NoError(t, err)
	store := corpus.Open(p.config.History)
	for i, label := range p.config.Versions {
		version, err := store.Version(label)
		require.NoError(t, err)
		require.Len(t, version.Saves, result.Versions[i].Saves)
		p.history = append(p.history, schema.Version{Label: label, Schema: version.Schema})
		var graphs []schema.Value
		for _, stored := range version.Saves {
			save, _, err := store.Read(stored)
			require.NoError(t, err)
			if version.Schema != nil {
				value, err := decode(p, save, version.Schema)
				require.NoError(t, err)
				require.NoError(t, version.Schema.Validate(value), stored.Path)
				require.Empty(t, version.Schema.Compare(value, value), stored.Path)
				if unity.HasIDs(value) {
					graphs = append(graphs, value)
				}
			}
		}
		requireGenerates(t, version.Schema, graphs...)
	}
	return p
}

func decode(p project, save formats.Save, s *schema.Schema) (schema.Value, error) {
	if !save.IsFolder() {
		return formats.Detect(save.Data()).Decode(save.Data(), nil)
	}
	format, err := formats.Parse(p.Format)
	if err != nil {
		return schema.Value{}, err
	}
	return formats.DecodeSave(format, save, s.Root)
}

func requireGenerates(t *testing.T, s *schema.Schema, from ...schema.Value) {
	t.Helper()
	if s == nil {
		return
	}
	cases, err := generators.New(s, generators.Options{From: from}).Cases(1)
	require.NoError(t, err)
	for index := range 3 {
		value, err := cases.At(index)
		require.NoError(t, err)
		require.NoError(t, s.Validate(value))
	}
}

func initFrom(t *testing.T, paths ...string) project {
	t.Helper()
	return initIn(t, adopt.Options{Dir: t.TempDir(), Paths: paths})
}

func TestAPathIsAVersion(t *testing.T) {
	within(t, files{"old/a.json": `{"version": 1, "hp": 7}`, "old/b.json": `{"version": 1, "hp": 9}`, "new.sav": `{"version": 2, "health": 7}`})
	p := initIn(t, adopt.Options{Dir: ".", Paths: []string{"old", "new.sav"}})
	assert.Equal(t, []any{"json", "/version", []string{"1", "2"}}, []any{p.config.Format, p.config.Stamp, p.config.Versions})
	assert.Empty(t, p.config.Target.Resave)
	assert.Equal(t, `{"version": 2, "health": 7}`, tree(t, "compat")["2/saves/new.sav"])
	assert.Contains(t, p.text, `field "hp" is now "health"  (was: hp)`)
	assert.Contains(t, p.text, "compatcheck check")
}

func TestOneFolderIsSortedByStamp(t *testing.T) {
	for _, stamps := range [][]string{
		{"2", "9", "10"},
		{"1.25", "1.5"},
		{`"1.9.0"`, `"1.10"`, `"1.10.1"`, `"2.0-beta2"`, `"2.0-rc1"`, `"2.0"`},
		{`"15d2"`, `"163e"`, `"1b3c"`, `"2743"`},
		{`"007"`, `"1e3"`},
		{`"build 9"`, `"build 10"`},
	} {
		contents, want := files{"saves/zz.json": `{"hp": 1}`}, []string{"unstamped"}
		for i, stamp := range stamps {
			contents["saves/"+string(rune('z'-i))+".json"] = `{"version": ` + stamp + `, "hp": 1}`
			want = append(want, strings.Trim(stamp, `"`))
		}
		within(t, contents)
		assert.Equal(t, want, initFrom(t, "saves").config.Versions)
	}
}

func TestStampsNeverLeaveTheHistory(t *testing.T) {
	contents := files{}
	stamps := []string{"../../up1", `..\\1`, "/etc/1", "COM1", "A1", "a1", ".1", "1.bak", "1\\u0000\\n", strings.Repeat("é1", 20)}
	for i, stamp := range append(stamps, "findings", "..", "") {
		contents["saves/"+string(rune('a'+i))] = `{"version": "` + stamp + `", "hp": 1}`
	}
	within(t, contents)
	p := initIn(t, adopt.Options{Dir: "a/b", Paths: []string{"saves"}})
	assert.Len(t, p.config.Versions, len(contents))
	for name := range tree(t, ".") {
		assert.Regexp(t, `^(\.|a|a/b|saves.*|a/b/compatcheck\.yaml|a/b/compat(/[^/]+(/schema\.yaml|/saves(/.)?)?)?)$`, name)
	}
}

func TestSavesAsPeopleKeepThem(t *testing.T) {
	const save = "{\r\n\"version\": 1,\r\n\"name\": \"Zoë\"}\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(save)
	require.NoError(t, err)
	within(t, files{
		"Mes parties/é 1.dat": "\ufeff" + save, "Mes parties/slot 2/save": utf16, "Mes parties/slot 3/save": save,
		"Mes parties/.DS_Store": "\x00", "Mes parties/cut.json": `{"version": 1, "na`, "Mes parties/empty.json": "",
		"Mes parties/todo.txt": "buy milk", "Mes parties/settings.json": `{"volume": 3}`,
	})
	p := initFrom(t, "Mes parties")
	assert.Equal(t, []adopt.Version{{Label: "1", Schema: "compat/1/schema.yaml", Saves: 3}}, p.Versions)
	for _, skipped := range []string{".DS_Store: not a save", "cut.json: cannot be read as json", "empty.json: the file is empty", "todo.txt: not in", "settings.json: its keys"} {
		assert.Contains(t, p.text, skipped)
	}
}

func TestWrappedAndOpaqueSaves(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(`{"hp": 1}`))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	within(t, files{"a.bak": packed.String(), "1.0/a.sav": "\x01\xff\x02", "1.0/options.json": `{"volume": 1}`, "1.0/b.sav": "\x01\xff\x03"})

	assert.Equal(t, "gzip+json", initFrom(t, "a.bak").config.Format)
	opaque := initFrom(t, "1.0")
	assert.Equal(t, "opaque", opaque.config.Format)
	assert.Equal(t, []adopt.Version{{Label: "1.0", Saves: 2}}, opaque.Versions)
}

func TestStampsThatDoNotMatchThePaths(t *testing.T) {
	const one, two = `{"version": 1, "hp": 1}`, `{"version": 2, "hp": 1}`
	within(t, files{"old/a": one, "new/a": one, "new/b": two, "new/c": two, "again/a": one})

	mixed := initFrom(t, "old", "new")
	assert.Equal(t, []int{2, 2}, []int{mixed.Versions[0].Saves, mixed.Versions[1].Saves})
	assert.Contains(t, mixed.text, "2 different stamps")

	twins := initFrom(t, "old", "again")
	assert.Equal(t, []string{"old", "again"}, twins.config.Versions)
	assert.Contains(t, twins.text, "the same stamp")

	assert.Contains(t, initFrom(t, "new/b", "old").text, "The oldest must be first")
}

func TestWithNoSaves(t *testing.T) {
	starter := initFrom(t)
	assert.NotNil(t, starter.history[0].Schema)

	command := []string{"python3", "my game.py", "--level=1", "no", "{in}", "{out}"}
	assert.Equal(t, command, initIn(t, adopt.Options{Dir: t.TempDir(), Resave: command}).config.Target.Resave)
}

func TestAFailureChangesNothing(t *testing.T) {
	const save = `{"version": 1}`
	for want, c := range map[string]struct {
		files   files
		options adopt.Options
	}{
		"compatcheck.yaml already exists": {files: files{"a": save, "compatcheck.yaml": "mine"}},
		"1 already exists":                {files: files{"a": save, "compat/1/notes": "mine"}},
		"compat is a file":                {files: files{"a": save, "compat": "mine"}},
		"a: cannot be read as json":       {files: files{"a": `{"ids": {7: 1,}}`}},
		"a: no saves in this folder":      {files: files{"a/README.md": "hello"}},
		"a: ":                             {},
		"no save has":                     {files{"a": save}, adopt.Options{Stamp: "/v"}},
		"not a JSON pointer":              {files{"a": save}, adopt.Options{Stamp: "version"}},
		"jsno":                            {files{"a": save}, adopt.Options{Format: "jsno"}},
		`resave has no "{out}"`:           {files{"a": save}, adopt.Options{Resave: []string{"game", "{in}"}}},
	} {
		within(t, c.files)
		before := tree(t, ".")
		c.options.Dir, c.options.Paths = ".", []string{"a"}
		_, err := adopt.Init(t.Context(), c.options)
		require.ErrorContains(t, err, want)
		assert.Equal(t, before, tree(t, "."), want)
	}
}

func realSaves(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("..", "..", "..", "..", "shared", "saves", "json", pattern))
	require.NoError(t, err)
	if len(paths) == 0 {
		t.Skip("there are no real saves in ../shared beside the repository")
	}
	return paths
}

func TestTurboFat(t *testing.T) {
	p := initFrom(t, realSaves(t, "*turbofat")...)
	assert.Equal(t, []string{"15d2", "163e", "19c5", "1b3c", "2743", "36c3", "49eb"}, p.config.Versions)
	assert.Equal(t, "/type=version/value", p.config.Stamp)
	assert.Equal(t, []string{"type", "key"}, p.history[6].Schema.Root.ItemKey)
	assert.Len(t, p.Renames, 2)

	changes, err := p.history.Changes()
	require.NoError(t, err)
	breaking := slices.DeleteFunc(changes, func(c schema.Change) bool { return c.Level != schema.Breaking })
	require.Len(t, breaking, 1, "only the rename that waits for the user")
	assert.True(t, strings.HasSuffix(breaking[0].Path, p.Renames[1].From))
	assert.Equal(t, "36c3", breaking[0].Version, "the step into the trimmed 36c3 file removes nothing")
}

func TestDaggerfallTakesItsDependencies(t *testing.T) {
	text := initFrom(t, realSaves(t, "*Daggerfall*")...).history[0].Schema.Marshal()
	s, err := schema.Parse("schema.yaml", []byte(strings.NewReplacer(
		"currentUID: {", `currentUID: {min: 'highest("/**/uid") + 1', `,
		"currentHealth: {", "currentHealth: {max: self.maxHealth, ",
		"equipTable: {type: list<int64>", "equipTable: {type: list<ref<Item>>, in: items, none: 0",
	).Replace(regexp.MustCompile(`(equipTable: .*), items: .*`).ReplaceAllString(string(text), "$1}"))))
	require.NoError(t, err)
	cases, err := generators.New(s, generators.Options{}).Cases(1)
	require.NoError(t, err)
	save, err := cases.At(0)
	require.NoError(t, err)
	require.NoError(t, s.Validate(save))
	assert.Len(t, save.At("/playerData/playerEntity/wagonItems").Items(), 82, "there are ids enough for every list")
	assert.Error(t, s.Validate(save.WithAt("/currentUID", schema.Int(1))))
	assert.Error(t, s.Validate(save.WithAt("/playerData/playerEntity/equipTable/0", save.At("/playerData/playerEntity/wagonItems/0/uid"))))
}

func TestEveryRealSave(t *testing.T) {
	for _, path := range append(realSaves(t, "*/*"), realSaves(t, "*Kingmaker*")...) {
		assert.NotNil(t, initFrom(t, path).history[0].Schema, path)
	}
}
