// Command speed measures the figures on speed in docs/development.md, and prints them as Markdown. Run it from the
// repository's root, on an idle machine:
//
//	go run ./internal/dev/speed [-runs N] [-only REGEXP]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
)

func main() {
	runs := flag.Int("runs", 3, "how often to run each benchmark; the median figure is shown")
	only := flag.String("only", "", "run only the benchmarks whose names match this expression")
	flag.Parse()
	if err := printTable(os.Stdout, *runs, *only); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(2)
	}
}

func printTable(out io.Writer, runs int, only string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	var chosen []benchmark
	for _, b := range benchmarks {
		if wanted.MatchString(b.name) {
			chosen = append(chosen, b)
		}
	}
	switch _, err := os.Stat("go.mod"); {
	case err != nil:
		return errors.New("run it from the repository's root")
	case runs < 1:
		return errors.New("-runs must be 1 or more")
	case len(chosen) == 0:
		return fmt.Errorf("no benchmark matches %q", only)
	}
	fmt.Fprintf(out, "%s %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Fprintln(out, "| Work | Figure |\n|---|---|")
	for _, b := range chosen {
		results, err := b.repeat(runs)
		if err != nil {
			return err
		}
		for _, l := range b.lines {
			fmt.Fprintln(out, l.show(results))
		}
	}
	return nil
}
