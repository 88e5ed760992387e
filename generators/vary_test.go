package generators_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// variedWorld has a header that must not change, and a member that the schema does not name.
func variedWorld(t *testing.T) (*schema.Schema, schema.Value, *generators.Generator) {
	t.Helper()
	s, err := schema.Parse("schema.yaml", []byte(`
root: Save
types:
  Save: {fields: {header: int32, day: uint8, actors: list<Actor>}}
  Actor: {fields: {name: {type: string, seen: [a]}, health: int16, extra: any}}
`))
	require.NoError(t, err)
	actors := make([]string, 200)
	for i := range actors {
		actors[i] = fmt.Sprintf(`{"name":"actor %d","health":%d,"extra":{"mood":%d}}`, i, 100+i, i%3)
	}
	world, err := json.Parse([]byte(`{"header":7,"unnamed":true,"day":3,"actors":[` + strings.Join(actors, ",") + `]}`))
	require.NoError(t, err)
	return s, world, generators.New(s, generators.Options{
		From: []schema.Value{world}, Varies: func(path []string, _ schema.Value) bool { return path[0] != "header" },
	})
}

func TestVariationsStayCloseToTheRealSave(t *testing.T) {
	s, world, g := variedWorld(t)
	cases, err := g.Cases(1)
	require.NoError(t, err)
	changed := map[string]bool{}
	for i := range 60 {
		v, err := cases.At(i)
		require.NoError(t, err)
		require.NoError(t, s.Validate(v))
		require.True(t, v.Get("unnamed").Bool())
		again, _ := cases.At(i)
		require.True(t, v.Equal(again))
		if len(v.Get("actors").Items()) < 200 {
			changed["fewer"] = true
			continue
		}
		for _, d := range s.Compare(world, v) {
			changed[d.Pattern] = true
		}
	}
	assert.Equal(t, map[string]bool{"fewer": true, "/day": true, "/actors/*/name": true, "/actors/*/health": true, "/actors/*/extra/*": true}, changed)
}

func TestAVariationShrinksToItsCause(t *testing.T) {
	_, world, g := variedWorld(t)
	fails := func(v schema.Value) bool {
		return slices.ContainsFunc(v.Get("actors").Items(), func(actor schema.Value) bool { return actor.Get("health").Equal(schema.Int(-1)) })
	}
	small := g.Minimize(world.WithAt("/day", schema.Int(9)).WithAt("/actors/77/health", schema.Int(-1)), 40, fails)
	assert.Equal(t, `{"header":7,"unnamed":true,"day":3,"actors":[{"name":"actor 77","health":-1,"extra":{"mood":2}}]}`, small.String())

	triggers := g.Blame(small, 20, fails)
	require.Len(t, triggers, 1)
	assert.Equal(t, "/actors/*/health", triggers[0].Pattern)
	cured, ok := g.Without(world.WithAt("/actors/3/health", schema.Int(-1)), triggers...)
	assert.True(t, ok && !fails(cured))
}
