package infer_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// An author writes saves whose keys are those that inference reads meaning into.
// Each key keeps to one kind of value, but for an occasional slip.
type author struct {
	*rand.Rand
	keys    []string
	kinds   map[string]int
	scalars []schema.Value
}

func newAuthor(t *testing.T, seed uint64) author {
	t.Helper()
	a := author{Rand: rand.New(rand.NewPCG(seed, 0)), kinds: map[string]int{}}
	keys := []string{"type", "$type", "key", "value", "id", "$id", "$ref", "version", "items", "item_id", "x", "y", "X", "savedAt", "1", "a/b", "", "é: #"}
	a.scalars = parse(t, `[1, 2, -3, 4, 100001, 1.5, -0, 1e400, 18446744073709551615, true, "version", "a", "b", "1", "", "null", "2024-01-02T03:04:05Z"]`)[0].Items()
	for range 2 + a.IntN(5) {
		key := keys[a.IntN(len(keys))]
		a.keys, a.kinds[key] = append(a.keys, key), a.IntN(6)
	}
	return a
}

func (a author) value(kind, depth int) schema.Value {
	if a.IntN(40) == 0 {
		kind = a.IntN(6)
	}
	switch {
	case a.IntN(20) == 0 || (depth == 0 && kind >= 4):
		return schema.Null()
	case kind == 4:
		items := make([]schema.Value, a.IntN(4))
		for i := range items {
			items[i] = a.value(5, depth-1)
		}
		return schema.List(items...)
	case kind == 5:
		object := schema.Object()
		for _, key := range a.keys {
			if a.IntN(8) > 0 {
				object = object.With(key, a.value(a.kinds[key], depth-1))
			}
		}
		return object
	}
	span := [][2]int{{0, 5}, {4, 10}, {10, 14}, {12, 17}}[kind]
	return a.scalars[span[0]+a.IntN(span[1]-span[0])]
}

func (a author) saves() []schema.Value {
	saves := make([]schema.Value, 1+a.IntN(2))
	for i := range saves {
		saves[i] = a.value(4+len(a.keys)%2, 4)
	}
	return saves
}

func TestAnySavesGiveSoundSchemas(t *testing.T) {
	for seed := range uint64(300) {
		a := newAuthor(t, seed)
		first := a.saves()
		result := soundSeries(t, [][]schema.Value{first, a.saves(), a.saves()})
		assert.Empty(t, changesAt(t, schema.Risky, soundSeries(t, [][]schema.Value{first, first})), "seed %d", seed)

		guide := result.History[2].Schema
		_, err := schema.History{{Label: "saves", Schema: infer.Like(registry.Default, guide, first)}, {Label: "guide", Schema: guide}}.Changes()
		require.NoError(t, err, "seed %d", seed)
	}
}
