//go:build linux

package acceptance

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// copyGame costs next to nothing, so that what is measured is compatcheck's own. It stamps a file with the newest version.
const copyGame = `if [ -d "$1" ]; then cp -r "$1"/. "$2"; else sed '1s/^{"version":[0-9]*/{"version":%d/' "$1" > "$2"; fi`

// gateOf sets up a project from the saves in a folder, and returns its configuration.
func gateOf(b *testing.B, saves string, game []string, flags ...string) string {
	b.Helper()
	p := project{t: b, dir: b.TempDir()}
	args := append([]string{"init", saves}, flags...)
	p.run(append(append(args, "--"), append(game, "{in}", "{out}")...)...)
	return filepath.Join(p.dir, "compatcheck.yaml")
}

func copying(version int) []string {
	return []string{"sh", "-c", fmt.Sprintf(copyGame, version), "game"}
}

// BenchmarkLargeCheck has one save of 50 MB, as a file and as a folder of a thousand.
func BenchmarkLargeCheck(b *testing.B) {
	const size, files = 50 * megabyte, 1000
	file, folder := b.TempDir(), b.TempDir()
	writeSave(b, filepath.Join(file, "slot.json"), 1, smallObjects, size)
	writeSave(b, filepath.Join(folder, "world.json"), 1, smallObjects, 1000)
	for i := range files {
		writeSave(b, filepath.Join(folder, "chunks", fmt.Sprint(i, ".json")), 1, smallObjects, size/files+i)
	}
	for row, config := range map[string]string{"file": gateOf(b, file, copying(1)), "folder": gateOf(b, folder, copying(1), "--folders")} {
		for _, jobs := range []string{"1", "2"} {
			benchmarkCommand(b, row+"/"+jobs, "check", "--config", config, "--jobs", jobs)
		}
	}
	b.Run("save", func(b *testing.B) { b.ReportMetric(float64(size)/(1<<20), "peak-MB") })
}

func BenchmarkTenTimesCheck(b *testing.B) {
	for name, one := range map[string]struct {
		shape
		amount, versions, saves int
	}{
		"size": {smallObjects, 5 * megabyte, 1, 1}, "places": {manyPlaces, 200, 1, 1}, "depth": {deepChains, 2, 1, 1},
		"versions": {smallObjects, 1000, 3, 1}, "saves": {smallObjects, 1000, 1, 100},
	} {
		for _, times := range []int{1, 10} {
			scaled := one
			switch name {
			case "versions":
				scaled.versions *= times
			case "saves":
				scaled.saves *= times
			default:
				scaled.amount *= times
			}
			saves := b.TempDir()
			for i := range scaled.versions * scaled.saves {
				writeSave(b, filepath.Join(saves, fmt.Sprint(i, ".json")), 1+i%scaled.versions, scaled.shape, scaled.amount+i)
			}
			benchmarkCommand(b, fmt.Sprint(name, "/", times), "check", "--config", gateOf(b, saves, copying(scaled.versions)))
		}
	}
}

// slowGame has three versions, and forgets the gold of the oldest.
const slowGame = `import json, sys, time
time.sleep(1)
try:
    old = json.load(open(sys.argv[1]))
    assert old["version"] in (1, 2, 3)
    new = {"version": 3, "name": str(old["name"]), "health": int(old["hp" if old["version"] < 3 else "health"])}
    new["gold"] = int(old["gold"]) if old["version"] > 1 else 0
    new["bag"] = [{"item": str(s["item"]), "count": int(s["count"])} for s in old["bag"]]
except Exception:
    sys.exit(65)
json.dump(new, open(sys.argv[2], "w"))
`

// BenchmarkSlowStart reports how long the gate takes to show a first error, and to end, beside one load.
func BenchmarkSlowStart(b *testing.B) {
	if _, err := exec.LookPath("python3"); err != nil {
		b.Skip(err)
	}
	saves, dir := b.TempDir(), b.TempDir()
	for version, health := range map[int]string{1: "hp", 2: "hp", 3: "health"} {
		text := fmt.Sprintf(`{"version":%d,"name":"Ann",%q:%[1]d0,"gold":%[1]d7,"bag":[{"item":"axe","count":1},{"item":"pie","count":4}]}`, version, health)
		require.NoError(b, os.WriteFile(filepath.Join(saves, fmt.Sprint(version, ".json")), []byte(text), 0o600))
	}
	game := filepath.Join(dir, "game.py")
	require.NoError(b, os.WriteFile(game, []byte(slowGame), 0o600))
	config := gateOf(b, saves, []string{"python3", "-S", game})
	command, err := buildCommand()
	require.NoError(b, err)

	start := time.Now()
	require.NoError(b, exec.CommandContext(b.Context(), "python3", "-S", game, filepath.Join(saves, "3.json"), filepath.Join(dir, "out")).Run())
	b.ReportMetric(float64(time.Since(start)), "load-ns")

	cmd := exec.CommandContext(b.Context(), command, "check", "--config", config)
	log, err := cmd.StderrPipe()
	require.NoError(b, err)
	start = time.Now()
	require.NoError(b, cmd.Start())
	var first time.Duration
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if first == 0 && strings.Contains(lines.Text(), "found forward/lost") {
			first = time.Since(start)
		}
	}
	require.Error(b, cmd.Wait())
	require.NotZero(b, first)
	b.ReportMetric(float64(first), "first-ns")
	b.ReportMetric(float64(time.Since(start)), "end-ns")
}
