package savekit_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/savekit"
)

var (
	kitchen = savekit.Concern{GUID: "e7a0b5c3-26d9-4f81-b34a-9d58c017f6e2", Latest: 1}
	cellar  = savekit.Concern{GUID: "09f4d8b6-7c15-4a2e-8e93-51b7a6c2d0f8", Latest: 7}
)

// only starts a game whose one object is a T, at a version of the kitchen.
func only[T any](t *testing.T, version int, value T, classes ...savekit.Class) *savekit.World {
	t.Helper()
	return started(t, savekit.Game{
		Concerns: []savekit.Concern{{GUID: kitchen.GUID, Latest: version}, cellar},
		Classes:  append(classes, savekit.Actor[T]("It", nil)),
		BaseMap:  func(s *savekit.Scene) { s.Global("it", new(value)) },
	})
}

// upgraded loads what version 1 saved of one type into version 2's other type.
func upgraded[New, Old any](t *testing.T, old Old, initial New, classes ...savekit.Class) (New, error) {
	t.Helper()
	w := only(t, 2, initial, classes...)
	err := w.Load([]byte(saved(t, only(t, 1, old, classes...), savekit.Full)))
	return *savekit.Find[*New](w.Scene, "it"), err
}

type (
	spoon struct {
		Size uint8 `save:"size"`
	}
	everything struct {
		spoon
		Text   string            `save:"text"`
		Big    uint64            `save:"big"`
		Floats []float64         `save:"floats"`
		Small  float32           `save:"small"`
		Blob   []byte            `save:"blob"`
		Pair   [2]bool           `save:"pair"`
		Keyed  map[int64][]spoon `save:"keyed"`
		When   time.Time         `save:"when"`
		Maybe  []*spoon          `save:"maybe"`
		Tools  []any             `save:"tools"`
	}
)

func TestEveryKindOfValueComesBack(t *testing.T) {
	want := everything{
		spoon{1}, "\"\\\x00\né😀", math.MaxUint64, []float64{0.1, 1e300, math.Inf(-1)}, 0.1, []byte{0, 255}, [2]bool{true},
		map[int64][]spoon{math.MinInt64: {{2}}}, time.Unix(5, 6).UTC(), []*spoon{nil, {3}}, []any{spoon{4}, nil},
	}
	got, err := upgraded(t, want, everything{Floats: []float64{9}, Keyed: map[int64][]spoon{1: nil}}, savekit.Variant[spoon]("Spoon"))
	require.NoError(t, err)
	assert.Equal(t, want, got)

	got, err = upgraded(t, everything{Small: float32(math.NaN())}, everything{})
	require.NoError(t, err)
	assert.True(t, math.IsNaN(float64(got.Small)))
}

type (
	oldJar struct {
		Jam int `save:"jam"`
	}
	jar struct {
		Fruit int `save:"fruit,was=spread|jam"`
		Lid   int `save:"lid"`
	}
	larder[Jar any] struct {
		Shelf []Jar          `save:"shelf"`
		Named map[string]Jar `save:"named"`
		Spare *Jar           `save:"spare"`
	}
)

func (j *jar) SetDefaults() { j.Lid = 8 }

func TestRenamesAndDefaultsReachIntoListsAndMaps(t *testing.T) {
	got, err := upgraded(t, larder[oldJar]{[]oldJar{{1}, {2}}, map[string]oldJar{"a": {3}}, &oldJar{4}}, larder[jar]{})
	require.NoError(t, err)
	assert.Equal(t, larder[jar]{[]jar{{1, 8}, {2, 8}}, map[string]jar{"a": {3, 8}}, &jar{4, 8}}, got)
}

type (
	oldOven struct {
		Heat        string `save:"heat"`
		fuel, timer int
	}
	oven struct {
		Heat          int `save:"heat"`
		timer, cellar int
	}
	carelessOven struct{ timer int }
)

func (o *oldOven) Serialize(a *savekit.Archive) {
	a.Next(&o.fuel)
	a.Next(&o.timer)
}

func (o *oven) Serialize(a *savekit.Archive) {
	o.cellar = a.Version(cellar)
	if a.Version(kitchen) < 2 {
		var word string
		a.Field("heat", &word)
		o.Heat = map[string]int{"hot": 220}[word]
		a.Next(new(int))
	}
	a.Next(&o.timer)
}

func (o *carelessOven) Serialize(a *savekit.Archive) { a.Next(&o.timer) }

func TestSerializeSeesEachConcernsSavedVersion(t *testing.T) {
	got, err := upgraded(t, oldOven{"hot", 1, 45}, oven{})
	require.NoError(t, err)
	assert.Equal(t, oven{Heat: 220, timer: 45, cellar: 7}, got)
}

func TestAChangedLayoutIsRefusedWithoutItsConversion(t *testing.T) {
	_, err := upgraded(t, oldOven{}, carelessOven{})
	assert.ErrorContains(t, err, "only 1 of 2 hand-written values")
	_, err = upgraded(t, carelessOven{}, oldOven{})
	assert.ErrorContains(t, err, "hand-written value 2 is missing")
	_, err = upgraded(t, oldOven{Heat: "1"}, struct {
		Heat int `save:"heat"`
	}{})
	assert.ErrorContains(t, err, "at /Globals/it/Data/heat: the value does not fit the type int")
}

type (
	oldHerb               int
	herb                  int
	rack[Herb comparable] struct {
		Herbs map[Herb]Herb `save:"herbs"`
	}
)

func (h oldHerb) MarshalText() ([]byte, error) {
	return []byte([]string{"dill", "mint", "sage"}[h]), nil
}

func (h *herb) UnmarshalText(name []byte) error {
	*h = herb(slices.Index([]string{"sage", "mint"}, string(name)))
	if *h < 0 {
		return errors.New("no such herb")
	}
	return nil
}

func TestAnEnumThatWritesNamesKeepsItsMeaning(t *testing.T) {
	got, err := upgraded(t, rack[oldHerb]{map[oldHerb]oldHerb{2: 1}}, rack[herb]{})
	require.NoError(t, err)
	assert.Equal(t, map[herb]herb{0: 1}, got.Herbs)
	_, err = upgraded(t, rack[oldHerb]{map[oldHerb]oldHerb{1: 0}}, rack[herb]{})
	assert.ErrorContains(t, err, "no such herb")
}

type chain struct {
	Next *chain `save:"next"`
	Held any    `save:"held"`
	Text string `save:"text"`
}

func TestWhatCouldNotBeLoadedIsNotSaved(t *testing.T) {
	ring := &chain{}
	ring.Next = ring
	for cause, value := range map[string]chain{"cycle": *ring, "not declared as a Variant": {Held: spoon{}}} {
		_, err := only(t, 1, value).Save(savekit.Full)
		assert.ErrorContains(t, err, cause)
	}
	game := farm(nil)
	game.MaxSize = 1000
	w := started(t, game)
	w.Description = strings.Repeat("x", 1000)
	_, err := w.Save(savekit.Full)
	assert.ErrorContains(t, err, "the limit is 1000")
}

func TestMistakesInADeclarationAreErrors(t *testing.T) {
	type clash struct {
		spoon
		Width int `save:"width,was=size"`
	}
	for cause, spoil := range map[string]func(*savekit.Game){
		"in use": func(g *savekit.Game) {
			g.Concerns = append(g.Concerns, savekit.Concern{GUID: strings.ToUpper(farmGUID)})
		},
		"a tutorial's":    func(g *savekit.Game) { g.Concerns[0].GUID = "11111111-22222222-33333333-44444444" },
		"needs a concern": func(g *savekit.Game) { g.Concerns = nil },
		"declared twice":  func(g *savekit.Game) { g.Classes = append(g.Classes, savekit.Variant[spoon]("Cow")) },
		"another field's": func(g *savekit.Game) { g.Classes = append(g.Classes, savekit.Variant[clash]("Clash")) },
		"not declared":    func(g *savekit.Game) { g.Classes = g.Classes[1:] },
	} {
		game := farm(nil)
		spoil(&game)
		_, err := savekit.New(game)
		assert.ErrorContains(t, err, cause)
	}
}
