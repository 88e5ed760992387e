//go:build linux

package acceptance

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/satisfactory"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory/testworld"
)

const megabyte = 1_000_000

// A shape writes the members of a save, so many of something.
type shape func(w io.Writer, dice *rand.Rand, amount int)

// collection is a list or a map of about so many bytes.
func collection(brackets string, entry func(dice *rand.Rand, index int) string) shape {
	return func(w io.Writer, dice *rand.Rand, size int) {
		before := `"entities":` + brackets[:1]
		for i := 0; size > 0; i++ {
			written, _ := io.WriteString(w, before+entry(dice, i))
			size, before = size-written, ","
		}
		fmt.Fprint(w, brackets[1:])
	}
}

var (
	smallObjects = collection("[]", func(dice *rand.Rand, i int) string {
		return fmt.Sprintf(`{"id":%d,"kind":"tree","pos":{"x":%.3f,"y":%.3f,"z":%.3f},"hp":%d,"tags":["a","bb"],"inv":{"wood":%d,"iron":%d},"alive":true}`,
			i, 999*dice.Float64(), 999*dice.Float64(), 999*dice.Float64(), i%100, i%7, i%13)
	})
	mapByID = collection("{}", func(dice *rand.Rand, i int) string {
		return fmt.Sprintf(`"%016x":{"name":"unit %d","hp":%d,"x":%.2f,"y":%.2f,"owner":"%016x"}`,
			dice.Uint64(), i, i%100, 999*dice.Float64(), 999*dice.Float64(), dice.Uint64())
	})
	decimals = collection("[]", func(dice *rand.Rand, _ int) string { return fmt.Sprintf("%.4f", 999*dice.Float64()) })
	tiles    = collection("[]", func(dice *rand.Rand, _ int) string { return fmt.Sprint(10 + dice.IntN(200)) })
)

// word spells a number in letters, as a key with digits would be taken for data.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(n))
}

// manyPlaces has structs of ten places, no two alike, each with a list of things that have ids.
func manyPlaces(w io.Writer, dice *rand.Rand, places int) {
	for i := range places / 10 {
		fmt.Fprintf(w, `"part%s":{"level%[1]s":%d,"title":"t","on":true,"rate":0.5,"at":{"row":1},"units":[{"id":1},{"id":2},{"id":3}]},`, word(i), dice.IntN(99))
	}
	fmt.Fprint(w, `"end":true`)
}

// deepChains has structs that are nested so deep, no two alike.
func deepChains(w io.Writer, dice *rand.Rand, depth int) {
	const chains = 50
	for chain := range chains {
		for level := range depth {
			fmt.Fprintf(w, `"in%s":{"size%[1]s":%d,`, word(chain*depth+level), dice.IntN(99))
		}
		fmt.Fprint(w, `"end":true`, strings.Repeat("}", depth), ",")
	}
	fmt.Fprint(w, `"end":true`)
}

// writeSave holds none of it in memory, as Linux counts this process's peak towards that of its children.
func writeSave(b *testing.B, path string, version int, s shape, amount int) {
	b.Helper()
	require.NoError(b, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	require.NoError(b, err)
	w := bufio.NewWriter(file)
	fmt.Fprintf(w, `{"version":%d,`, version)
	s(w, rand.New(rand.NewPCG(uint64(version), uint64(amount))), amount)
	fmt.Fprint(w, "}")
	require.NoError(b, w.Flush())
	require.NoError(b, file.Close())
}

func twoSaves(b *testing.B, s shape, amount int) (old, now string) {
	b.Helper()
	dir := b.TempDir()
	old, now = filepath.Join(dir, "1.json"), filepath.Join(dir, "2.json")
	writeSave(b, old, 1, s, amount)
	writeSave(b, now, 2, s, amount)
	return old, now
}

// reportCost runs a program in an empty folder, and reports the processor time and the memory of its cheapest rounds.
func reportCost(b *testing.B, program string, args ...string) {
	b.Helper()
	cpu, kilobytes := time.Duration(math.MaxInt64), math.Inf(1)
	for b.Loop() {
		cmd := exec.CommandContext(b.Context(), program, args...)
		cmd.Dir = b.TempDir()
		output, err := cmd.CombinedOutput()
		require.Contains(b, []int{0, 1}, cmd.ProcessState.ExitCode(), "%v\n%s", err, output)
		require.NotContains(b, string(output), "Traceback")
		require.NoError(b, os.RemoveAll(cmd.Dir))
		cpu = min(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		kilobytes = min(kilobytes, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
	}
	b.ReportMetric(float64(cpu), "cpu-ns")
	b.ReportMetric(kilobytes/1024, "peak-MB")
}

func benchmarkCommand(b *testing.B, row string, args ...string) {
	b.Helper()
	command, err := buildCommand()
	require.NoError(b, err)
	b.Run(row, func(b *testing.B) { reportCost(b, command, args...) })
}

// loadBoth ends without freeing them, which takes Python a while.
const loadBoth = `import json, os, sys; saves = [json.load(open(name)) for name in sys.argv[1:]]; os._exit(0)`

func BenchmarkBesidePython(b *testing.B) {
	python, err := exec.CommandContext(b.Context(), "python3", "-c", "import sys; print(sys.executable, end='')").Output() // past any shim
	if err != nil {
		b.Skip("python3 does not run:", err)
	}
	for name, s := range map[string]shape{"objects": smallObjects, "map": mapByID, "decimals": decimals, "tiles": tiles} {
		b.Run(name, func(b *testing.B) {
			old, now := twoSaves(b, s, 50*megabyte)
			b.Run("python", func(b *testing.B) { reportCost(b, string(python), "-S", "-c", loadBoth, old, now) })
			benchmarkCommand(b, "diff", "diff", old, now)
			benchmarkCommand(b, "init", "init", old, now)
		})
	}
}

// BenchmarkManySaves has each save longer than the last, as those of a game in progress are.
func BenchmarkManySaves(b *testing.B) {
	few, all := b.TempDir(), b.TempDir()
	for i := range 200 {
		name := fmt.Sprintf("%03d.json", i)
		writeSave(b, filepath.Join(all, name), 1, smallObjects, 5*megabyte+1000*i)
		if i < 20 {
			require.NoError(b, os.Link(filepath.Join(all, name), filepath.Join(few, name)))
		}
	}
	benchmarkCommand(b, "20", "init", few)
	benchmarkCommand(b, "200", "init", all)
}

func BenchmarkTenTimes(b *testing.B) {
	for name, scaled := range map[string]struct {
		shape
		amount int
	}{"size": {smallObjects, 5 * megabyte}, "places": {manyPlaces, 5000}, "depth": {deepChains, 19}, "great-depth": {deepChains, 900}} {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprint(name, "/", times), func(b *testing.B) {
				old, now := twoSaves(b, scaled.shape, times*scaled.amount)
				benchmarkCommand(b, "diff", "diff", old, now)
				benchmarkCommand(b, "init", "init", old, now)
			})
		}
	}
}

// BenchmarkTwoWorlds compares the two largest real Satisfactory worlds.
func BenchmarkTwoWorlds(b *testing.B) {
	saves := testworld.RealSaves(b)
	var paths []string
	for _, save := range saves[len(saves)-2:] {
		path, err := filepath.Abs(save.Path)
		require.NoError(b, err)
		paths = append(paths, path)
	}
	benchmarkCommand(b, "diff", "diff", paths[0], paths[1])
	b.Run("inflate", func(b *testing.B) {
		cpu := time.Duration(math.MaxInt64)
		for b.Loop() {
			before := ownTime(b)
			for _, path := range paths {
				file, err := os.ReadFile(path)
				require.NoError(b, err)
				_, _, err = satisfactory.Codec{}.Unpack(file)
				require.NoError(b, err)
			}
			cpu = min(cpu, ownTime(b)-before)
		}
		b.ReportMetric(float64(cpu), "cpu-ns")
	})
}

func ownTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
