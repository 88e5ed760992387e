package main

const perOp = "ns/op"

// ratio compares two rows in one unit.
func ratio(work, of, over, unit string) figure {
	return figure{work: work, of: metric{of, unit}, over: metric{over, unit}}
}

func value(work, row, unit string) figure { return figure{work: work, of: metric{row, unit}} }

func (f figure) atLeast(least float64) figure {
	f.least = &least
	return f
}

func (f figure) atMost(most float64) figure {
	f.most = &most
	return f
}

var benchmarks = append([]benchmark{
	{pkg: "./harness", name: "World", benchtime: "10s", oneCore: true, figures: []figure{
		ratio("Cases a second, times gopter's", "gopter", "compatcheck", perOp).atLeast(10),
		ratio("times rapid's", "rapid", "compatcheck", perOp).atLeast(2.5),
		ratio("as a share of only saving and loading", "bare", "compatcheck", perOp).atLeast(0.65),
		ratio("Mean save, times gopter's", "compatcheck", "gopter", "B/save").atLeast(0.84).atMost(1.2),
		ratio("times rapid's", "compatcheck", "rapid", "B/save").atLeast(0.84).atMost(1.2),
	}},
	{pkg: "./harness", name: "Generate", benchtime: "2s", oneCore: true, figures: []figure{
		ratio("Worlds generated a second, times rapid's", "rapid", "compatcheck", perOp).atLeast(5),
	}},
	{pkg: "./harness", name: "Shrink", benchtime: "20x", once: true, figures: []figure{
		value("Shrinking a truncated count from 200 actors: calls", "", "most-calls").atMost(299),
		value("actors left", "", "most-actors").atMost(1),
		value("items left", "", "most-items").atMost(1),
	}},
	{pkg: "./harness", name: "Workers", benchtime: "1500x", figures: []figure{
		ratio("Two workers, times one", "1", "2", perOp).atLeast(1.7),
		ratio("what the machine allows: two bare loops, times one", "bare/1", "bare/2", perOp),
	}},
	{pkg: "./internal/gate", name: "Resave", benchtime: "2s", oneCore: true, figures: []figure{
		ratio("A `resave` target, as a share of a bare loop", "bare", "target", perOp).atLeast(0.8),
		ratio("with generating and comparing", "bare", "gate", perOp),
	}},
	{pkg: "./internal/gate", name: "Serve", benchtime: "2s", oneCore: true, figures: []figure{
		ratio("A `serve` target, as a share of a bare loop", "bare", "target", perOp).atLeast(0.8),
		ratio("with generating and comparing", "bare", "gate", perOp),
	}},
	{pkg: "./savekit/guard", name: "CheckText", benchtime: "500ms", oneCore: true, figures: []figure{
		ratio("savekit's check of 4 MB of objects, times `json.Valid`", "objects/json.Valid", "objects/savekit", perOp).atLeast(2),
		ratio("of accented text", "accents/json.Valid", "accents/savekit", perOp).atLeast(2),
		value("its allocations", "objects/savekit", "allocs/op").atMost(0),
	}},
	{pkg: "./savekit", name: "Snapshot", benchtime: "3x", figures: []figure{
		ratio("savekit's incremental capture, times its full one, at p99", "full", "incremental", "p99-ns").atLeast(20),
		ratio("at the median", "full", "incremental", "p50-ns"),
	}},
	{pkg: "./internal/format/satisfactory", name: "LargestWorld", benchtime: "5x", oneCore: true, figures: []figure{
		ratio("Decoding the largest Satisfactory world, times inflating it", "decode", "inflate", perOp).atMost(5),
		value("its memory", "decode", "peak-MB").atMost(393),
	}},
	{pkg: "./internal/format/satisfactory", name: "BesideNpm", benchtime: "10x", figures: []figure{
		ratio("Decoding `Release_032.sav`, times as fast as npm release 2.0.1 once node is warm", "npm", "compatcheck", perOp).atLeast(10),
		figure{work: "as its first parse", of: metric{"npm", "first-ns"}, over: metric{"compatcheck", perOp}}.atLeast(10),
	}},
	{pkg: "./harness", name: "Actors", benchtime: "200x", oneCore: true, figures: []figure{
		ratio("Time for ten times the actors", "2000", "200", perOp),
	}},
	{pkg: "./internal/gate", name: "Versions", benchtime: "1x", figures: []figure{
		ratio("ten times the versions", "100", "10", perOp),
	}},
	{pkg: "./internal/gate", name: "StoredSaves", benchtime: "1x", figures: []figure{
		ratio("ten times the stored saves", "10000", "1000", perOp),
	}},
	{pkg: "./internal/dev/acceptance", name: "FuzzMemory", benchtime: "10x", once: true, figures: []figure{
		{work: "Memory of a ten-minute fuzz run, second half over first: with coverage", of: metric{"native", "late-MB"}, over: metric{"native", "early-MB"}},
		{work: "without", of: metric{"structure", "late-MB"}, over: metric{"structure", "early-MB"}},
	}},
}, largeSaves...)
