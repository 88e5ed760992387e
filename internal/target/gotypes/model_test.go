package gotypes_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

func describe[T any](t *testing.T, encoder gotypes.Encoder, types ...any) *gotypes.Model {
	t.Helper()
	source := gotypes.Source{Type: reflect.TypeFor[T](), Types: map[string]any{}}
	for _, example := range types {
		source.Types[reflect.TypeOf(example).Name()] = example
	}
	model, err := gotypes.Describe(source, gotypes.Rules{Encoder: encoder})
	require.NoError(t, err)
	return model
}

func assertSchema(t *testing.T, want string, model *gotypes.Model) {
	t.Helper()
	parsed, err := schema.Parse("want", []byte(want))
	require.NoError(t, err)
	assert.Equal(t, string(parsed.Marshal()), string(model.Schema.Marshal()))
}

type (
	Left  struct{ Tie, Shadowed, Won, Own int }
	right struct {
		Tie   int
		Other int `json:"Won"`
	}
	Names struct {
		Left
		*right
		Shadowed string
		Dash     bool       `json:"-,"` //nolint:staticcheck // a key that is a dash
		Skipped  bool       `json:"-"`
		Invalid  bool       `json:"a\\b"` //nolint:staticcheck // JSON ignores such a name
		Legacy   int        `compat:"-"    json:"legacy,omitempty"`
		Lock     sync.Mutex `json:"-"`
	}
)

func TestJSONNamesAreThoseOfEncodingJSON(t *testing.T) {
	state := &Names{Left: Left{1, 2, 3, 4}, right: &right{5, 6}, Shadowed: "s", Dash: true}
	want, err := json.Marshal(state)
	require.NoError(t, err)
	assert.Equal(t, string(want), describe[Names](t, gotypes.JSON).FromGo(reflect.ValueOf(state)).String())
}

type Mixed struct {
	image.Point
	Count  *int `json:"count,omitempty"`
	Level  int  `compat:"min=1" json:",omitempty"`
	Seed   uint `json:",string"`
	Spots  []*image.Point
	Digest [2]byte
	OnHit  func() `json:"-"`
}

func TestEachEncoderHasItsOwnRules(t *testing.T) {
	const point = "\n  Point: {fields: {X: int64, Y: int64}}"
	assertSchema(t, `
root: Mixed
types:
  Mixed:
    fields:
      X: int64
      Y: int64
      count: {type: optional<int64>, absent: null}
      Level: {type: int64, min: 1}
      Seed: {type: uint64, wire: quoted}
      Spots: list<optional<Point>>
      Digest: {type: list<uint8>, length: 2}`+point, describe[Mixed](t, gotypes.JSON))
	assertSchema(t, `
root: Mixed
types:
  Mixed:
    fields:
      Point: Point
      Count: int64
      Level: {type: int64, min: 1}
      Seed: uint64
      Spots: list<Point>
      Digest: {type: list<uint8>, length: 2, wire: array}`+point, describe[*Mixed](t, gotypes.Gob))
}

type (
	Chest struct {
		ID uint32 `compat:"id"`
	}
	Tagged struct {
		_       struct{}         `compat:"dropped=Cheats|Debug"`
		Format  int              `compat:"stamp,const=2"`
		Health  int32            `compat:"min=0, max=100, was=HP"`
		Millis  int64            `compat:"from=max(old.Seconds, 0) * 1000,volatile"`
		Title   string           `compat:"default=007,length=1..8"`
		Perks   []string         `compat:"set,values=a|b,default"`
		Metal   int              `compat:"default=gold,replaced=tin:iron,enum=iron|gold:5"`
		Chests  []*Chest         `compat:"key=ID,required"`
		Last    *uint32          `compat:"ref=Chest"`
		Weights map[uint32]int8  `compat:"keys.ref=Chest,seen=1|2"`
		Doors   [2]bool          `compat:"slots=gate|cellar"`
		Wait    time.Duration    `compat:"max=1s"`
		Home    image.Point      `compat:"default={X: 1, Y: 2}"`
		Heat    map[int8]float32 `compat:"nonfinite"`
	}
)

func TestTags(t *testing.T) {
	model := describe[Tagged](t, gotypes.JSON)
	assert.Equal(t, []string{"/Format"}, model.Stamps)
	assertSchema(t, `
root: Tagged
types:
  Tagged:
    fields:
      Format: {type: int64, const: 2}
      Health: {type: int32, min: 0, max: 100, was: HP}
      Millis: {type: int64, from: "max(old.Seconds, 0) * 1000", volatile: true}
      Title: {type: string, default: "007", length: [1, 8]}
      Perks: {type: set<string>, values: [a, b], default: []}
      Metal: {enum: {iron: 0, gold: 5}, replaced: {tin: iron}, default: 5}
      Chests: {type: list<Chest>, key: [ID]}
      Last: optional<ref<Chest>>
      Weights: {type: "map<ref<Chest>,int8>", seen: [1, 2]}
      Doors: {slots: bool, names: [gate, cellar]}
      Wait: {type: int64, max: 1000000000}
      Home: {type: Point, default: {X: 1, Y: 2}}
      Heat: {type: "map<int8,float32>", nonfinite: true}
    dropped: [Cheats, Debug]
  Chest: {fields: {ID: {type: uint32, id: true}}}
  Point: {fields: {X: int64, Y: int64}}`, model)
	assert.Regexp(t, `^internal/target/gotypes/model_test.go:\d+$`, model.Positions()["Tagged Health"].String())
}

func TestMistakesInTags(t *testing.T) {
	for tag, message := range map[string]string{
		"defualt=1":     `Field: compat tag: unknown word "defualt"; did you mean "default"?`,
		"min":           "min needs a value",
		"id=1":          "id takes no value",
		"min=low":       `"low" is not a number`,
		"set":           "set does not apply to int64",
		"ref=Chets":     `did you mean "Chest"?`,
		"enum=a|a":      `enum has "a" twice`,
		"enum=a:x":      "the number of a",
		"replaced=a:b":  "replaced does not apply",
		"enum=a,length": "length needs a value",
	} {
		saved := reflect.StructOf([]reflect.StructField{
			{Name: "Field", Type: reflect.TypeFor[int](), Tag: reflect.StructTag(fmt.Sprintf("compat:%q", tag))},
			{Name: "Chest", Type: reflect.TypeFor[Chest]()},
		})
		_, err := gotypes.Describe(gotypes.Source{Type: saved, Constants: gotypes.ConstantReader().Of}, gotypes.Rules{Encoder: gotypes.Gob})
		assert.ErrorContains(t, err, message, tag)
	}
}

type (
	Box[T any] struct{ Content T }
	Point      struct{ Z int }
	Tree       map[string]Tree
	Clashes    struct {
		A Box[Point]
		B Box[image.Point]
		C Tree
	}
)

func TestEveryTypeHasItsOwnName(t *testing.T) {
	assertSchema(t, `
root: Clashes
types:
  Clashes: {fields: {A: BoxOfPoint, B: gotypes_test.BoxOfPoint, C: Tree}}
  BoxOfPoint: {fields: {Content: Point}}
  Point: {fields: {Z: int64}}
  gotypes_test.BoxOfPoint: {fields: {Content: image.Point}}
  image.Point: {fields: {X: int64, Y: int64}}
  Tree: map<string,Tree>`, describe[Clashes](t, gotypes.Gob))
}

type (
	// Mood writes a name that it cannot read.
	Mood int
	// Vector writes itself as an array.
	Vector struct{ X, Y int }
	// Pet writes its own fields under other names, with a tag, and forgets one.
	Pet struct {
		Name      string
		Age, Legs int
	}
	Customs struct {
		Mood   Mood
		Vector Vector
		Pet    Pet
	}
)

var moods = []string{"calm", "glad", "cross"}

func (m Mood) MarshalText() ([]byte, error) {
	if m < 0 || int(m) >= len(moods) {
		return fmt.Appendf(nil, "Mood(%d)", m), nil
	}
	return []byte(moods[m]), nil
}

func (m *Mood) UnmarshalText(text []byte) error {
	*m = Mood(slices.Index(moods[:2], string(text)))
	if *m < 0 {
		return errors.New("no such mood")
	}
	return nil
}

func (v Vector) MarshalJSON() ([]byte, error) { return json.Marshal([]int{v.X, v.Y}) }

func (v *Vector) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &[]*int{&v.X, &v.Y}) }

func (p Pet) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{"kind": "pet", "name": p.Name, "years": p.Age})
}

func TestTypesThatWriteThemselves(t *testing.T) {
	model := describe[Customs](t, gotypes.JSON)
	assertSchema(t, `
root: Customs
types:
  Customs: {fields: {Mood: Mood, Vector: Vector, Pet: Pet}}
  Mood: {enum: [calm, glad, cross]}
  Vector: {type: any, seen: [[0, 0], [1, 2], [2, 3], [3, 4], [4, 5]]}
  Pet: {fields: {kind: {type: string, const: pet}, name: string, years: int64, Legs: int64}}`, model)
	assert.Contains(t, fmt.Sprint(model.Notes), "Vector writes itself with MarshalJSON")

	want := &Customs{Mood: 2, Vector: Vector{8, 9}, Pet: Pet{"Rex", 3, 4}}
	got, err := model.ToGo(model.FromGo(reflect.ValueOf(want)))
	require.NoError(t, err)
	assert.Equal(t, want, got.Interface())
}

func TestGeneratorsGiveTheSameSamplesOnEveryRun(t *testing.T) {
	samples := func(generator gopter.Gen) (map[string][]schema.Value, error) {
		model, err := gotypes.Describe(gotypes.Source{
			Type: reflect.TypeFor[Box[time.Duration]](), Generators: map[reflect.Type]gopter.Gen{reflect.TypeFor[time.Duration](): generator},
		}, gotypes.Rules{Encoder: gotypes.Gob})
		require.NoError(t, err)
		return model.Samples(time.Minute, map[reflect.Type][]reflect.Value{})
	}
	first, err := samples(gen.Int64Range(5, 500))
	require.NoError(t, err)
	second, _ := samples(gen.Int64Range(5, 500))
	assert.Len(t, first["Duration"], 300)
	assert.Equal(t, first, second)

	_, err = samples(gen.AlphaString())
	assert.ErrorContains(t, err, "the generator for time.Duration makes a string")
}

type (
	Event interface{ isEvent() }
	Birth struct{ Kind, Year int }
	Death struct{ Kind int }
	// AnyEvent gives the interface its JSON methods.
	AnyEvent struct{ Event }
)

func (Birth) isEvent() {}
func (Death) isEvent() {}

func (e AnyEvent) MarshalJSON() ([]byte, error) { return json.Marshal(e.Event) }

func TestAUnionWhoseArmsHoldTheirOwnTag(t *testing.T) {
	model := describe[Box[[]AnyEvent]](t, gotypes.JSON, Birth{Kind: 4}, Death{Kind: 9})
	want := &Box[[]AnyEvent]{[]AnyEvent{{Birth{4, 1990}}, {Death{9}}}}
	v := model.FromGo(reflect.ValueOf(want))
	assert.JSONEq(t, `{"Content":[{"Kind":4,"Year":1990},{"Kind":9}]}`, v.String())
	require.NoError(t, model.Schema.Validate(v))
	got, err := model.ToGo(v)
	require.NoError(t, err)
	assert.Equal(t, want, got.Interface())
}

type Room struct {
	Exits []*Room
	Extra any
}

func TestACyclicGraphIsReadToAnEnd(t *testing.T) {
	rooms := make([]*Room, 30)
	loop := map[string]any{}
	loop["self"] = loop
	for i := range rooms {
		rooms[i] = &Room{Exits: rooms, Extra: loop}
	}
	assert.Len(t, describe[Room](t, gotypes.JSON).FromGo(reflect.ValueOf(rooms[0])).Get("Exits").Items(), len(rooms))
}

func TestADeepListIsReadWhole(t *testing.T) {
	shared, room := &Room{Extra: 1}, &Room{}
	for range 200 {
		room = &Room{Exits: []*Room{shared, room}}
	}
	want, err := json.Marshal(room)
	require.NoError(t, err)
	model := describe[Room](t, gotypes.JSON)
	assert.Equal(t, strings.ReplaceAll(string(want), `"Exits":null`, `"Exits":[]`), model.FromGo(reflect.ValueOf(room)).String())
}
