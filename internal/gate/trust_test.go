package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/schema"
)

var valuesOnly = run.Options{Seed: 1, Jobs: 1, Only: []string{"roundtrip"}}

func TestAHintIsOfferedOnlyIfEveryCaseBearsItOut(t *testing.T) {
	inProject(t, first, withFields("gold: {type: int32, min: 0, max: 1000}"), yaml, "versions: [1]")
	result := checkWith(t, changing(func(v schema.Value) schema.Value {
		n, _ := v.Int()
		return schema.Int(map[bool]int64{true: 0, false: n}[n%2 == 1])
	}, "/gold"), valuesOnly)
	require.Equal(t, []string{"roundtrip/lost /gold"}, named(result.Findings))
	assert.Empty(t, result.Findings[0].Declare)
}

func TestAnEqualValueElsewhereIsNotWhereALostOneTurnedUp(t *testing.T) {
	inProject(t, first, withFields("gold: {type: int32, min: 0, max: 1}", "lives: {type: int32, min: 0, max: 1}"), yaml, "versions: [1]")
	result := checkWith(t, zeroing("/gold").then(setting("/lives", schema.Int(1))), valuesOnly)
	require.Len(t, result.Findings, 2)
	for _, f := range result.Findings {
		assert.Empty(t, f.FoundAt, f.Path)
	}
}

func TestALimitOnTheLengthOfTextIsOneFinding(t *testing.T) {
	inProject(t, first, withFields("name: string", "town: string", "pet: string", "notes: list<string>"), yaml, "versions: [1]")
	result := checkTarget(t, refusing(faithful, func(save schema.Value) bool {
		isLong := func(at string) bool { return len(save.At(at).Text()) > 200 }
		return slices.ContainsFunc(slices.Concat(save.Find("/*"), save.Find("/notes/*")), isLong)
	}), valuesOnly)
	require.Len(t, result.Findings, 1)
	assert.Less(t, len(strings.Join(result.Findings[0].Needs, "")), 200)
}

func TestARefusalIsNotBlamedOnWhatTheLoaderNeverReads(t *testing.T) {
	inProject(t, first, withFields("bag: 'map<string,int32>'", "gold: int32", "quests: 'map<string,bool>'"), yaml, "versions: [1]")
	result := checkTarget(t, refusing(faithful, func(save schema.Value) bool {
		gold, _ := save.Get("gold").Int()
		return gold < 0
	}), valuesOnly)
	require.Len(t, result.Findings, 1)
	assert.Equal(t, "/gold", result.Findings[0].Path)
}
