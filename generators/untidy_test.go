package generators_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/schema"
)

const untidy = `
root: Save
types:
  Save:
    fields:
      nextId: {type: int32, min: 'highest("/**/id") + 1', file: next.json}
      players: {type: "map<string,Player>", file: players/*.json}
  Player:
    fields:
      health: {type: int32, min: 0, max: self.maxHealth}
      maxHealth: int32
      count: {type: int32, is: len(self.bag)}
      bag: {type: list<Item>, length: [0, 300]}
      worn: {type: list<ref<Item>>, length: 2, in: bag, none: 0}
      known: {type: "map<string,bool>", keys: {content: spells}}
  Item: {fields: {id: {type: int32, id: true}, group: string, index: int8}, content: templates}
`

func untidySchema(t *testing.T) *schema.Schema {
	t.Helper()
	s := parse(t, untidy)
	require.NoError(t, s.UseContent("spells", value(t, "[fire, ice]").Items()))
	require.NoError(t, s.UseContent("templates", value(t, "[{group: arms, index: 1}, {group: gems, index: 2}, {group: gems, index: 3}]").Items()))
	return s
}

func number(v schema.Value) int64 {
	n, _ := v.Int()
	return n
}

// checkByHand restates the schema's promises without the schema.
func checkByHand(t *testing.T, v schema.Value) {
	t.Helper()
	for _, m := range v.Get("players").Members() {
		player, ids := m.Value, []int64{0}
		require.Regexp(t, `^[\w .-]+$`, m.Key)
		require.LessOrEqual(t, number(player.Get("health")), number(player.Get("maxHealth")))
		require.Len(t, player.Get("bag").Items(), int(number(player.Get("count"))))
		for _, item := range player.Get("bag").Items() {
			require.NotContains(t, ids, number(item.Get("id")))
			ids = append(ids, number(item.Get("id")))
			require.Less(t, number(item.Get("id")), number(v.Get("nextId")))
			require.Contains(t, []string{"arms1", "gems2", "gems3"}, item.Get("group").Text()+item.Get("index").String())
		}
		require.Len(t, player.Get("worn").Items(), 2)
		for _, worn := range player.Get("worn").Items() {
			require.Contains(t, ids, number(worn))
		}
		for _, spell := range player.Get("known").Members() {
			require.Contains(t, []string{"fire", "ice"}, spell.Key)
		}
	}
}

func TestDependenciesHoldInEveryCase(t *testing.T) {
	s, hurt := untidySchema(t), false
	for _, v := range firstCases(t, s, generators.Options{}, 3, 150) {
		checkByHand(t, v)
		hurt = hurt || slices.ContainsFunc(v.Get("players").Members(), func(m schema.Member) bool {
			return number(m.Value.Get("health")) < number(m.Value.Get("maxHealth"))
		})
	}
	assert.True(t, hurt, "health is always at its bound")

	cases, err := generators.New(s, generators.Options{}).Cases(3)
	require.NoError(t, err)
	assert.Equal(t, generators.Count{Covered: 5, Total: 5}, cases.Coverage(cases.Planned()).Choices)
}

func TestDependenciesHoldWhileShrinking(t *testing.T) {
	s := untidySchema(t)
	wearsAGem := func(v schema.Value) bool {
		checkByHand(t, v)
		return slices.ContainsFunc(v.Get("players").Members(), func(m schema.Member) bool {
			return m.Value.At("/bag/id="+m.Value.At("/worn/1").Key()+"/group").Text() == "gems"
		})
	}
	values := slices.DeleteFunc(firstCases(t, s, generators.Options{MaxSize: 4000}, 1, 5), func(v schema.Value) bool { return !wearsAGem(v) })
	require.NotEmpty(t, values)
	for _, v := range values[:min(3, len(values))] {
		small := generators.New(s, generators.Options{}).Minimize(v, 200, wearsAGem)
		assert.Less(t, len(small.String()), 200, small.String())
	}
}
