package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runWith(nanoseconds int) result {
	return parse(fmt.Appendf(nil, `goos: linux
BenchmarkWorld/ours-2   	    3000	   2000000 ns/op	     55479 B/save
BenchmarkWorld/their/own-2   	     100	  %d ns/op
--- BENCH: BenchmarkWorld/their/own-2
BenchmarkShrink-2   	      14	  85484185 ns/op	        47.00 most-calls
PASS
`, nanoseconds))
}

func TestALineShowsTheMedianOfEachFigure(t *testing.T) {
	results := []result{runWith(30e6), runWith(12345678), runWith(10e6)}
	assert.Equal(t, "| Speed | own 6.2 |", each("Speed", "their/*", "ours", perOp, "own").show(results))
	assert.Contains(t, each("Speed", "their/*", "ours", perOp, "own", "absent").show(results), "Not run")
}

func TestEveryBenchmarkOfTheTableExists(t *testing.T) {
	for _, b := range benchmarks {
		files, err := filepath.Glob(filepath.Join("../../..", b.pkg, "*_test.go"))
		require.NoError(t, err)
		var source strings.Builder
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			source.Write(text)
		}
		assert.True(t, strings.Contains(source.String(), "func Benchmark"+b.name+"("), "%s has no Benchmark%s", b.pkg, b.name)
	}
}

func TestBadFlags(t *testing.T) {
	assert.ErrorContains(t, printTable(io.Discard, 1, ""), "repository's root")
	t.Chdir("../../..")
	assert.ErrorContains(t, printTable(io.Discard, 0, ""), "-runs")
	assert.ErrorContains(t, printTable(io.Discard, 1, "("), "-only")
	assert.ErrorContains(t, printTable(io.Discard, 1, "Nothing"), "no benchmark")
}
