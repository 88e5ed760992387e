package oracles_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

func TestAnOracleDoesNotApplyToAGameThatLacksWhatItNeeds(t *testing.T) {
	g := described(faithful, heroV1, heroV2)
	for name, oracle := range map[string]oracles.Oracle{
		"Apply": oracles.Apply, "BackgroundSave": oracles.BackgroundSave, "Capture": oracles.Capture, "ChangeDetection": oracles.ChangeDetection,
		"EntryCalls": oracles.EntryCalls, "Environment": oracles.Environment, "Incremental": oracles.Incremental,
		"InterruptedSave": oracles.InterruptedSave, "MissingPlugin": oracles.MissingPlugin, "Newer": oracles.Newer, "OldBuild": oracles.OldBuild,
		"Prescan": oracles.Prescan, "RestoreEvent": oracles.RestoreEvent, "RunningSlots": oracles.RunningSlots,
		"Validator": oracles.Validator, "ValidatorLimits": oracles.ValidatorLimits, "World": oracles.World,
	} {
		_, err := oracle(t.Context(), g, today)
		assert.ErrorIs(t, err, oracles.ErrNotApplicable, name)
	}
}

func TestACrashIsLeftToTheFamilyThatIsAboutItsStep(t *testing.T) {
	_, err := oracles.Capture(t.Context(), vaultGame(ends[*vault](target.OpAct, crash)), captures.Case)
	assert.ErrorIs(t, err, oracles.ErrNotApplicable, "a crash in play is not the apply family's")
	_, err = oracles.Validator(t.Context(), heroGame(ends[*hero](target.OpLoad, crash)), old)
	assert.ErrorIs(t, err, oracles.ErrNotApplicable, "a crash in a load is not the validator's")
}

func TestALossOffersTheTidyRuleThatWouldExplainIt(t *testing.T) {
	for _, c := range []struct{ kind, saved, loaded, rule string }{
		{"int32", "150", "100", `becomes: 'min(value, 100)'`},
		{"int32", "-5", "0", `becomes: 'max(value, 0)'`},
		{"float64", "1.26", "1.3", `within: 0.1`},
		{"string", `" Ann "`, `"Ann"`, `becomes: 'trim(value)'`},
		{"string", `"Ann"`, `"ann"`, `becomes: 'lower(value)'`},
		{"string", `"Annabel"`, `"Anna"`, `holds: 'value startsWith loaded'`},
		{"list<int32>", "[4,5,6]", "[4,5]", `becomes: 'value[:2]'`},
		{"list<int32>", "[4,5,6]", "[5,6]", `becomes: 'value[-2:]'`},
	} {
		loader := fake{run: func(target.Request) target.Outcome {
			return target.Outcome{Status: target.Loaded, Saved: saveOf("{a: " + c.loaded + "}")}
		}}
		found := judged(oracles.RoundTrip, described(loader, fields("a: "+c.kind)), oracles.Case{Version: "1", Value: value("{a: " + c.saved + "}")})(t)
		require.Len(t, found, 1, c)
		assert.Equal(t, `{path: "/a", `+c.rule+"}", found[0].Declare)
	}
}
