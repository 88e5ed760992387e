package satisfactory_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/satisfactory/testworld"
)

// BenchmarkLargestWorld sets decoding every property beside the inflating that it starts with.
// Each runs in one goroutine; -cpu 1 keeps the collector on that core too.
func BenchmarkLargestWorld(b *testing.B) {
	saves := testworld.RealSaves(b)
	path := saves[len(saves)-1].Path
	b.Run("inflate", func(b *testing.B) { measure(b, path, func(file []byte) { unpack(b, file) }) })
	b.Run("decode", func(b *testing.B) {
		measure(b, path, func(file []byte) { decode(b, file) })
		reportPeak(b, path)
	})
}

// BenchmarkBesideNpm decodes a save that release 2.0.1 of the npm parser can read too.
func BenchmarkBesideNpm(b *testing.B) {
	saves := testworld.RealSaves(b)
	i := slices.IndexFunc(saves, func(s testworld.RealSave) bool { return filepath.Base(s.Path) == "Release_032.sav" })
	if i < 0 {
		b.Skip("Release_032.sav is not among the real saves")
	}
	b.Run("compatcheck", func(b *testing.B) { measure(b, saves[i].Path, func(file []byte) { decode(b, file) }) })
	b.Run("npm", func(b *testing.B) { measureNpm(b, saves[i]) })
}

// measure starts each round on an empty heap, so that it pays for the collections of a program that reads one save.
func measure(b *testing.B, path string, read func(file []byte)) {
	file, err := os.ReadFile(path)
	require.NoError(b, err)
	var cpu time.Duration
	for b.Loop() {
		b.StopTimer()
		runtime.GC()
		b.StartTimer()
		before := cpuTime(b)
		read(file)
		cpu += cpuTime(b) - before
	}
	if cpu > 0 {
		b.ReportMetric(float64(cpu)/float64(b.N), "cpu-ns/op")
	}
}

// parseOnRequest answers each line with the wall time and processor time of one parse, and the number of objects.
const parseOnRequest = `
const {Parser} = require(process.argv[1]);
const file = new Uint8Array(require("fs").readFileSync(process.argv[2])).buffer;
require("readline").createInterface({input: process.stdin}).on("line", () => {
	const start = process.hrtime.bigint(), before = process.cpuUsage();
	const save = Parser.ParseSave("timed", file);
	const wall = process.hrtime.bigint() - start, {user, system} = process.cpuUsage(before);
	console.log(String(wall), (user + system) * 1000, save.levels.flatMap(level => level.objects).length);
});`

// measureNpm leaves out node's start, and the first parses, during which it still compiles the parser.
// The very first, which is what a program that reads one save pays, is reported apart.
func measureNpm(b *testing.B, save testworld.RealSave) {
	const warmUps = 2
	node := exec.CommandContext(b.Context(), "node", "-e", parseOnRequest, npmParser(b), save.Path)
	node.Stderr = os.Stderr
	requests, err := node.StdinPipe()
	require.NoError(b, err)
	output, err := node.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, node.Start())
	b.Cleanup(func() { _ = node.Wait() }) // the context has ended it
	answers := bufio.NewReader(output)
	parse := func() (wall, cpu float64) {
		var objects int
		fmt.Fprintln(requests)
		_, err := fmt.Fscanln(answers, &wall, &cpu, &objects)
		require.NoError(b, err)
		require.Equal(b, save.Facts["object_count"], strconv.Itoa(objects))
		return wall, cpu
	}
	first, _ := parse()
	for range warmUps {
		parse()
	}
	var allWall, allCPU float64
	for b.Loop() {
		wall, cpu := parse()
		allWall, allCPU = allWall+wall, allCPU+cpu
	}
	b.ReportMetric(allWall/float64(b.N), "ns/op")
	b.ReportMetric(first, "first-ns")
	b.ReportMetric(allCPU/float64(b.N), "cpu-ns/op")
}
