package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/internal/format/inner"
	"github.com/compatcheck/compatcheck/schema"
)

// A Version is the saves that one version of a game wrote.
type Version = engine.Samples

// A Result is what a series of versions shows.
type Result = engine.Inference

// A Rename is a name that seems to have changed.
type Rename = engine.Rename

// Stamp returns where saves of a format name their version, or "". Files are those of saves that are folders.
func Stamp(d *format.Definition, versions [][]schema.Value, files []*schema.Field) string {
	switch {
	case files == nil && d.Engine.NoSchema:
		return ""
	case files == nil && d.Engine.Stamp != nil:
		return d.Engine.Stamp(versions)
	}
	// In a folder, each single file is looked into first.
	var candidates []stampCandidate
	for _, save := range slices.Concat(versions...) {
		for _, file := range files {
			if !filefield.IsMap(file) {
				candidates = append(candidates, stampCandidates(save.Get(file.Name), schema.Join("", file.Name), deepestStamp)...)
			}
		}
	}
	return cmp.Or(bestStamp(candidates, versions), FindStamp(versions))
}

// History is [Series], or what the format's engine has in its place. Where a game can show what becomes of
// each value, it guesses neither at renames nor at why a field is missing.
func History(d *format.Definition, versions []Version, stamp string, hasGame bool) Result {
	isFolder := versions[len(versions)-1].Files != nil
	switch {
	case !isFolder && d.Engine.NoSchema:
		return Result{History: mapped(versions, func(v Version) schema.Version { return schema.Version{Label: v.Label} })}
	case !isFolder && d.Engine.Infer != nil:
		return d.Engine.Infer(versions, stamp)
	}
	return (&series{stamp: stamp, format: d, guesses: !hasGame}).infer(versions)
}

// Series infers a schema for each version, oldest first. The stamp is a JSON
// pointer to where a save names its version, or "".
func Series(d *format.Definition, versions []Version, stamp string) Result {
	return (&series{stamp: stamp, format: d, guesses: true}).infer(versions)
}

func (s *series) infer(versions []Version) Result {
	s.files = filesOf(versions)
	s.versions, s.progress = s.respelt(s.unified(versions)), map[[2]int]bool{}
	root := &place{name: "Save"}
	s.stamps = map[int]schema.Value{}
	for i, version := range s.versions {
		if s.stamp != "" && len(version.Saves) > 0 {
			s.stamps[i] = version.Saves[0].At(s.stamp)
		}
		for j, save := range version.Saves {
			isExcerpt := j >= len(version.Saves)-version.Excerpts
			root.seen = append(root.seen, observation{version: i, save: int32(len(root.seen)), inExcerpt: isExcerpt, value: save})
		}
	}
	s.survey(root)
	markStamp(root, s.stamp)
	markSaveTimes(root)
	s.markFiles(root)
	foldRecursion(root)
	shareShapes(root)
	s.excuseAbsences(root)
	linkIdentities(root)
	keyLists(root)
	markWholeFloats(root)
	nameTypes(root)

	var result Result
	for i, version := range s.versions {
		entry := schema.Version{Label: version.Label}
		if len(version.Saves) > 0 {
			b := builder{series: s, version: i, built: map[*place]*schema.Type{}, dialect: s.dialectOf(version)}
			entry.Schema = b.schemaOf(root)
			entry.Schema.Root.Wire = cmp.Or(entry.Schema.Root.Wire, b.dialect)
			result.Renames = append(result.Renames, b.renames...)
		}
		result.History = append(result.History, entry)
	}
	return result
}

type series struct {
	versions []Version
	stamp    string
	stamps   map[int]schema.Value // of each version's first save
	format   *format.Definition
	files    []*schema.Field
	// guesses stand in for a game, as diff has none.
	guesses  bool
	progress map[[2]int]bool // answers of progressDiffers
}

func (s *series) unified(versions []Version) []Version {
	versions = slices.Clone(versions)
	saves := inner.Unified(s.format, s.files, slices.Concat(mapped(versions, func(v Version) []schema.Value { return v.Saves })...))
	for i, version := range versions {
		versions[i].Saves, saves = saves[:len(version.Saves)], saves[len(version.Saves):]
	}
	return versions
}

// filesOf returns a field for each file that any version's folder has, or nil.
func filesOf(versions []Version) (files []*schema.Field) {
	for _, version := range slices.Backward(versions) {
		for _, file := range version.Files {
			if !slices.ContainsFunc(files, func(f *schema.Field) bool { return f.Name == file.Name }) {
				files = append(files, file)
			}
		}
	}
	return files
}

// formatAt returns that of the file which a place is in.
func (s *series) formatAt(p *place) *format.Definition {
	if p.parent == nil {
		return s.format
	}
	if p.format == nil {
		last, files := strings.LastIndexByte(p.path, '/'), s.files
		if last != 0 {
			files = nil
		}
		p.format = inner.FormatAt(s.formatAt(p.parent), files, []string{schema.Unescape(p.path[last+1:])})
	}
	return p.format
}

// respelt gives each class the name that the newest saves have for it, which today's loader is sure to know.
func (s *series) respelt(versions []Version) []Version {
	versions = slices.Clone(versions)
	respell := s.format.Dialects.NewSpeller()
	for i, version := range slices.Backward(versions) {
		versions[i].Saves = mapped(version.Saves, respell)
	}
	return versions
}

// dialectOf returns the dialect that a version's saves are in, if each is one file.
func (s *series) dialectOf(version Version) string {
	if version.Files != nil || s.format.HasWires {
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
