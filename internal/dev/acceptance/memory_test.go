package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/reports"
)

// BenchmarkFuzzMemory's op is a minute of one fuzzing run, so give it -benchtime 10x. It reports the most
// that compatcheck, the fuzzer and the game held together, in the first and in the second half.
func BenchmarkFuzzMemory(b *testing.B) {
	b.Run("native", func(b *testing.B) { watchFuzzing(b, copyModule(b, "go")) })
	b.Run("structure", func(b *testing.B) { watchFuzzing(b, copyModule(b, "rpg"), "--kind", "profile") })
}

func watchFuzzing(b *testing.B, p project, args ...string) {
	if b.N == 1 {
		return // the trial that go test makes first
	}
	p.mustRun(append([]string{"fuzz", "--time", "2s"}, args...)...) // so that no compiler is counted
	command, err := buildCommand()
	require.NoError(b, err)
	var output bytes.Buffer
	cmd := exec.CommandContext(b.Context(), command, append([]string{"fuzz", "--time", fmt.Sprint(b.N, "m"), "--output", "json"}, args...)...)
	cmd.Dir, cmd.Stdout = p.dir, &output
	tree, err := process.Start(cmd)
	require.NoError(b, err)

	const linking = 15 * time.Second
	time.Sleep(linking)
	peaks := make([]int64, b.N)
	for i := range peaks {
		stop := tree.Watch(math.MaxInt64)
		time.Sleep(time.Minute - linking/time.Duration(b.N))
		peaks[i] = stop() >> 20
	}
	require.NoError(b, tree.Wait(), "%s", &output)
	var result reports.Result
	require.NoError(b, json.Unmarshal(output.Bytes(), &result))
	b.Logf("MB in each minute: %v", peaks)
	b.ReportMetric(float64(slices.Max(peaks[:b.N/2])), "early-MB")
	b.ReportMetric(float64(slices.Max(peaks[b.N/2:])), "late-MB")
	b.ReportMetric(float64(result.Fuzz.Executions), "inputs")
}
