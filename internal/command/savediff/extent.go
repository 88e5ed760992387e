package savediff

import (
	"cmp"
	"fmt"
	"slices"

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
