package main

import "strings"

const (
	acceptance = "./internal/dev/acceptance"

	perOp, cpu, memory = "ns/op", "cpu-ns", "peak-MB"
)

func ratio(label, of, over, unit string) figure {
	return figure{label, metric{of, unit}, metric{over, unit}}
}

// each has a ratio for each label, which stands for the * in the rows' names.
func each(work, of, over, unit string, labels ...string) line {
	l := line{work: work}
	for _, label := range labels {
		l.figures = append(l.figures, ratio(label, strings.ReplaceAll(of, "*", label), strings.ReplaceAll(over, "*", label), unit))
	}
	return l
}

func one(work string, figures ...figure) line { return line{work, figures} }

var (
	shapes      = []string{"objects", "map", "decimals", "tiles"}
	scales      = []string{"size", "places", "depth"}
	scalesOfRun = []string{"size", "places", "depth", "versions", "saves"}
)

var benchmarks = []benchmark{
	{pkg: "./harness", name: "World", benchtime: "10s", oneCore: true, lines: []line{
		each("Cases a second, times those of a property test that compares by hand-written code", "*/by-hand", "compatcheck", perOp, "rapid", "gopter"),
		each("The same, where it compares with `cmp.Equal`", "*/cmp", "compatcheck", perOp, "rapid", "gopter"),
		one("As a share of only saving and loading", ratio("", "bare", "compatcheck", perOp)),
		each("The mean save's size, times theirs", "compatcheck", "*/cmp", "B/save", "rapid", "gopter"),
	}},
	{pkg: "./internal/gate", name: "Resave", benchtime: "1s", oneCore: true, lines: []line{
		each("Requests to a `resave` game, as a share of a bare loop's", "bare", "*", perOp, "target", "gate"),
	}},
	{pkg: "./internal/gate", name: "Serve", benchtime: "1s", oneCore: true, lines: []line{
		each("To a `serve` game", "bare", "*", perOp, "target", "gate"),
	}},
	{pkg: acceptance, name: "SlowStart", benchtime: "1x", once: true, lines: []line{
		one("`check` of a command that takes a second to start, times one load",
			figure{"first error", metric{"", "first-ns"}, metric{"", "load-ns"}}, figure{"end", metric{"", "end-ns"}, metric{"", "load-ns"}}),
	}},
	{pkg: acceptance, name: "LargeCheck", benchtime: "1x", once: true, lines: []line{
		each("Memory of `check` with one job, times the 50 MB save", "*/1", "save", memory, "file", "folder"),
		each("With two jobs", "*/2", "save", memory, "file", "folder"),
	}},
	{pkg: acceptance, name: "TenTimesCheck", benchtime: "1x", once: true, lines: []line{
		each("CPU of `check` for ten times as much", "*/10", "*/1", cpu, scalesOfRun...),
		each("Its memory", "*/10", "*/1", memory, scalesOfRun...),
	}},
	{pkg: acceptance, name: "TenTimes", benchtime: "3x", once: true, lines: []line{
		each("CPU of `diff` for ten times as much", "*/10/diff", "*/1/diff", cpu, scales...),
		each("Its memory", "*/10/diff", "*/1/diff", memory, scales...),
		each("CPU of `init` for ten times as much", "*/10/init", "*/1/init", cpu, scales...),
		each("Its memory", "*/10/init", "*/1/init", memory, scales...),
	}},
	{pkg: acceptance, name: "BesidePython", benchtime: "2x", once: true, lines: []line{
		each("CPU of `diff` on two 50 MB saves, times Python's to load both", "*/diff", "*/python", cpu, shapes...),
		each("Its memory", "*/diff", "*/python", memory, shapes...),
		each("CPU of `init` on the same", "*/init", "*/python", cpu, shapes...),
		each("Its memory", "*/init", "*/python", memory, shapes...),
	}},
	{pkg: acceptance, name: "ManySaves", benchtime: "1x", once: true, lines: []line{
		one("Memory of `init` on 200 saves of 5 MB, times that on 20", ratio("", "200", "20", memory)),
	}},
	{pkg: acceptance, name: "TwoWorlds", benchtime: "5x", oneCore: true, once: true, lines: []line{
		one("CPU of `diff` on the two largest Satisfactory worlds, times inflating both", ratio("", "diff", "inflate", cpu)),
	}},
	{pkg: "./internal/format/satisfactory", name: "LargestWorld", benchtime: "3x", oneCore: true, lines: []line{
		one("Decoding the largest of them, times inflating it", ratio("", "decode", "inflate", perOp)),
	}},
	{pkg: "./savekit/guard", name: "CheckText", benchtime: "300ms", oneCore: true, lines: []line{
		each("savekit's check of 4 MB of text, times as fast as `json.Valid`", "*/json.Valid", "*/savekit", perOp, "objects", "accents"),
	}},
	{pkg: "./savekit", name: "Snapshot", benchtime: "3x", lines: []line{
		one("Its incremental capture, times as fast as its full one", ratio("median", "full", "incremental", "p50-ns"), ratio("p99", "full", "incremental", "p99-ns")),
	}},
}
