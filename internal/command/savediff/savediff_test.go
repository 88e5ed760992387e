package savediff_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/command/savediff"
)

func write(t *testing.T, name, content string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
	require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
	return name
}

// diff returns the findings as "severity rule path", and checks that OK follows from them.
func diff(t *testing.T, oldPath, newPath string) []string {
	t.Helper()
	result, err := savediff.Options{}.Diff(oldPath, newPath)
	require.NoError(t, err)
	var lines []string
	ok := true
	for _, f := range result.Findings {
		lines, ok = append(lines, string(f.Severity)+" "+string(f.Rule)+" "+f.Path), ok && f.Severity != "error"
	}
	require.Equal(t, ok, result.OK)
	return lines
}

func TestTwoSaves(t *testing.T) {
	for _, c := range []struct {
		name, old, now string
		want           []string
	}{
		{"progress", `{"gold": 1.5, "pet": null, "items": {"axe": 1}, "log": []}`, `{"gold": 2, "pet": {"age": 1}, "items": {"bow": 2}, "log": ["x"]}`, nil},
		{"progress in one version", `{"version": 1, "gold": 1, "pet": "cat"}`, `{"version": 1, "gold": 2}`, []string{"note schema/field-unseen /pet"}},
		{"gone", `{"gold": 1, "title": "Sir"}`, `{"gold": 2}`, []string{"error schema/field-removed /title"}},
		{"retyped", `{"seed": 1}`, `{"seed": "1"}`, []string{"error schema/type-changed /seed"}},
		{"added", `{"a": 1}`, `{"a": 1, "b": 2}`, []string{"warning schema/no-default /b"}},
		{"many added", `{"p": {"a": 1}}`, `{"p": {"a": 1, "b": "", "c": 1, "d": 1, "e": 1}}`, []string{"warning schema/no-default /p"}},
		{
			"renamed, and changed inside",
			`{"hero": {"name": "a", "hp": 1, "xp": 2}}`, `{"hero_data": {"name": "a", "hp": "1", "xp": 2}}`,
			[]string{"error schema/field-removed /hero", "error schema/type-changed /hero_data/hp"},
		},
		{
			"renamed inside a renamed record",
			`[{"type": "version", "value": 1}, {"type": "my-pet", "value": {"maxHp": 1}}]`, `[{"type": "version", "value": 2}, {"type": "my_pet", "value": {"max_hp": 1}}]`,
			[]string{"warning schema/member-replaced /*", "error schema/field-removed /type=my_pet/value/maxHp"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			assert.ElementsMatch(t, c.want, diff(t, write(t, "a.json", c.old), write(t, "b.json", c.now)))
			assert.Empty(t, diff(t, "a.json", "a.json"))
		})
	}
}

func TestFoldersShowWhatIsOptional(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "old/a", `{"gold": 1, "name": "a", "pet": "cat"}`)
	write(t, "old/b", `{"gold": 2, "name": "b"}`)
	write(t, "new/a", `{"gold": 3, "name": "c"}`)
	write(t, "new/README.md", "hello")
	cut := write(t, filepath.Join("new", "b"), `{"gold": `)
	assert.Equal(t, []string{"note schema/field-unseen /pet", "note schema/file-skipped " + cut}, diff(t, "old", "new"))
}

const (
	first  = "root: {fields: {hp: {type: int32, max: 100}, bag: 'map<string,uint8>', metal: {enum: [iron, tin]}}}"
	second = "root: {fields: {health: {type: int32, max: 100, was: hp}, bag: 'map<string,uint8>', metal: {enum: [iron, tin]}}}"
	third  = "root: {fields: {life: {type: int32, max: 100, was: health}, bag: 'map<string,uint8>', metal: {enum: [iron, tin]}}}"
)

func TestSchemas(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "compatcheck.yaml", "versions: [1, 2, 3]")
	write(t, "compat/1/schema.yaml", first)
	write(t, "compat/2/schema.yaml", second)
	write(t, "compat/3/schema.yaml", third)

	assert.Equal(t, []string{"warning schema/renamed /health"}, diff(t, "compat/1/schema.yaml", write(t, "new.yml", second)))
	assert.Equal(t, []string{"warning schema/renamed /health", "warning schema/renamed /life"}, diff(t, "compat/1", "compat/3"))
	assert.Equal(t, []string{"error schema/field-removed /health"}, diff(t, "compat/2", "compat/1"))
	assert.Empty(t, diff(t, "compat/2", "compat/2"))
}

func TestSchemaAgainstSaves(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "1.yaml", first)
	write(t, "2.yaml", second)
	old := write(t, "old.json", `{"hp": 5, "bag": {"axe": 1}, "metal": "tin"}`)
	current := write(t, "current.json", `{"health": 5, "bag": {}, "metal": "iron"}`)

	assert.Empty(t, diff(t, old, "1.yaml"))
	assert.Empty(t, diff(t, "1.yaml", old))
	assert.Empty(t, diff(t, current, "2.yaml"))
	assert.Equal(t, []string{"warning schema/renamed /health"}, diff(t, old, "2.yaml"))
	assert.Contains(t, diff(t, "1.yaml", current), "error schema/field-removed /hp")
	assert.ElementsMatch(t,
		[]string{"error schema/type-narrowed /hp", "error schema/type-changed /bag", "error schema/member-removed /metal", "error schema/field-removed /pet"},
		diff(t, write(t, "odd.json", `{"hp": 500, "bag": [1], "metal": "gold", "pet": "cat"}`), "1.yaml"))
}

func TestVersionsThatInitWrote(t *testing.T) {
	t.Chdir(t.TempDir())
	paths := []string{write(t, "a", `{"version": 1, "w": {"$type": "A.Bow"}}`), write(t, "b", `{"version": 2, "w": {"$type": "B.Bow"}}`)}
	_, err := adopt.Init(t.Context(), adopt.Options{Dir: ".", Paths: paths})
	require.NoError(t, err)
	assert.Equal(t, []string{"warning schema/member-replaced /w"}, diff(t, "compat/1", "compat/2"))
}

func TestWhatCannotBeCompared(t *testing.T) {
	t.Chdir(t.TempDir())
	good := write(t, "good.json", `{"a": 1}`)
	for path, want := range map[string]string{
		write(t, "a.sav", "\x00\xff\x01"):  "a.sav: the format is opaque",
		write(t, "cut.json", `{"a": `):     "cut.json: cannot be read as json",
		write(t, "bad.yaml", "root: Nope"): "bad.yaml:1",
		"missing":                          "missing: ",
	} {
		_, err := savediff.Options{}.Diff(good, path)
		assert.ErrorContains(t, err, want)
	}
}

func TestRealSavesOfOneGameAreCompatible(t *testing.T) {
	shared := filepath.Join("..", "..", "..", "..", "shared", "saves", "json")
	characters, _ := filepath.Glob(filepath.Join(shared, "*Kingmaker*", "*.json"))
	series, _ := filepath.Glob(filepath.Join(shared, "*turbofat", "*.json"))
	if len(characters) < 2 || len(series) < 7 {
		t.Skip("there are no real saves in ../shared beside the repository")
	}
	pairs := [][]string{characters, {characters[1], characters[0]}}
	for i := range 5 {
		pairs = append(pairs, series[i:i+2])
	}
	for _, pair := range pairs {
		result, err := savediff.Options{}.Diff(pair[0], pair[1])
		require.NoError(t, err)
		assert.True(t, result.OK, pair)
		assert.NotEmpty(t, result.Findings, pair)
	}
}

func TestOneChangeAmongVeryManyValuesShows(t *testing.T) {
	const usual = `"unit%d":{"hp":3,"row":[1,"a"],"bag":{"12":1},"pos":{"x":1,"y":2}}`
	entries := make([]string, 9000)
	for i := range entries {
		entries[i] = fmt.Sprintf(usual, i)
	}
	save := func(version int) string {
		text := fmt.Sprintf(`{"version":%d,"units":{%s}}`, version, strings.Join(entries, ","))
		return write(t, filepath.Join(t.TempDir(), "save.json"), text)
	}
	old, original := save(1), entries[7777]
	for _, change := range []struct{ old, now, path string }{
		{`"hp":3`, `"hp":3,"mana":1`, "/units/*/mana"},
		{`"y":2`, `"y":"2"`, "/units/*/pos/y"},
		{`[1,"a"]`, `[1,"b"]`, "/units/*/row"},
		{`"12"`, `"13"`, "/units/*/bag"},
		{`"unit7777"`, `"unit"`, `only now: \"unit\"`},
	} {
		entries[7777] = strings.Replace(original, change.old, change.now, 1)
		result, err := savediff.Options{}.Diff(old, save(2))
		require.NoError(t, err)
		shown, err := json.Marshal(result)
		require.NoError(t, err)
		assert.Contains(t, string(shown), change.path)
	}
}
