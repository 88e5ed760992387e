package hostile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

func smuggled(t *testing.T, typ *schema.Type, save, canary string) (saves []string) {
	t.Helper()
	v, err := schema.ParseValue(save)
	require.NoError(t, err)
	for _, e := range Smuggling(typ, v, []string{canary}) {
		saves = append(saves, string(e.JSON(v)))
	}
	return saves
}

func TestACanaryIsNamedAsJavaDoes(t *testing.T) {
	const pairs = `["java.util.HashMap",{"pet":["game.Cat",{"age":2}]}]`
	freeForm := &schema.Type{Kind: schema.KindAny}
	for _, c := range []struct {
		typ        *schema.Type
		save, want string
	}{
		{nil, `{"hp":1}`, `{"class":"game.A$B","hp":1}`},
		{nil, `{"hp":1}`, `{"$type":"!!game.A$B","hp":1}`},
		{nil, `{"pet":{"age":2,"@class":"game.Cat"}}`, `{"pet":{"@class":"game.A$B","age":2}}`},
		{nil, pairs, `["java.util.HashMap",{"pet":["game.A$B",{}]}]`},
		{freeForm, pairs, `["java.util.HashMap",{"pet":["game.A$B",{}]}]`},
		{freeForm, `7`, `["game.A$B",{}]`},
		{freeForm, `[{"@class":"game.Cat"}]`, `[{"@class":"game.A$B"}]`},
	} {
		assert.Contains(t, smuggled(t, c.typ, c.save, "game.A$B"), c.want)
	}
}

func TestOtherCanariesAreNotNamedAsJavaDoes(t *testing.T) {
	for _, canary := range []string{"Canary", "Game.Canary, Game"} {
		assert.NotContains(t, strings.Join(smuggled(t, nil, `{"hp":1}`, canary), "\n"), "class", canary)
	}
}
