package formats_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	_ "github.com/compatcheck/compatcheck/internal/format/all"
	"github.com/compatcheck/compatcheck/internal/format/known"
	"github.com/compatcheck/compatcheck/schema"
)

const hero = `{"name":"Ann","gold":4711,"bag":["axe","rope","rope","lamp"]}`

func wrappedAs(t *testing.T, name, plain string) []byte {
	t.Helper()
	f, err := formats.Parse(name)
	require.NoError(t, err)
	data, err := formats.Rewrap(f, []byte(plain))
	require.NoError(t, err)
	return data
}

func TestContainersAreDetectedInAnyOrder(t *testing.T) {
	for _, name := range []string{
		"deflate+json", "zstd+json", "lz4+json", "lz4-block+json", "lz-string+json", "lz-string-utf16+json", "latin1+zlib+json",
		"base64+deflate+json", "gzip+base64+zstd+json", "length+gzip+json", "length-be+json", "varint+json", "deflate+lz-string+json",
		`prefix("SAVE+1")+json`, `prefix("\x00\xffSV")+zlib+json`, `prefix("v2|")+base64+gzip+json`, `gzip+prefix("SAVE")+json`,
		`suffix("END")+gzip+json`, `prefix("var save = ")+suffix(";")+json`,
	} {
		data := wrappedAs(t, name, hero)
		f := formats.Detect(data)
		require.Equal(t, name, f.Name())
		v, err := f.Decode(data, nil)
		require.NoError(t, err, name)
		assert.Equal(t, hero, v.String(), name)
	}
}

func TestAHeaderIsAPartOfTheSave(t *testing.T) {
	for _, c := range []struct{ header, inner, name, values string }{
		{"game_3\nname=Ann\ndays=12\n\n", "gzip+json", "header+gzip+json", `{"line 1":"game_3","name":"Ann","days":12}`},
		{"Name: Ann\r\nSeed: 007\r\n", "json", "header(2)+json", `{"Name":"Ann","Seed":"007"}`},
		{"3\n", "base64+zlib+json", "header(1)+base64+zlib+json", `{"line 1":3}`},
	} {
		data := append([]byte(c.header), wrappedAs(t, c.inner, hero)...)
		f := formats.Detect(data)
		require.Equal(t, c.name, f.Name())
		v, err := f.Decode(data, nil)
		require.NoError(t, err)
		assert.Equal(t, c.values, v.Get("$header").String())
		again, err := f.Encode(v, nil)
		require.NoError(t, err)
		assert.Equal(t, data, again)
	}
}

func TestMistakesInArguments(t *testing.T) {
	for name, want := range map[string]string{
		"prefix+json": `as in prefix("SAVE")`, "prefix(SAVE)+json": "double quotes", `replace("a")+json`: "pairs", "gzip(9)+json": "takes no arguments", "header(0)+json": "number of lines",
	} {
		_, err := formats.Parse(name)
		assert.ErrorContains(t, err, want, name)
	}
}

func TestFilesInsideASaveAreUnfolded(t *testing.T) {
	inner := schema.Object().With("hero", schema.String(hero)).With("motto", schema.String("[brave] at heart"))
	files := schema.Object().
		With("a.json", schema.Bytes(inner.AppendJSON(nil))).
		With("b.json", schema.Bytes(schema.List(schema.String(string(wrappedAs(t, "base64+gzip+json", hero))), schema.String("d41d8cd98f00b204e9800998ecf8427e")).AppendJSON(nil)))
	zip, _ := formats.Parse("zip")
	data, err := zip.Encode(files, nil)
	require.NoError(t, err)
	v, err := formats.Detect(data).Decode(data, nil)
	require.NoError(t, err)

	v = formats.Unfolded(zip, v)
	assert.Equal(t, `{"a.json":{"$json":{"hero":{"$json":`+hero+`},"motto":"[brave] at heart"}},`+
		`"b.json":{"$json":[{"$base64+gzip+json":`+hero+`},"d41d8cd98f00b204e9800998ecf8427e"]}}`, v.String())
	again, err := zip.Encode(v, nil)
	require.NoError(t, err)
	assert.Equal(t, data, again)
}

func TestAGamesOwnMemberIsNoFile(t *testing.T) {
	const text = `{"a":{"$json":{"b":1}}}`
	f := formats.Detect([]byte(text))
	v, _ := f.Decode([]byte(text), nil)
	again, err := f.Encode(formats.Unfolded(f, v), nil)
	require.NoError(t, err)
	assert.Equal(t, text, string(again))
}

func TestOnlyWhatNothingExplainsIsCalledEncrypted(t *testing.T) {
	noise := make([]byte, 512)
	for seed := range byte(200) {
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(noise)
		require.Equal(t, "opaque", formats.Detect(noise).Name(), "seed %d", seed)
	}
	for start, want := range map[string]string{"": "encrypted", "SQLite format 3\x00": "SQLite", "\x80\x04\x95": "pickle", "\xfd7zXZ\x00": "xz", "\x89PNG": "picture"} {
		assert.Contains(t, known.What(append([]byte(start), noise...)), want)
	}
	assert.Contains(t, known.What([]byte("\x08\x96\x01\x12\x03Ann")), "protobuf")
	assert.Empty(t, known.What(bytes.Repeat([]byte("notes "), 32)))
}

// Whatever is detected has a name that a configuration can hold, and breaks no reader or writer.
func FuzzContainers(f *testing.F) {
	for _, seed := range []string{"a=1\n\n" + hero, "SAVE" + hero + ";", `{"a":"{\"b\":\"eyJjIjoxMjM0NX0=\"}"}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		detected := formats.DetectWithin(data, limit.Limits{Inflated: 1 << 16, Nesting: 50})
		parsed, err := formats.Parse(detected.Name())
		require.NoError(t, err)
		require.Equal(t, detected.Name(), parsed.Name())
		if v, err := detected.Decode(data, nil); err == nil {
			_, _ = detected.Encode(formats.Unfolded(detected, v), nil)
		}
	})
}
