package review

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// A Question is an error of a check, with the faults that to accept it would accept.
type Question struct {
	Finding finding.Finding `json:"finding"`
	Faults  []corpus.Known  `json:"faults"`
}

// Faults gathers those of a check's errors, by the id of the finding.
type Faults struct{ byID sync.Map }

// Add is for [run.Options.OnError].
func (f *Faults) Add(id string, faults []corpus.Known) { f.byID.Store(id, faults) }

// Questions returns the errors that can be meant, among the check's findings.
func (f *Faults) Questions(findings []finding.Finding) (questions []Question) {
	for _, found := range findings {
		if faults, isQuestion := f.byID.Load(found.ID); isQuestion && found.Severity == finding.Error {
			questions = append(questions, Question{found, faults.([]corpus.Known)})
		}
	}
	return questions
}

// lastCheckFormat is the version of the file. It only spares a second check, so one of another version counts as none.
const lastCheckFormat = 1

type lastCheck struct {
	Format    int        `json:"storeFormat"`
	Questions []Question `json:"questions"`
}

// lastCheckFile goes by the configuration's name, as one folder may have several.
func lastCheckFile(cfg *config.Config) string {
	return filepath.Join(cfg.Dir, ".compatcheck", "review", filepath.Base(cfg.Path)+".json")
}

// Remember keeps a check's questions beside the configuration, and out of git. With none it leaves no file.
func Remember(cfg *config.Config, questions []Question) error {
	file := lastCheckFile(cfg)
	if len(questions) == 0 {
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.MarshalIndent(lastCheck{lastCheckFormat, questions}, "", "  ")
	if err == nil {
		err = errors.Join(textfile.Write(file, data), textfile.Write(filepath.Join(filepath.Dir(file), ".gitignore"), []byte("*\n")))
	}
	if err != nil {
		return shortpath.Error(shortpath.Of(file), err)
	}
	return nil
}

// Recall returns the questions of the last check, or nil if there is none to go by.
func Recall(cfg *config.Config) []Question {
	var last lastCheck
	data, err := os.ReadFile(lastCheckFile(cfg))
	if err != nil || json.Unmarshal(data, &last) != nil || last.Format != lastCheckFormat {
		return nil
	}
	return last.Questions
}

func isChange(fault corpus.Known) bool { return fault.Rule.Fault() == finding.Changed }

// losesNothing reports whether a question is only of a change from the record.
func (q Question) losesNothing() bool {
	return !slices.ContainsFunc(q.Faults, func(fault corpus.Known) bool { return !isChange(fault) })
}
