package json_test

import (
	stdjson "encoding/json"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

var keptExactly = []string{
	`{"b":1,"a":2,"b":3}`,
	`[9007199254740993,-9223372036854775808,18446744073709551615,123456789012345678901234567890]`,
	`[1.50,1E5,-0,-0.0,1e-400,1e99999]`,
	`[NaN,Infinity,-Infinity,nan,inf,-inf]`,
	`["\ud83d","\udc00\ud800","a\ud800b","\u0000\n\"\\"]`,
	"\"caf\xe9\"",
	`[[],{},null,true,false,""]`,
}

func parse(t *testing.T, text string) schema.Value {
	t.Helper()
	v, err := json.Parse([]byte(text))
	require.NoError(t, err, text)
	return v
}

func TestNothingIsLost(t *testing.T) {
	for _, text := range keptExactly {
		encoded, err := json.Codec{}.Encode(parse(t, text), nil)
		require.NoError(t, err)
		assert.Equal(t, text, string(encoded))
	}
}

func TestValues(t *testing.T) {
	for text, want := range map[string]schema.Value{
		`9007199254740993`:             schema.Int(1<<53 + 1),
		`18446744073709551615`:         schema.Uint(math.MaxUint64),
		`-nan`:                         schema.Float(math.NaN()),
		`-inf`:                         schema.Float(math.Inf(-1)),
		`"\ud83d\uDE00\/\b\f\u00e9"`:   schema.String("😀/\b\fé"),
		"\"\x01\t\"":                   schema.String("\x01\t"),
		"\xef\xbb\xbf [\r\n1]\r\n":     schema.List(schema.Int(1)),
		"\xff\xfe\"\x00\xe9\x00\"\x00": schema.String("é"),
		"\xfe\xff\x00\"\x00\xe9\x00\"": schema.String("é"),
	} {
		assert.True(t, want.Equal(parse(t, text)), text)
	}
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "the file is empty",
		"\xef\xbb\xbf \n":    "the file is empty",
		"{\n  // hp\n}":      "line 2, column 3: JSON allows no comments",
		`{"é":1 /* x */}`:    "line 1, column 8: JSON allows no comments",
		`{hp: 1}`:            `line 1, column 2: the key "hp" is unquoted`,
		`{"a":{12:1}}`:       `the key "12" is unquoted`,
		"[1,\r\n]":           "line 1, column 3: JSON allows no trailing comma",
		`{"a":1,}`:           "trailing comma",
		`{} {}`:              `column 4: expected the end of the file after the JSON value, found "{"`,
		`{'a':1}`:            "double quotes",
		`[True]`:             `expected a value, found "True"`,
		`[nullable]`:         `found "nullable"`,
		`[1 2]`:              "expected ',' or ']'",
		`{"a" 1}`:            "expected ':'",
		`[007]`:              "leading zero",
		`[1.]`:               "after the decimal point",
		`[1e+]`:              "in the exponent",
		`["C:\saves"]`:       "backslash",
		`["\u12g4"]`:         "four hexadecimal digits",
		"[\"a\n\"]":          "inside a string",
		"[1,\x00\x00\x00":    "zero bytes",
		"[\x001\x00]\x00":    "UTF-16",
		"\x00[\x001\x00]":    "UTF-16",
		"{\n<<<<<<< HEAD\n}": "merge conflict",
	} {
		_, err := json.Parse([]byte(text))
		assert.ErrorContains(t, err, want, "%q", text)
	}
}

func TestEveryPrefixIsCutOff(t *testing.T) {
	const text = `{"a": [true, -1.5e+3, null, -Infinity], "b\n\ud83d\ude00": {}}`
	for end := 1; end < len(text); end++ {
		_, err := json.Parse([]byte(text[:end]))
		assert.ErrorContains(t, err, "cut off", text[:end])
	}
}

func TestNestingIsCapped(t *testing.T) {
	deepest := strings.Repeat("[", 10_000) + strings.Repeat("]", 10_000)
	assert.Less(t, len(json.Indent(parse(t, deepest))), 2*len(deepest))
	_, err := json.Parse([]byte("[" + deepest + "]"))
	assert.ErrorContains(t, err, "nested more than 10000 deep")
}

func TestIndent(t *testing.T) {
	assert.Equal(t, "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": []\n}\n", string(json.Indent(parse(t, `{"a":[1,{}],"b":[]}`))))
}

func randomValue(r *rand.Rand, depth int) schema.Value {
	kinds := []func() schema.Value{
		schema.Null,
		func() schema.Value { return schema.Int(int64(r.Uint64()) >> r.IntN(64)) },
		func() schema.Value { return schema.Uint(r.Uint64()) },
		func() schema.Value { return schema.Float(math.Float64frombits(r.Uint64())) },
		func() schema.Value { return schema.String(string([]rune{r.Int32N(128), r.Int32N(0x110000)})) },
	}
	if depth == 0 || r.IntN(4) == 0 {
		return kinds[r.IntN(len(kinds))]()
	}
	items, object := make([]schema.Value, r.IntN(5)), schema.Object()
	for i := range items {
		items[i] = randomValue(r, depth-1)
		object = object.With(string(r.Int32N(300)), items[i])
	}
	return []schema.Value{schema.List(items...), object}[r.IntN(2)]
}

func TestWrittenValuesReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		v := randomValue(r, 4)
		require.True(t, v.Equal(parse(t, v.String())), v.String())
		require.Equal(t, v.String(), parse(t, string(json.Indent(v))).String())
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range keptExactly {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := json.Parse(data)
		if err != nil {
			require.False(t, stdjson.Valid(data), "refused valid JSON: %v", err)
			return
		}
		once := parse(t, v.String())
		require.Equal(t, once.String(), parse(t, string(json.Indent(once))).String())
	})
}

func BenchmarkParse(b *testing.B) {
	const chest = `{"id": 104729, "name": "Cellar chest", "open": false, "at": [12.5, -3.25, 80.125], "loot": {"gold": 250}}`
	data := []byte("[" + strings.Repeat(chest+",\n", 2000) + chest + "]")
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		_, err := json.Parse(data)
		require.NoError(b, err)
	}
}

// Looking ahead for a long list's length knows nothing of comments.
func TestALongListIsReadWholeWhateverItsLengthSeems(t *testing.T) {
	items := strings.Repeat(`[1,"a,\"]"],`, 3000)
	for _, comment := range []string{"", "/*]*/", "/*[*/", `/*"*/`, "/*,,,*/"} {
		v, err := json.Codec{}.Decode([]byte(`{"a":[`+items+comment+items+`7],"b":[`+items+`8]}`), nil)
		require.NoError(t, err, comment)
		assert.Equal(t, `{"a":[`+items+items+`7],"b":[`+items+`8]}`, v.String(), comment)
	}
}

func TestNumbersAreReadAsStrconvReadsThem(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		literal := strconv.FormatFloat(r.NormFloat64()*math.Pow10(r.IntN(16)-4), 'f', 1+r.IntN(14), 64)
		want, err := strconv.ParseFloat(literal, 64)
		require.NoError(t, err)
		v, err := json.Parse([]byte(literal))
		require.NoError(t, err)
		got, _ := v.Float()
		require.Equal(t, math.Float64bits(want), math.Float64bits(got), literal)
	}
}
