package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/strays"
	"github.com/compatcheck/compatcheck/schema"
)

// lossesIn compares what a load was meant to give with what it gave. Lost holds the values that
// did not come back, in the schema or outside it, and added what the schema does not name.
func (g *Game) lossesIn(ctx context.Context, family string, c Case, expected schema.Value, loaded Verdict) (lost, added []schema.Difference, err error) {
	declared, undeclared := g.differences(expected, loaded.State)
	declared = g.firstFew(family, c, declared)
	declared = append(declared, g.behindAcceptedLengths(family, c, expected, loaded.State, declared)...)
	if declared, err = g.lessDefaults(ctx, c, loaded.State, declared); err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(undeclared, wasSaved) {
		declared = append(declared, g.firstFew(family, c, g.undeclaredLosses(c, expected, loaded))...)
	}
	return declared, g.firstFew(family, c, slices.DeleteFunc(undeclared, wasSaved)), nil
}

func wasSaved(d schema.Difference) bool { return d.Expected.Exists() }

// PlacesShown is how many keys of one map a failure is reported at, beside the first that is not accepted.
const PlacesShown = 9

// firstFew keeps a large map from giving a failure for each key, and accepted keys from hiding another.
func (g *Game) firstFew(family string, c Case, differences []schema.Difference) []schema.Difference {
	if len(differences) <= PlacesShown {
		return differences
	}
	shown, hasNew := map[string]int{}, map[string]bool{}
	return slices.DeleteFunc(differences, func(d schema.Difference) bool {
		isFirstNew := !hasNew[d.Pattern] && !g.acceptsLoss(family, c.Version, d)
		hasNew[d.Pattern] = hasNew[d.Pattern] || isFirstNew
		shown[d.Pattern]++
		return shown[d.Pattern] > PlacesShown && !isFirstNew
	})
}

func (g *Game) acceptsLoss(family, version string, d schema.Difference) bool {
	return g.accepts(Finding{Rule: family + "/lost", Severity: Error, Version: version, Path: d.Pattern, At: d.At})
}

// undeclaredLosses looks for what the schema does not name in the save that the game wrote, as its live state need not show that.
func (g *Game) undeclaredLosses(c Case, expected schema.Value, loaded Verdict) []schema.Difference {
	written := loaded.State
	if decoded, err := g.stateAfter(Outcome{Saved: loaded.Resaved}); err == nil && decoded.Exists() {
		written = decoded
	}
	if s, _ := g.Describe(c.Version); loaded.Save.IsFolder() && s != nil {
		expected, written = g.withOtherFiles(s.Root, expected, written, loaded.Resaved)
	}
	var stamps []string
	for _, pattern := range g.Stamps {
		stamps = append(stamps, expected.Find(pattern)...)
	}
	_, undeclared := g.differences(expected, written)
	return slices.DeleteFunc(undeclared, func(d schema.Difference) bool {
		return !wasSaved(d) || slices.Contains(stamps, d.Path) || isInSaveTime(expected, d.Path)
	})
}

func isInSaveTime(save schema.Value, pointer string) bool {
	for ; pointer != ""; pointer = pointer[:strings.LastIndex(pointer, "/")] {
		if infer.IsSaveTime(nameAt(pointer), save.At(pointer)) {
			return true
		}
	}
	return false
}

// withOtherFiles gives both values the files that today's schema does not name, as values where they can be read.
// A screenshot, a log or a backup is no state of the game.
func (g *Game) withOtherFiles(oldRoot *schema.Type, expected, written schema.Value, files formats.Save) (schema.Value, schema.Value) {
	_, format := g.Describe(g.Current.Label)
	for _, m := range expected.Members() {
		field, name := oldRoot.Field(m.Key), strings.TrimPrefix(m.Key, "./")
		switch {
		case g.root() != nil && g.root().Field(m.Key) != nil:
		case field != nil:
			alone, _ := formats.DecodeSave(format, files, &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{field}})
			written = written.With(m.Key, alone.Get(m.Key))
		case strays.IsInStray(name):
			expected = expected.With(m.Key, schema.Value{})
		default:
			data, _ := m.Value.Bytes()
			expected, written = expected.With(m.Key, contentOf(data)), written.With(m.Key, schema.Value{})
			if i := slices.IndexFunc(files, func(f formats.File) bool { return f.Name == name }); i >= 0 {
				written = written.With(m.Key, contentOf(files[i].Data))
			}
		}
	}
	return expected, written
}

func contentOf(file []byte) schema.Value {
	if v, err := formats.Detect(file).Decode(file, nil); err == nil {
		return v
	}
	return schema.Bytes(file)
}

// outsideSchema words the loss of a value that today's schema has no place for.
func outsideSchema(f Failure, d schema.Difference, expected, state schema.Value) Failure {
	if f.FoundAt == "" && isTelling(d.Expected) {
		f.FoundAt = amongNewFields(expected, state, d.Expected)
	}
	f.Message = fmt.Sprintf("A version %s save loses %s, for which today's schema has no place.%s", f.Version, subject(d), diagnosis(d, f.FoundAt))
	f.Saved, f.Expected, f.Declare = show(d.Path, d.Expected), "", ""
	f.Fix = "keep it in the loader. If it has moved, say so with `was`, `from` or `replaced`; if it is given up, with `dropped` or a waiver"
	return f
}

// amongNewFields returns the place of a field that no old value is meant for and that holds the wanted one, or "".
func amongNewFields(expected, state, wanted schema.Value) string {
	for _, m := range expected.Members() {
		loaded := state.Get(m.Key)
		if m.Value.Kind() == schema.UnknownValue && loaded.Equal(wanted) {
			return schema.Join("", m.Key)
		}
		if inner := amongNewFields(m.Value, loaded, wanted); inner != "" {
			return schema.Join("", m.Key) + inner
		}
	}
	return ""
}
