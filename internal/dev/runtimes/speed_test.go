package runtimes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
)

// BenchmarkAdapter resaves 10 KB through a language's parser: in the least code that answers a request, on the adapter, and with coverage.
func BenchmarkAdapter(b *testing.B) {
	const warmUp = 5000 // for a compiler at run time
	const gson = " -cp .:/usr/share/java/gson.jar "
	var inJSON, inLua []string
	for i := range 200 {
		inJSON = append(inJSON, fmt.Sprintf(`{"id":%d,"name":"chest %[1]d","gold":%[1]d,"open":true}`, i))
		inLua = append(inLua, fmt.Sprintf(`{id=%d,name="chest %[1]d",gold=%[1]d,open=true}`, i))
	}
	json, lua := `{"chests":[`+strings.Join(inJSON, ",")+"]}", "return {chests={"+strings.Join(inLua, ",")+"}}"
	for _, game := range []struct{ language, build, bare, adapted, save string }{
		{"node", "", "node bare.cjs", "node adapted.cjs", json},
		{"python", "", "python3 bare.py", "python3 adapted.py", json},
		{"lua", "", "lua5.4 bare.lua", "lua5.4 adapted.lua", lua},
		{"java", javac + gson + "bare.java adapted.java", java + gson + "Bare", java + gson + "Adapted", json},
	} {
		row := func(name, command string, cover bool) {
			b.Run(game.language+"/"+name, func(b *testing.B) {
				requireRuntime(b, game.language)
				served := open(b, echoGame{build: game.build}.built(b), command)
				if cover && !served.Abilities().Points {
					b.Skip("it has no coverage")
				}
				resave := func() {
					outcome, err := served.Run(b.Context(), target.Request{Save: formats.SingleFile([]byte(game.save)), Cover: cover})
					require.NoError(b, err)
					require.Equal(b, target.Loaded, outcome.Status, outcome.Reason)
				}
				for range warmUp {
					resave()
				}
				for b.Loop() {
					resave()
				}
			})
		}
		row("bare", game.bare, false)
		row("adapter", game.adapted, false)
		row("coverage", game.adapted, true)
	}
}
