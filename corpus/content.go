package corpus

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/label"
	savejson "github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

const contentFile = "content.json"

// A Release is the ids that the game's content had when it shipped. Several may share a save version.
type Release struct {
	Version, Commit string
	Catalogues      map[string][]schema.Value
}

// A contentRecord is the content of content.json.
type contentRecord struct {
	header
	Releases []releaseRecord `json:"releases"`
}

type releaseRecord struct {
	Version    string                 `json:"version"`
	Commit     string                 `json:"commit,omitempty"`
	SHA256     string                 `json:"sha256"`
	Catalogues map[string][]contentID `json:"catalogues"`
}

// A contentID keeps integers exact, which encoding/json would not.
type contentID struct{ value schema.Value }

func (id contentID) MarshalJSON() ([]byte, error) { return savejson.Codec{}.Encode(id.value, nil) }

func (id *contentID) UnmarshalJSON(data []byte) (err error) {
	id.value, err = savejson.Parse(data)
	return err
}

// digest hashes the version and the ids, in whatever order. Every content.json holds one, so it must never change.
func (r releaseRecord) digest() (string, error) {
	text := fmt.Appendf(nil, "%q", r.Version)
	for _, name := range slices.Sorted(maps.Keys(r.Catalogues)) {
		var ids []string
		for _, id := range r.Catalogues[name] {
			data, err := json.Marshal(id)
			if err != nil {
				return "", fmt.Errorf("the catalogue %s has an id that JSON cannot hold: %s", name, id.value)
			}
			ids = append(ids, digest(data))
		}
		slices.Sort(ids)
		text = fmt.Appendf(text, "%q%s", name, slices.Compact(ids))
	}
	return digest(text), nil
}

func (r releaseRecord) isIntact() bool {
	sum, err := r.digest()
	return err == nil && sum == r.SHA256
}

func (s *Store) content() (*contentRecord, error) {
	record := &contentRecord{header: header{storeFormat}}
	return record, unlessMissing(s.readRecord(contentFile, record))
}

// Releases returns what [Store.FreezeContent] has recorded, oldest first.
func (s *Store) Releases() ([]Release, error) {
	record, err := s.content()
	if err != nil {
		return nil, err
	}
	var releases []Release
	for _, r := range record.Releases {
		catalogues := convertIDs(r.Catalogues, func(id contentID) schema.Value { return id.value })
		releases = append(releases, Release{Version: r.Version, Commit: r.Commit, Catalogues: catalogues})
	}
	return releases, nil
}

func convertIDs[From, To any](catalogues map[string][]From, convert func(From) To) map[string][]To {
	converted := map[string][]To{}
	for name, ids := range catalogues {
		converted[name] = make([]To, len(ids))
		for i, id := range ids {
			converted[name][i] = convert(id)
		}
	}
	return converted
}

// FreezeContent records a release, unless it has no catalogues, or the same ids as that version's last release.
func (s *Store) FreezeContent(version string, catalogues map[string][]schema.Value) (changed bool, err error) {
	if err := label.Check(version); err != nil || len(catalogues) == 0 {
		return false, err
	}
	record, err := s.content()
	if err != nil {
		return false, err
	}
	release := releaseRecord{Version: version, Catalogues: convertIDs(catalogues, func(v schema.Value) contentID { return contentID{v} })}
	release.SHA256, err = release.digest()
	if err != nil || release.SHA256 == record.lastDigest(version) {
		return false, err
	}
	release.Commit = headCommit(s.dir)
	record.Releases = append(record.Releases, release)
	err = s.write(".", newFile{contentFile, encodeRecord(record)})
	return err == nil, err
}

func (c *contentRecord) lastDigest(version string) string {
	for _, r := range slices.Backward(c.Releases) {
		if r.Version == version {
			return r.SHA256
		}
	}
	return ""
}

func (s *Store) contentEdits() ([]Edit, error) {
	record, err := s.content()
	if err != nil {
		return nil, err
	}
	for _, r := range record.Releases {
		if !r.isIntact() {
			return []Edit{{r.Version, contentFile, changed}}, nil
		}
	}
	return nil, nil
}

// contentEditsSince allows releases to be added, anywhere, as a merge of two branches may.
func (s *Store) contentEditsSince(ctx context.Context, baseline *gitTree) ([]Edit, error) {
	data, err := baseline.read(ctx, contentFile)
	if err != nil {
		return nil, unlessMissing(err)
	}
	var then contentRecord
	if err := decodeRecord(storeFormat, data, &then); err != nil {
		return nil, fmt.Errorf("%s at %s: %w", s.name(contentFile), baseline.ref, err)
	}
	now, err := s.content()
	if err != nil {
		return nil, err
	}
	for _, old := range then.Releases {
		switch {
		case !s.exists(contentFile):
			return []Edit{{old.Version, contentFile, deleted}}, nil
		case !slices.ContainsFunc(now.Releases, func(r releaseRecord) bool { return r.SHA256 == old.SHA256 && r.isIntact() }):
			return []Edit{{old.Version, contentFile, changed}}, nil
		}
	}
	return nil, nil
}
