package reports

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// A Search says how much a fuzzing run tried.
type Search struct {
	Executions int64   `json:"executions"`
	Seconds    float64 `json:"seconds"`
	// Rate is executions a second.
	Rate float64 `json:"rate"`
	// Cases is the size of the whole run, if that was fixed.
	Cases int `json:"cases,omitempty"`
	// Commit is the one that was checked out, if this is a shard.
	Commit string `json:"commit,omitempty" compat:"default=''"`
	// Shards lists the parts of the run that this result holds, each as I/N.
	Shards      []string `json:"shards"`
	Interrupted bool     `json:"interrupted"`
	Fuzzers     []Fuzzer `json:"fuzzers"`
	// Corpus is the folder of kept inputs, relative to the configuration file, and Kept their number.
	Corpus string `json:"corpus"`
	Kept   int    `json:"kept"`
	// Causes is what merging needs to tell the shards' findings apart.
	Causes []Cause `json:"causes"`
}

// A Fuzzer is one part of a search: a Go fuzz test, or "structure" for compatcheck's own.
type Fuzzer struct {
	Kind       string  `json:"kind,omitempty"`
	Name       string  `json:"name"`
	Executions int64   `json:"executions"`
	Seconds    float64 `json:"seconds"`
}

// A Cause is one fault that a search met. Of all the cases that show it, that of the lowest Order is reported.
type Cause struct {
	Key      string   `json:"key"`
	Order    int64    `json:"order"`
	Finding  string   `json:"finding"`
	Versions []string `json:"versions"`
}

// AddUp sets the totals from those of the fuzzers.
func (s *Search) AddUp() {
	s.Executions, s.Seconds = 0, 0
	for _, f := range s.Fuzzers {
		s.Executions += f.Executions
		s.Seconds += f.Seconds
	}
	s.Rate = math.Round(float64(s.Executions)/max(s.Seconds, 0.001)*10) / 10
	s.Seconds = math.Round(s.Seconds*1000) / 1000
}

func (s *Search) rows() (rows [][]span) {
	if s == nil {
		return nil
	}
	for _, f := range s.Fuzzers {
		rows = append(rows, []span{text(f.Kind), text(f.Name), text(effort(f.Executions, f.Seconds))})
	}
	if s.Corpus != "" {
		rows = append(rows, []span{{}, text("corpus"), text(fmt.Sprintf("%d kept in %s", s.Kept, s.Corpus))})
	}
	return rows
}

func effort(executions int64, seconds float64) string {
	return fmt.Sprintf("%d executions in %.1f s, %.0f a second", executions, seconds, float64(executions)/max(seconds, 0.001))
}

func (s *Search) work() string {
	if s.Fuzzers == nil {
		return cmp.Or(counted(int(s.Executions), "input"), "no input") + " judged"
	}
	work := effort(s.Executions, s.Seconds)
	if shards := strings.Join(s.Shards, ", "); len(s.Shards) > 1 {
		work += ", shards " + shards
	} else if shards != "1/1" && shards != "" {
		work += ", shard " + shards
	}
	if s.Interrupted {
		work += ", interrupted"
	}
	return work
}
