package gob_test

import (
	"bytes"
	stdgob "encoding/gob"
	"math"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/gob"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

type (
	point  struct{ X, Y int }
	circle struct{ Radius float64 }
	group  struct {
		Before  int
		Members []any
		After   string
	}
	label string
	node  struct {
		Name string
		Next *node
	}
	purse struct{ coins int }
	world struct {
		Flag    bool
		Small   int8
		Big     uint64
		Ratio   float32
		Phase   complex128
		Text    string
		Blob    []byte
		Grid    [2][2]uint8
		Scores  map[int]string
		Tiles   map[point]bool
		Head    *node
		None    *node
		Shapes  []any
		Extra   any
		When    time.Time
		Never   time.Time
		Address netip.Addr
		Purse   purse
		Metal   uint8
	}
)

func (p purse) GobEncode() ([]byte, error) { return stream(point{X: p.coins}) }

func (p *purse) GobDecode(data []byte) error {
	var inner point
	err := stdgob.NewDecoder(bytes.NewReader(data)).Decode(&inner)
	p.coins = inner.X
	return err
}

func init() {
	stdgob.RegisterName("circle", circle{})
	stdgob.RegisterName("group", group{})
	stdgob.RegisterName("label", label(""))
}

func stream(values ...any) ([]byte, error) {
	var out bytes.Buffer
	encoder := stdgob.NewEncoder(&out)
	for _, v := range values {
		if err := encoder.Encode(v); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

const worldSchema = `
root: World
types:
  World:
    fields:
      Flag: bool
      Small: int8
      Big: uint64
      Ratio: float32
      Phase: {type: list<float64>, length: 2, wire: complex}
      Text: string
      Blob: bytes
      Grid: {type: list<list<uint8>>, length: 2, wire: array, items: {length: 2, wire: array}}
      Scores: map<int64,string>
      Tiles: {type: list<Tile>, wire: map}
      Head: optional<Node>
      None: optional<Node>
      Shapes: list<optional<Shape>>
      Extra: any
      When: time
      Never: time
      Address: {type: bytes, wire: binarymarshaler}
      Purse: {fields: {X: int64, Y: int64}, wire: gobencoder stream}
      Metal: {enum: [iron, gold], stored: ordinal, wire: uint8}
  Tile: {fields: {key: {fields: {X: int64, Y: int64}}, value: bool}}
  Node: {fields: {Name: string, Next: optional<Node>}}
  Shape:
    union:
      circle: {fields: {Radius: float64}}
      group: {fields: {Before: int64, Members: list<Shape>, After: string}}
      label: string
`

const worldJSON = `{"Flag":true,"Small":-128,"Big":18446744073709551615,"Ratio":0.5,"Phase":[1,-2],"Text":"é\u0000","Blob":"AQI=",
"Grid":[[0,0],[3,200]],"Scores":{"-1":"a","2":""},"Tiles":[{"key":{"X":0,"Y":1},"value":true}],
"Head":{"Name":"a","Next":{"Name":"","Next":null}},"None":null,
"Shapes":[{"$type":"group","Before":1,"Members":[{"$type":"label","value":"x"},
  {"$type":"group","Before":0,"Members":[{"$type":"circle","Radius":2}],"After":""}],"After":"z"},null],
"Extra":7,"When":"2001-02-03T04:05:06.000000007Z","Never":"0001-01-01T00:00:00Z","Address":"wAACAQ==","Purse":{"X":9,"Y":0},"Metal":1}`

var goWorld = world{
	Flag: true, Small: math.MinInt8, Big: math.MaxUint64, Ratio: 0.5, Phase: 1 - 2i, Text: "é\x00", Blob: []byte{1, 2},
	Grid: [2][2]uint8{{}, {3, 200}}, Scores: map[int]string{-1: "a", 2: ""}, Tiles: map[point]bool{{0, 1}: true},
	Head:   &node{"a", &node{}},
	Shapes: []any{group{1, []any{label("x"), group{Members: []any{circle{2}}}}, "z"}, nil},
	Extra:  7, When: time.Date(2001, 2, 3, 4, 5, 6, 7, time.UTC), Address: netip.MustParseAddr("192.0.2.1"), Purse: purse{9}, Metal: 1,
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func rootOf(text string) *schema.Type  { return must(schema.Parse("schema", []byte(text))).Root }
func valueOf(text string) schema.Value { return must(json.Parse([]byte(text))) }

func assertValue(t *testing.T, want string, got schema.Value) {
	t.Helper()
	assert.True(t, valueOf(want).Equal(got), "got %s", got)
}

func TestEncodingGobReadsWhatWeWrite(t *testing.T) {
	data, err := gob.Codec{}.Encode(valueOf(worldJSON), rootOf(worldSchema))
	require.NoError(t, err)
	var got world
	require.NoError(t, stdgob.NewDecoder(bytes.NewReader(data)).Decode(&got))
	assert.Equal(t, goWorld, got)
}

func TestWeReadWhatEitherWrites(t *testing.T) {
	root := rootOf(worldSchema)
	for _, data := range [][]byte{must(stream(goWorld)), must(gob.Codec{}.Encode(valueOf(worldJSON), root))} {
		got, err := gob.Codec{}.Decode(data, root)
		require.NoError(t, err)
		assertValue(t, worldJSON, got)
	}
}

func TestDecodeWithoutAType(t *testing.T) {
	got, err := gob.Codec{}.Decode(must(stream(goWorld)), nil)
	require.NoError(t, err)
	assertValue(t, valueOf(worldJSON).With("Purse", got.Get("Purse")).String(), got)
}

func TestZeroFieldsAreLeftOut(t *testing.T) {
	data := must(gob.Codec{}.Encode(valueOf(`{"X":0,"Y":2}`), rootOf("root: {fields: {X: int64, Y: int64}}")))
	defaults := point{X: 5}
	require.NoError(t, stdgob.NewDecoder(bytes.NewReader(data)).Decode(&defaults))
	assert.Equal(t, point{5, 2}, defaults)
}

func TestOrderOfKeysDoesNotChangeTheBytes(t *testing.T) {
	root := rootOf("root: map<string,int64>")
	assert.Equal(t, must(gob.Codec{}.Encode(valueOf(`{"a":1,"b":2}`), root)), must(gob.Codec{}.Encode(valueOf(`{"b":2,"a":1}`), root)))
}

func TestSeveralValuesInOneStream(t *testing.T) {
	data := must(stream(3, point{1, 2}))
	root := must(gob.TypeOf(data))
	v := must(gob.Codec{}.Decode(data, root))
	assertValue(t, `{"value1":3,"value2":{"X":1,"Y":2}}`, v)

	decoder := stdgob.NewDecoder(bytes.NewReader(must(gob.Codec{}.Encode(v, root))))
	var version int
	var p point
	require.NoError(t, decoder.Decode(&version))
	require.NoError(t, decoder.Decode(&p))
	assert.Equal(t, []any{3, point{1, 2}}, []any{version, p})
}

func TestAValueOfTheWrongTypeIsAnError(t *testing.T) {
	for _, member := range []string{`{"Small":"a"}`, `{"Grid":[[1,2]]}`, `{"Shapes":[{"$type":"square"}]}`, `{"When":"today"}`, `{"Blob":"!"}`} {
		_, err := gob.Codec{}.Encode(valueOf(member), rootOf(worldSchema))
		assert.Error(t, err, member)
	}
}

func TestSniff(t *testing.T) {
	data := must(stream(goWorld))
	assert.True(t, gob.Codec{}.Sniff(data))
	for end := range data {
		assert.False(t, gob.Codec{}.Sniff(data[:end]), "cut at %d", end)
	}
	assert.False(t, gob.Codec{}.Sniff(must(stream(3))))
	assert.False(t, gob.Codec{}.Sniff([]byte(worldJSON)))
}

func TestAFalseCountIsAnError(t *testing.T) {
	data := must(stream(make([]int, 8)))
	copy(data[len(data)-9:], "\xf8\x7f\xff\xff\xff\xff\xff\xff\xff")
	_, err := gob.Codec{}.Decode(data, nil)
	assert.ErrorContains(t, err, "ends in the middle")
}

func FuzzDecode(f *testing.F) {
	f.Add(must(stream(goWorld)))
	f.Add(must(stream(3, point{1, 2})))
	root := rootOf(worldSchema)
	f.Fuzz(func(t *testing.T, data []byte) {
		if v, err := (gob.Codec{}).Decode(data, root); err == nil {
			assert.True(t, v.Exists())
		}
		_, untyped := gob.Codec{}.Decode(data, nil)
		_, described := gob.TypeOf(data)
		assert.Equal(t, untyped == nil, described == nil)
	})
}
