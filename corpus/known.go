package corpus

import (
	"cmp"
	"os"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// baselineFormat is the version of a baseline file. In version 1 an entry had only its rule, version and path.
const baselineFormat = 2

// A Baseline holds the findings that are accepted, so that only new ones fail the gate.
type Baseline struct {
	Findings []Known `json:"findings"`
	Tried    []Tried `json:"tried,omitempty"`
}

// A Known is one finding of a baseline.
type Known struct {
	ID      string       `json:"id"`
	Rule    finding.Rule `json:"rule"`
	Version string       `json:"version"`
	Path    string       `json:"path"`
	Kind    string       `json:"kind,omitempty"` // of save, in a project that has several
	// Cause is a digest of what the game said of a crash or refusal.
	Cause string `json:"cause,omitempty"`
	// Saves holds a digest of each tried save that showed it, with spaces between. For a lost
	// value that is followed by a digest of the part and by how much is lost: 1f2e3d4c.5b6a79:2.
	Saves string `json:"saves,omitempty"`
	// AnySave means that it covers its path whichever save shows it.
	AnySave bool `json:"anySave,omitempty"`
}

// Tried holds the digests of the saves that one family of checks tries in every run, less the valid ones that did not load.
type Tried struct {
	Kind   string         `json:"kind,omitempty"`
	Family finding.Family `json:"family"`
	Saves  string         `json:"saves"`
}

type baselineRecord struct {
	header
	Baseline
}

// LoadBaseline reads a baseline file. The error is [os.ErrNotExist] if there is none.
func LoadBaseline(path string) (Baseline, error) {
	var record baselineRecord
	data, err := os.ReadFile(path)
	if err == nil {
		err = decodeRecord(baselineFormat, data, &record)
	}
	if lfs.IsPointer(data) {
		err = lfs.ErrPointer
	}
	if err != nil {
		return Baseline{}, shortpath.Error(shortpath.Of(path), err)
	}
	for i := range record.Findings {
		record.Findings[i].AnySave = record.Findings[i].AnySave || record.StoreFormat == 1
	}
	return record.Baseline, nil
}

// Write replaces a baseline file. The same findings in any order give the same bytes.
func (b Baseline) Write(path string) error {
	sorted := Baseline{append([]Known{}, b.Findings...), slices.Clone(b.Tried)}
	slices.SortFunc(sorted.Findings, func(a, b Known) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Saves, b.Saves))
	})
	sorted.Findings = slices.Compact(sorted.Findings)
	slices.SortFunc(sorted.Tried, func(a, b Tried) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Family, b.Family)) })
	if err := textfile.Write(path, encodeRecord(baselineRecord{header{baselineFormat}, sorted})); err != nil {
		return shortpath.Error(shortpath.Of(path), err)
	}
	return nil
}
