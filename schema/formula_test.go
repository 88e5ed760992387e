package schema

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOverflowIsToldFromOtherFailures(t *testing.T) {
	for _, source := range []string{"a * b", "map([a], # * b)"} {
		f, err := compileFormula(source, mergeVariables)
		require.NoError(t, err)
		_, err = f.evaluate(formulaScope{A: int64(math.MaxInt64), B: 4})
		assert.Equal(t, errOverflow, err, source)
	}
}

func TestAFormulaCannotAskForGigabytes(t *testing.T) {
	const text = `let text = reduce(1..22, #acc + #acc, "ab"); `
	for _, source := range []string{
		`reduce(1..60, [#acc, #acc], 0)`,
		`len(string(reduce(1..60, ({x: #acc, y: #acc}), 0)))`,
		text + `len(map(1..9000, text + "c"))`,
		text + `len(json(map(1..9000, text)))`,
		text + `len(toJSON(map(1..9000, text)))`,
		text + `len(map(1..9000, json(text)))`,
		text + `len(fromJSON(text + "c"))`,
		`len(map(1..9000, values(a)))`,
	} {
		f, err := compileFormula(source, mergeVariables)
		require.NoError(t, err, source)
		_, err = f.evaluate(formulaScope{A: map[string]any{"long": strings.Repeat("a", 1<<20)}})
		assert.EqualError(t, err, errMadeTooMuch.Error(), source)
	}
}

func TestAFormulaMayReadALargeSaveAnyNumberOfTimes(t *testing.T) {
	f, err := compileFormula(`sum(1..9000, len(a.long))`, mergeVariables)
	require.NoError(t, err)
	result, err := f.evaluate(formulaScope{A: map[string]any{"long": make([]any, 100_000)}})
	require.NoError(t, err)
	assert.Equal(t, "900000000", result.String())
}
