package unity_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

var anySave = &schema.Schema{Root: &schema.Type{Kind: schema.KindAny}}

func parse(t *testing.T, text string) schema.Value {
	t.Helper()
	v, err := json.Parse([]byte(text))
	require.NoError(t, err, text)
	return v
}

func TestGraphsAreComparedByShape(t *testing.T) {
	const saved = `{"a":{"$id":"1","$type":"H, G","n":1,"me":{"$ref":"1"}},"b":{"$id":"2","n":1},"c":{"$ref":"1"},"l":[3]}`
	for _, c := range []struct{ name, loaded, differsAt string }{
		{"renumbered", `{"a":{"$id":"2","$type":"H, G, Version=2","n":1,"me":{"$ref":"2"}},"b":{"$id":"1","n":1},"c":{"$ref":"2"},"l":[3]}`, ""},
		{"moved", `{"c":{"$id":"7","n":1,"me":{"$ref":"7"}},"a":{"$ref":"7"},"b":{"n":1},"l":{"$id":"9","$values":[3]}}`, ""},
		{"moved and changed", `{"c":{"$id":"7","n":5,"me":{"$ref":"7"}},"a":{"$ref":"7"},"b":{"n":1},"l":[3]}`, "/a/n"},
		{"copied", `{"a":{"$id":"1","$type":"H, G","n":1,"me":{"$ref":"1"}},"b":{"n":1},"c":{"$id":"3","n":1,"me":{"$ref":"1"}},"l":[3]}`, "/c/$ref"},
		{"dropped", `{"a":{"$id":"1","$type":"H, G","n":1,"me":null},"b":{"n":1},"c":{"$ref":"1"},"l":[3]}`, "/a/me"},
		{"same number, other object", `{"a":{"$id":"2","$type":"H, G","n":1,"me":{"$ref":"2"}},"b":{"$id":"1","n":1},"c":{"$ref":"1"},"l":[3]}`, "/c/$ref"},
		{"dangling", `{"a":{"$id":"2","$type":"H, G","n":1,"me":{"$ref":"2"}},"b":{"n":1},"c":{"$ref":"1"},"l":[3]}`, "/c/$ref"},
		{"merged", `{"a":{"$id":"1","$type":"H, G","n":1,"me":{"$ref":"1"}},"b":{"$ref":"1"},"c":{"$ref":"1"},"l":[3]}`, "/b/$id"},
		{"another class", `{"a":{"$id":"1","$type":"I, G","n":1,"me":{"$ref":"1"}},"b":{"n":1},"c":{"$ref":"1"},"l":[3]}`, "/a/$type"},
	} {
		expected := parse(t, saved)
		differences := append(anySave.Compare(expected, unity.Align(expected, parse(t, c.loaded), anySave.Root)), schema.Difference{})
		assert.Equal(t, c.differsAt, differences[0].Path, c.name)
	}
}

func TestMendLeavesNoLinkToNothing(t *testing.T) {
	mended, ok := unity.Mend(parse(t, `[{"$id":"1","to":{"$ref":"9"}},{"$ref":"1"},{"$id":"2"},{"$id":"2"},{"$ref":"2"}]`), anySave.Root)
	assert.True(t, ok)
	assert.Equal(t, `[{"$id":"2"},{"$id":"3"},{"$ref":"2"}]`, mended.String())
	_, ok = unity.Mend(parse(t, `{"to":{"$ref":"9"}}`), anySave.Root)
	assert.False(t, ok)
}
