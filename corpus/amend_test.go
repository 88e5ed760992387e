package corpus

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

func TestAmend(t *testing.T) {
	s := newStore(t, "1")
	commitAll(t)
	withFuel := shipSchema + "      fuel: int32\n"
	require.ErrorContains(t, s.Amend("1", "why not", nil), "nothing to amend")
	require.ErrorContains(t, s.Amend("1", " ", []byte(withFuel)), "needs a reason")
	require.ErrorContains(t, s.Amend("2", "typo", nil), "not frozen")
	require.ErrorContains(t, s.Amend("1", "typo", []byte("root: Boat")), "Boat")

	put(t, s, "1/schema.yaml", withFuel)
	require.NoError(t, s.Amend("1", "it always had fuel", nil))
	require.NoError(t, s.Amend("1", "and a crew", []byte(withFuel+"      crew: int32\n")))
	assertAsFrozen(t, s, "1")
	assert.Empty(t, editsSince(t, s))
	assert.Contains(t, get(t, s, "1/frozen.json"), "it always had fuel")

	commitAll(t)
	replace(t, s, "1/frozen.json", "and a crew", "no cause")
	assert.Equal(t, []Edit{{"1", "1/frozen.json", changed}}, editsSince(t, s))
	put(t, s, "1/schema.yaml", withFuel)
	assert.Equal(t, []Edit{{"1", "1/schema.yaml", changed}}, edits(t, s))
}

func TestAnAmendmentExcusesOnlyTheSchema(t *testing.T) {
	s := newStore(t, "1")
	commitAll(t)
	require.NoError(t, s.Amend("1", "fuel", []byte(shipSchema+"      fuel: int32\n")))
	replace(t, s, "1/frozen.json", `"format": "json"`, `"format": "binary"`)
	assert.Equal(t, []Edit{{"1", "1/frozen.json", changed}}, editsSince(t, s))
}

func TestFreezeContent(t *testing.T) {
	s := newStore(t)
	axe, pair := schema.String("<axe> é"), schema.Object().With("group", schema.Uint(math.MaxUint64))
	freeze := func(version string, ids ...schema.Value) bool {
		isNew, err := s.FreezeContent(version, map[string][]schema.Value{"items": ids})
		require.NoError(t, err)
		return isNew
	}
	assert.True(t, freeze("1", axe, pair))
	assert.False(t, freeze("1", pair, axe))
	commitAll(t)
	assert.True(t, freeze("1", axe))
	assert.True(t, freeze("2", axe))
	releases, err := s.Releases()
	require.NoError(t, err)
	require.Len(t, releases, 3)
	assert.True(t, schema.List(axe, pair).Equal(schema.List(releases[0].Catalogues["items"]...)))
	assert.Equal(t, runGit(t, "rev-parse", "HEAD"), releases[2].Commit)
	assert.Empty(t, append(edits(t, s), editsSince(t, s)...))

	replace(t, s, contentFile, "axe", "bow")
	assert.Equal(t, []Edit{{"1", contentFile, changed}}, edits(t, s))
	require.NoError(t, s.remove(contentFile))
	assert.Equal(t, []Edit{{"1", contentFile, deleted}}, editsSince(t, s))
	freeze("1", axe)
	assert.Equal(t, []Edit{{"1", contentFile, changed}}, editsSince(t, s))
}

func TestBaseline(t *testing.T) {
	s := newStore(t)
	name := s.onDisk("baseline.json")
	_, err := LoadBaseline(name)
	require.ErrorIs(t, err, fs.ErrNotExist)

	a, b := Known{ID: "2", Rule: "a"}, Known{ID: "1", Rule: "b", Version: "1", Path: "/hull/*", Kind: "world", Saves: "0a.1c:2 0b"}
	tried := []Tried{{Family: "forward", Saves: "0a 0b 0c"}}
	require.NoError(t, Baseline{[]Known{b, a, b}, tried}.Write(name))
	read, err := LoadBaseline(name)
	require.NoError(t, err)
	assert.Equal(t, Baseline{[]Known{a, b}, tried}, read)

	replace(t, s, "baseline.json", `"storeFormat": 2`, `"storeFormat": 3`)
	_, err = LoadBaseline(name)
	assert.ErrorContains(t, err, "baseline.json: written by a newer")
}

func TestAnEntryOfTheFirstBaselineFormatCoversAnySave(t *testing.T) {
	name := filepath.Join(t.TempDir(), "baseline.json")
	const text = `{"storeFormat": 1, "findings": [{"id": "5bc2ba", "rule": "forward/lost", "version": "1", "path": "/hull"}]}`
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	read, err := LoadBaseline(name)
	require.NoError(t, err)
	assert.Equal(t, []Known{{ID: "5bc2ba", Rule: "forward/lost", Version: "1", Path: "/hull", AnySave: true}}, read.Findings)
}
