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

func (h hostileCase) wronglyAccepted(ctx context.Context, outcome target.Outcome) ([]Failure, error) {
	if h.Breach == hostile.Truncated && h.Before != nil {
		// What was cut off may have been padding or a checksum, with nothing lost.
		if harmless, err := h.loadsAlike(ctx, h.Before, outcome); harmless || err != nil {
			return nil, err
		}
	}
	if h.Breach != hostile.Empty {
		// A game that starts afresh on whatever it cannot read has one fault, which the empty save shows best.
		empty := h.emptied()
		if afresh, err := h.loadsAlike(ctx, empty.Save, outcome); afresh || err != nil {
			failures := empty.accepted()
			failures[0].Case, failures[0].Shown = &empty.Case, empty.Save
			return failures, err
		}
	}
	return h.accepted(), nil
}

func (h hostileCase) accepted() []Failure {
	words := acceptances[h.Breach]
	return h.fails(finding.Hostile.Rule(finding.Fault(h.Breach)), "accepted", fmt.Sprintf("The game accepts %s, %s.", h.subject(), words.harm), words.fix)
}

func (h hostileCase) emptied() hostileCase {
	h.Mutation = hostile.Mutation{Name: "empty", Pattern: h.Pattern, What: "that is empty", Demand: hostile.MustRefuse, Breach: hostile.Empty}
	h.Save = slices.Clone(h.Save)
	if h.File != "" {
		h.What = "with a file, " + h.File + ", " + h.What
	}
	for i := range h.Save {
		if h.Save[i].Name == h.File {
			h.Save[i].Data = []byte{}
		}
	}
	h.Detail = h.Record.Value(h.limits())
	return h
}

// loadsAlike reports whether another save leaves the game as an outcome shows it.
func (h hostileCase) loadsAlike(ctx context.Context, save formats.Save, outcome target.Outcome) (bool, error) {
	other, err := h.Target.Run(ctx, target.Request{Save: save, Fresh: h.Fresh})
	if err != nil || other.Status != target.Loaded {
		return false, err
	}
	if slices.EqualFunc(other.Saved, outcome.Saved, func(x, y formats.File) bool { return bytes.Equal(x.Data, y.Data) }) {
		return true, nil
	}
	first, second := h.visibleState(outcome), h.visibleState(other)
	return first.Exists() && second.Exists() && h.change(first, second) == nil && h.change(second, first) == nil, nil
}

// visibleState is absent if what the game wrote cannot be read. Whether the game can read it is what counts.
func (h hostileCase) visibleState(outcome target.Outcome) schema.Value {
	state, err := h.stateAfter(outcome)
	if err != nil || h.Current.Schema == nil {
		return schema.Value{}
	}
	return state
}

// change returns the first difference between two states at a path where valid saves hold steady, or nil.
func (h hostileCase) change(before, after schema.Value) *schema.Difference {
	if before.Equal(after) {
		return nil
	}
	for _, d := range h.compare(before, after) {
		if !slices.ContainsFunc(h.Unsteady, func(path string) bool { return path != "" && strings.HasPrefix(d.Pattern+"/", path+"/") }) {
			return &d
		}
	}
	return nil
}

const refuseOrRepair = "refuse the save, or repair it fully as it loads"

// unstable checks that what the game accepted saves and loads again to the same state.
func (h hostileCase) unstable(ctx context.Context, first target.Outcome) ([]Failure, error) {
	accepts := "The game accepts " + h.subject()
	switch {
	case slices.Contains(h.Unsteady, "") || (first.Status != target.Loaded && h.Large): // a writer may refuse what it could not load again
		return nil, nil
	case first.Status != target.Loaded:
		return h.fails(finding.HostileUnstable, "save", accepts+", and then cannot save"+because(first.Reason), refuseOrRepair), nil
	}
	state := h.visibleState(first)
	if h.isOrdinary(state, first.Saved) {
		return nil, nil
	}
	second, err := h.Target.Run(ctx, target.Request{Save: first.Saved, Fresh: h.Fresh})
	switch {
	case err != nil:
		return nil, err
	case brokeDown(second):
		return h.broke(second, "on the save that it wrote after accepting "), nil
	case second.Status != target.Loaded && h.Large:
		return h.fails(finding.HostileUnstable, "outgrown", accepts+", and then writes one that it refuses"+because(second.Reason),
			"have the writer fail, and leave the old save, if the new one would be past the loader's limit"), nil
	case second.Status != target.Loaded:
		return h.fails(finding.HostileUnstable, "reload "+kindOfError(second.Reason), accepts+", and then writes one that it refuses"+because(second.Reason), refuseOrRepair), nil
	}
	return h.drift(state, h.visibleState(second), accepts), nil
}

// isOrdinary spares a command a second start for a state that is valid, as the valid saves test those.
func (h hostileCase) isOrdinary(state schema.Value, saved formats.Save) bool {
	return !h.Thorough && !h.Target.Abilities().LongLived && state.Exists() &&
		(h.MaxSize == 0 || max(saved.Size(), state.Size()) < h.MaxSize/2) && h.Current.Schema.Validate(state) == nil
}

func (h hostileCase) drift(first, second schema.Value, accepts string) []Failure {
	if !first.Exists() || !second.Exists() {
		return nil
	}
	d := h.change(first, second)
	if d == nil {
		return nil
	}
	if tidied, err := h.afterTidying(first); err != nil || h.change(tidied, second) == nil {
		return nil //nolint:nilerr // the rules that say what the loader changes have no answer for this state
	}
	failures := h.fails(finding.HostileUnstable, "drift "+d.Pattern, fmt.Sprintf("%s, but saving and loading again changes %s.", accepts, subject(*d)), refuseOrRepair)
	failures[0].Expected, failures[0].Loaded = show(d.Path, d.Expected), show(d.Path, d.Actual)
	return failures
}
