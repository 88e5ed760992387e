package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// A benchmark is one Go benchmark, and the figures that come from its rows.
type benchmark struct {
	pkg, name string
	benchtime string
	oneCore   bool
	once      bool // it is too long to repeat, or takes its own cheapest round
	lines     []line
}

// A result holds one run's values, by row and unit.
type result map[metric]float64

type metric struct{ row, unit string }

func (b benchmark) repeat(runs int) ([]result, error) {
	if b.once {
		runs = 1
	}
	results := make([]result, runs)
	for i := range results {
		fmt.Fprintf(os.Stderr, "Benchmark%s, run %d of %d\n", b.name, i+1, runs)
		output, err := b.command().CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("running Benchmark%s: %w\n%s", b.name, err, output)
		}
		results[i] = parse(output)
	}
	return results, nil
}

// command holds a one-core benchmark's worker processes to the same core, where taskset is there to do so.
func (b benchmark) command() *exec.Cmd {
	args := []string{"test", b.pkg, "-run", "^$", "-bench", "^Benchmark" + b.name + "$", "-benchtime", b.benchtime, "-benchmem", "-timeout", "0"}
	if b.oneCore {
		launcher := "env GOMAXPROCS=1"
		if _, err := exec.LookPath("taskset"); err == nil {
			launcher = "taskset -c 0"
		}
		args = append(args, "-exec", launcher)
	}
	return exec.Command("go", args...) //nolint:noctx // Ctrl-C reaches it too
}

// parse names a row by what follows the benchmark's own name.
func parse(output []byte) result {
	values := result{}
	for lines := benchfmt.NewReader(bytes.NewReader(output), "go test"); lines.Scan(); {
		line, isResult := lines.Result().(*benchfmt.Result)
		if !isResult {
			continue
		}
		_, parts := line.Name.Parts()
		var row string
		for _, part := range parts {
			if part[0] == '/' {
				row += string(part)
			}
		}
		for _, v := range line.Values {
			if v.OrigUnit != "" {
				v.Value, v.Unit = v.OrigValue, v.OrigUnit
			}
			values[metric{strings.TrimPrefix(row, "/"), v.Unit}] = v.Value
		}
	}
	return values
}
