package fuzz

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

// lane returns text that stands for a byte.
func lane(b byte) string {
	for i := 0; ; i++ {
		if text := strconv.Itoa(i); byte(Dial(text)) == b {
			return text
		}
	}
}

func TestAnInputSurvivesItsFile(t *testing.T) {
	in := Input{Plan: "\x00\xff\"\n)", Focus: "é", Lanes: [8]string{7: "last"}}
	back, err := Parse(append(in.Marshal(), "what an earlier, longer one left"...))
	require.NoError(t, err)
	assert.Equal(t, in, back)
	_, err = Parse(in.Marshal()[:30])
	assert.Error(t, err)
}

func TestALaneChangesOneByteAndValidValuesStayValid(t *testing.T) {
	s, err := schema.Parse("schema", []byte(`root: S
types:
  S:
    fields:
      name: string
      code: int16
      small: {type: int32, min: 0, max: 9}
      id: {type: int32, id: true}
`))
	require.NoError(t, err)
	v, err := schema.ParseValue(`{"name":"abc","code":1,"small":1,"id":1}`)
	require.NoError(t, err)
	leaves, change := Leaves(s.Root, v, func(string) bool { return false }), Input{Lanes: [8]string{1: lane(0xda)}}.Change(nil)
	changed := func(valid bool) schema.Value {
		result := v
		for _, e := range change.Edits(leaves, valid) {
			result = e.Apply(result)
		}
		return result
	}
	assert.JSONEq(t, `{"name":"aZc","code":-9727,"small":1,"id":1}`, changed(true).String())
	assert.Equal(t, "a\xdac", changed(false).Get("name").Text())
	assert.Equal(t, "55809", changed(false).Get("id").String())
}

func TestWordsAreWhatTheSourceComparesWith(t *testing.T) {
	dir := t.TempDir()
	source := `package p
func f(b []byte, n uint32) bool { println("chatter"); return n == 0x01020304 || bytes.HasPrefix(b, []byte("SAVE")) || [2]byte(b) == [2]byte{'o', 'k'} }`
	require.NoError(t, os.WriteFile(filepath.Join(dir, "p.go"), []byte(source), 0o600))
	var found []string
	for _, word := range Words(dir) {
		found = append(found, string(word.Bytes))
	}
	assert.Equal(t, []string{"\x04\x03\x02\x01", "\x01\x02\x03\x04", "SAVE", "ok"}, found)
}

func TestShorten(t *testing.T) {
	holdsBad := func(data []byte) bool { return bytes.Contains(data, []byte("bad")) }
	assert.JSONEq(t, `{"b":[{"d":"bad"}]}`, string(Shorten([]byte(`{"a":1, "b":[1,{"c":2,"d":"bad"},3]}`), 100, holdsBad)))
	assert.Equal(t, "bad", string(Shorten([]byte("\x00 not so bad at all"), 100, holdsBad)))
	assert.Equal(t, "so bad", string(Shorten([]byte("so bad"), 0, holdsBad)))
}

func TestTheCorpusIsBounded(t *testing.T) {
	kept := Corpus(t.TempDir())
	shelf := Shelf(filepath.Join(kept.Shelves(""), "FuzzLoad"))
	for i := range MostInputs + 3 {
		require.NoError(t, shelf.Keep(Kept{Name: strconv.Itoa(i)}))
	}
	assert.Equal(t, MostInputs, kept.Trim())
	assert.Len(t, shelf.files(), MostInputs)
}

func TestWordsAreFoundInAnyLanguage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.js")
	require.NoError(t, os.WriteFile(path, []byte(`log("hello", 9); if (mode === 'old' || "hat" in bag || n != 0x41 || s.startsWith("v1") || m == 'old') {}`), 0o600))
	var found []string
	for _, word := range WordsOfAny([]string{path, path + ".absent"}) {
		found = append(found, string(word.Bytes))
	}
	assert.Equal(t, []string{"old", "hat", "A", "v1"}, found)
}
