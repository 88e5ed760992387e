package generators_test

import (
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/schema"
)

func firstCases(t *testing.T, s *schema.Schema, options generators.Options, seed int64, n int) []schema.Value {
	t.Helper()
	cases, err := generators.New(s, options).Cases(seed)
	require.NoError(t, err)
	values := make([]schema.Value, cases.Planned()+n)
	for i := range values {
		values[i], err = cases.At(i)
		require.NoError(t, err)
	}
	return values
}

func TestCasesAreValidAndWithinTheLimits(t *testing.T) {
	for name, text := range map[string]string{"every type": everyType, "records": records, "world": world} {
		t.Run(name, func(t *testing.T) {
			s := parse(t, text)
			for i, v := range firstCases(t, s, generators.Options{MaxSize: 5000, MaxDepth: 6}, 7, 200) {
				require.NoError(t, s.Validate(v), "case %d", i)
				require.LessOrEqual(t, len(v.String()), 5000)
				require.LessOrEqual(t, depth(v), 6)
			}
		})
	}
}

func depth(v schema.Value) int {
	deepest := -1
	if v.Kind() == schema.ListValue || v.Kind() == schema.ObjectValue {
		deepest = 0
	}
	for _, item := range v.Items() {
		deepest = max(deepest, depth(item))
	}
	for _, m := range v.Members() {
		deepest = max(deepest, depth(m.Value))
	}
	return deepest + 1
}

func TestPlannedCasesCoverAllThatTheSchemaAllows(t *testing.T) {
	cases, err := generators.New(parse(t, everyType), generators.Options{}).Cases(1)
	require.NoError(t, err)
	coverage := cases.Coverage(cases.Planned())
	// The save must start at some node, and nodes' ids are one byte.
	assert.Equal(t, []string{"/nodes: 0 items", "/owners: 257 items", "/owners: 65537 items"}, coverage.Missed)
	assert.Greater(t, coverage.Edges.Total, 150)

	assert.NotEmpty(t, cases.Coverage(2).Missed, "two cases cannot cover everything")

	var all strings.Builder
	for i := range cases.Planned() {
		v, _ := cases.At(i)
		all.WriteString(v.String())
	}
	for _, edge := range []string{
		`"signed":9007199254740993`, `"signed":-9223372036854775808`, `"big":18446744073709551615`, `"small":-128`, `"double":NaN`,
		`"double":5e-324`, `"name":" Ab "`, `"name":"a\u0000b"`, `🐉`, `"-1":`, `"kind":"label"`, strings.Repeat("abcdefg", 9000),
	} {
		assert.True(t, strings.Contains(all.String(), edge), "no case has %.40s", edge)
	}
}

func TestSomeCaseHasAHugeListASelfReferenceAndACycle(t *testing.T) {
	var long, self, cycle bool
	for _, v := range firstCases(t, parse(t, world), generators.Options{}, 3, 0) {
		actors := v.Get("actors").Items()
		long = long || len(actors) > 65535
		targets := map[string]string{}
		for _, actor := range actors {
			targets[actor.Get("id").Key()] = actor.Get("target").Key()
		}
		for id, target := range targets {
			self = self || id == target
			for range 8 {
				cycle = cycle || (target != id && targets[target] == id)
				target = targets[target]
			}
		}
	}
	assert.True(t, long, "long")
	assert.True(t, self, "self")
	assert.True(t, cycle, "cycle")
}

func TestTheFirstCaseGivesEachFieldItsOwnValue(t *testing.T) {
	s := parse(t, "root: {fields: {a: int32, b: int32, c: {type: uint8, max: 50}, d: float32, e: float64, f: string, g: string}}")
	seen := map[string]bool{}
	for _, m := range firstCases(t, s, generators.Options{}, 1, 0)[0].Members() {
		assert.False(t, seen[m.Value.Key()], "%s repeats a value", m.Key)
		seen[m.Value.Key()] = true
	}
	assert.Len(t, seen, 7)
}

func TestEveryTwoFieldsMeetAtTheirEdges(t *testing.T) {
	s := parse(t, "root: {fields: {a: int8, b: int8, c: int8, d: int8, e: int8}}")
	values := firstCases(t, s, generators.Options{}, 5, 121)
	edges, names := []string{"0", "1", "-1", "127", "-128"}, []string{"a", "b", "c", "d", "e"}
	for i, first := range names {
		for _, second := range names[:i] {
			met := map[[2]string]bool{}
			for _, v := range values {
				met[[2]string{v.Get(first).Key(), v.Get(second).Key()}] = true
			}
			for _, x := range edges {
				for _, y := range edges {
					assert.True(t, met[[2]string{x, y}], "%s=%s never meets %s=%s", first, x, second, y)
				}
			}
		}
	}
}

func TestACaseDependsOnlyOnSeedAndIndex(t *testing.T) {
	s, options := parse(t, everyType), generators.Options{MaxSize: 5000}
	forwards := firstCases(t, s, options, 9, 150)
	cases, err := generators.New(s, options).Cases(9)
	require.NoError(t, err)
	for i := len(forwards) - 1; i >= 0; i-- {
		v, _ := cases.At(i)
		require.Equal(t, forwards[i].String(), v.String())
	}
	other := firstCases(t, s, options, 10, 150)
	assert.NotEqual(t, forwards[len(forwards)-1].String(), other[len(other)-1].String())
}

func TestAnInferredSchemaGivesOnlyWhatWasSeen(t *testing.T) {
	for _, v := range firstCases(t, parse(t, records), generators.Options{}, 1, 150) {
		assert.Equal(t, "15d2", v.At("/type=version/value").Text())
		for _, record := range v.Items() {
			if record.Get("type").Text() == "level" {
				assert.Contains(t, []string{"a", "b", "c"}, record.Get("key").Text())
				assert.LessOrEqual(t, len(record.Get("value").Items()), 2)
				for _, n := range record.Get("value").Items() {
					assert.Contains(t, []string{"3", "9"}, n.String())
				}
			}
		}
	}
}

func TestOneCaseComesNearTheSizeLimit(t *testing.T) {
	largest := 0
	for _, v := range firstCases(t, parse(t, "root: {fields: {log: string}}"), generators.Options{MaxSize: 1 << 20}, 1, 0) {
		largest = max(largest, len(v.String()))
	}
	assert.InDelta(t, 0.8, float64(largest)/(1<<20), 0.2)
}

func TestASchemaThatCannotBeMetIsAnError(t *testing.T) {
	_, err := generators.New(parse(t, `
root: {fields: {at: ref<Node>}}
types: {Node: {fields: {id: {type: int8, id: true}}}}`), generators.Options{}).Cases(1)
	assert.ErrorContains(t, err, "/at")
}

func TestCustomGenerators(t *testing.T) {
	options := generators.Options{MaxSize: 5000, Custom: map[string]gopter.Gen{
		"Item":       gen.Const(value(t, "{kind: potion, count: 4}")),
		"Actor.name": gen.OneConstOf(schema.String("Ada"), schema.String("Bo")),
	}}
	items := 0
	for _, v := range firstCases(t, parse(t, world), options, 1, 20) {
		for _, actor := range v.Get("actors").Items() {
			require.Contains(t, []string{"Ada", "Bo"}, actor.Get("name").Text())
			for _, item := range actor.Get("items").Items() {
				require.JSONEq(t, `{"kind":"potion","count":4}`, item.String())
				items++
			}
		}
	}
	assert.Positive(t, items)
}
