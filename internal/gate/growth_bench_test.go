package gate_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/format/json"
)

// BenchmarkVersions opens and checks a history of that many versions, with 20 cases each.
func BenchmarkVersions(b *testing.B) {
	program := buildBenchGame(b)
	for _, versions := range []int{10, 100} {
		b.Run(strconv.Itoa(versions), func(b *testing.B) {
			inBenchProject(b, program, "serve", versions)
			checkRepeatedly(b, 20, 0)
		})
	}
}

// BenchmarkStoredSaves opens and checks a history with that many saves of an old version: half frozen, half from players.
func BenchmarkStoredSaves(b *testing.B) {
	program := buildBenchGame(b)
	for _, saves := range []int{1000, 10000} {
		b.Run(strconv.Itoa(saves), func(b *testing.B) {
			inBenchProject(b, program, "serve", 2)
			storeBenchSaves(b, saves)
			checkRepeatedly(b, 5, saves)
		})
	}
}

func checkRepeatedly(b *testing.B, cases, storedSaves int) {
	m := startMeter()
	for b.Loop() {
		oldest := passBench(b, openBench(b), cases).Versions[0]
		require.Equal(b, []any{"loads", cases, storedSaves}, []any{oldest.Status, oldest.Cases, oldest.StoredSaves})
		m.count(0)
	}
	m.report(b)
}

func storeBenchSaves(b *testing.B, count int) {
	snapshot := corpus.Snapshot{Label: "1", Format: "json", Extension: ".json"}
	for i := range count {
		actor := fmt.Sprintf(`,{"name":"Villager %d","health":%d,"x":%d.25,"y":-3.5,"awake":true,"items":[1,20,300]}`, i, i%101, i)
		text := fmt.Sprintf(`{"version":1,"name":"Player %d","stats":{"gold0":%[1]d,"score0":%d},"party":[%s]}`, i, i%1000, strings.Repeat(actor, 24)[1:])
		if i%2 == 0 {
			write(b, fmt.Sprintf("compat/1/saves/player-%d.json", i), text)
			continue
		}
		value, err := json.Parse([]byte(text))
		require.NoError(b, err)
		snapshot.Saves = append(snapshot.Saves, corpus.FrozenSave{Save: single(text), Expected: value})
	}
	require.NoError(b, corpus.Open("compat").Freeze(snapshot))
}
