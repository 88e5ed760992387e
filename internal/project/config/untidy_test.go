package config

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKindsTakeTheTopLevelAsDefaults(t *testing.T) {
	dir := inNewFolder(t)
	const text = `history: old
stamp: {world: /v, pets: /pets/*/v}
versions: [1]
severity: {hostile/*: off}
kinds:
  world: {versions: [1, 2, {version: 1.10, parent: 1}, 3], severity: {forward/lost: warning}}
  profile: {stamp: /version, history: mine}
`
	c, err := load(t, text)
	require.NoError(t, err)
	world, profile := c.Kinds()[0], c.Kinds()[1]
	assert.Equal(t, []any{"world", []string{"/v", "/pets/*/v"}, filepath.Join(dir, "old", "world"), map[string]string{"1.10": "1"}},
		[]any{world.Kind, world.Stamps(), world.History, world.Parents})
	assert.Equal(t, Severities{"hostile/*": Off, "forward/lost": "warning"}, world.Severity)
	assert.Equal(t, []any{[]string{"1"}, []string{"/version"}, filepath.Join(dir, "mine"), Severities{"hostile/*": Off}},
		[]any{profile.Versions, profile.Stamps(), profile.History, profile.Severity})

	versions, err := VersionsIn(FileName, []byte(text), "world")
	require.NoError(t, err)
	assert.Equal(t, []string{"1", "2", "1.10", "3"}, versions)
}

func TestMistakesInAnUntidyGame(t *testing.T) {
	inNewFolder(t)
	for text, want := range map[string]string{
		"stamp: [/v, version]":                                     "write it like /version",
		"stamp: [/v, /v]":                                          "listed twice",
		"format: custom":                                           "needs both decode and encode",
		"format: {decode: [x, '{in}']}":                            `decode has no "{out}"`,
		"format: {decod: [x]}":                                     `did you mean "decode"`,
		"content: [items]":                                         "must name each catalogue",
		"content: {items: {at: /*}}":                               "either file or command",
		"content: {items: {file: a, alias: {}}}":                   `did you mean "aliases"`,
		"content: {i: {file: a, aliases: {a: b}, retired: [a]}}":   "listed twice",
		"content: {i: {file: a, aliases: {a: }}}":                  "goes under retired",
		"content: {i: {file: a, fields: [g], retired: [{gg: 1}]}}": `unknown key "gg"`,
		"tidy: [{path: /a}]":                                       "needs becomes, drop",
		"tidy: [{path: /a, become: 1}]":                            `did you mean "becomes"`,
		"tidy: [{path: /a, becomes: min(value, 3)}]":               "comma in quotes",
		"tidy: [{path: /a, within: 0}]":                            "above 0",
		"severity: {forward/defualt: off}":                         `did you mean "forward/default"`,
		"severity: {hostile: off}":                                 `did you mean "hostile/*"`,
		"severity: {forward/lost: warn}":                           "warning",
		"kinds: {a: {verions: [1]}}":                               `in the kind a; did you mean "versions"`,
		"kinds: {a/b: {}}":                                         "cannot name a kind",
		"kinds: {a: {}, A: {}}":                                    "share a history",
		"kinds: {a: {versions: [1, {version: 2, parent: 3}, 3]}}":  "not listed before it",
		"kinds: {a: {versions: [1, 2, {version: 3, parent: 1}]}}":  "the current one",
	} {
		_, err := load(t, "versions: [1]\n"+text)
		require.ErrorContains(t, err, want, text)
		assert.ErrorContains(t, err, FileName+":2: ", text)
	}
}

func TestWaiversSelectByKey(t *testing.T) {
	const path, place = "/type=level/value/*/loot/*", "/type=level,key=rank_7k/value/*/loot/gold"
	for pattern, want := range map[string]bool{
		path: true, place: true, "/key=rank_*,type=level/value/3/loot/g*d": true, "/type=level/**/gold": true, "/**": true,
		"/key=rank_1k/**": false, "/type=*7k/**": false, "/**/loot/wood": false, "/**/loot/7": false, "/*/value/x/loot/gold": false,
	} {
		assert.Equal(t, want, Waiver{Rule: "a/b", Path: pattern}.CoversAt("a/b", "1", path, place), pattern)
	}
}
