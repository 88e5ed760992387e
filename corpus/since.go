package corpus

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
)

// EditsSince compares the history with what it was at a git ref, so it also
// finds an edit that was made together with its hash. It covers every version
// that was frozen at the ref, the schemas of the released versions, and the frozen content.
func (s *Store) EditsSince(ctx context.Context, ref string, released []string) ([]Edit, error) {
	if s.readOnly {
		return nil, fmt.Errorf("%s is not on disk, so has no git history", s.dir)
	}
	baseline, err := treeAt(ctx, ref, s.dir)
	if err != nil {
		return nil, err
	}
	var all []Edit
	for _, version := range fixedVersions(baseline, released) {
		edits, err := s.versionEditsSince(ctx, baseline, version)
		if err != nil {
			return nil, err
		}
		all = append(all, edits...)
	}
	edits, err := s.contentEditsSince(ctx, baseline)
	return append(all, edits...), err
}

// fixedVersions returns the versions of the baseline that must not change.
func fixedVersions(baseline *gitTree, released []string) []string {
	fixed := map[string]bool{}
	for file := range baseline.blobs {
		version, rest, _ := strings.Cut(file, "/")
		if label.Check(version) == nil && (rest == recordFile || slices.Contains(released, version)) {
			fixed[version] = true
		}
	}
	return slices.SortedFunc(maps.Keys(fixed), label.Compare)
}

func (s *Store) versionEditsSince(ctx context.Context, baseline *gitTree, version string) ([]Edit, error) {
	if !s.isFolder(version) {
		return []Edit{{version, version, deleted}}, nil
	}
	file := path.Join(version, recordFile)
	data, err := baseline.read(ctx, file)
	if isMissing(err) {
		return s.schemaEditsSince(ctx, baseline, version)
	}
	if err != nil {
		return nil, err
	}
	then, err := parseRecord(data, version)
	if err != nil {
		return nil, fmt.Errorf("%s at %s: %w", s.name(file), baseline.ref, err)
	}
	now, _ := s.record(version) // one that cannot be read is an edit
	then = then.amendedAs(now)
	edits, err := s.editsAgainst(then)
	if err != nil || len(edits) > 0 {
		// A record that was changed to match is part of the same edit.
		return edits, err
	}
	what, err := s.edit(file, then.isIn)
	return appendEdit(nil, version, recordFile, what), err
}

func (s *Store) schemaEditsSince(ctx context.Context, baseline *gitTree, version string) ([]Edit, error) {
	data, err := baseline.read(ctx, path.Join(version, schemaFile))
	if isMissing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	// A schema that was not valid YAML has no fingerprint, and may be mended.
	then, _ := fingerprint(schemaFile, data)
	now, _ := s.record(version) // it may have been frozen since, and amended
	what, err := s.schemaEdit(version, (&frozenRecord{Schema: then}).amendedAs(now).Schema)
	return appendEdit(nil, version, schemaFile, what), err
}

// FileAt returns a file as it was at a git ref. The error is [fs.ErrNotExist] if it was not there.
func FileAt(ctx context.Context, ref, file string) ([]byte, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	tree, err := treeAt(ctx, ref, filepath.Dir(file), filepath.Base(file))
	if err != nil {
		return nil, err
	}
	data, err := tree.read(ctx, filepath.Base(file))
	if isMissing(err) {
		return nil, fmt.Errorf("%s at %s: %w", shortpath.Of(file), ref, fs.ErrNotExist)
	}
	return data, err
}
