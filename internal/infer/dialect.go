package infer

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// respelt gives each class the name that the newest saves have for it, which today's loader is sure to know.
func (s *series) respelt(versions []Version) []Version {
	versions = slices.Clone(versions)
	respell := s.format.Dialects.NewSpeller()
	for i, version := range slices.Backward(versions) {
		versions[i].Saves = make([]schema.Value, len(version.Saves))
		for j, save := range version.Saves {
			versions[i].Saves[j] = respell(save)
		}
	}
	return versions
}

// dialectOf returns the dialect that a version's saves are in, if each is one file.
func (s *series) dialectOf(version Version) string {
	if version.Files != nil {
		return ""
	}
	return s.format.Dialects.Of(version.Saves)
}

// inOneShape makes lists of the empty objects among dictionaries that are
// written as pairs, since a serializer may write an empty one as {}.
func (s *series) inOneShape(seen observations) observations {
	if !seen.some(s.format.Dialects.IsPairs) || !seen.only(object).every(isEmptyContainer) {
		return seen
	}
	seen = slices.Clone(seen)
	for i := range seen {
		if isEmptyContainer(seen[i].value) {
			seen[i].value = schema.List()
		}
	}
	return seen
}

// areMapsWithIDs finds dictionaries that have a serializer's $id among their entries, which no map type allows.
func (s *series) areMapsWithIDs(seen observations) bool {
	if !seen.some(func(v schema.Value) bool { return v.Get(s.format.Graph.IDKey).Exists() }) {
		return false
	}
	return shareOf(slices.DeleteFunc(seen.byMember().names, isMetadataKey), dataKey) > 0.5
}
