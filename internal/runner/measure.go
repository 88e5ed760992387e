package runner

import (
	"slices"

	"github.com/compatcheck/compatcheck/reports"
)

func (r *run) addMeasurements(result *reports.Result) {
	for i, v := range r.versions {
		var micros, bytes []int64
		for _, cost := range r.tallies[v].costs {
			micros, bytes = append(micros, cost.micros), append(bytes, cost.bytes)
		}
		if len(micros) > 0 {
			result.Versions[i].Measured = &reports.Measured{Saves: len(micros), LoadMicros: spreadOf(micros), SaveBytes: spreadOf(bytes)}
		}
	}
}

// spreadOf takes percentiles by nearest rank, so each is a value that was measured.
func spreadOf(values []int64) reports.Spread {
	slices.Sort(values)
	percentile := func(p int) int64 { return values[(len(values)*p+99)/100-1] }
	return reports.Spread{Median: percentile(50), P99: percentile(99)}
}
