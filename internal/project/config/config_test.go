package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const complete = `format: gzip+json
stamp: /version
versions: [010, 1.10, 15d2, "2", 1e3, null]
oldest: 1.10
history: old saves\été
target:
  resave: [python3, game.py, "--in={in}", "{out}", 007]
  refusal: [3, 65]
  timeout: 1500ms
limits:
  size: 4_194_304
  depth: 256
waivers:
  - {rule: forward/lost, version: 1.10, path: /player/title, reason: Titles were retired.}
`

func inNewFolder(t *testing.T) string {
	dir := t.TempDir()
	t.Chdir(dir)
	return dir
}

func load(t *testing.T, text string) (*Config, error) {
	require.NoError(t, os.WriteFile(FileName, []byte(text), 0o644))
	return Load(FileName)
}

func TestAnOldBuildWithNoValueIsLeftOut(t *testing.T) {
	inNewFolder(t)
	got, err := load(t, "versions:\n- version: 1\n  resave:\n- 2\n")
	require.NoError(t, err)
	assert.Empty(t, got.OldBuilds)
}

func TestLoad(t *testing.T) {
	dir := inNewFolder(t)
	want := &Config{
		Path: filepath.Join(dir, FileName), Dir: dir, History: filepath.Join(dir, "old saves", "été"),
		Format: "gzip+json", Stamp: "/version", Versions: []string{"010", "1.10", "15d2", "2", "1e3", "null"}, Oldest: "1.10",
		Target:  Target{Resave: []string{"python3", "game.py", "--in={in}", "{out}", "007"}, Refusal: []int{3, 65}, Timeout: 1500 * time.Millisecond},
		Limits:  Limits{Size: 4194304, Depth: 256},
		Waivers: []Waiver{{"forward/lost", "1.10", "/player/title", "Titles were retired.", "compatcheck.yaml:14", false}},
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(complete)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"plain": complete, "BOM": "\ufeff" + complete, "CRLF": strings.ReplaceAll(complete, "\n", "\r\n"), "UTF-16": utf16,
	} {
		got, err := load(t, text)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestDefaults(t *testing.T) {
	dir := inNewFolder(t)
	got, err := load(t, "target: {go: ./save}\nwaivers:\n")
	require.NoError(t, err)
	assert.Equal(t, Target{Go: "./save", Refusal: []int{65}, Timeout: 5 * time.Second}, got.Target)
	assert.Equal(t, filepath.Join(dir, "compat"), got.History)
	assert.Empty(t, got.Versions)
}

func TestMistakes(t *testing.T) {
	inNewFolder(t)
	const v = "versions: [1, 2]\n"
	const target = v + "target:\n  go: ./save\n"
	for text, want := range map[string]string{
		"":                       `1: the file is empty`,
		"- 1":                    `1: the configuration must be a mapping`,
		"format: json":           `1: versions is missing`,
		"verions: [1]":           `1: unknown key "verions" in the configuration; did you mean "versions"?`,
		"versions: []":           `1: versions is empty`,
		"versions: 1, 2":         `1: versions must be a list`,
		"versions:\n- 1\n- '1'":  `3: version "1" is listed twice`,
		"versions:\n- 1\n-\n- 2": `3: versions has an empty item`,
		v + "stamp: /a\u00a0":    `2: stamp "/a\u00a0" starts or ends with a space`,
		"versions: [1a, 1A]":     `1: versions "1a" and "1A" differ only by case`,
		"versions: [../1]":       `1: "../1" cannot be a version's label`,
		"versions: [findings]":   `1: "findings" cannot be a version's label`,

		v + v:                       `2: not valid YAML`,
		v + "oldest: 1.0":           `2: oldest is "1.0", which is not among the versions: 1, 2`,
		v + "format: jsno":          `2: unknown format "jsno"; did you mean "json"?`,
		v + "stamp: meta.version":   `2: stamp "meta.version" is not a JSON pointer; write it like /meta/version`,
		v + "stamp: /a~b":           `2: stamp "/a~b" is not a JSON pointer; write ~ in a key as ~0`,
		v + "history: ''":           `2: history is empty`,
		v + "limits: {size: 4MB}":   `2: size must be a whole number of bytes above 0, not "4MB"`,
		v + "limits: {dept: 4}":     `2: unknown key "dept" in limits; did you mean "depth"?`,
		v + "target: {timeout: 1s}": `2: target needs resave`,
		v + "target: {serve: x y}":  `2: serve must be a list of arguments`,
		v + "target: {go: -x}":      `2: go must name a package`,
		v + "target:\nresave: [x]":  `3: resave belongs under target; indent it`,

		v + "target:\n  resave: game {in} {out}":                 `3: resave must be a list of arguments`,
		v + "target:\n  resave: ['game {in} {out}']":             `3: resave has the whole command as one item`,
		v + "target:\n  resave: []":                              `3: resave must start with a program`,
		v + "target:\n  resave: [game, '{in}']":                  `3: resave has no "{out}"`,
		v + "target:\n  resave: [game, {in}, {out}]":             `3: put {in} in quotes`,
		v + "target:\n  resave:\n  - game\n  - {in}":             `5: put {in} in quotes`,
		v + "target:\n  resave: [game, -i={in}, -o={out}]":       `3: not valid YAML`,
		target + "  resave: [game, '{in}', '{out}']":             `3: target has both resave and go`,
		target + "  timeout: 5":                                  `4: timeout must be a time above 0 with its unit, such as 5s, 500ms or 2m, not "5"`,
		target + "  timeout: -1s":                                `4: timeout must be a time above 0`,
		target + "  refusal: [65, 0]":                            `4: refusal cannot include 0`,
		target + "  recovered: [65]":                             `3: recovered and canary are for a command`,
		target + "  memory: 512":                                 `4: memory must be a size of 16MB or more`,
		target + "  canary: {names: [Canary]}":                   `4: canary needs names and prints`,
		target + "  canary: {names: [A.Canary], prints: Canary}": `4: the canary's prints, "Canary", is part of its name`,
		target + "  refusal: [one]":                              `4: refusal must list exit codes`,
		v + "waivers: {rule: a/b}":                               `2: waivers must be a list`,
		v + "waivers:\n- reason: Why.":                           `3: a waiver needs a rule`,
		v + "waivers:\n- rule: forward/lost\n  reason: ' '":      `3: a waiver needs a reason`,
		v + "waivers:\n- {rule: lost, reason: Why.}":             `3: rule "lost" must be family/name`,
		v + "waivers:\n- {rule: a/b, path: a.b}":                 `3: path "a.b" is not a JSON pointer; write it like /a/b`,
		v + "waivers:\n- {rule: a/b, path: ''}":                  `3: path is empty`,
		v + "waivers:\n- {rule: a/b, reason: One, two.}":         `3: unknown key "two." in a waiver; put text that has a comma in quotes`,
	} {
		_, err := load(t, text)
		assert.ErrorContains(t, err, "compatcheck.yaml:"+want, text)
	}
}

func TestFind(t *testing.T) {
	dir := inNewFolder(t)
	below := filepath.Join(dir, "a b", "é")
	require.NoError(t, os.MkdirAll(below, 0o755))
	_, err := Find(below)
	require.ErrorIs(t, err, ErrNotFound)
	_, err = Load(dir)
	require.ErrorIs(t, err, ErrNotFound)

	require.NoError(t, os.WriteFile("compatcheck.yml", []byte("versions: [1]"), 0o644))
	path, err := Find(below)
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(dir, "compatcheck.yml"), path)
	c, err := Load(".")
	require.NoError(t, err)
	assert.Equal(t, path, c.Path)

	require.NoError(t, os.WriteFile(FileName, nil, 0o644))
	_, err = Find(below)
	assert.ErrorContains(t, err, "keep one")
}

func TestWaiverCovers(t *testing.T) {
	for _, c := range []struct {
		waiver Waiver
		path   string
		want   bool
	}{
		{Waiver{Rule: "forward/lost"}, "/a", true},
		{Waiver{Rule: "forward/*", Version: "1"}, "/a", true},
		{Waiver{Rule: "forward/changed"}, "/a", false},
		{Waiver{Rule: "schema/*"}, "/a", false},
		{Waiver{Rule: "forward/lost", Version: "1.0"}, "/a", false},
	} {
		assert.Equal(t, c.want, c.waiver.CoversAt("forward/lost", "1", c.path, ""), "%+v", c)
	}
}

func TestWaiverPaths(t *testing.T) {
	for pattern, paths := range map[string]map[string]bool{
		"/player/title": {"/player/title": true, "/player": false, "/player/title/x": false, "/player/titles": false, "": false},
		"/chests/0/x":   {"/chests/*/x": true, "/chests/0/x": true, "/chests/1/x": false, "/chests/*/y": false},
		"/*/x":          {"/a/x": true, "/x": false, "/a/b/x": false},
		"/**/x":         {"/x": true, "/a/*/b/x": true, "/a/x/y": false},
		"/player/**":    {"/player": true, "/player/a/b": true, "/world": false},
		"/":             {"": true, "/": true, "/a": false},
	} {
		for path, want := range paths {
			assert.Equal(t, want, Waiver{Rule: "a/b", Path: pattern}.CoversAt("a/b", "1", path, ""), "%s against %s", pattern, path)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(complete)
	f.Add("a: &a [*a]\n<<: 1\n? [x]\n: !!str")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), FileName)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		if _, err := Load(path); err != nil {
			assert.ErrorContains(t, err, FileName)
		}
	})
}
