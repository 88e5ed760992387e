package hostile

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPrototypeIsPollutedOnlyForAGameThatWatchesIt(t *testing.T) {
	s := subjectIn(t, "json", Limits{})
	plain := s.Mutants()
	assert.False(t, slices.ContainsFunc(plain, Mutant.IsPollution))

	s.Canaries = append(s.Canaries, "__proto__.planted")
	assert.Contains(t, string(s.made(t, "canary-prototype-proto", "")), `],"__proto__":{"planted":true}}`)
	assert.Contains(t, string(s.made(t, "canary-prototype-constructor", "/nodes/*")), `"constructor":{"prototype":{"planted":true}}}`)
	assert.Len(t, slices.DeleteFunc(s.Mutants(), Mutant.IsPollution), len(plain), "the member's name is not tried as a type's")
}
