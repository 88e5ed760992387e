package corpus

import (
	"cmp"
	"os"
	"slices"

	"github.com/compatcheck/compatcheck/internal/shortpath"
	"github.com/compatcheck/compatcheck/internal/textfile"
)

// A Known is a finding that a baseline accepts, so that only new ones fail the gate.
type Known struct {
	ID      string `json:"id"`
	Rule    string `json:"rule"`
	Version string `json:"version"`
	Path    string `json:"path"`
	Kind    string `json:"kind,omitempty"` // of save, in a project that has several
}

type baselineRecord struct {
	header
	Findings []Known `json:"findings"`
}

// ReadBaseline reads a baseline file. The error is [os.ErrNotExist] if there is none.
func ReadBaseline(path string) ([]Known, error) {
	var record baselineRecord
	data, err := os.ReadFile(path)
	if err == nil {
		err = decodeRecord(data, &record)
	}
	if err != nil {
		return nil, shortpath.Error(shortpath.Of(path), err)
	}
	return record.Findings, nil
}

// WriteBaseline replaces a baseline file. The same findings in any order give the same bytes.
func WriteBaseline(path string, known []Known) error {
	sorted := append([]Known{}, known...)
	slices.SortFunc(sorted, func(a, b Known) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Version, b.Version),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID))
	})
	if err := textfile.Write(path, encodeRecord(baselineRecord{header{storeFormat}, slices.Compact(sorted)})); err != nil {
		return shortpath.Error(shortpath.Of(path), err)
	}
	return nil
}
