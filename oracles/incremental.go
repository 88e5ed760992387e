package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// Incremental checks that after the case's moves a save of the changes loads as a full save does.
func Incremental(ctx context.Context, g *Game, c Case) (Verdict, error) {
	s, err := g.scriptOf(c)
	if err != nil || !g.Target.Abilities().Can(target.OpSaveChanges) {
		return Verdict{}, ErrNotApplicable
	}
	verdict, stale, err := compareSaves(ctx, g, c, s)
	if stale == nil || err != nil {
		return verdict.endedBy(err)
	}
	if o := stale.object; o.Detection != "" && !isSkippable(o) {
		return verdict.with(skippedWithoutSignal(c, o).showing(stale)), nil // no action has to signal its changes
	}
	culprit, err := lastToChange(ctx, g, c, stale)
	if err != nil {
		return verdict, err
	}
	if hasLoad(c) && culprit >= 0 {
		// The action is to blame only if it does the same in a game that has nothing left from before a load.
		if _, again, err := compareSaves(ctx, g, c, moveInNewGame(g, c, culprit)); again == nil || err != nil {
			culprit = -1
		}
	}
	var f Failure
	switch {
	case culprit >= 0:
		name := c.Moves[culprit].Name
		f = playFailure(c, finding.IncrementalUnsignalled, schema.Join("/actions", name),
			fmt.Sprintf("The action %q changes the game without signalling it, so the next incremental save loses that progress.", name),
			"raise the object's revision, or mark it, wherever the action changes it")
	case hasLoad(c):
		f = playFailure(c, finding.IncrementalStaleAfterLoad, "", "After a load, an incremental save writes what the game held before that load.",
			"forget every recorded revision and kept entry on a load: a saved counter can reach the same number again with another state")
	default:
		f = playFailure(c, finding.IncrementalStale, "", "An incremental save does not hold what a full save does, and no action accounts for it.",
			"capture each object that has no kept entry yet, and write all else that a full save writes")
	}
	f.Steps = append(f.Steps, "save only the changes")
	return verdict.with(f.showing(stale)), nil
}

// hasLoad reports whether the moves load a save. A load that no save comes before is not played.
func hasLoad(c Case) bool {
	s := &script{}
	return slices.ContainsFunc(c.Moves, func(m Move) bool { return s.move(m) >= 0 && m.Op == target.OpLoad })
}

// compareSaves ends a script with both sorts of save. The full one comes last, as it may refresh what the other relies on.
func compareSaves(ctx context.Context, g *Game, c Case, s *script) (Verdict, *mismatch, error) {
	changes, full := s.do(target.OpSaveChanges), s.do(target.OpSave)
	return compareLoads(ctx, g, finding.Incremental, c, s, full, changes)
}

// compareLoads has new games load what two steps saved. It finds no mismatch if the reference itself does not load.
func compareLoads(ctx context.Context, g *Game, family finding.Family, c Case, s *script, reference, other int) (Verdict, *mismatch, error) {
	loadReference, expected := s.reload(reference)
	loadOther, actual := s.reload(other)
	results, err := g.play(ctx, family, c, s)
	if err != nil {
		return Verdict{}, nil, err
	}
	verdict := Verdict{Save: results[other].Saved}
	if firstRefusal(results, reference, loadReference) != nil {
		return verdict, nil, nil
	}
	if refusal := firstRefusal(results, other, loadOther); refusal != nil {
		return verdict, refusalOf("a save", refusal), nil
	}
	return verdict, g.mismatchOf(results[expected], results[actual]), nil
}

// lastToChange returns the move that last changed what is stale, or -1 if that was no action.
func lastToChange(ctx context.Context, g *Game, c Case, stale *mismatch) (int, error) {
	s, _ := g.newScript(c)
	looks := []int{s.do(target.OpLook)}
	for _, m := range c.Moves {
		s.move(m)
		looks = append(looks, s.do(target.OpLook))
	}
	results, err := g.play(ctx, finding.Incremental, c, s)
	if err != nil {
		_, err = Verdict{}.endedBy(err) // a game that crashes here leaves no action to blame
		return -1, err
	}
	for i, m := range slices.Backward(c.Moves) {
		if !changesAt(g, stale, results[looks[i]], results[looks[i+1]]) {
			continue
		}
		if m.Op != target.OpAct {
			break
		}
		return i, nil
	}
	return -1, nil
}

func changesAt(g *Game, place *mismatch, before, after target.Result) bool {
	if place.object.ID != "" {
		was, existed := objectList(before.Objects).saved().find(place.object.ID)
		now, exists := objectList(after.Objects).saved().find(place.object.ID)
		return existed != exists || !was.State.Equal(now.State)
	}
	return slices.ContainsFunc(g.compare(before.State, after.State), func(d schema.Difference) bool {
		return place.pattern == "" || parts.Within(d.Pattern, place.pattern) || parts.Within(place.pattern, d.Pattern)
	})
}

// moveInNewGame plays one move in a new game, from the state that the moves before it led to.
func moveInNewGame(g *Game, c Case, move int) *script {
	m := c.Moves[move]
	c.Moves = c.Moves[:move]
	s, _ := g.scriptOf(c)
	s.reload(s.do(target.OpSave))
	s.do(target.OpSaveChanges)
	s.move(m)
	return s
}
