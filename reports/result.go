package reports

import (
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// A Result is the outcome of a check.
type Result struct {
	OK       bool              `json:"ok"`
	Seed     int64             `json:"seed"`
	Versions []Version         `json:"versions"`
	Findings []finding.Finding `json:"findings"`
	Waived   []finding.Finding `json:"waived"`
	Skipped  []Skip            `json:"skipped"`
	// Incomplete gives each reason that the run did not do all its work. Such a run is never OK.
	Incomplete []string `json:"incomplete,omitempty" compat:"default=[]"`
	// Hostile has an entry for each kind of save that was damaged.
	Hostile []HostileCoverage `json:"hostile,omitempty"`
	// Unreached is for a game that reports its coverage.
	Unreached []Unreached `json:"unreached,omitempty" compat:"default=[]"`
	// Fuzz is set in the result of a fuzzing run.
	Fuzz *Search `json:"fuzz,omitempty"`
	// Shard is set in the result of part of a gate.
	Shard *Shard `json:"shard,omitempty" compat:"default=null"`
	// OutOfTime means that the time that was given ran out. Skipped then says what was left out.
	OutOfTime bool `json:"outOfTime,omitempty" compat:"default=false"`
	// Builds holds the old builds that were heard.
	Builds []Build `json:"builds,omitempty"`
	// Known holds the errors that the baseline lists, which do not fail the gate.
	Known []finding.Finding `json:"known"`
	// Gone holds the entries of the baseline that this run did not find.
	Gone []Gone `json:"gone,omitempty"`
	// Baseline is the file that the known errors were written to, if they were.
	Baseline string `json:"baseline,omitempty"`
	// Base is the commit that the run was against, if its traces were compared with that one's.
	Base string `json:"base,omitempty" compat:"default=''"`
	// Since is the tag of the release that a report compares with.
	Since string `json:"since,omitempty" compat:"default=''"`
	// Config is the configuration file, from the root of its repository. Findings' paths start at its folder.
	Config string `json:"config,omitempty"`
	// Only holds the families that the run was kept to, if it was.
	Only []finding.Family `json:"only,omitempty"`
	// Saves holds, by finding, the text of its save if that is small and cannot be a player's. It may differ between runs of one seed.
	Saves map[string]string `json:"saves,omitempty"`
	// Redacted means that what is private has been taken out.
	Redacted bool `json:"redacted,omitempty" compat:"default=false"`
}

// A Version says how the saves of one version fare in today's build.
type Version struct {
	Kind        string         `json:"kind,omitempty"`
	Version     string         `json:"version"`
	Status      finding.Status `json:"status"`
	Cases       int            `json:"cases"`
	StoredSaves int            `json:"storedSaves"`
	Coverage    *Coverage      `json:"coverage,omitempty"`
	Note        string         `json:"note,omitempty"`
	// Checks gives, by family, how many cases of this version were judged.
	Checks map[finding.Family]int `json:"checks,omitempty"`
	// NoneLoaded means that every save failed outright or, in an unsupported version, was refused cleanly.
	NoneLoaded bool `json:"noneLoaded,omitempty"`
	// Parent is the version that a hotfix was made from.
	Parent string `json:"parent,omitempty"`
	// Changes says how the version differs from the one that it was made from.
	Changes []string `json:"changes,omitempty"`
	// Places is the version's trace.
	Places []Place `json:"places,omitempty" compat:"default=[]"`
	// Impact is set for a version that was traced in a run with a Base.
	Impact *Impact `json:"impact,omitempty" compat:"default=null"`
	// Measured differs between runs of one seed.
	Measured *Measured `json:"measured,omitempty"`
}

// NoteUncompared is the [Version]'s note for saves that load, when no check has compared their values. Stored results are read by it.
const NoteUncompared = "values not compared"

// fuzzFamily stands for all families among the cases of a search, which does not count by family.
const fuzzFamily finding.Family = "fuzz"

// Settle sets OK, from the findings and from whether the run did all its work.
func (r *Result) Settle() { r.OK = !finding.HasError(r.Findings) && len(r.Incomplete) == 0 }

// ChecksOf returns a version's cases by family. Those of a search are under "fuzz".
func (r Result) ChecksOf(v Version) map[finding.Family]int {
	if r.Fuzz != nil && len(v.Checks) == 0 && v.Cases > 0 {
		return map[finding.Family]int{fuzzFamily: v.Cases}
	}
	return v.Checks
}

// Repeatable returns the result without what can differ between two runs of one seed.
func (r Result) Repeatable() Result {
	r.Saves = nil
	r.Versions = slices.Clone(r.Versions)
	for i := range r.Versions {
		r.Versions[i].Measured = nil
	}
	return r
}

// Measured gives the cost of the saves that loaded.
type Measured struct {
	Saves int `json:"saves"`
	// LoadMicros is the time to load a save and write it again, as seen from outside the game.
	LoadMicros Spread `json:"loadMicros"`
	SaveBytes  Spread `json:"saveBytes"`
}

// A Spread gives the middle and the 99th percentile of some measurements.
type Spread struct {
	Median int64 `json:"median"`
	P99    int64 `json:"p99"`
}

// Coverage says how much of a schema the generated saves reached.
type Coverage struct {
	Fields  Count    `json:"fields"`
	Choices Count    `json:"choices"` // enum members and union arms
	Edges   Count    `json:"edges"`
	Missed  []string `json:"missed"`
}

// A Count is a part of a whole.
type Count struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

// A Skip is a check that could not run.
type Skip struct {
	Kind    string `json:"kind,omitempty"`
	Check   string `json:"check"`
	Version string `json:"version,omitempty"` // "" for all
	Reason  string `json:"reason"`
	// Optional means that it needs a hook or a promise which a game need not have.
	Optional bool `json:"optional,omitempty" compat:"default=false"`
}

func (v Version) hasMissed() bool { return v.Coverage != nil && len(v.Coverage.Missed) > 0 }

// Gone is an entry of the baseline that a run did not find.
type Gone struct {
	ID      string       `json:"id"`
	Rule    finding.Rule `json:"rule"`
	Version string       `json:"version"`
	Path    string       `json:"path"`
	Kind    string       `json:"kind,omitempty"`
}

// A Build is an old build of the game, and what it does with one save of each version.
type Build struct {
	Kind string `json:"kind,omitempty"`
	Name string `json:"name"`
	// Version is the one that it writes.
	Version string         `json:"version"`
	Commit  string         `json:"commit,omitempty"`
	Saves   []BuildVerdict `json:"saves"`
}

// A BuildVerdict has the statuses of a [Version]. Values are compared only for today's saves.
type BuildVerdict struct {
	Version string         `json:"version"`
	Status  finding.Status `json:"status"`
}

// HostileCoverage says how much damage the game was put through.
type HostileCoverage struct {
	Kind string `json:"kind,omitempty"`
	// Mutations counts those that fit the saves, and Refused those of them that the game refused.
	Mutations Count `json:"mutations"`
	Refused   int   `json:"refused"`
	// Fields counts those that met every mutation that fits their type.
	Fields Count `json:"fields"`
	// Missed names the first hundred of what was left out.
	Missed []string `json:"missed"`
}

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

// A Fuzzer is one part of a search: a Go fuzz test, or for compatcheck's own "structure" or "coverage".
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
