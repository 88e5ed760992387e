package formats_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/ags/agstest"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory/testworld"
	"github.com/compatcheck/compatcheck/schema"
)

const saveText = `{"name":"Zoë???>>>","gold":9007199254740993}`

var save = schema.Object().With("name", schema.String("Zoë???>>>")).With("gold", schema.Int(1<<53+1))

func named(t testing.TB, name string) formats.Format {
	t.Helper()
	f, err := formats.Parse(name)
	require.NoError(t, err)
	return f
}

func compressed[W io.WriteCloser](newWriter func(io.Writer) W, text string) string {
	var packed bytes.Buffer
	w := newWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func gzipped(text string) string { return compressed(gzip.NewWriter, text) }
func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func utf16LE(text string) string {
	data := []byte{0xff, 0xfe}
	for _, r := range text {
		data = append(data, byte(r), byte(r>>8))
	}
	return string(data)
}

func TestParse(t *testing.T) {
	f := named(t, "Base64 + gzip+json")
	assert.Equal(t, "base64+gzip+json", f.Name())
	assert.Equal(t, ".json.gz.b64", f.Extension())
	assert.True(t, formats.SelfDescribing(f))
	assert.False(t, formats.IsOpaque(f))
	assert.False(t, formats.SelfDescribing(named(t, "zlib+binary")))
	assert.True(t, formats.IsOpaque(named(t, "gzip+opaque")))
	for name, want := range map[string]string{
		"gzip+jsno": `did you mean "json"?`,
		"protobuf":  "expected one of",
		"gzip":      "say which",
		"json+gzip": "wrappers come first",
		"":          "unknown format",
	} {
		_, err := formats.Parse(name)
		assert.ErrorContains(t, err, want, name)
	}
}

func TestFilesFromOtherWritersAreDetectedAndRead(t *testing.T) {
	var gobSave bytes.Buffer
	require.NoError(t, gob.NewEncoder(&gobSave).Encode(struct{ Gold int }{1}))
	assert.Equal(t, "gzip+gob", formats.Detect([]byte(gzipped(gobSave.String()))).Name())
	for data, want := range map[string]string{
		saveText:                             "json",
		utf16LE("\r\n" + saveText):           "json",
		gzipped(saveText) + "\x00\x00":       "gzip+json",
		gzipped("{") + gzipped(saveText[1:]): "gzip+json",
		compressed(zlib.NewWriter, saveText): "zlib+json",
		utf16LE(encoded(saveText)):           "base64+json",
		encoded(gzipped(saveText)) + "\r\n":  "base64+gzip+json",

		base64.RawURLEncoding.EncodeToString([]byte(saveText)): "base64+json",
	} {
		f := formats.Detect([]byte(data))
		require.Equal(t, want, f.Name())
		v, err := f.Decode([]byte(data), nil)
		require.NoError(t, err)
		assert.Equal(t, saveText, v.String())
	}
}

func TestDamagedFilesKeepTheirFormat(t *testing.T) {
	packed := gzipped(saveText)
	for data, want := range map[string]string{
		`{"a": [1`:                   "cut off",
		`{a: 1,`:                     "cut off",
		"// save\n{'a':1}":           "double quotes",
		"[1,2,]":                     "trailing comma",
		`{"a":` + "\x00\x00\x00":     "zero bytes",
		utf16LE(saveText)[2:]:        "UTF-16",
		packed[:len(packed)-3]:       "cut off",
		packed + "\x01junk":          "the gzip data ends at offset",
		packed[:len(packed)-1] + "x": "damaged",
		encoded(saveText)[:21]:       "cut off",
	} {
		_, err := formats.Detect([]byte(data)).Decode([]byte(data), nil)
		assert.ErrorContains(t, err, want, "%q", data)
	}
}

func TestOtherFilesAreOpaque(t *testing.T) {
	for _, data := range []string{"", "[2024-01-02] saved\n", "{\x00\x00\x00\x01\x00\x00\x00", "notes", "x^2"} {
		assert.Equal(t, "opaque", formats.Detect([]byte(data)).Name(), "%q", data)
	}
	assert.Equal(t, "gzip+opaque", formats.Detect([]byte(gzipped("\x01\x02"))).Name())
}

func TestLimitsHoldInsideEveryWrapper(t *testing.T) {
	limits := limit.Limits{File: 1024, Inflated: 4096, Nesting: 3}
	large := "[" + strings.Repeat(" ", 4095) + "]"
	for data, want := range map[string]string{
		large:          "offset 1024: the file is larger than the limit of 1 KB",
		gzipped(large): "inflates to more than the limit of 4 KB",
		gzipped(large[:3000]) + gzipped(large[3000:]): "inflates to more",
		encoded(compressed(zlib.NewWriter, large)):    "raise --max-inflated or reading.inflated",
		gzipped("[[[[]]]]"):                           "offset 3: values are nested more than 3 deep",
	} {
		_, err := formats.DecodeSave(formats.DetectWithin([]byte(data), limits), formats.SingleFile([]byte(data)), nil)
		require.ErrorIs(t, err, limit.ErrExceeded)
		assert.ErrorContains(t, err, want)
	}
	f, err := formats.ParseWithin("gzip+json", limits)
	require.NoError(t, err)
	_, err = f.Decode([]byte(gzipped("[[[]]]"+large[7:4096]+" ")), nil)
	assert.NoError(t, err, "a save may be at each limit")
}

func TestASaveOfTooManyValuesIsRefused(t *testing.T) {
	many := schema.Object()
	for i := range 50 {
		many = many.With(fmt.Sprint("key", i), schema.Int(int64(i)))
	}
	for _, name := range []string{"json", "gzip+json", "jsonl", "yaml", "toml", "ini", "lua", "xml", "msgpack", "cbor", "nbt", "godot3", "godot-text"} {
		save := many
		switch name {
		case "jsonl":
			save = schema.List(many)
		case "xml":
			save = many.With("#tag", schema.String("Save"))
		}
		data, err := named(t, name).Encode(save, nil)
		require.NoError(t, err, name)
		for most, fits := range map[int]bool{40: false, 120: true} {
			f, err := formats.ParseWithin(name, limit.Limits{Values: most})
			require.NoError(t, err)
			if _, err = f.Decode(data, nil); fits {
				assert.NoError(t, err, name)
			} else {
				assert.ErrorContains(t, err, "more than 40 values; if the save is sound, raise --max-values", name)
			}
		}
	}
}

func TestTooManyValuesAreRefusedWhereASchemaOrAnEngineGivesTheLayout(t *testing.T) {
	s, err := schema.Parse("schema.yaml", []byte("root: Save\ntypes: {Save: {fields: {tiles: list<int32>}}}"))
	require.NoError(t, err)
	tiles := schema.Object().With("tiles", schema.List(slices.Repeat([]schema.Value{schema.Int(7)}, 50)...))
	files := map[string][]byte{"ags": agstest.New().Save(agstest.Engines[7]), "satisfactory": testworld.Random(46, 1).File()}
	for _, name := range []string{"gob", "binary", "gvas"} {
		files[name], err = named(t, name).Encode(tiles, s.Root)
		require.NoError(t, err, name)
	}
	for name, data := range files {
		_, err = named(t, name).Decode(data, s.Root)
		require.NoError(t, err, name)
		f, err := formats.ParseWithin(name, limit.Limits{Values: 40})
		require.NoError(t, err)
		_, err = f.Decode(data, s.Root)
		assert.ErrorContains(t, err, "more than 40 values; if the save is sound, raise --max-values", name)
	}
}

func TestAFormatsLowerLimitOnValuesIsOnlyItsDefault(t *testing.T) {
	data := []byte("a = 1" + strings.Repeat("\n", 2_000_001))
	_, err := named(t, "toml").Decode(data, nil)
	assert.ErrorContains(t, err, "more than 2000000 values")
	f, err := formats.ParseWithin("toml", limit.Limits{Values: 3_000_000})
	require.NoError(t, err)
	_, err = f.Decode(data, nil)
	assert.NoError(t, err)
}

func TestTheFilesInsideASaveShareItsLimits(t *testing.T) {
	f, err := formats.ParseWithin("json", limit.Limits{Values: 10})
	require.NoError(t, err)
	save, err := f.Decode([]byte(`["[1,2,3,4,5]", "[1,2,3,4,5]"]`), nil)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"$json":[1,2,3,4,5]}, "[1,2,3,4,5]"]`, formats.Unfolded(f, save).String())
}

func TestTheLinesOfAFileShareItsLimitOnValues(t *testing.T) {
	f, err := formats.ParseWithin("jsonl", limit.Limits{Values: 5})
	require.NoError(t, err)
	_, err = f.Decode([]byte("[[1]]\n[[2]]\n"), nil)
	assert.ErrorContains(t, err, "offset 8: the file holds more than 5 values")
}

func TestCommasInJSONTextAreNoValues(t *testing.T) {
	f, err := formats.ParseWithin("json", limit.Limits{Values: 3})
	require.NoError(t, err)
	_, err = f.Decode([]byte(`["\",,,,,,\\",",,,,"]`), nil)
	assert.NoError(t, err)
}

func TestWrappersAreReversibleAndRepeatable(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range slices.Repeat([]string{"gzip+opaque", "zlib+opaque", "base64+opaque", "base64+zlib+gzip+opaque"}, 25) {
		f, plain := named(t, name), make([]byte, 1+r.IntN(1<<r.IntN(18)))
		for i := range plain {
			plain[i] = byte(r.IntN(7) * 40)
		}
		first, err := formats.Rewrap(f, plain)
		require.NoError(t, err)
		second, err := formats.Rewrap(f, plain)
		require.NoError(t, err)
		require.Equal(t, first, second)
		back, err := formats.Plain(f, first)
		require.NoError(t, err)
		require.Equal(t, plain, back)
	}
}

func TestLikeWritesAsTheSample(t *testing.T) {
	for _, sample := range []string{
		saveText,
		"\xef\xbb\xbf" + saveText,
		utf16LE(saveText),
		encoded(utf16LE(saveText)),
		utf16LE(encoded(saveText)),
		encoded(saveText)[:40] + "\r\n" + encoded(saveText)[40:] + "\r\n",
		base64.RawURLEncoding.EncodeToString([]byte(saveText)),
	} {
		detected := formats.Detect([]byte(sample))
		f := formats.Like(formats.Like(detected, []byte(sample)), []byte(sample))
		assert.Equal(t, detected.Name(), f.Name())
		assert.True(t, formats.SelfDescribing(f))
		data, err := f.Encode(save, nil)
		require.NoError(t, err)
		assert.Equal(t, sample, string(data))
	}
}

func FuzzDetect(f *testing.F) {
	for _, seed := range []string{saveText, gzipped(saveText), encoded(compressed(zlib.NewWriter, utf16LE(saveText)))} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		format := formats.Like(formats.Detect(data), data)
		require.Equal(t, format.Name(), named(t, format.Name()).Name())
		if v, err := format.Decode(data, nil); err == nil {
			require.True(t, v.Exists())
		}
	})
}

func TestALargeSaveInflatesWhole(t *testing.T) {
	megabyte := gzipped(string(make([]byte, 1<<20)))
	plain, err := formats.Plain(named(t, "gzip+opaque"), []byte(strings.Repeat(megabyte, 17)+gzipped("end")))
	require.NoError(t, err)
	assert.Equal(t, "end", string(plain[17<<20:]))
}

func TestEachFormatKeepsItsOwnLimits(t *testing.T) {
	deep := []byte(gzipped("[[[[]]]]"))
	strict := formats.DetectWithin(deep, limit.Limits{Nesting: 3})
	usual := formats.Detect(deep)
	for _, f := range []formats.Format{strict, formats.Like(strict, deep)} {
		_, err := f.Decode(deep, nil)
		require.ErrorIs(t, err, limit.ErrExceeded)
	}
	_, err := usual.Decode(deep, nil)
	assert.NoError(t, err)
}
