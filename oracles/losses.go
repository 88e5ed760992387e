package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// lossesIn compares what a load was meant to give with what it gave. Lost holds the values that
// did not come back, in the schema or outside it, and added what the schema does not name.
func (g *Game) lossesIn(ctx context.Context, family finding.Family, c Case, expected schema.Value, loaded Verdict) (lost, added []schema.Difference, err error) {
	declared, undeclared := g.differences(expected, loaded.State)
	declared = g.firstFew(family, c, lessMoved(g, c, expected, loaded.State, declared))
	// To pair a list's items is to guess, and a wrong guess must not come and go with the seed.
	if c.Fixed || c.Real {
		declared = append(declared, g.behindAcceptedLengths(family, c, expected, loaded.State, declared)...)
	} else {
		declared = slices.DeleteFunc(declared, func(d schema.Difference) bool { return isInAcceptedShift(g, family, c, expected, loaded.State, d) })
	}
	if declared, err = lessDefaults(ctx, g, c, loaded.State, declared); err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(undeclared, wasSaved) {
		declared = append(declared, g.firstFew(family, c, undeclaredLosses(g, c, expected, loaded))...)
	}
	return declared, g.firstFew(family, c, slices.DeleteFunc(undeclared, wasSaved)), nil
}

func wasSaved(d schema.Difference) bool { return d.Expected.Exists() }

// placesShown is how many keys of one map a failure is reported at.
const placesShown = 9

// firstFew keeps a large map from giving a failure for each key. Keys with an excuse are counted apart, so they hide no other.
func (g *Game) firstFew(family finding.Family, c Case, differences []schema.Difference) []schema.Difference {
	if len(differences) <= placesShown {
		return differences
	}
	var few []schema.Difference
	shown := map[[2]string][]int{}
	for _, d := range differences {
		group := [2]string{d.Pattern, excuseForLoss(g, family, c.Version, d)}
		if len(shown[group]) < placesShown {
			shown[group], few = append(shown[group], len(few)), append(few, d)
			continue
		}
		last := &few[shown[group][placesShown-1]]
		last.Alike = append(last.Alike, withAlike(d)...)
	}
	return few
}

func excuseForLoss(g *Game, family finding.Family, version string, d schema.Difference) string {
	return g.excuse(Failure{Extents: extentsOf(d), Finding: Finding{Rule: family.Rule(finding.Lost), Severity: Error, Version: version, Path: d.Pattern, At: d.At}})
}

func (g *Game) acceptsLoss(family finding.Family, version string, d schema.Difference) bool {
	return excuseForLoss(g, family, version, d) != ""
}

// undeclaredLosses looks for what the schema does not name in the save that the game wrote, as its live state need not show that.
func undeclaredLosses(g *Game, c Case, expected schema.Value, loaded Verdict) []schema.Difference {
	written := loaded.State
	if decoded, err := g.stateAfter(target.Outcome{Saved: loaded.Resaved}); err == nil && decoded.Exists() {
		written = decoded
	}
	if s, _ := g.Describe(c.Version); loaded.Save.IsFolder() && s != nil {
		expected, written = withOtherFiles(g, s.Root, expected, written, loaded.Resaved)
	}
	var stamps []string
	for _, pattern := range g.Stamps {
		stamps = append(stamps, expected.Find(pattern)...)
	}
	_, undeclared := g.differences(expected, written)
	undeclared = slices.DeleteFunc(undeclared, func(d schema.Difference) bool {
		return !wasSaved(d) || slices.Contains(stamps, d.Path) || isSaveTime(expected, d)
	})
	return lessMoved(g, c, expected, written, undeclared)
}

// isSaveTime reports whether a difference is in when the save was written.
func isSaveTime(save schema.Value, d schema.Difference) bool {
	for pointer := d.Path; pointer != ""; pointer = pointer[:strings.LastIndex(pointer, "/")] {
		if infer.IsSaveTime(nameAt(pointer), save.At(pointer)) {
			return true
		}
	}
	return infer.IsRestamped(d.Expected, d.Actual, time.Now())
}

// withOtherFiles gives both values the files that today's schema does not name, as values where they can be read.
// A screenshot, a log or a backup is no state of the game.
func withOtherFiles(g *Game, oldRoot *schema.Type, expected, written schema.Value, files formats.Save) (schema.Value, schema.Value) {
	_, format := g.Describe(g.Current.Label)
	limits := limit.Of(format)
	for _, m := range expected.Members() {
		field, name := oldRoot.Field(m.Key), strings.TrimPrefix(m.Key, "./")
		data, _ := m.Value.Bytes()
		switch {
		case g.root() != nil && g.root().Field(m.Key) != nil:
		case field != nil:
			alone, _ := formats.DecodeSave(format, files, &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{field}})
			written = written.With(m.Key, alone.Get(m.Key))
		case strays.IsScratch(name) || (strays.IsInStray(name) && len(contentOf(data, limits).Members()) == 0):
			expected = expected.With(m.Key, schema.Value{})
		default:
			expected, written = expected.With(m.Key, contentOf(data, limits)), written.With(m.Key, schema.Value{})
			if i := slices.IndexFunc(files, func(f formats.File) bool { return f.Name == name }); i >= 0 {
				written = written.With(m.Key, contentOf(files[i].Data, limits))
			}
		}
	}
	return expected, written
}

func contentOf(file []byte, limits limit.Limits) schema.Value {
	if v, err := formats.DetectWithin(file, limits).Decode(file, nil); err == nil {
		return v
	}
	return schema.Bytes(file)
}

// outsideSchema words the loss of a value that today's schema has no place for.
func outsideSchema(f Failure, d schema.Difference) Failure {
	f.Message = fmt.Sprintf("A version %s save loses %s, for which today's schema has no place.%s", f.Version, subject(d), diagnosis(d, f.FoundAt))
	f.Saved, f.Expected, f.Declare = show(d.Path, d.Expected), "", ""
	f.Fix = "keep it in the loader, or waive the loss. If it has moved or is given up, name it in this version's schema, and say so in a later one with `was`, `from`, `replaced` or `dropped`"
	return f
}
