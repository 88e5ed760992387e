package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// secondCycle checks that what the game wrote after a load loads again to the same state.
func (g *Game) secondCycle(ctx context.Context, c Case, first Verdict) (Verdict, error) {
	if !c.Thorough || g.isTooLarge(first.Resaved) {
		return first, nil
	}
	second, err := g.load(ctx, finding.RoundTrip, c.withSave(first.Resaved))
	switch {
	case err != nil:
		return first, err
	case second.Failures != nil && hasNew(g, first.Failures):
		return first, nil // the state was already wrong, and that is the cause
	case second.Failures != nil:
		f := second.Failures[0]
		f.Message = "This is the second cycle, with the save that the game wrote after loading this one. " + f.Message
		return first.with(f), nil
	case g.Current.Schema == nil || !first.State.Exists():
		return first, nil
	case slices.ContainsFunc(first.Failures, isRepair):
		return first, nil // it may take more than one load to put right what no game has
	}
	wasSound := !hasNew(g, first.Failures)
	isPlainLoss := func(f Failure) bool { return f.Rule == finding.RoundTripLost && f.FoundAt == "" }
	expected, err := g.afterTidying(first.State)
	if err != nil && first.Failures == nil {
		return first, err
	}
	for _, d := range g.compare(expected, second.State) {
		f := g.differs(finding.RoundTripDrift, c.Version, d)
		f.Message = fmt.Sprintf("Each cycle of saving and loading changes %s again.%s", subject(d), diagnosis(d, ""))
		f.Fix = "convert only saves of older versions, stamp what is written with the current one, and have a load replace what the initialiser put in"
		i := slices.IndexFunc(first.Failures, func(lost Failure) bool { return lost.At == f.At })
		isPathReported := slices.ContainsFunc(first.Failures, func(other Failure) bool { return other.Path == f.Path })
		if i < 0 && wasSound && !isPathReported {
			first.Failures = append(first.Failures, f)
		}
		// A loss that goes on in the second cycle is a drift. One that the second cycle undoes is not.
		movesOn := d.Actual.Exists() && !d.Actual.Equal(c.Value.At(d.Path))
		if i >= 0 && movesOn && isPlainLoss(first.Failures[i]) {
			lost := first.Failures[i]
			f.Saved, f.Expected, f.Extents = lost.Saved, "", lost.Extents
			f.Loaded = lost.Loaded + ", then " + d.Actual.Brief()
			first.Failures[i] = f
		}
	}
	return first, nil
}
