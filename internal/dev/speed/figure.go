package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A figure is one line of the table: a value, or the ratio of two from the same run.
type figure struct {
	work     string
	of, over metric
	// least and most bound the target, where they are set.
	least, most *float64
}

func (f figure) isRatio() bool { return f.over != metric{} }

func (f figure) in(r result) float64 {
	if f.isRatio() {
		return r[f.of] / r[f.over]
	}
	return r[f.of]
}

// line shows the run with the median figure, so that its values agree with it.
func (f figure) line(results []result) string {
	results = slices.DeleteFunc(slices.Clone(results), func(r result) bool {
		_, hasOne := r[f.of]
		_, hasOther := r[f.over]
		return !hasOne || (f.isRatio() && !hasOther)
	})
	if len(results) == 0 {
		return fmt.Sprintf("| %s | Not run: its benchmark was skipped | | %s |", f.work, f.target())
	}
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(f.in(a), f.in(b)) })
	median := results[len(results)/2]
	measured, value := f.of.show(median), f.in(median)
	if f.isRatio() {
		measured += ", " + f.over.show(median)
	}
	shown := round(value)
	if low, high := round(f.in(results[0])), round(f.in(results[len(results)-1])); low != high {
		shown += fmt.Sprintf(" (%s to %s)", low, high)
	}
	target := f.target()
	if (f.least != nil && value < *f.least) || (f.most != nil && value > *f.most) {
		target += ": **missed**"
	}
	return fmt.Sprintf("| %s | %s | %s | %s |", f.work, measured, shown, target)
}

func (f figure) target() string {
	switch {
	case f.least != nil && f.most != nil:
		return round(*f.least) + " to " + round(*f.most)
	case f.least != nil:
		return "≥ " + round(*f.least)
	case f.most != nil:
		return "≤ " + round(*f.most)
	}
	return ""
}

func (m metric) show(r result) string {
	value := round(r[m]) + " " + m.unit
	if strings.Contains(m.unit, "ns") {
		value = time.Duration(significant(r[m])).String()
	}
	return strings.TrimSpace(m.row + " " + value)
}

// significant keeps three digits, which is more than two runs agree on.
func significant(x float64) float64 {
	if x == 0 || math.IsInf(x, 0) {
		return x
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return rounded
}

func round(x float64) string { return strconv.FormatFloat(significant(x), 'f', -1, 64) }
