package main

import "fmt"

const acceptance = "./internal/dev/acceptance"

// largeSaves measure the whole command, by its processor time and its peak of memory.
var largeSaves = []benchmark{
	{pkg: acceptance, name: "BesidePython", benchtime: "2x", figures: besidePython([][2]string{
		{"objects", "small objects"}, {"map", "a map by id"}, {"decimals", "a list of decimals"}, {"tiles", "a list of integers below 256"},
	})},
	{pkg: acceptance, name: "ManySaves", benchtime: "1x", once: true, figures: []figure{
		ratio("Memory of `init` on 200 saves of 5 MB, times that on 20", "200", "20", "peak-MB"),
	}},
	{pkg: acceptance, name: "TwoWorlds", benchtime: "5x", oneCore: true, figures: []figure{
		ratio("`diff` of the two largest Satisfactory worlds, times inflating both", "diff", "inflate", "cpu-ns"),
	}},
	{pkg: acceptance, name: "TenTimes", benchtime: "3x", figures: tenTimes([][2]string{
		{"size", "the size, from 5 MB"}, {"places", "the places, from 5,000"}, {"depth", "the depth, from 19"}, {"great-depth", "the depth, from 900"},
	})},
}

// besidePython and tenTimes take the name of each row, and its words.
func besidePython(shapes [][2]string) (figures []figure) {
	for _, shape := range shapes {
		for _, command := range []string{"diff", "init"} {
			work := fmt.Sprintf("`%s` on two 50 MB saves of %s, times Python's loading both", command, shape[1])
			figures = append(figures, costs(work, shape[0]+"/"+command, shape[0]+"/python")...)
		}
	}
	return figures
}

func tenTimes(scales [][2]string) (figures []figure) {
	for _, scale := range scales {
		for _, command := range []string{"diff", "init"} {
			work := fmt.Sprintf("`%s` on ten times %s", command, scale[1])
			figures = append(figures, costs(work, scale[0]+"/10/"+command, scale[0]+"/1/"+command)...)
		}
	}
	return figures
}

func costs(work, of, over string) []figure {
	return []figure{ratio(work+": CPU", of, over, "cpu-ns"), ratio("memory", of, over, "peak-MB")}
}
