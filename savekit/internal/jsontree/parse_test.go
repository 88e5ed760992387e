package jsontree_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

var samples = []string{
	`{"b":[1,-0.5e+10,0,1E-2,true,false,null],"a":{"":{}},"b":[[],"x"]}`,
	` [ "é😀\u00e9\ud83d\ude00" , "\ud83d x \ude00" , "\"\\\/\b\f\n\r\t" ] `,
	"{\"\xff\":\"\xe2\x82\",\"\\ufffd\":2,\r\n\t\"a\":\"\x7f\",\"\\u0061\":4}\u00a0",
	`-12.50e7`, `"text"`, `null`,
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func agreesWithTheStandardLibrary(t *testing.T, text string) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var want any
	valid := decoder.Decode(&want) == nil && strings.TrimSpace(text[decoder.InputOffset():]) == ""
	tree, err := jsontree.Parse(text, len(text))
	require.Equal(t, valid, err == nil, "%q: %v", text, err)
	if !valid {
		return
	}
	defer tree.Release()
	require.Equal(t, want, tree.Root.Any(), "%q", text)
	require.Equal(t, want, new(jsontree.FromAny(want)).Any(), "%q", text)
	if members, ok := want.(map[string]any); ok {
		var keys []string
		for _, member := range tree.Root.SortedMembers() {
			keys = append(keys, member.Key)
			require.Same(t, member, tree.Root.Member(member.Key), "%q", text)
			require.Equal(t, members[member.Key], member.Any(), "%q", text)
		}
		require.Equal(t, slices.Sorted(maps.Keys(members)), keys, "%q", text)
	}
}

func TestEditedTextsReadAsInTheStandardLibrary(t *testing.T) {
	const alphabet = "{}[]\",:\\/ \t\n\v\x00\x1f\x80\xff019-+.eEutnfd"
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		text := samples[random.IntN(len(samples))]
		for range random.IntN(4) {
			at, letter := random.IntN(len(text)+1), random.IntN(len(alphabet))
			text = text[:at] + alphabet[letter:letter+random.IntN(2)] + text[min(at+random.IntN(3), len(text)):]
		}
		agreesWithTheStandardLibrary(t, text)
	}
}

func TestLargeTextsReadAsInTheStandardLibrary(t *testing.T) {
	for _, text := range []string{nested(10_000), nested(10_001), "[" + strings.Repeat(samples[0]+",", 1000) + "0]"} {
		agreesWithTheStandardLibrary(t, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(agreesWithTheStandardLibrary)
}

func TestARefusalSaysWhereAndWhy(t *testing.T) {
	for text, want := range map[string]string{
		" ":       "it is empty",
		`{"a":`:   "it is not JSON: unexpected EOF",
		`[1,]`:    `it is not JSON: unexpected "]" at byte 3`,
		`["\x"]`:  `it is not JSON: unexpected "x" at byte 3`,
		`{} {}`:   "it goes on after its end, at byte 2",
		nested(4): "it nests deeper than 3 levels",
	} {
		_, err := jsontree.Parse(text, 3)
		assert.EqualError(t, err, want)
	}
	_, err := jsontree.Parse(nested(3), 3)
	assert.NoError(t, err)
}
