package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// secondCycle checks that what the game wrote after a load loads again to the same state.
func (g *Game) secondCycle(ctx context.Context, c Case, first Verdict) (Verdict, error) {
	if !c.Thorough || (g.MaxSize > 0 && first.Resaved.Size() > g.MaxSize) {
		return first, nil
	}
	second, err := g.load(ctx, finding.RoundTrip, Case{Version: c.Version, Save: first.Resaved, Fresh: c.Fresh})
	switch {
	case err != nil:
		return first, err
	case second.Failures != nil && g.hasNew(first.Failures):
		return first, nil // the state was already wrong, and that is the cause
	case second.Failures != nil:
		f := second.Failures[0]
		f.Message = "This is the second cycle, with the save that the game wrote after loading this one. " + f.Message
		return first.with(f), nil
	case g.Current.Schema == nil || !first.State.Exists():
		return first, nil
	}
	wasSound := !g.hasNew(first.Failures)
	expected, err := g.afterTidying(first.State)
	if err != nil && first.Failures == nil {
		return first, err
	}
	changes, _ := g.compare(expected, second.State)
	for _, d := range changes {
		f := g.differs(finding.RoundTripDrift, c.Version, d)
		f.Message = fmt.Sprintf("Each cycle of saving and loading changes %s again.%s", subject(d), diagnosis(d, ""))
		f.Fix = "convert only saves of older versions, stamp what is written with the current one, and have a load replace what the initialiser put in"
		i := slices.IndexFunc(first.Failures, func(lost Failure) bool { return lost.At == f.At })
		switch {
		case i < 0 && wasSound && !slices.ContainsFunc(first.Failures, func(other Failure) bool { return other.Path == f.Path }):
			first.Failures = append(first.Failures, f)
		case i >= 0 && first.Failures[i].Rule == finding.RoundTripLost && first.Failures[i].FoundAt == "" && d.Actual.Exists() && !d.Actual.Equal(c.Value.At(d.Path)):
			f.Saved, f.Expected, f.Loaded = first.Failures[i].Saved, "", first.Failures[i].Loaded+", then "+d.Actual.Brief()
			f.Extents = first.Failures[i].Extents
			first.Failures[i] = f
		}
	}
	return first, nil
}
