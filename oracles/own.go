package oracles

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

var roundTripUnshared = finding.Declare(finding.Description{
	Name: "roundtrip/unshared", Severity: Error,
	Meaning: "Two pointers of a Go state lead to one struct before a save, and not after its load.",
	Example: "`Player` points at the first of `Actors`. JSON writes it twice, so after a load a hit on that actor does not hurt the player.",
	Fix:     "Save an id or an index in place of the second pointer, and link the two again on a load.",
})

// OwnState checks the round trip of a state that the game itself makes, untouched: the one that the case's Detail numbers, or else
// what the case's save loads as.
func OwnState(ctx context.Context, g *Game, c Case) (Verdict, error) {
	request := target.Request{Own: target.OwnLoaded, Save: c.Save, Fresh: c.Fresh}
	if own, isNumbered := c.Detail.Int(); isNumbered {
		request.Own, request.Save = int(own), nil
	}
	if !g.Target.Abilities().ShowsHidden {
		return Verdict{}, ErrNotApplicable
	}
	written, err := g.Target.Run(ctx, request)
	switch {
	case err != nil:
		return Verdict{}, err
	case written.Impossible || g.isTooLarge(written.Saved):
		return Verdict{}, ErrNotApplicable
	case request.Own == target.OwnLoaded && written.Status != target.Loaded:
		return Verdict{}, ErrNotApplicable // a save that does not load and save is another oracle's to report
	}
	own := Case{Version: g.Current.Label, Save: written.Saved, Value: written.State, Real: true, Fresh: c.Fresh}
	if written.Status != target.Loaded {
		written.Saving = true
		return Verdict{}.with(failedOutright(finding.RoundTrip, own, written)), nil
	}
	verdict, err := RoundTrip(ctx, g, own)
	return verdict.with(neverSaved(own.Version, written.Unsaved)...), err
}

func neverSaved(version string, fields []target.Unsaved) []Failure {
	var failures []Failure
	for _, field := range fields {
		f := Finding{
			Rule: finding.RoundTripUnsaved, Severity: Error, Version: version, Path: field.Path, Source: field.Source,
			Message: fmt.Sprintf("The live field %q never reaches the save, so a load loses it.", field.Name),
			Saved:   field.Name + ": " + field.Saved, Loaded: field.Name + ": " + field.Loaded,
			Fix: "export it, or have the encoder write it; if a load rebuilds it or it need not last, tag it `compat:\"transient\"`",
		}
		switch {
		case field.SharedWith != "":
			f.Rule, f.Saved, f.Loaded = roundTripUnshared, "", ""
			both := field.Path + " and " + field.SharedWith
			if field.Path == field.SharedWith {
				both = "Two of " + field.Path
			}
			f.Message = both + " are one object before a save, and not after its load, so a change to one no longer shows in the other."
			f.Fix = "save an id or an index in place of the pointer, and link the two again on a load"
		case field.IsReal:
			f.Message = fmt.Sprintf("In a state that the game itself made, the live field %q does not come back from a save.", field.Name)
			f.Fix = "write it and read it back; if a load rebuilds it or it need not last, tag it `compat:\"transient\"`"
		case field.Parts != nil:
			f.Message += " It comes back only in part, without " + strings.Join(field.Parts, ", ") + "."
		}
		failures = append(failures, Failure{Finding: f, CauseName: causeOfUnsaved(field, fields)})
	}
	return failures
}

// causeOfUnsaved makes one finding of a struct that has many such fields, as it then keeps live state that nobody has tagged yet.
func causeOfUnsaved(field target.Unsaved, all []target.Unsaved) string {
	const many = 3
	structOf := func(u target.Unsaved) string { return strings.TrimSuffix(u.Name, path.Ext(u.Name)) }
	others := slices.DeleteFunc(slices.Clone(all), func(u target.Unsaved) bool { return u.SharedWith != "" || structOf(u) != structOf(field) })
	switch {
	case field.SharedWith != "":
		return ""
	case len(others) < many:
		return "unsaved " + field.Name // wherever its struct is held
	}
	return "unsaved in " + structOf(field)
}
