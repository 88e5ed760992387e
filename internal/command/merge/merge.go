// Package merge joins the results, stored findings and corpora of shards and fuzzing runs.
package merge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
)

// Merge joins the results of a gate's shards, or of fuzzing runs. With a configuration, it also copies
// into that project the stored findings and the corpus that lie beside each result.
func Merge(cfg *config.Config, paths []string, corpusFolder string) (*reports.Result, error) {
	merged, err := results.Merge(paths)
	if err != nil {
		return nil, err
	}
	if cfg == nil {
		return merged.Result, nil
	}
	if err := copyFindings(cfg, merged); err != nil {
		merged.Incomplete = append(merged.Incomplete, fmt.Sprintf("the findings were not all stored: %v", err))
	}
	if err := copyCorpora(cfg, merged, corpusFolder); err != nil {
		merged.Incomplete = append(merged.Incomplete, fmt.Sprintf("the fuzz corpus cannot be kept: %v", err))
	}
	merged.Settle()
	return merged.Result, nil
}

// beside finds a path that a result names, from the result's own folder.
func beside(part results.Part, slashPath string) string {
	path := filepath.FromSlash(slashPath)
	if filepath.IsAbs(path) {
		return path
	}
	named := filepath.Join(filepath.Dir(part.Path), path)
	if _, err := os.Stat(named); err == nil {
		return named
	}
	// An artifact has no folder above it, so a job leaves out the steps that lead there.
	return filepath.Join(filepath.Dir(part.Path), filepath.Clean(string(filepath.Separator)+path))
}

func copyFindings(cfg *config.Config, merged *results.Merged) error {
	for _, f := range merged.Findings {
		kind := slices.IndexFunc(cfg.Kinds(), func(kind *config.Config) bool { return kind.Kind == f.Kind })
		if f.Input == "" || kind < 0 {
			continue
		}
		own := corpus.Open(cfg.Kinds()[kind].History)
		origin := merged.Origins[f.ID]
		history := filepath.Dir(filepath.Dir(filepath.Dir(beside(origin, f.Input)))) // the input is HISTORY/findings/ID/FILE
		if found, stored := storedIn(corpus.Open(history), f.ID); stored {
			found.Message = f.Message // an earlier release did not redact the stored one
			if _, err := own.Keep(found); err != nil {
				return err
			}
		} else if _, stored := storedIn(own, f.ID); !stored {
			reason := fmt.Sprintf("%s cannot be replayed: %s is not beside %s", f.ID, f.Input, origin.Path)
			merged.Skipped = append(merged.Skipped, reports.Skip{Kind: f.Kind, Check: "stored finding", Reason: reason})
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

func copyCorpora(cfg *config.Config, merged *results.Merged, folder string) error {
	if merged.Fuzz == nil {
		return nil
	}
	own, err := fuzz.CorpusIn(cfg.Dir, folder)
	for _, part := range merged.Parts {
		if err == nil {
			err = own.Absorb(fuzz.Corpus(beside(part, part.Fuzz.Corpus)))
		}
	}
	merged.Fuzz.Corpus = cfg.Relative(string(own))
	merged.Fuzz.Kept = own.Trim()
	return err
}
