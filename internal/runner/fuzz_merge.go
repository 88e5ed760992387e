package runner

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/reports"
)

// A shardResult is a result that was read, with the folder that its paths start from.
type shardResult struct {
	reports.Result
	path string
}

func (s *shardResult) beside(slashPath string) string {
	if path := filepath.FromSlash(slashPath); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(s.path), filepath.FromSlash(slashPath))
}

func readShard(path string) (*shardResult, error) {
	result, err := results.Read(path)
	if err != nil {
		return nil, err
	}
	if result.Fuzz == nil {
		return nil, fmt.Errorf("%s is not the result of a fuzzing run that finished: write one with `compatcheck fuzz --output json`", path)
	}
	redact.Stored(result)
	return &shardResult{*result, path}, nil
}

// Merge joins the results of fuzzing runs. With a configuration, it also copies
// into that project the stored findings and the corpus that lie beside each result.
func Merge(cfg *config.Config, paths []string, corpusFolder string) (*reports.Result, error) {
	var shards []*shardResult
	var parts []results.Part
	for _, path := range paths {
		s, err := readShard(path)
		if err != nil {
			return nil, err
		}
		shards, parts = append(shards, s), append(parts, results.Part{Path: path, Result: &s.Result})
	}
	undone, err := results.Undone(parts)
	if err != nil {
		return nil, err
	}
	all := &reports.Result{Seed: shards[0].Seed, Config: shards[0].Config, Only: shards[0].Only, Saves: map[string]string{}, Fuzz: &reports.Search{Cases: shards[0].Fuzz.Cases}}
	for _, s := range shards {
		if err := s.addTo(all); err != nil {
			return nil, err
		}
	}
	addUp(all.Fuzz)
	from := chooseFindings(all, shards)
	if cfg != nil {
		if err := copyFindings(cfg, all, from); err != nil {
			undone = append(undone, fmt.Sprintf("the findings were not all stored: %v", err))
		}
		if err := copyCorpora(cfg, all.Fuzz, shards, corpusFolder); err != nil {
			undone = append(undone, fmt.Sprintf("%s: %v", corpusNotKept, err))
		}
	}
	all.Incomplete, all.OK = undone, !hasError(all.Findings) && len(undone) == 0
	return all, nil
}

func (s *shardResult) addTo(all *reports.Result) error {
	if s.Fuzz.Cases != all.Fuzz.Cases || (s.Fuzz.Cases > 0 && s.Seed != all.Seed) {
		return fmt.Errorf("%s is part of another run than the first result: its --cases or --seed differs", s.path)
	}
	for _, shard := range s.Fuzz.Shards {
		if s.Fuzz.Cases > 0 && slices.Contains(all.Fuzz.Shards, shard) {
			return fmt.Errorf("%s holds shard %s, which an earlier result has too", s.path, shard)
		}
		all.Fuzz.Shards = append(all.Fuzz.Shards, shard)
	}
	all.Fuzz.Commit = cmp.Or(all.Fuzz.Commit, s.Fuzz.Commit)
	all.Fuzz.Interrupted = all.Fuzz.Interrupted || s.Fuzz.Interrupted
	all.Fuzz.Fuzzers = folded(all.Fuzz.Fuzzers, s.Fuzz.Fuzzers, func(f reports.Fuzzer) any { return [2]string{f.Kind, f.Name} }, func(sum *reports.Fuzzer, f reports.Fuzzer) {
		sum.Executions, sum.Seconds = sum.Executions+f.Executions, sum.Seconds+f.Seconds
	})
	all.Versions = folded(all.Versions, s.Versions, func(v reports.Version) any { return [2]string{v.Kind, v.Version} }, func(sum *reports.Version, v reports.Version) {
		sum.Cases = max(sum.Cases, v.Cases) // shards may have made the same saves
		if sum.Status == "untested" || slices.Index(statuses, string(v.Status)) > slices.Index(statuses, string(sum.Status)) {
			sum.Status = v.Status
		}
	})
	byID := func(f finding.Finding) any { return f.ID }
	all.Waived, all.Known = folded(all.Waived, s.Waived, byID, nil), folded(all.Known, s.Known, byID, nil)
	all.Skipped = folded(all.Skipped, s.Skipped, func(skip reports.Skip) any { return skip }, nil)
	return nil
}

// folded adds items to a list. One whose key is there already is joined to that, if there is a way to.
func folded[T any](list, more []T, key func(T) any, join func(*T, T)) []T {
	for _, item := range more {
		if i := slices.IndexFunc(list, func(other T) bool { return key(other) == key(item) }); i < 0 {
			list = append(list, item)
		} else if join != nil {
			join(&list[i], item)
		}
	}
	return list
}

// chooseFindings takes each cause's finding from the shard that met it first, as a whole run would, and says which that was.
func chooseFindings(all *reports.Result, shards []*shardResult) (from []*shardResult) {
	type met struct {
		reports.Cause
		by *shardResult
	}
	var every []met
	for _, s := range shards {
		for _, cause := range s.Fuzz.Causes {
			every = append(every, met{cause, s})
		}
	}
	slices.SortStableFunc(every, func(a, b met) int { return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Key, b.Key)) })
	for _, first := range folded(nil, every, func(m met) any { return m.Key }, func(first *met, later met) {
		first.Versions = slices.Compact(slices.Sorted(slices.Values(slices.Concat(first.Versions, later.Versions))))
	}) {
		all.Fuzz.Causes = append(all.Fuzz.Causes, first.Cause)
		if i := slices.IndexFunc(first.by.Findings, func(f finding.Finding) bool { return f.ID == first.Finding }); i >= 0 && !hasID(all.Findings, first.Finding) {
			all.Findings, from = append(all.Findings, first.by.Findings[i]), append(from, first.by)
			if text, kept := first.by.Saves[first.Finding]; kept {
				all.Saves[first.Finding] = text
			}
		}
	}
	noteOtherVersions(all.Findings, all.Fuzz.Causes)
	return from
}

func copyFindings(cfg *config.Config, all *reports.Result, from []*shardResult) error {
	for i, f := range all.Findings {
		kind := slices.IndexFunc(cfg.Kinds(), func(kind *config.Config) bool { return kind.Kind == f.Kind })
		if f.Input == "" || kind < 0 {
			continue
		}
		own := corpus.Open(cfg.Kinds()[kind].History)
		history := filepath.Dir(filepath.Dir(filepath.Dir(from[i].beside(f.Input))))
		if found, stored := storedIn(corpus.Open(history), f.ID); stored {
			found.Message = f.Message // an earlier release did not redact the stored one
			if _, err := own.Keep(found); err != nil {
				return err
			}
		} else if _, stored := storedIn(own, f.ID); !stored {
			all.Skipped = append(all.Skipped, reports.Skip{Kind: f.Kind, Check: "stored finding", Reason: fmt.Sprintf("%s cannot be replayed: %s is not beside %s", f.ID, f.Input, from[i].path)})
		}
	}
	return nil
}

func storedIn(store *corpus.Store, id string) (corpus.Case, bool) {
	cases, _ := store.Cases() // one that cannot be read is not there
	if i := slices.IndexFunc(cases, func(c corpus.Case) bool { return c.ID == id }); i >= 0 {
		return cases[i], true
	}
	return corpus.Case{}, false
}

func copyCorpora(cfg *config.Config, search *reports.Search, shards []*shardResult, folder string) error {
	own, err := corpusIn(cfg.Dir, folder)
	for i := 0; i < len(shards) && err == nil; i++ {
		err = own.Absorb(fuzz.Corpus(shards[i].beside(shards[i].Fuzz.Corpus)))
	}
	search.Corpus, search.Kept = (&Project{config: cfg}).relative(string(own)), own.Trim()
	return err
}
