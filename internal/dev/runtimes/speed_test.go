package runtimes

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
)

// BenchmarkAdapter resaves 10 KB through a language's parser: in the least code that answers a request, on the adapter, and with coverage.
func BenchmarkAdapter(b *testing.B) {
	const warmUp = 5000 // for a compiler at run time
	const turn = 20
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
		b.Run(game.language, func(b *testing.B) {
			requireRuntime(b, game.language)
			dir := echoGame{build: game.build}.built(b)
			bare, adapted := open(b, dir, game.bare), open(b, dir, game.adapted)
			timed := func(served target.Target, cover bool, count int) time.Duration {
				start := time.Now()
				for range count {
					outcome, err := served.Run(b.Context(), target.Request{Save: formats.SingleFile([]byte(game.save)), Cover: cover})
					require.NoError(b, err)
					require.Equal(b, target.Loaded, outcome.Status, outcome.Reason)
				}
				return time.Since(start)
			}
			timed(bare, false, warmUp)
			timed(adapted, false, warmUp)
			// They take turns, so that the machine's load slows each alike.
			var ofBare, ofAdapter time.Duration
			for b.Loop() {
				ofBare += timed(bare, false, turn)
				ofAdapter += timed(adapted, false, turn)
			}
			b.ReportMetric(100*ofBare.Seconds()/ofAdapter.Seconds(), "%-of-bare-rate")
			if !adapted.Abilities().Points {
				return
			}
			covered := open(b, dir, game.adapted)
			timed(covered, true, 10*turn)
			var with, without time.Duration
			for range 20 {
				with += timed(covered, true, turn)
				without += timed(adapted, false, turn)
			}
			b.ReportMetric(with.Seconds()/without.Seconds(), "times-with-coverage")
		})
	}
}
