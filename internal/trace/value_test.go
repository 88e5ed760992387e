package trace

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/schema"
)

func TestOnlyInfinityIsLikeInfinity(t *testing.T) {
	infinity := schema.Float(math.Inf(1))
	assert.True(t, isSameValue(nil, infinity, infinity))
	assert.False(t, isSameValue(nil, infinity, schema.Float(1)))
	assert.False(t, hasArrived(infinity, schema.Float(1)))
}

func TestFourteenDigitsAreNotAFloatOf32Bits(t *testing.T) {
	saved := schema.Float(0.10941898913151242)
	assert.Equal(t, "It is rounded.", harmTo(saved, schema.Float(0.10941898913151)).sentence)
	assert.Contains(t, harmTo(saved, schema.Float(0.10941899)).sentence, "32 bits")
}
