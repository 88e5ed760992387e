package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A line of the table has the figures of one benchmark that belong together.
type line struct {
	work    string
	figures []figure
}

// A figure is the ratio of two values from the same run.
type figure struct {
	label    string
	of, over metric
}

// median returns false if no run has the figure's values.
func (f figure) median(results []result) (float64, bool) {
	var values []float64
	for _, r := range results {
		value, hasOne := r[f.of]
		over, hasOther := r[f.over]
		if hasOne && hasOther {
			values = append(values, value/over)
		}
	}
	if values == nil {
		return 0, false
	}
	slices.Sort(values)
	return values[len(values)/2], true
}

func (l line) show(results []result) string {
	var shown []string
	for _, f := range l.figures {
		value, wasRun := f.median(results)
		if !wasRun {
			return fmt.Sprintf("| %s | Not run: its benchmark was skipped |", l.work)
		}
		shown = append(shown, strings.TrimSpace(f.label+" "+round(value)))
	}
	return fmt.Sprintf("| %s | %s |", l.work, strings.Join(shown, ", "))
}

// round keeps two digits, which is all that two runs agree on.
func round(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
