package oracles

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/inner"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// compare returns the differences in what the schema declares, with a few keys of each map.
func (g *Game) compare(expected, actual schema.Value) []schema.Difference {
	declared, _ := g.differences(expected, actual)
	return g.firstFew(finding.RoundTrip, Case{Version: g.Current.Label}, declared)
}

// differences returns those in what the schema declares, and those in what it does not.
func (g *Game) differences(expected, actual schema.Value) (declared, undeclared []schema.Difference) {
	compare := g.Current.Schema.Compare
	if g.Normalizer != nil {
		compare = g.Normalizer.Compare
	}
	traits := g.traits(g.Current.Label)
	if traits.Engine.Align != nil && g.root() != nil {
		expected, actual = traits.Engine.Align(g.root(), expected, actual)
	}
	differences := compare(expected, actual)
	if len(differences) > 0 && g.root() != nil {
		actual = inner.Aligned(traits, expected, actual, g.root())
		differences = compare(expected, actual)
	}
	if len(differences) == 0 {
		return nil, nil
	}
	isTolerated := g.Tolerates != nil && g.Tolerates(expected, actual)
	toleratesAlone := toleranceOf(g, actual)
	for _, d := range differences {
		switch {
		case d.Undeclared && (wasSaved(d) || !isTolerated):
			undeclared = append(undeclared, d)
		case isTolerated:
		case g.Target.Abilities().State && d.Field != nil && d.Field.Type.Const.Exists():
			// Many games stamp a save as they write it, so the live value means nothing.
		case toleratesAlone(d):
		default:
			declared = append(declared, d)
		}
	}
	return declared, undeclared
}

// toleranceOf returns a test of whether the user counts one difference as none.
// Each question is a call to the game, so the answer for a map's first keys stands for the rest.
func toleranceOf(g *Game, actual schema.Value) func(schema.Difference) bool {
	asked, answers := map[string]int{}, map[string]bool{}
	return func(d schema.Difference) bool {
		if g.Tolerates != nil && asked[d.Pattern] < placesShown {
			asked[d.Pattern]++
			answers[d.Pattern] = g.Tolerates(actual.WithAt(d.Path, d.Expected), actual)
		}
		return answers[d.Pattern]
	}
}

// shortestLimit is the least that is taken for a limit on the length of every text.
const shortestLimit = 100

// differs starts a failure from a difference.
func (g *Game) differs(rule finding.Rule, version string, d schema.Difference) Failure {
	f := Failure{Field: d.Field, Extents: extentsOf(d), Finding: Finding{
		Rule: rule, Severity: Error, Version: version, Path: d.Pattern, At: d.At, File: formats.FileAt(g.root(), d.Path),
		Expected: show(d.Path, d.Expected), Loaded: show(d.Path, d.Actual),
	}}
	if d.Field != nil {
		f.Source = d.Field.Pos.String()
	}
	if kept := d.Actual.Text(); kept != "" && len(d.Expected.Text()) > len(kept) && len(kept) >= shortestLimit && strings.HasPrefix(d.Expected.Text(), kept) {
		f.CauseName = fmt.Sprint("cut to ", len(kept))
	}
	return f
}

// isTelling reports whether finding v elsewhere is unlikely to be chance.
func isTelling(v schema.Value) bool {
	n, isNumber := v.Float()
	return (isNumber && (n > 2 || n < -1)) || v.Text() != "" || len(v.Items())+len(v.Members()) > 0
}

func show(pointer string, v schema.Value) string { return nameAt(pointer) + ": " + v.Brief() }

// nameAt returns the end of a pointer as a person would say it: health, or doors[2].
func nameAt(pointer string) string {
	cut := strings.LastIndex(pointer, "/")
	if cut < 0 {
		return "save"
	}
	last := schema.Unescape(pointer[cut+1:])
	if _, err := strconv.Atoi(last); err == nil {
		return fmt.Sprintf("%s[%s]", nameAt(pointer[:cut]), last)
	}
	if brief := schema.String(last).Brief(); brief != `"`+last+`"` || last != strings.TrimSpace(last) || last == "" {
		return brief
	}
	return last
}

// subject names what a difference is in.
func subject(d schema.Difference) string {
	if d.Undeclared && d.Pattern != "" {
		return strconv.Quote(nameAt(strings.TrimRight(d.Pattern, "/*")))
	}
	if d.Field == nil {
		return "the save's content"
	}
	return strconv.Quote(d.Field.Name)
}

// diagnosis returns a sentence, or "", on how a value went wrong.
func diagnosis(d schema.Difference, foundAt string) string {
	expected, wasNumber := d.Expected.Float()
	actual, isNumber := d.Actual.Float()
	switch {
	case foundAt != "":
		return fmt.Sprintf(" The value turned up at %s.", foundAt)
	case isLink(d.Path) && d.Expected.Exists():
		return " The reference no longer leads to the same object."
	case !d.Expected.Exists():
		return " It has an entry that was not saved."
	case wasNumber && isNumber && expected == actual:
		return " It has passed through a float, which holds whole numbers only up to 2^53."
	case wrappedTo(d) > 0:
		return fmt.Sprintf(" It has passed through an integer of %d bits.", wrappedTo(d))
	case wasNumber && d.Actual.Text() == d.Expected.String():
		return " The number came back as text."
	case d.Expected.Kind() == schema.ListValue && d.Actual.Kind() == schema.ListValue && len(d.Expected.Items()) != len(d.Actual.Items()):
		return fmt.Sprintf(" Its length went from %d to %d.", len(d.Expected.Items()), len(d.Actual.Items()))
	}
	return ""
}

// isLink reports whether a pointer ends at what some format's serializers write for a shared object.
func isLink(pointer string) bool {
	return slices.ContainsFunc(registry.Formats, func(d *format.Definition) bool { return strings.HasSuffix(pointer, "/"+d.Graph.RefKey) })
}

// wrappedTo returns the width of the signed integer that would turn the expected number into the actual one, or 0.
func wrappedTo(d schema.Difference) int {
	expected, wasWhole := d.Expected.Int()
	actual, isWhole := d.Actual.Int()
	for _, bits := range []int{32, 16} {
		// A field that was not read also comes back as 0, 1 or -1.
		if wasWhole && isWhole && (actual > 1 || actual < -1) && actual != expected && actual == expected<<(64-bits)>>(64-bits) {
			return bits
		}
	}
	return 0
}

// blameConversion names the cause when a field holds content ids that have an
// alias, or enum members or constants that a step changed, and so had to be converted.
func blameConversion(g *Game, f Failure, d schema.Difference, c Case, upgraded, tidied schema.Value) Failure {
	if d.Field == nil {
		return f
	}
	segment := schema.Join("", d.Field.Name)
	end := strings.LastIndex(d.Path+"/", segment+"/")
	if end < 0 {
		return f
	}
	pointer := d.Path[:end+len(segment)]
	hasConstants := func(t *schema.Type) bool { return t.Constants != nil }
	isShift := func(change schema.Change) bool { return change.Rule == finding.SchemaOrdinalShift }
	if f.Rule == finding.ForwardLost && slices.ContainsFunc(g.Upgrader.Changes(), isShift) &&
		slices.ContainsFunc((&schema.Schema{Root: d.Field.Type}).Types(), hasConstants) && changesEnum(g, c, pointer, upgraded) {
		f.CauseName, f.Declare = "constants", ""
		f.Fix = "put the constants back in their order and add new ones at the end, or convert the old values wherever they occur"
		return f
	}
	for _, t := range idTypesIn(d.Field.Type) {
		switch {
		case t.Content != "" && !upgraded.At(pointer).Equal(tidied.At(pointer)) && g.Normalizer.Aliases(t.Content, upgraded.At(pointer)):
			f.CauseName, f.Declare = "content "+t.Content, ""
			f.Fix = fmt.Sprintf("apply the aliases and retired ids of the catalogue %q wherever a save holds one", t.Content)
		case t.Kind == schema.KindEnum && f.Rule == finding.ForwardLost && changesEnum(g, c, pointer, upgraded):
			f.CauseName = fmt.Sprint("enum ", t.Choices)
			if g.Upgrader.Origin(c.Version, c.Value, d.Path).Event != schema.Replaced {
				f.Fix = "convert the old enum members or their numbers, wherever they occur"
			}
		}
	}
	return f
}

// changesEnum reports whether the steps change a field's value without a formula.
func changesEnum(g *Game, c Case, pointer string, upgraded schema.Value) bool {
	origin := g.Upgrader.Origin(c.Version, c.Value, pointer)
	return origin.Event != schema.Computed && origin.Saved.Exists() && !origin.Saved.Equal(upgraded.At(pointer))
}

// idTypesIn returns a field's type and what its containers hold, a few levels deep.
func idTypesIn(t *schema.Type) []*schema.Type {
	const deepest = 4
	var types []*schema.Type
	for depth := 0; t != nil && t.Kind != schema.KindRef && depth < deepest; t, depth = t.Elem, depth+1 {
		types = append(types, t)
		if t.Key != nil {
			types = append(types, t.Key)
		}
	}
	return types
}
