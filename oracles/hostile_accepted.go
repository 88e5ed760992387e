package oracles

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

const declareBackup = "; if the game falls back on a backup, say so with `target.recovered`, an adapter's Recover or harness.ErrRecovered"

var acceptances = map[hostile.Breach]struct{ harm, fix string }{
	hostile.Empty:     {"so a player whose save was lost is not told, and goes on from nothing", "refuse a save that cannot be read, and start a new game only when there is no save" + declareBackup},
	hostile.Truncated: {"so a player goes on without what was cut off, and is not told", "refuse a save that ends early" + declareBackup},
	hostile.TooLarge:  {"which is past its declared limit", "check the size before parsing, and stop inflating at the limit; or correct `limits.size`"},
	hostile.TooDeep:   {"which is past its declared limit", "count the nesting before parsing, outside strings; or correct `limits.depth`"},
}

func (a assault) wronglyAccepted(ctx context.Context, outcome target.Outcome) ([]Failure, error) {
	if a.Breach == hostile.Truncated && a.Before != nil {
		// What was cut off may have been padding or a checksum, with nothing lost.
		if harmless, err := a.loadsAlike(ctx, a.Before, outcome); harmless || err != nil {
			return nil, err
		}
	}
	if a.Breach != hostile.Empty {
		// A game that starts afresh on whatever it cannot read has one fault, which the empty save shows best.
		empty := a.emptied()
		if afresh, err := a.loadsAlike(ctx, empty.Save, outcome); afresh || err != nil {
			failures := empty.accepted()
			failures[0].Case, failures[0].Shown = &empty.Case, empty.Save
			return failures, err
		}
	}
	return a.accepted(), nil
}

func (a assault) accepted() []Failure {
	words := acceptances[a.Breach]
	return a.fails(finding.Hostile.Rule(finding.Fault(a.Breach)), "accepted", fmt.Sprintf("The game accepts %s, %s.", a.subject(), words.harm), words.fix)
}

func (a assault) emptied() assault {
	a.Mutation = hostile.Mutation{Name: "empty", Pattern: a.Pattern, What: "that is empty", Demand: hostile.MustRefuse, Breach: hostile.Empty}
	a.Save = slices.Clone(a.Save)
	if a.File != "" {
		a.What = "with a file, " + a.File + ", " + a.What
	}
	for i := range a.Save {
		if a.Save[i].Name == a.File {
			a.Save[i].Data = []byte{}
		}
	}
	a.Detail = a.Charge.Value(a.limits())
	return a
}

// loadsAlike reports whether another save leaves the game as an outcome shows it.
func (a assault) loadsAlike(ctx context.Context, save formats.Save, outcome target.Outcome) (bool, error) {
	other, err := a.Target.Run(ctx, target.Request{Save: save, Fresh: a.Fresh})
	if err != nil || other.Status != target.Loaded {
		return false, err
	}
	if slices.EqualFunc(other.Saved, outcome.Saved, func(x, y formats.File) bool { return bytes.Equal(x.Data, y.Data) }) {
		return true, nil
	}
	first, second := a.visibleState(outcome), a.visibleState(other)
	return first.Exists() && second.Exists() && a.change(first, second) == nil && a.change(second, first) == nil, nil
}

// visibleState is absent if what the game wrote cannot be read. Whether the game can read it is what counts.
func (a assault) visibleState(outcome target.Outcome) schema.Value {
	state, err := a.stateAfter(outcome)
	if err != nil || a.Current.Schema == nil {
		return schema.Value{}
	}
	return state
}

// change returns the first difference between two states at a path where valid saves hold steady, or nil.
func (a assault) change(before, after schema.Value) *schema.Difference {
	if before.Equal(after) {
		return nil
	}
	differences, _ := a.compare(before, after)
	for _, d := range differences {
		if !slices.ContainsFunc(a.Unsteady, func(path string) bool { return path != "" && strings.HasPrefix(d.Pattern+"/", path+"/") }) {
			return &d
		}
	}
	return nil
}

const refuseOrRepair = "refuse the save, or repair it fully as it loads"

// unstable checks that what the game accepted saves and loads again to the same state.
func (a assault) unstable(ctx context.Context, first target.Outcome) ([]Failure, error) {
	accepts := "The game accepts " + a.subject()
	switch {
	case slices.Contains(a.Unsteady, "") || (first.Status != target.Loaded && a.Large): // a writer may refuse what it could not load again
		return nil, nil
	case first.Status != target.Loaded:
		return a.fails(finding.HostileUnstable, "save", accepts+", and then cannot save"+because(first.Reason), refuseOrRepair), nil
	}
	state := a.visibleState(first)
	if a.isOrdinary(state, first.Saved) {
		return nil, nil
	}
	second, err := a.Target.Run(ctx, target.Request{Save: first.Saved, Fresh: a.Fresh})
	switch {
	case err != nil:
		return nil, err
	case second.Status == target.Crashed || second.Status == target.Hung:
		return a.broke(second, "on the save that it wrote after accepting "), nil
	case second.Status != target.Loaded && a.Large:
		return a.fails(finding.HostileUnstable, "outgrown", accepts+", and then writes one that it refuses"+because(second.Reason),
			"have the writer fail, and leave the old save, if the new one would be past the loader's limit"), nil
	case second.Status != target.Loaded:
		return a.fails(finding.HostileUnstable, "reload "+kindOfError(second.Reason), accepts+", and then writes one that it refuses"+because(second.Reason), refuseOrRepair), nil
	}
	return a.drift(state, a.visibleState(second), accepts), nil
}

// isOrdinary spares a command a second start for a state that is valid, as the valid saves test those.
func (a assault) isOrdinary(state schema.Value, saved formats.Save) bool {
	return !a.Thorough && !a.Target.Abilities().LongLived && state.Exists() &&
		(a.MaxSize == 0 || max(saved.Size(), state.Size()) < a.MaxSize/2) && a.Current.Schema.Validate(state) == nil
}

func (a assault) drift(first, second schema.Value, accepts string) []Failure {
	if !first.Exists() || !second.Exists() {
		return nil
	}
	d := a.change(first, second)
	if d == nil {
		return nil
	}
	if tidied, err := a.afterTidying(first); err != nil || a.change(tidied, second) == nil {
		return nil //nolint:nilerr // the rules that say what the loader changes have no answer for this state
	}
	failures := a.fails(finding.HostileUnstable, "drift "+d.Pattern, fmt.Sprintf("%s, but saving and loading again changes %s.", accepts, subject(*d)), refuseOrRepair)
	failures[0].Expected, failures[0].Loaded = show(d.Path, d.Expected), show(d.Path, d.Actual)
	return failures
}
