package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
)

const (
	traceFile = "trace.json"
	// AcceptedFile lies in the history, and holds the findings that are meant.
	AcceptedFile = "accepted.json"
)

// A Trace is the record of what the loader does with one version's saves.
type Trace struct {
	// Places gives each place its fate, such as "moved to /health".
	Places map[string]string `json:"places"`
	// Writes holds what every save comes back with that was neither kept nor moved: defaults, and the results of conversions.
	Writes map[string]string `json:"writes,omitempty"`
	// Saves are those that were changed, in order.
	Saves []TracedSave `json:"saves"`
}

// A TracedSave is the part of a [Trace] that holds for one real save.
type TracedSave struct {
	Name string `json:"name"`
	// Fails means that the game does not load it.
	Fails  bool              `json:"fails,omitempty"`
	Writes map[string]string `json:"writes,omitempty"`
	// Changes gives the result of each changed value that was not simply kept.
	Changes map[string]string `json:"changes,omitempty"`
}

type traceRecord struct {
	header
	Trace
}

// Trace returns a version's record, or nil if it has none.
func (s *Store) Trace(version string) (*Trace, error) {
	var record traceRecord
	if err := s.readRecord(path.Join(version, traceFile), &record); err != nil {
		return nil, unlessMissing(err)
	}
	return &record.Trace, nil
}

// TraceAt is [Store.Trace] at a git ref of the repository around the folder project.
func (s *Store) TraceAt(ctx context.Context, project, ref, version string) (*Trace, error) {
	tree, err := treeAt(ctx, project, ref, s.onDisk(version), traceFile)
	if err != nil {
		return nil, err
	}
	data, err := tree.read(ctx, traceFile)
	if err != nil {
		return nil, unlessMissing(err)
	}
	var record traceRecord
	if err := decodeRecord(storeFormat, data, &record); err != nil {
		return nil, fmt.Errorf("%s at %.10s: %w", s.name(path.Join(version, traceFile)), ref, err)
	}
	return &record.Trace, nil
}

// WriteTrace replaces a version's record, unless a newer release wrote that. It returns the file's path in the history.
func (s *Store) WriteTrace(version string, trace Trace) (string, error) {
	if _, err := s.Trace(version); errors.Is(err, errNewerFormat) {
		return "", err
	}
	return path.Join(version, traceFile), s.write(version, newFile{traceFile, encodeRecord(traceRecord{header{storeFormat}, trace})})
}

// WriteSave gives an Unwritten save its file.
func (s *Store) WriteSave(stored StoredSave) error {
	return s.write(path.Dir(stored.Path), newFile{path.Base(stored.Path), stored.Unwritten.Data()})
}

// Accepted is a finding that the user has said is meant.
type Accepted struct {
	Known
	Reason string `json:"reason"`
}

type acceptedRecord struct {
	header
	Accepted []Accepted `json:"accepted"`
}

// Accepted returns the findings that are meant.
func (s *Store) Accepted() ([]Accepted, error) {
	var record acceptedRecord
	err := s.readRecord(AcceptedFile, &record)
	return record.Accepted, unlessMissing(err)
}

// WriteAccepted replaces the findings that are meant. The same ones in any order give the same bytes.
func (s *Store) WriteAccepted(all []Accepted) error {
	sorted := append([]Accepted{}, all...)
	slices.SortFunc(sorted, func(a, b Accepted) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Saves, b.Saves))
	})
	return s.write(".", newFile{AcceptedFile, encodeRecord(acceptedRecord{header{storeFormat}, slices.Compact(sorted)})})
}
