package binary_test

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/binary"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

var format binary.Codec

// withField returns a struct whose one field, x, is as declared.
func withField(t testing.TB, declaration string) *schema.Type {
	t.Helper()
	s, err := schema.Parse("schema.yaml", []byte(`
root: Save
types:
  Save: {fields: {x: `+declaration+`}}
  Chest: {fields: {id: {type: uint16, id: true}}}
  Metal: {enum: [tin, gold]}
  Rank: {enum: {low: 1, high: -5}}
  Doors: {slots: bool, names: [gate, cellar]}
  Circle: {fields: {r: uint8}}
  Named: {fields: {r: uint8, type: string}}
  Shape: {union: {o: Circle, s: string, t: Named}, tag: type}
  Node: {fields: {next: "optional<Node>"}}
  Nothing: {fields: {}}
`))
	require.NoError(t, err)
	return s.Root
}

func holding(t testing.TB, text string) schema.Value {
	t.Helper()
	v, err := json.Parse([]byte(`{"x":` + text + `}`))
	require.NoError(t, err)
	return v
}

func fromHex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	require.NoError(t, err)
	return data
}

var layouts = []struct{ declaration, value, bytes string }{
	{"bool", "true", "01"},
	{"{type: bool, wire: int32}", "true", "01000000"},
	{"int16", "-2", "feff"},
	{"int64", "-9223372036854775808", "0000000000000080"},
	{"uint64", "18446744073709551615", "ffffffffffffffff"},
	{"{type: int32, wire: uint8}", "200", "c8"},
	{"{type: uint32, wire: varint}", "300", "ac02"},
	{"{type: int32, wire: varint}", "-2", "03"},
	{"float32", "1.5", "0000c03f"},
	{"float64", "-Infinity", "000000000000f0ff"},
	{"{type: float64, wire: float32}", "1.5", "0000c03f"},
	{"string", `"é"`, "02000000 c3a9"},
	{"{type: string, wire: varint}", `"a"`, "01 61"},
	{"{type: string, wire: fixed, const: SAV}", `"SAV"`, "534156"},
	{"{type: string, wire: fixed, length: 2}", `"éa"`, "c3a961"},
	{"bytes", `"AP8="`, "02000000 00ff"},
	{"{type: bytes, wire: fixed, length: 2}", `"AP8="`, "00ff"},
	{"{type: time, wire: uint8}", `"2000-01-02T03:04:05Z"`, "14" + hex.EncodeToString([]byte("2000-01-02T03:04:05Z"))},
	{"any", "[1]", "03000000 5b315d"},
	{"list<uint8>", "[1,2]", "02000000 01 02"},
	{"{type: set<uint8>, wire: uint16}", "[7]", "0100 07"},
	{`"map<int8,bool>"`, `{"-1":true}`, "01000000 ff 01"},
	{`"map<Rank,bool>"`, `{"1":false}`, "01000000 01000000 00"},
	{"optional<uint8>", "null", "00"},
	{"optional<ref<Chest>>", "258", "01 0201"},
	{"Metal", `"tin"`, "03000000 74696e"},
	{"Rank", "-5", "fbffffff"},
	{"Doors", "[true,false]", "02000000 01 00"},
	{"{type: Doors, wire: fixed}", "[true,false]", "01 00"},
	{"Shape", `{"type":"o","r":9}`, "01000000 6f 09"},
	{"Shape", `{"type":"s","value":""}`, "01000000 73 00000000"},
	{"Shape", `{"type":"t","r":9}`, "01000000 74 09"},
	{"Node", `{"next":{"next":null}}`, "01 00"},
	{"list<Nothing>", "[{},{}]", "02000000"},
}

func TestLayouts(t *testing.T) {
	for _, c := range layouts {
		t.Run(c.declaration, func(t *testing.T) {
			root, v, data := withField(t, c.declaration), holding(t, c.value), fromHex(t, c.bytes)
			encoded, err := format.Encode(v, root)
			require.NoError(t, err)
			assert.Equal(t, data, encoded)
			decoded, err := format.Decode(data, root)
			require.NoError(t, err)
			assert.Equal(t, v.String(), decoded.String())
			for end := range data {
				_, err := format.Decode(data[:end], root)
				require.Error(t, err, "cut to %d bytes", end)
			}
		})
	}
}

func TestDecodeErrors(t *testing.T) {
	for _, c := range []struct{ declaration, bytes, want string }{
		{"bool", "", "the file is empty"},
		{"bool", "01 00", "offset 1: the schema ends here"},
		{"list<bool>", "02000000 01 07", "offset 5: /x/1: expected 0 or 1"},
		{"list<Chest>", "02000000 0100 02", "offset 6: /x/1/id: the file is cut off"},
		{"string", "ffffffff 61", "offset 0: /x: a length of 4294967295 does not fit"},
		{"{type: list<bool>, wire: int8}", "ff", "a length of -1"},
		{"{type: list<bool>, wire: uint64}", "ffffffffffffffff", "does not fit"},
		{"list<list<Nothing>>", "02000000 00000400 00000400", "take no bytes"},
		{"{type: uint64, wire: varint}", strings.Repeat("ff", 11), "more than 64 bits"},
		{"Shape", "01000000 7a", `Shape has no arm "z"`},
		{"Node", strings.Repeat("01", 20_000), "nested more than"},
		{"{type: list<bool>, wire: fixed}", "01", "one exact `length`"},
	} {
		_, err := format.Decode(fromHex(t, c.bytes), withField(t, c.declaration))
		require.ErrorContains(t, err, c.want)
		assert.Less(t, len(err.Error()), 300)
	}
	_, err := format.Decode([]byte{1}, nil)
	assert.ErrorContains(t, err, "schema")
}

func TestEncodeErrors(t *testing.T) {
	for _, c := range []struct{ declaration, value, want string }{
		{"{type: string, wire: uint8}", `"` + strings.Repeat("é", 128) + `"`, "/x: the value is too long: its length 256"},
		{"list<int8>", "[127,128]", "/x/1: 128 cannot be stored as int8"},
		{"uint64", "-1", "cannot be stored"},
		{"float32", "1e39", "cannot be stored"},
		{"{type: Doors, wire: fixed}", "[true]", "fixed at 2"},
		{"Circle", "{}", "/x/r: the value is missing"},
		{"string", "1", "1 is not a value of string"},
		{"bytes", `"!"`, "not base64"},
		{"Shape", `{"type":"z"}`, "is not a value of Shape"},
	} {
		_, err := format.Encode(holding(t, c.value), withField(t, c.declaration))
		assert.ErrorContains(t, err, c.want)
	}
}

const everything = `{fields: {a: {type: int64, wire: varint}, b: uint64, c: float64, d: "map<int32,list<Shape>>", e: Node}}`

func TestWrittenValuesReadBack(t *testing.T) {
	root, r := withField(t, everything), rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text := schema.String(strings.Repeat(string(r.Int32N(0x110000)), r.IntN(300)))
		v := holding(t, fmt.Sprintf(`{"a":%d,"b":%d,"c":%s,"d":{"%d":[{"type":"s","value":%s}]},"e":{"next":null}}`,
			int64(r.Uint64())>>r.IntN(64), r.Uint64(), schema.Float(math.Float64frombits(r.Uint64())), int32(r.Uint32()), text))
		data, err := format.Encode(v, root)
		require.NoError(t, err)
		decoded, err := format.Decode(data, root)
		require.NoError(t, err)
		require.Equal(t, v.String(), decoded.String())
	}
}

func FuzzDecode(f *testing.F) {
	roots := make([]*schema.Type, len(layouts))
	for i, c := range layouts {
		roots[i] = withField(f, c.declaration)
		f.Add(uint8(i), fromHex(f, c.bytes))
	}
	f.Fuzz(func(t *testing.T, layout uint8, data []byte) {
		root := roots[int(layout)%len(roots)]
		v, err := format.Decode(data, root)
		if err != nil {
			return
		}
		encoded, err := format.Encode(v, root)
		require.NoError(t, err)
		again, err := format.Decode(encoded, root)
		require.NoError(t, err)
		require.Equal(t, v.String(), again.String())
	})
}
