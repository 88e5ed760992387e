package oracles

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/schema"
)

// A Go game's types allow states that its code never makes, such as an item of no known id, and a loader may put those right.
// Where players' saves show that it does read the value, the game is not blamed for that.

// unlessRepaired returns a loss as it is, or as a warning if it is such a repair.
func (g *Game) unlessRepaired(f Failure, c Case, d schema.Difference, state schema.Value) Failure {
	isPlainLoss := f.Rule.Fault() == finding.Lost && f.CauseName == "" && !d.Undeclared
	if !isPlainLoss || c.Real || g.PlayersStates == nil || d.Field == nil || isBounded(d.Field) {
		return f
	}
	players := g.PlayersStates()
	isRepair := isAddition(d) || isElsewhere(g.root(), state, d) || (isFallback(d) && variesAmong(players, d.Pattern))
	if len(players) == 0 || !isRepair {
		return f
	}
	f.Rule, f.Severity, f.CauseName = f.Family().Rule(finding.Trimmed), Warning, "repaired"
	f.Message = fmt.Sprintf("A load changes %s in a state that was made up from the types. The game may never have such a state.", subject(d))
	f.Fix = "if it can, keep the value; to test only what it can have, bound the field with a `compat` tag"
	return f
}

// isBounded reports whether the game has said which values a field can hold.
func isBounded(f *schema.Field) bool {
	return f.AtLeast+f.AtMost+f.Is+f.Check != "" || slices.ContainsFunc(idTypesIn(f.Type), func(t *schema.Type) bool {
		return t.Min.Exists() || t.Max.Exists() || t.Values != nil || t.Length != nil || t.Constants != nil || t.Content != "" ||
			t.Kind == schema.KindEnum || t.Kind == schema.KindRef
	})
}

func isAddition(d schema.Difference) bool {
	return !d.Expected.Exists() || (d.Expected.IsContainer() && d.Actual.Len() > d.Expected.Len())
}

// isFallback reports whether a value comes back as a bound or a default would leave it. Zero that turns into a default is a fault.
func isFallback(d schema.Difference) bool {
	saved, wasNumber := d.Expected.Float()
	loaded, _ := d.Actual.Float()
	isRaisedToOne := loaded == 1
	isZeroUnset := wasNumber && saved == 0 && !isRaisedToOne
	losesSign := saved < 0 && loaded == -saved && !isRaisedToOne
	isOfOneKind := d.Expected.Kind() == d.Actual.Kind() && !d.Expected.IsContainer() && d.Expected.Kind() != schema.BoolValue
	return isOfOneKind && !isZeroUnset && !losesSign && !trace.IsHarm(d.Expected, d.Actual)
}

// variesAmong reports whether saves hold two values at a pattern. One alone may be what the loader puts there anyway.
func variesAmong(saves []schema.Value, pattern string) bool {
	var values []schema.Value
	for _, save := range saves {
		for _, pointer := range save.Find(pattern) {
			values = append(values, save.At(pointer))
		}
	}
	return len(slices.CompactFunc(values, schema.Value.Equal)) > 1
}

// isElsewhere reports whether the struct that held a value is now in a list, as equipment that cannot be worn goes into the bag.
func isElsewhere(t *schema.Type, v schema.Value, d schema.Difference) bool {
	switch {
	case t == nil || t.Kind == schema.KindRef:
		return false
	case t.Kind == schema.KindOptional:
		return isElsewhere(t.Elem, v, d)
	case t.Kind == schema.KindStruct:
		return slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return isElsewhere(f.Type, v.Get(f.Name), d) })
	case t.Kind != schema.KindList || strings.Contains(d.Pattern, "*"):
		return false // else a list in another order would pass
	}
	return slices.Contains(t.Elem.Fields, d.Field) &&
		slices.ContainsFunc(v.Items(), func(item schema.Value) bool { return item.Get(d.Field.Name).Equal(d.Expected) })
}
