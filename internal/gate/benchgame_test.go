package gate_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

// buildBenchGame returns the path of the program in testdata/benchgame.
func buildBenchGame(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "benchgame.exe")
	output, err := exec.CommandContext(b.Context(), "go", "build", "-buildvcs=false", "-o", program, "./testdata/benchgame").CombinedOutput()
	require.NoError(b, err, "%s", output)
	return program
}

// inBenchProject moves to a project for that game. The target is "resave" or "serve". It returns the target's command.
func inBenchProject(b *testing.B, program, target string, versions int) []string {
	command := []string{program, strconv.Itoa(versions)}
	if target == "resave" {
		command = append(command, "{in}", "{out}")
	}
	var labels, files []string
	for v := 1; v <= versions; v++ {
		labels = append(labels, strconv.Itoa(v))
		files = append(files, fmt.Sprintf("compat/%d/schema.yaml", v), benchSchema(v))
	}
	inProject(b, append(files, "compatcheck.yaml", fmt.Sprintf("format: json\nstamp: /version\nversions: [%s]\ntarget:\n  %s: ['%s']\n",
		strings.Join(labels, ", "), target, strings.Join(command, "', '")))...)
	return command
}

// benchSchema describes a version of the game's saves. In turn, the steps rename, add, convert and drop a stat.
func benchSchema(version int) string {
	var was, from, perk, dropped string
	round := (version + 2) / 4
	switch step := version % 4; {
	case step == 2:
		was = fmt.Sprintf(", was: gold%d", round-1)
	case step == 0:
		from = fmt.Sprintf(", from: old.score%d + 1", round-1)
		fallthrough
	case step == 3:
		perk = fmt.Sprintf(", perk%d: {type: int32, default: 7}", round)
	case version > 1:
		dropped = fmt.Sprintf("dropped: [perk%d]", round)
	}
	stats := fmt.Sprintf("gold%d: {type: int32%s}, score%d: {type: int32, min: 0, max: %d%s}%s", round, was, version/4, 1000+version/4, from, perk)
	return fmt.Sprintf(`root: Save
types:
  Save:
    fields: {version: {type: int32, const: %d}, name: string, stats: Stats, party: Party}
  Stats:
    fields: {%s}
    %s
  Party: {slots: Actor, names: [%s]}
  Actor:
    fields:
      name: {type: string, length: [0, 32]}
      health: {type: int32, min: 0, max: 100}
      x: float64
      y: float64
      awake: bool
      items: {type: list<uint16>, length: [0, 16]}
`, version, stats, dropped, strings.Join(strings.Split("abcdefghijklmnopqrstuvwx", ""), ", "))
}

func openBench(b *testing.B) *project.Project {
	p, err := project.Open(b.Context(), load(b))
	require.NoError(b, err)
	return p
}

// passBench checks a project with one job and closes it.
func passBench(b *testing.B, p *project.Project, cases int, only ...string) *reports.Result {
	result, err := gate.Check(b.Context(), p, run.Options{Seed: 1, Jobs: 1, Cases: cases, Only: only})
	require.NoError(b, err)
	require.NoError(b, p.Close())
	if !result.OK {
		b.Fatal(textOf(b, result))
	}
	return result
}
