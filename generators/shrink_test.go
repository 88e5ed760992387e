package generators_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/schema"
)

func anyItem(v schema.Value, matches func(actor, item schema.Value) bool) bool {
	return slices.ContainsFunc(v.Get("actors").Items(), func(actor schema.Value) bool {
		return slices.ContainsFunc(actor.Get("items").Items(), func(item schema.Value) bool { return matches(actor, item) })
	})
}

func countOverflows(v schema.Value) bool {
	return anyItem(v, func(_, item schema.Value) bool {
		n, _ := item.Get("count").Int()
		return n > 32767
	})
}

func TestMinimizeFindsTheSmallestValidSave(t *testing.T) {
	s := parse(t, world)
	g, failing := generators.New(s, generators.Options{}), 0
	for _, v := range firstCases(t, s, generators.Options{MaxSize: 20000}, 2, 40) {
		if !countOverflows(v) {
			continue
		}
		failing++
		calls := 0
		small := g.Minimize(v, 300, func(candidate schema.Value) bool {
			calls++
			require.NoError(t, s.Validate(candidate))
			return countOverflows(candidate)
		})
		assert.JSONEq(t, `{"title":"","actors":[{"id":0,"name":"","target":null,"items":[{"kind":"sword","count":32768}]}]}`, small.String())
		assert.Less(t, calls, 100)
	}
	assert.Greater(t, failing, 5)
}

func TestMinimizeKeepsReferencesResolved(t *testing.T) {
	s := parse(t, everyType)
	g := generators.New(s, generators.Options{})
	hasFriends := func(v schema.Value) bool {
		return slices.ContainsFunc(v.Get("nodes").Items(), func(node schema.Value) bool { return len(node.Get("friends").Items()) > 1 })
	}
	values := slices.DeleteFunc(firstCases(t, s, generators.Options{MaxSize: 5000}, 4, 10), func(v schema.Value) bool { return !hasFriends(v) })
	require.NotEmpty(t, values)
	for _, v := range values {
		small := g.Minimize(v, 400, hasFriends)
		require.NoError(t, s.Validate(small))
		assert.Len(t, small.Get("nodes").Items(), 2)
		assert.Less(t, len(small.String()), 600)
		assert.Equal(t, small.String(), g.Minimize(v, 400, hasFriends).String())
	}
}

func TestMinimizeKeepsToItsBudget(t *testing.T) {
	s, calls := parse(t, everyType), 0
	generators.New(s, generators.Options{}).Minimize(firstCases(t, s, generators.Options{MaxSize: 5000}, 1, 0)[0], 9, func(schema.Value) bool {
		calls++
		return false
	})
	assert.Equal(t, 9, calls)
}

func TestBlameNamesBothValuesThatAFailureNeeds(t *testing.T) {
	g := generators.New(parse(t, world), generators.Options{})
	fails := func(v schema.Value) bool {
		return anyItem(v, func(actor, item schema.Value) bool {
			return actor.Get("target").Kind() == schema.NullValue && item.Get("kind").Text() == "potion"
		})
	}
	v := value(t, `{title: "", actors: [{id: 0, name: "", target: null, items: [{kind: potion, count: 0}]}]}`)
	triggers := g.Blame(v, 50, fails)
	require.Len(t, triggers, 2)
	assert.Equal(t, "/actors/*/items/*/kind", triggers[0].Pattern)
	assert.Equal(t, "/actors/0/target", triggers[1].Path)

	cured, ok := g.Without(v, triggers[0])
	require.True(t, ok)
	assert.False(t, fails(cured))
}

func ExampleGenerator_Gen() {
	s, err := schema.Parse("schema.yaml", []byte("root: {fields: {name: string, gold: {type: int32, min: 0}}}"))
	if err != nil {
		panic(err)
	}
	goldFitsTwoBytes := prop.ForAll(func(save schema.Value) bool {
		gold, _ := save.Get("gold").Int()
		return gold == int64(uint16(gold))
	}, generators.New(s, generators.Options{}).Gen())

	result := goldFitsTwoBytes.Check(gopter.DefaultTestParametersWithSeed(1))
	fmt.Println(result.Status, result.Args[0].Arg)
	// Output: FAILED {"name":"","gold":65536}
}
