package gotarget_test

import (
	"encoding/json"
	"errors"
	"path"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
)

type (
	Land struct {
		Version int
		Towns   []string
	}
	Settler struct {
		Layout int   `compat:"stamp"`
		Gold   int64 `json:",string"`
		Tools  []string
	}
	Realm struct {
		Land     Land               `compat:"file=land.json"`
		Settlers map[string]Settler `compat:"file=settlers/*.sav,format=gzip+json"`
		Picture  []byte             `compat:"file=picture.png"`
	}
	untaggedRealm struct {
		Land     Land
		Settlers map[string]Settler `compat:"keys.values=ada|bo"`
		Picture  []byte
	}
)

var gzipped, _ = formats.Parse("gzip+json")

func saveRealm(r Realm) (map[string][]byte, error) {
	land, err := json.Marshal(r.Land)
	files := map[string][]byte{"land.json": land, "picture.png": r.Picture}
	for name, settler := range r.Settlers {
		settler.Layout = 9
		text, errText := json.Marshal(settler)
		data, errData := formats.Rewrap(gzipped, text)
		files["settlers/"+name+".sav"], err = data, errors.Join(err, errText, errData)
	}
	return files, err
}

func loadRealm(files map[string][]byte) (Realm, error) {
	r := Realm{Settlers: map[string]Settler{}, Picture: files["picture.png"]}
	err := json.Unmarshal(files["land.json"], &r.Land)
	for name, data := range files {
		if path.Dir(name) == "settlers" {
			var settler Settler
			text, errText := formats.Plain(gzipped, data)
			err = errors.Join(err, errText, json.Unmarshal(text, &settler))
			r.Settlers[strings.TrimSuffix(path.Base(name), ".sav")] = settler
		}
	}
	return r, err
}

func realmGame[T any]() worker.Game {
	as := func(state any, t reflect.Type) any { return reflect.ValueOf(state).Convert(t).Interface() }
	return worker.Game{
		Type: reflect.TypeFor[T](), Version: version,
		SaveFiles: func(state any) (map[string][]byte, error) {
			return saveRealm(as(state, reflect.TypeFor[Realm]()).(Realm))
		},
		LoadFiles: func(files map[string][]byte) (any, error) {
			r, err := loadRealm(files)
			return as(r, reflect.TypeFor[T]()), err
		},
	}
}

func TestASaveOfSeveralFiles(t *testing.T) {
	t.Run("with file tags", func(t *testing.T) {
		target := start(t, realmGame[Realm]())
		described := target.Describe()
		assert.Equal(t, "json", described.Format)
		assert.Empty(t, described.Notes)
		assert.Equal(t, []string{"/Land/Version", "/Settlers/*/Layout"}, described.Stamps)
		assert.Equal(t, "9", described.Schema.Root.Field("Settlers").Type.Elem.Field("Layout").Type.Const.String())
		assertFaithful(t, target)
	})
	t.Run("without them it is opaque", func(t *testing.T) {
		target := start(t, realmGame[untaggedRealm]())
		assert.True(t, formats.IsOpaque(target.Format()))
		assert.Contains(t, target.Describe().Notes[0], "file=")
		assertFaithful(t, target)
	})
	t.Run("in a format of its own", func(t *testing.T) {
		flip := func(data []byte) ([]byte, error) {
			flipped := make([]byte, len(data))
			for i, b := range data {
				flipped[i] = ^b
			}
			return flipped, nil
		}
		game, plain := realmGame[Realm](), realmGame[Realm]()
		game.Decode, game.Encode = flip, flip
		game.SaveFiles = func(state any) (map[string][]byte, error) {
			files, err := plain.SaveFiles(state)
			files["land.json"], _ = flip(files["land.json"])
			return files, err
		}
		game.LoadFiles = func(files map[string][]byte) (any, error) {
			files["land.json"], _ = flip(files["land.json"])
			return plain.LoadFiles(files)
		}
		target := start(t, game)
		assert.Equal(t, "custom", target.Describe().Format)
		assertFaithful(t, target)
	})
	t.Run("stays inside its folder", func(t *testing.T) {
		outcome := run(t, start(t, realmGame[Realm]()), target.Request{State: valueOf(t, `{Settlers: {../../x: {}}}`)})
		assert.Equal(t, target.Refused, outcome.Status)
		assert.Contains(t, outcome.Reason, "inside the save's folder")
	})
	t.Run("needs SaveFiles", func(t *testing.T) {
		_, err := tryStart(t, jsonGame[Realm](), time.Minute)
		require.ErrorContains(t, err, "needs SaveFiles and LoadFiles")
	})
}

func TestSeveralStamps(t *testing.T) {
	type Quest struct {
		Rules int `compat:"stamp,const=2"`
	}
	type Journal struct {
		Quests  []Quest
		Format  int `compat:"stamp"`
		Terrain int `compat:"stamp"`
	}
	target := start(t, gameOf(func(j Journal) ([]byte, error) {
		j.Terrain = 12
		return json.Marshal(j)
	}, func(data []byte, j *Journal) error { return json.Unmarshal(data, j) }))
	described := target.Describe()
	assert.Equal(t, []string{"/Format", "/Terrain", "/Quests/*/Rules"}, described.Stamps)
	assert.JSONEq(t, `{"Quests":[],"Format":3,"Terrain":12}`, described.Schema.Root.Zero().String())
	assertFaithful(t, target)
}
