// Package infer reads schemas from real saves.
//
// It works on a whole series of versions at once. The values that all saves
// hold at one place are gathered, the place is judged once (struct, map or
// union; integer or float), and only then is each version's schema written. So
// two schemas differ only where their samples do.
package infer

import (
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/engine"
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
	return findFolderStamp(versions, files)
}

// History is [Series], or what the format's engine has in its place.
func History(d *format.Definition, versions []Version, stamp string) Result {
	isFolder := versions[len(versions)-1].Files != nil
	switch {
	case !isFolder && d.Engine.NoSchema:
		var result Result
		for _, v := range versions {
			result.History = append(result.History, schema.Version{Label: v.Label})
		}
		return result
	case !isFolder && d.Engine.Infer != nil:
		return d.Engine.Infer(versions, stamp)
	}
	return Series(d, versions, stamp)
}

// Series infers a schema for each version, oldest first. The stamp is a JSON
// pointer to where a save names its version, or "".
func Series(d *format.Definition, versions []Version, stamp string) Result {
	s := &series{stamp: stamp, format: d, progress: map[[2]int]bool{}}
	s.versions = s.respelt(versions)
	root := s.survey(&place{name: "Save", seen: s.roots()})
	markStamp(root, stamp)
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
			entry.Schema.Root.Wire = b.dialect
			result.Renames = append(result.Renames, b.renames...)
		}
		result.History = append(result.History, entry)
	}
	return result
}

type series struct {
	versions []Version
	stamp    string
	format   *format.Definition
	progress map[[2]int]bool // answers of progressDiffers
}

func (s *series) roots() observations {
	var all observations
	for i, version := range s.versions {
		for _, save := range version.Saves {
			all = append(all, observation{version: i, save: len(all), value: save})
		}
	}
	return all
}
