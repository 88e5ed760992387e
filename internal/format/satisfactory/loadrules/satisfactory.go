// Package loadrules says what a Satisfactory world holds, and what it would lose in another build or without a mod.
package loadrules

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

// Engine returns the hooks for Satisfactory, given a way into its files.
func Engine(measure measurer) engine.Engine {
	return engine.Engine{
		Summary: measure.summary, Unpacked: measure.unpacked, Text: text, Diff: diff, Scan: scan, History: history,
		GapRules: []finding.Rule{finding.SchemaClassUnseen},
		Stamp:    stamp, Infer: describe, NeedsRealSave: true, Align: align, Varies: varies,
	}
}

func diff(old, now engine.Side) (engine.Comparison, error) {
	return engine.Comparison{Changes: compare(censusOf(old), censusOf(now), old.Label)}, nil
}

// history judges every version against the last, since a player may skip those between.
func history(versions []engine.Side) ([]schema.Change, error) {
	if len(versions) < 2 || len(versions[len(versions)-1].Saves) == 0 {
		return nil, nil
	}
	var changes []schema.Change
	now := censusOf(versions[len(versions)-1])
	for _, old := range versions[:len(versions)-1] {
		changes = append(changes, compare(censusOf(old), now, old.Label)...)
	}
	return changes, nil
}

func scan(save engine.Save, current engine.Side) (engine.Judgement, error) {
	old := takeCensus(save.Value)
	j := engine.Judgement{Version: strconv.Itoa(old.saveVersion), Status: finding.StatusLoads}
	if len(current.Saves) == 0 {
		used := slices.DeleteFunc(old.largestMods(), func(mod string) bool { return old.mods[mod].size() == 0 })
		j.Detail = "reads whole; needs " + cmp.Or(some(used), "no mod")
		return j, nil
	}
	c := &comparison{old: old, now: today.Of(current, censusOf), label: j.Version}
	c.compareVersions()
	c.compareMods()
	var missing, doubtful []string
	for _, change := range c.changes {
		mod := strings.TrimPrefix(change.Path, "/mods/")
		switch change.Level {
		case schema.Harmless:
			continue
		case schema.Risky:
			doubtful = append(doubtful, mod)
		case schema.Breaking:
			missing = append(missing, mod)
		}
		j.Changes = append(j.Changes, change)
	}
	switch {
	case old.saveVersion > c.now.saveVersion:
		j.Status, j.Detail = finding.StatusRefused, "newer than save version "+strconv.Itoa(c.now.saveVersion)
	case missing != nil:
		j.Status, j.Detail = finding.StatusLosesData, "needs "+some(missing)
	case doubtful != nil:
		j.Detail = "may need " + some(doubtful)
	}
	return j, nil
}

var today engine.Memo[*census]

func censusOf(side engine.Side) *census { return takeCensus(side.Values()...) }

const saveVersionPath = "/header/saveVersion"

// stamp is the save version, unless it fails to tell the versions apart, as when only a mod has changed.
func stamp(versions [][]schema.Value) string {
	groupOf := map[int]int{}
	for i, saves := range versions {
		for _, save := range saves {
			version := number(save.Get("header"), "saveVersion")
			group, seen := groupOf[version]
			isMixed := !save.At(saveVersionPath).Equal(saves[0].At(saveVersionPath))
			if len(versions) > 1 && ((seen && group != i) || isMixed) {
				return ""
			}
			groupOf[version] = i
		}
	}
	return saveVersionPath
}

// frame describes what all saves share. Hundreds of classes would bury it, and the stored saves already say what those hold.
//
//go:embed schema.yaml
var frame []byte

func describe(versions []engine.Samples, stamp string) engine.Inference {
	repeats := slices.ContainsFunc(versions, func(v engine.Samples) bool { return slices.ContainsFunc(v.Saves, repeatsPath) })
	var result engine.Inference
	for _, v := range versions {
		entry := schema.Version{Label: v.Label}
		if s, err := schema.Parse("schema.yaml", frame); err == nil && len(v.Saves) > 0 { // a test parses it
			s.Inferred, entry.Schema = true, s
			if stamp == saveVersionPath {
				s.Root.Field("header").Type.Field("saveVersion").Type.Const = v.Saves[0].At(stamp)
			}
			if repeats {
				s.Root.Field("levels").Type.Elem.Field("objects").Type.ItemKey = nil
			}
		}
		result.History = append(result.History, entry)
	}
	return result
}

func repeatsPath(save schema.Value) bool {
	for _, level := range save.Get("levels").Items() {
		seen := map[string]bool{}
		for _, object := range level.Get("objects").Items() {
			seen[object.Get("path").Text()] = true
		}
		if len(seen) < len(level.Get("objects").Items()) {
			return true
		}
	}
	return false
}

// varies allows only changes after which the game could still have written the save.
func varies(path []string, part schema.Value) bool {
	const level, object, member = 2, 4, 5 // the lengths of their paths
	switch {
	case len(path) < level || path[0] != "levels":
		return slices.Equal(path, []string{"header", "sessionName"})
	case len(path) == level:
		return part.Get("name").Text() != "" // one that was never visited is not saved
	case path[2] != "objects" || len(path) < object:
		return false
	case len(path) == object:
		return part.Get("actor").Bool() && part.Get("components").Exists() && len(part.Get("components").Items()) == 0
	case len(path) == member:
		return false
	case path[object] != "properties":
		return path[object] == "position"
	case len(path) == member+1:
		return true // left out, a property is at its default
	}
	// Text further in may be half of a reference, and a list's length may be fixed.
	isNumberOrBool := slices.Contains([]schema.ValueKind{schema.IntValue, schema.FloatValue, schema.BoolValue}, part.Kind())
	last := path[len(path)-1]
	return isNumberOrBool && last != "" && last[0] > '9'
}
