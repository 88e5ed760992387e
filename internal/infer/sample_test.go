package infer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

func inferredFrom(t *testing.T, text string) (*schema.Schema, schema.Value) {
	t.Helper()
	save, err := json.Parse([]byte(text))
	require.NoError(t, err)
	d := &format.Definition{Graph: &unity.Graph, Dialects: &unity.Dialects, Named: func(string) *format.Definition { return nil }}
	return Series(d, []Version{{Saves: []schema.Value{save}}}, "").History[0].Schema, save
}

// One item in many differs from the rest, in a place that no even sample would hit.
func TestASampleShowsTheOneItemThatDiffers(t *testing.T) {
	defer func(usual int) { mostAlike = usual }(mostAlike)
	mostAlike = 20
	const usual = `{"id":%d,"kind":"%s","hp":3,"at":"2020-01-01T00:00:00Z","owner_item":%d,"bag":[{"key":"a","value":1},{"key":"b","value":2}],"pos":{"x":1,"y":2}%s}`
	for old, odd := range map[string]string{
		`"hp":3`:        `"hp":3.5`,
		`"hp":3,`:       ``,
		`"x":1`:         `"x":null`,
		`"y":2`:         `"y":2,"z":"up"`,
		`"value":2`:     `"value":NaN`,
		`"key":"b"`:     `"key":"a"`,
		`00:00:00Z`:     `noon`,
		`"id":401`:      `"id":7`,
		`_item":400`:    `_item":7000`,
		`"edge":1`:      `"edge":1.5`,
		`"kind":"axe"`:  `"kind":"bow"`,
		`{"x":1,"y":2}`: `[1,"a"]`,
	} {
		var items []string
		for i := range 600 {
			kind, own := "rock", `,"edge":0.5,"mass":1`
			if i%2 == 1 {
				kind, own = "axe", `,"edge":1,"grip":1`
			}
			items = append(items, fmt.Sprintf(usual, i, kind, max(0, i-1), own))
		}
		require.Contains(t, items[401], old)
		items[401] = strings.Replace(items[401], old, odd, 1)
		s, save := inferredFrom(t, `{"items":[`+strings.Join(items, ",")+`]}`)
		assert.NoError(t, s.Validate(save), odd)
	}
}

func TestAVeryDeepSaveEndsInAny(t *testing.T) {
	const depth = 9000
	s, save := inferredFrom(t, strings.Repeat(`{"n":1,"next":`, depth)+"null"+strings.Repeat("}", depth))
	assert.Less(t, len(s.Types()), depth/10)
	assert.NoError(t, s.Validate(save))
}
