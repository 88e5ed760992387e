package generators_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/schema"
)

var (
	plainFields = []string{
		"bool", "uint8", "int64", "uint64", "float32", "string", "bytes", "time", "any", "Metal", "Shape", "ref<Node>", "optional<ref<Node>>",
		"{type: int8, min: -3, max: 2}", "{type: float32, min: 0.1, max: 0.3}", "{type: float64, nonfinite: true, min: 1}",
		"{type: string, length: [2, 3]}", "{type: bytes, length: 1}", "{type: string, values: [a, bb], length: [2, 2]}",
		"{type: int32, absent: 0}", "{type: ref<Node>, none: 0}", "{type: ref<Node>, omittable: true}",
		"{type: set<bool>, length: [2, 2]}", "{type: set<Metal>, length: [0, 9]}", "{type: map<Metal,int8>, length: [3, 3]}",
		"{type: map<string,ref<Node>>, length: [1, 4]}", "{type: map<float32,bool>, length: [0, 3]}", "{type: set<ref<Node>>, length: [1, 3]}",
		"{type: map<ref<Node>,bool>, length: [2, 3]}", "{type: list<Shape>, length: [0, 60]}", "{slots: Shape, names: [a, b]}",
	}
	nodeFields = []string{
		"{type: list<Node>, length: [0, 3]}", "optional<Node>", "{type: list<Node>, length: [0, 5], key: [id]}", "{type: map<int8,Node>, length: [0, 2]}",
	}
	idTypes = []string{"uint32", "int8, min: 0, max: 5", "string", "string, length: 1", "float64", "Metal", "uint8, absent: 0"}
)

func randomSchema(random *rand.Rand) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	fields := func(prefix string, from []string, count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, ", %s%d: %s", prefix, i, pick(from))
		}
		return text.String()
	}
	return fmt.Sprintf(`
root: {fields: {nodes: {type: list<Node>, length: [%d, 70]}%s}}
types:
  Node: {fields: {id: {id: true, type: %s}%s%s}}
  Metal: {enum: [tin, iron, gold]}
  Shape: {union: {dot: int8, line: {fields: {to: optional<ref<Node>>}}}, tag: kind}
`, random.IntN(3), fields("a", plainFields, 2), pick(idTypes), fields("b", plainFields, 2), fields("c", nodeFields, random.IntN(2)))
}

// The generator spares itself validating where it can tell that there is no need.
func TestCasesOfRandomSchemasAreValid(t *testing.T) {
	const schemas = 120
	random, tried := rand.New(rand.NewPCG(1, 1)), 0
	for range schemas {
		text := randomSchema(random)
		s, err := schema.Parse("schema.yaml", []byte(text))
		if err != nil {
			continue
		}
		cases, err := generators.New(s, generators.Options{MaxSize: 4000}).Cases(1)
		if err != nil {
			continue
		}
		tried++
		for i := 0; i < cases.Planned()+2*cases.Paired(); i += 1 + 4*min(1, i/cases.Planned()) {
			if v, err := cases.At(i); err == nil {
				require.NoError(t, s.Validate(v), "case %d of %s", i, text)
			}
		}
	}
	require.Greater(t, tried, schemas/2)
}

func TestAListThatMustBeLongHasRealItemsThroughout(t *testing.T) {
	s := parse(t, "root: {type: list<Item>, length: 2000}\ntypes: {Item: {fields: {a: string, b: float64, c: int64, d: list<int32>}}}")
	cases, err := generators.New(s, generators.Options{}).Cases(1)
	require.NoError(t, err)
	v, err := cases.At(cases.Planned() + cases.Paired())
	require.NoError(t, err)
	distinct := map[string]bool{}
	for _, item := range v.Items()[1900:] {
		distinct[item.String()] = true
	}
	require.Greater(t, len(distinct), 90)
}

func TestShrinkingLeavesItsStartAlone(t *testing.T) {
	g := generators.New(parse(t, world), generators.Options{MaxSize: 5000})
	cases, err := g.Cases(1)
	require.NoError(t, err)
	for i := range cases.Planned() {
		v, _ := cases.At(i)
		before, simplest := v.String(), g.Simplest().String()
		g.Minimize(v, 40, func(small schema.Value) bool { return len(small.At("/actors").Items()) > 1 })
		require.Equal(t, before, v.String())
		require.Equal(t, simplest, g.Simplest().String())
	}
}

func TestAListThatMustBeLongStillFitsATightLimit(t *testing.T) {
	s := parse(t, "root: {type: list<int64>, length: 5000}")
	for _, v := range firstCases(t, s, generators.Options{MaxSize: 12_000}, 1, 130) {
		require.NoError(t, s.Validate(v))
		require.LessOrEqual(t, v.Size(), 12_000)
	}
}
