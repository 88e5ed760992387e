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
