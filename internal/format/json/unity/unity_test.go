package unity

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTypeNamesLoseTheirAssemblies(t *testing.T) {
	for name, want := range map[string]string{
		"Outer+Inner,Assembly-CSharp":                   "Outer+Inner",
		"Game.Hero, Game, Version=1.0.0.0, Culture=x":   "Game.Hero",
		"System.Boolean":                                "bool",
		"System.Int32[][,], mscorlib":                   "System.Int32[][,]",
		"D`2+E[[K, a, Version=1],[L`1[[V, b]], a]], c":  "D`2+E[K,L`1[V]]",
		"D`2+E[K,L`1[V]]":                               "D`2+E[K,L`1[V]]",
		"L`1[[System.Int32[,], System.Private.Core]][]": "L`1[System.Int32[,]][]",
		"]][": "]][",
	} {
		assert.Equal(t, want, bareTypeName(name))
	}
}
