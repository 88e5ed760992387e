package infer

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// respelt gives each class the name that the newest saves have for it, which today's loader is sure to know.
func respelt(versions []Version) []Version {
	versions = slices.Clone(versions)
	var speller unity.Speller
	for i, version := range slices.Backward(versions) {
		versions[i].Saves = make([]schema.Value, len(version.Saves))
		for j, save := range version.Saves {
			versions[i].Saves[j] = speller.Respell(save)
		}
	}
	return versions
}

// dialectOf returns the dialect of JSON that a version's saves are in, if each is one file.
func dialectOf(version Version) unity.Dialect {
	dialect := unity.Plain
	for _, save := range version.Saves {
		if version.Files == nil && (dialect == unity.Plain || dialect == unity.Relaxed) {
			dialect = cmp.Or(unity.Detect(save), dialect)
		}
	}
	return dialect
}

// inOneShape makes lists of the empty objects among dictionaries that are
// written as pairs, since FullSerializer writes an empty one as {}.
func inOneShape(seen sightings) sightings {
	if !seen.some(unity.IsPairs) || !seen.only(object).every(isEmptyContainer) {
		return seen
	}
	seen = slices.Clone(seen)
	for i, s := range seen {
		if isEmptyContainer(s.value) {
			seen[i].value = schema.List()
		}
	}
	return seen
}

// areMapsWithIDs finds dictionaries that have a serializer's $id among their entries, which no map type allows.
func areMapsWithIDs(seen sightings) bool {
	if !seen.some(func(v schema.Value) bool { return v.Get(unity.IDKey).Exists() }) {
		return false
	}
	return shareOf(slices.DeleteFunc(seen.byMember().names, isMetadataKey), dataKey) > 0.5
}

func hasBareKeys(v schema.Value) bool { return v.Style()&unity.BareKeys != 0 }
