package finding

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestExplainSuggestsTheNearestName(t *testing.T) {
	for typed, want := range map[string]string{
		"forward/lots": `"forward/lost"`, "foward": `"forward"`, "extra-slot": `"counts/extra-slots"`,
		"forward/drift": `"roundtrip/drift"`, "schema.unbumped": `"schema/unbumped"`, "what is this": "lists them all",
	} {
		_, err := Explain(typed)
		assert.ErrorContains(t, err, want, typed)
	}
}
