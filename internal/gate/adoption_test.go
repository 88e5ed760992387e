package gate_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/freeze"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/schema"
)

const yaml, first = "compatcheck.yaml", "compat/1/schema.yaml"

func TestAWaiverForOneKeyLeavesTheOthers(t *testing.T) {
	inProject(t, first, withFields(`loot: {type: "map<string,int32>", keys: {values: [gold, gems, wood]}}`),
		yaml, "versions: [1]\nwaivers: [{rule: roundtrip/lost, path: /loot/gold, reason: Recounted.}]")
	assert.Empty(t, named(check(t, zeroing("/loot/gold")).Findings))

	result := check(t, zeroing("/loot/gold", "/loot/wood"))
	require.Equal(t, []string{"roundtrip/lost /loot/*"}, named(result.Findings))
	assert.Equal(t, "/loot/wood", result.Findings[0].At)
	assert.Regexp(t, `At +/loot/wood`, textOf(t, result))
	assert.Equal(t, "/loot/gold", result.Waived[0].At)

	replay, err := suite(t, zeroing("/loot/gold")).Replay(t.Context(), nil, brief)
	require.NoError(t, err)
	assert.True(t, replay.OK)
	assert.Equal(t, []string{"roundtrip/lost /loot/*", "schema/unused-waiver /loot/gold"}, named(check(t, zeroing("/loot/wood")).Findings))
}

func TestAWaiverSelectsItemsOfAKeyedList(t *testing.T) {
	inProject(t, first, withFields("levels: {type: list<Level>, key: [name]}")+"  Level: {fields: {name: {type: string, values: [rank_1, rank_2, boss]}, score: int32}}\n",
		yaml, "versions: [1]\nwaivers: [{rule: roundtrip/*, path: /levels/name=rank_*/score, reason: Reset.}]")
	assert.Empty(t, named(check(t, zeroing("/levels/name=rank_1/score", "/levels/name=rank_2/score")).Findings))
	result := check(t, zeroing("/levels/*/score"))
	require.Len(t, result.Findings, 1)
	assert.Equal(t, "/levels/name=boss/score", result.Findings[0].At)
}

func TestSeverity(t *testing.T) {
	inProject(t, first, withFields("gold: int32"))
	for severity, want := range map[string][]finding.Severity{
		"{roundtrip/lost: warning}": {finding.Warning}, "{roundtrip/*: off}": nil, "{roundtrip/*: off, roundtrip/lost: error}": {finding.Error},
	} {
		write(t, yaml, "versions: [1]\nseverity: "+severity)
		result := check(t, zeroing("/gold"))
		var got []finding.Severity
		for _, f := range result.Findings {
			got = append(got, f.Severity)
		}
		assert.Equal(t, want, got, severity)
		assert.Equal(t, len(want) == 0 || want[0] == finding.Warning, result.OK, severity)
		assert.Equal(t, "loses-data", string(result.Versions[0].Status))
	}
}

func TestABaselineFailsOnlyNewErrors(t *testing.T) {
	inProject(t, first, withFields("home: Spot", "camp: Spot", "gold: int32")+"  Spot: {fields: {x: int32, name: string}}\n", yaml, "versions: [1]")
	update := brief
	update.UpdateBaseline = true
	result := checkWith(t, zeroing("/home/x", "/gold"), update)
	assert.True(t, result.OK)
	assert.Equal(t, "compat/baseline.json", result.Baseline)

	for seed := range int64(4) {
		result = checkWith(t, zeroing("/home/x", "/gold"), run.Options{Seed: seed, Cases: 30})
		assert.True(t, result.OK)
		assert.ElementsMatch(t, []string{"roundtrip/lost /home/x", "roundtrip/lost /gold"}, named(result.Known))
	}
	assert.NoDirExists(t, "compat/findings")

	// The two places share a field, so they would be merged into one finding.
	result = check(t, zeroing("/home/x", "/camp/x"))
	assert.Equal(t, []string{"roundtrip/lost /camp/x"}, named(result.Findings))
	require.Len(t, result.Gone, 1)
	assert.Equal(t, "/gold", result.Gone[0].Path)
	assert.True(t, check(t, faithful).OK)

	update.Only = []string{"schema"}
	checkWith(t, faithful, update)
	assert.Len(t, check(t, faithful).Gone, 2, "a partial run keeps what it could not see")
}

func TestTidyDeclaresWhatTheLoaderChanges(t *testing.T) {
	capped := func(most int64) game {
		return changing(func(v schema.Value) schema.Value {
			n, _ := v.Int()
			return schema.Int(min(n, most))
		}, "/gold")
	}
	inProject(t, first, withFields("gold: int32"), yaml, "versions: [1]")
	result := check(t, capped(99))
	require.Len(t, result.Findings, 1)
	assert.Regexp(t, `If meant +tidy: \[\{path: "/gold"`, textOf(t, result))

	write(t, yaml, "versions: [1]\ntidy: ["+result.Findings[0].Declare+"]")
	require.True(t, frozenBy(t, capped(99)).OK)
	assert.Empty(t, named(check(t, capped(99)).Findings))

	// The frozen saves hold 99, whatever they were made from.
	write(t, yaml, "versions: [1]")
	assert.Empty(t, named(check(t, faithful).Findings))
}

func TestAmendAcceptsAnEditedSchema(t *testing.T) {
	inProject(t, first, withFields("gold: {type: int32, min: 0}"), yaml, "versions: [1]")
	frozenBy(t, faithful)
	write(t, first, withFields("gold: int32"))
	result := check(t, faithful)
	require.Equal(t, []string{"schema/frozen-edited"}, named(result.Findings))
	assert.Contains(t, result.Findings[0].Fix, "freeze --amend 1")

	_, err := freeze.Amend(t.Context(), load(t), "", " ")
	require.ErrorContains(t, err, "--reason")
	_, err = freeze.Amend(t.Context(), load(t), "7", "Debts.")
	require.ErrorContains(t, err, `no version "7"`)
	_, err = freeze.Amend(t.Context(), load(t), "", "Debts.")
	require.NoError(t, err)
	assert.Empty(t, named(check(t, faithful).Findings))
	record, _ := os.ReadFile("compat/1/frozen.json")
	assert.Contains(t, string(record), "Debts.")
}
