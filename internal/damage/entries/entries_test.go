package entries_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

var bag = entries.Read("bag", `{"GUID":"g1","Data":{"$type":"Bag","items":[{"$type":"Lamp, Game","fuel":2}]}}`)

func TestTheTextAloneSaysWhatMustBeRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"GUID":"g1","Data":{"a":"😀😀😀😀😀😀"}}`:  "",
		`{"GUID":"g1","Data":{"a":"😀😀😀😀😀😀"}} `: "/limit/length",
		`{"GUID":"g1","Data":[["]]]/[[["]]}`:   "",
		`{"GUID":"g1","Data":[[[]]]}`:          "/limit/depth",
		`{"GUID":"g1","Data":"\\"/}`:           "/malformed/slash",
		`{"GUID":"g1"}]`:                       "/malformed/unbalanced",
		`{"GUID":"g1","Data":"}`:               "/malformed/truncated",
		`{"GUID":"g1"}{`:                       "",
		` `:                                    "/malformed/truncated",
		`{"GUID":"g10"}`:                       "/guid",
		`{"GUID":"g2","guid":"\u00671"}`:       "",
	} {
		got := bag.Classify(entries.Attempt{Text: text}, entries.Limits{Length: 41, Depth: 3})
		assert.Equal(t, want != "", got.Must == entries.Refuse, text)
		if want != "" {
			assert.Equal(t, want, got.Path, text)
		}
	}
}

func TestLargeTextsSitExactlyOnEachSideOfALimit(t *testing.T) {
	limits := entries.Limits{Length: 500, Depth: 9}
	lengths := map[entries.Must]int{}
	for _, a := range bag.Large(limits, entries.Habits{SkipsUnknown: true}) {
		if a.Path == "/limit/length" {
			lengths[a.Must] = len(utf16.Encode([]rune(a.Text)))
		}
		if a.Must != entries.Survive {
			assert.Equal(t, a.Must == entries.Refuse, bag.Classify(entries.Attempt{Text: a.Text}, limits).Must == entries.Refuse, a.What)
		}
	}
	assert.Equal(t, map[entries.Must]int{entries.Accept: 500, entries.Refuse: 501}, lengths)
}

func TestSmugglingGetsPastTheParser(t *testing.T) {
	attempts := bag.Smuggling([]string{"Canary, Engine"}, entries.Habits{})
	var all strings.Builder
	for _, a := range attempts {
		_, err := json.Parse([]byte(a.Text))
		require.NoError(t, err, a.Text)
		all.WriteString(a.Text)
		if strings.HasSuffix(a.What, "in an unknown member") {
			assert.Equal(t, entries.Survive, a.Must, "a game need not look at what it passes over")
		}
	}
	assert.Contains(t, all.String(), `"Canary[], Engine"`)
}

func TestADetailKeepsEveryByte(t *testing.T) {
	for _, text := range []string{"", "{\x00}", "\xff", strings.Repeat("[", 1<<20)} {
		attempt := entries.Attempt{Object: "bag", Text: text, Must: entries.Refuse, Path: "/guid", What: "odd"}
		stored := attempt.Detail().AppendJSON(nil)
		assert.Less(t, len(stored), 8<<10)
		detail, err := json.Parse(stored)
		require.NoError(t, err)
		again, err := entries.FromDetail(detail)
		require.NoError(t, err)
		assert.True(t, attempt == again)
	}
	_, err := entries.FromDetail(schema.Object(schema.Member{Key: "object", Value: schema.String("bag")}))
	assert.Error(t, err)
}
