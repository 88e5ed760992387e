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

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
)

// An Edit is a change to a version that must not change.
type Edit struct {
	Version string
	File    string // a slash path under the history folder
	What    string // "was changed", "was deleted", or in the folder of a frozen save "was added"
}

const (
	changed = "was changed"
	deleted = "was deleted"
	added   = "was added"
)

// Edits compares the files of every frozen version, and the frozen content, with their recorded hashes.
func (s *Store) Edits() ([]Edit, error) {
	labels, err := s.Labels()
	if err != nil {
		return nil, err
	}
	return gatherEdits(labels, s.versionEdits, s.contentEdits)
}

func gatherEdits(versions []string, ofVersion func(string) ([]Edit, error), ofContent func() ([]Edit, error)) ([]Edit, error) {
	var all []Edit
	for _, version := range versions {
		edits, err := ofVersion(version)
		if err != nil {
			return nil, err
		}
		all = append(all, edits...)
	}
	edits, err := ofContent()
	return append(all, edits...), err
}

func (s *Store) versionEdits(version string) ([]Edit, error) {
	record, err := s.record(version)
	if err != nil {
		return nil, err
	}
	if record != nil {
		return s.editsAgainst(record)
	}
	if lost, err := s.lostRecord(version); !lost {
		return nil, err
	}
	return []Edit{{version, path.Join(version, recordFile), deleted}}, nil
}

func (s *Store) editsAgainst(record *frozenRecord) ([]Edit, error) {
	version := record.Version
	what, err := s.schemaEdit(version, record.Schema)
	if err != nil {
		return nil, err
	}
	edits := appendEdit(nil, version, schemaFile, what)
	for _, f := range record.files() {
		if what, err = s.fileEdit(version, f); err != nil {
			return nil, err
		}
		edits = appendEdit(edits, version, f.Path, what)
	}
	extra, err := s.addedFiles(record)
	for _, file := range extra {
		edits = appendEdit(edits, version, file, added)
	}
	return edits, err
}

func appendEdit(edits []Edit, version, file, what string) []Edit {
	if what == "" {
		return edits
	}
	return append(edits, Edit{version, path.Join(version, file), what})
}

// schemaEdit allows a schema to be added to a version that had none.
func (s *Store) schemaEdit(version, want string) (what string, err error) {
	if want == "" {
		return "", nil
	}
	return s.edit(path.Join(version, schemaFile), func(data []byte) bool {
		got, err := fingerprint(schemaFile, data)
		return err == nil && got == want
	})
}

func (s *Store) fileEdit(folder string, f fileRecord) (what string, err error) {
	return s.edit(path.Join(folder, f.Path), func(data []byte) bool {
		_, intact := f.restore(data)
		return intact
	})
}

// edit says what happened to a file, or returns "" if it is intact.
func (s *Store) edit(file string, intact func(data []byte) bool) (what string, err error) {
	switch data, err := s.read(file); {
	case isMissing(err):
		return deleted, nil
	case err != nil:
		return "", err
	case !intact(data):
		return changed, nil
	}
	return "", nil
}

// EditsSince compares the history with what it was at a git ref, so it also
// finds an edit that was made together with its hash. It covers every version
// that was frozen at the ref, the schemas of the released versions, and the frozen content.
// The ref is one of the repository around the folder project, of which the history may be a submodule.
func (s *Store) EditsSince(ctx context.Context, project, ref string, released []string) ([]Edit, error) {
	if s.readOnly {
		return nil, fmt.Errorf("%s is not on disk, so has no git history", s.dir)
	}
	baseline, err := treeAt(ctx, project, ref, s.dir, "")
	if err != nil {
		return nil, err
	}
	return gatherEdits(fixedVersions(baseline, released),
		func(version string) ([]Edit, error) { return s.versionEditsSince(ctx, baseline, version) },
		func() ([]Edit, error) { return s.contentEditsSince(ctx, baseline) })
}

// fixedVersions returns the versions of the baseline that must not change.
func fixedVersions(baseline *gitTree, released []string) []string {
	fixed := map[string]bool{}
	for file := range baseline.Blobs {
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
	if err != nil {
		return nil, unlessMissing(err)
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
	tree, err := treeAt(ctx, filepath.Dir(file), ref, filepath.Dir(file), filepath.Base(file))
	if err != nil {
		return nil, err
	}
	data, err := tree.read(ctx, filepath.Base(file))
	if isMissing(err) {
		return nil, fmt.Errorf("%s at %s: %w", shortpath.Of(file), ref, fs.ErrNotExist)
	}
	return data, err
}

// A gitTree is a folder as it was at a ref.
type gitTree struct {
	*git.Folder
	ref string
}

func treeAt(ctx context.Context, project, ref, folder, only string) (*gitTree, error) {
	listed, err := git.FolderAt(ctx, project, ref, folder, only)
	return &gitTree{listed, ref}, err
}

func (t *gitTree) read(ctx context.Context, file string) ([]byte, error) {
	id, ok := t.Blobs[file]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return t.Read(ctx, id)
}

// headCommit returns "" if there is no git, no repository or no commit.
func headCommit(folder string) string {
	dir, _ := git.ExistingAncestor(folder)
	commit, _ := git.Resolve(context.Background(), dir, "HEAD")
	return commit
}
