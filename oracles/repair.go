package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/schema"
)

// A Go game's types allow states that its code never makes, such as an item of no known id, and a loader may put those right.
// Where players' saves show that it does read the value, the game is not blamed for that.

// repairs holds the paths at which a load has put right a made-up state.
type repairs map[string]bool

// repairsAmong picks them out of a case's losses. State is what the case loaded as.
func (g *Game) repairsAmong(ctx context.Context, family finding.Family, c Case, state schema.Value, lost []schema.Difference) (repairs, error) {
	if c.Real || g.PlayersStates == nil || len(lost) == 0 || len(g.PlayersStates()) == 0 {
		return nil, nil
	}
	lost = slices.DeleteFunc(slices.Clone(lost), func(d schema.Difference) bool { return d.Undeclared || d.Field == nil || isBounded(d.Field) })
	lost, err := g.lessOfUpgrade(ctx, c, state, lost)
	if err != nil {
		return nil, err
	}
	found := repairs{}
	var doubtful []schema.Difference
	for _, d := range lost {
		if isAddition(d) || isElsewhere(g.root(), state, d) || (isFallback(d) && holdsAnother(g.PlayersStates(), d)) {
			found[d.Path] = true
		} else {
			doubtful = append(doubtful, d)
		}
	}
	// A loss that the user has accepted is not worth a load.
	doubtful = slices.DeleteFunc(doubtful, func(d schema.Difference) bool { return g.acceptsLoss(family, c.Version, d) })
	kept, err := g.keptInPlayersSaves(ctx, c, doubtful)
	for _, d := range kept {
		found[d.Path] = true
	}
	return found, err
}

const repairCause = "repaired"

func isRepair(f Failure) bool { return f.CauseName == repairCause }

// soften returns a loss as it is, or as a warning if it is a repair.
func (r repairs) soften(f Failure, d schema.Difference) Failure {
	if !r[d.Path] || f.Rule.Fault() != finding.Lost || f.CauseName != "" {
		return f
	}
	f.Rule, f.Severity, f.CauseName, f.FoundAt = f.Family().Rule(finding.Trimmed), Warning, repairCause, ""
	f.Message = fmt.Sprintf("A load changes %s in a state that was made up from the types. The game may never have such a state.", subject(d))
	f.Fix = "if it can, keep the value; to test only what it can have, bound the field with a `compat` tag"
	return f
}

// lessOfUpgrade leaves out the values that only an old save loses. Today's saves say nothing of a migration.
func (g *Game) lessOfUpgrade(ctx context.Context, c Case, state schema.Value, lost []schema.Difference) ([]schema.Difference, error) {
	if c.Version == g.Current.Label || len(lost) == 0 {
		return lost, nil
	}
	whole := state
	for _, d := range lost {
		whole = whole.WithAt(d.Path, d.Expected)
	}
	today, err := g.stateFor(ctx, Case{Version: g.Current.Label, Fresh: c.Fresh}, whole)
	return slices.DeleteFunc(lost, func(d schema.Difference) bool { return !today.Exists() || today.At(d.Path).Equal(d.Expected) }), err
}

// isBounded reports whether the game has said which values a field can hold.
func isBounded(f *schema.Field) bool {
	isNarrow := func(t *schema.Type) bool { return trace.HasBounds(t) || t.Constants != nil }
	return f.AtLeast+f.AtMost+f.Is+f.Check != "" || slices.ContainsFunc(idTypesIn(f.Type), isNarrow)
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

// holdsAnother reports whether a save has any other value at a difference's place than was loaded, which the loader may put there anyway.
func holdsAnother(saves []schema.Value, d schema.Difference) bool {
	return slices.ContainsFunc(saves, func(save schema.Value) bool {
		return slices.ContainsFunc(save.Find(d.Pattern), func(pointer string) bool { return !save.At(pointer).Equal(d.Actual) })
	})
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
