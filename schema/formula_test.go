package schema

import (
	"math"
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
