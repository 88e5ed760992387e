package savediff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/unread"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// extentOf says how much of the two sides the comparison took in.
func extentOf(old, now *side, changes []schema.Change) reports.Extent {
	before, after := old.set.Unread(), now.set.Unread()
	extent := reports.Extent{Bytes: before.Size + after.Size, RawBytes: before.Bytes + after.Bytes}
	extent.RawPercent = unread.Percent(extent.RawBytes, extent.Bytes)
	extent.Gaps = slices.Concat([]reports.Gap{}, rawGaps(before, after), schemaGaps(old, now))
	for _, skip := range slices.Concat(old.skipped, now.skipped) {
		extent.Gaps = append(extent.Gaps, reports.Gap{Kind: reports.GapFile, Path: skip.File, Detail: "left out"})
	}
	for _, change := range changes {
		if slices.Contains(now.format().Engine.GapRules, change.Rule) {
			extent.Gaps = append(extent.Gaps, reports.Gap{Kind: reports.GapUnseen, Path: change.Path, Detail: "the files do not show it on both sides"})
		}
	}
	extent.Whole = len(extent.Gaps) == 0
	return extent
}

// rawGaps lists the largest first. Bytes can be said to differ only if both sides have saves with some.
func rawGaps(old, now *unread.Count) (gaps []reports.Gap) {
	listed := map[string]bool{}
	for _, place := range slices.Concat(old.Places(), now.Places()) {
		if listed[place.Path] {
			continue
		}
		listed[place.Path] = true
		before, after := old.At(place.Path), now.At(place.Path)
		gap := reports.Gap{Kind: reports.GapRaw, Path: place.Path, Bytes: before.Bytes + after.Bytes, Differs: !before.HoldsSame(after)}
		gap.Detail = fmt.Sprintf("unread, and not the same: %d bytes then, %d now", before.Bytes, after.Bytes)
		switch {
		case old.Bytes == 0 || now.Bytes == 0:
			gap.Differs, gap.Detail = false, fmt.Sprintf("unread: %d bytes, on one side only", gap.Bytes)
		case !gap.Differs:
			gap.Detail = fmt.Sprintf("unread, and the same: %d bytes", before.Bytes)
		}
		gaps = append(gaps, gap)
	}
	slices.SortStableFunc(gaps, func(a, b reports.Gap) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return gaps
}

// A loose place is one whose type leaves its content open, so that the static rules do not see into it.
type loose struct {
	kind string
	// held has the keys of a map, or the values of an any, for each side.
	held [2]map[string]bool
}

type looseness struct {
	places map[string]*loose
	// isStrict spares a walk through the values of a type that has no loose part.
	isStrict map[*schema.Type]bool
}

// schemaGaps lists the loose places, less those where the saves of both sides hold the same.
func schemaGaps(old, now *side) (gaps []reports.Gap) {
	if old.isEngines() && now.isEngines() {
		return nil // the engine's rules have judged, and no schema
	}
	found := looseness{map[string]*loose{}, map[*schema.Type]bool{}}
	for i, s := range []*side{old, now} {
		for _, save := range s.saves {
			found.addValue(i, s.schema.Root, "", save)
		}
		if len(s.saves) == 0 {
			found.addType(s.schema.Root, "", s.schema.Inferred, map[*schema.Type]bool{})
		}
	}
	hasSaves := len(old.saves) > 0 && len(now.saves) > 0
	isGuess := old.isInferred() || old.schema.Inferred
	for _, path := range slices.Sorted(maps.Keys(found.places)) {
		place := found.places[path]
		differs := !maps.Equal(place.held[0], place.held[1])
		switch gap := (reports.Gap{Kind: place.kind, Path: path, Differs: hasSaves && differs}); {
		case hasSaves && !differs:
		case place.kind == reports.GapAny:
			gap.Detail = "it may hold anything, so what is inside was not compared"
			gaps = append(gaps, gap)
		case isGuess:
			gap.Detail = "taken for a map, so its keys are not fields"
			if hasSaves {
				gap.Detail += onlyIn("; only then: ", place.held[0], place.held[1]) + onlyIn("; only now: ", place.held[1], place.held[0])
			}
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

func onlyIn(lead string, keys, others map[string]bool) string {
	const mostNamed = 3
	only := slices.DeleteFunc(slices.Sorted(maps.Keys(keys)), func(key string) bool { return others[key] })
	if len(only) == 0 {
		return ""
	}
	var names []string
	for _, key := range only[:min(len(only), mostNamed)] {
		names = append(names, strconv.Quote(key))
	}
	if more := len(only) - mostNamed; more > 0 {
		return fmt.Sprintf("%s%s and %d more", lead, strings.Join(names, ", "), more)
	}
	return lead + strings.Join(names, ", ")
}

func (l looseness) at(path, kind string) *loose {
	if l.places[path] == nil {
		l.places[path] = &loose{kind: kind, held: [2]map[string]bool{{}, {}}}
	}
	return l.places[path]
}

func (l looseness) mayBeLoose(t *schema.Type) bool {
	isStrict, isKnown := l.isStrict[t]
	if !isKnown {
		isLoose := func(part *schema.Type) bool { return part.Kind == schema.KindAny || part.Kind == schema.KindMap }
		isStrict = !slices.ContainsFunc((&schema.Schema{Root: t}).Types(), isLoose)
		l.isStrict[t] = isStrict
	}
	return !isStrict
}

func (l looseness) addValue(side int, t *schema.Type, path string, v schema.Value) {
	if t == nil || !v.Exists() || v.Kind() == schema.NullValue || !l.mayBeLoose(t) {
		return
	}
	switch t.Kind {
	case schema.KindAny:
		l.at(path, reports.GapAny).held[side][v.String()] = true
	case schema.KindOptional:
		l.addValue(side, t.Elem, path, v)
	case schema.KindUnion:
		if arm, content := t.Unwrap(v); arm != nil {
			if list, isItem := strings.CutSuffix(path, "/*"); isItem && arm.Name != "" {
				path = schema.Join(list, t.Tag+"="+arm.Name)
			}
			l.addValue(side, arm.Type, path, content)
		}
	case schema.KindStruct:
		for _, f := range t.Fields {
			l.addValue(side, f.Type, schema.Join(path, f.Name), v.Get(f.Name))
		}
	case schema.KindMap:
		for _, m := range v.Members() {
			l.at(path, reports.GapMap).held[side][m.Key] = true
			l.addValue(side, t.Elem, path+"/*", m.Value)
		}
	default:
		for _, item := range v.Items() {
			l.addValue(side, t.Elem, path+"/*", item)
		}
	}
}

// addType is for a side with no saves. It names a type that several places share at the first.
func (l looseness) addType(t *schema.Type, path string, inferred bool, visited map[*schema.Type]bool) {
	if t == nil || visited[t] || t.Kind == schema.KindRef {
		return
	}
	visited[t] = true
	if t.Kind == schema.KindAny {
		l.at(path, reports.GapAny)
	}
	if t.Kind == schema.KindMap && inferred {
		l.at(path, reports.GapMap)
	}
	for _, f := range t.Fields {
		l.addType(f.Type, schema.Join(path, f.Name), inferred, visited)
	}
	for _, arm := range t.Choices {
		l.addType(arm.Type, path, inferred, visited)
	}
	if t.Kind != schema.KindOptional {
		path += "/*"
	}
	l.addType(t.Elem, path, inferred, visited)
}

// rawChange warns once of all the unread bytes that differ.
func rawChange(extent reports.Extent, version string) (change schema.Change, found bool) {
	differing := slices.DeleteFunc(slices.Clone(extent.Gaps), func(gap reports.Gap) bool { return gap.Kind != reports.GapRaw || !gap.Differs })
	if len(differing) == 0 {
		return change, false
	}
	where := "here"
	if len(differing) > 1 {
		where = fmt.Sprintf("in %d places, of which this is the largest", len(differing))
	}
	return schema.Change{
		Rule: finding.SchemaNotCompared, Level: schema.Risky, Version: version, Path: differing[0].Path,
		Message: fmt.Sprintf("Bytes that are not read as values differ %s, so a change of format inside them would not show.", where),
		Fix:     "run the game on the old saves with `check`",
	}, true
}
