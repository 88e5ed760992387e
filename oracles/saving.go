package oracles

import (
	"context"
	"fmt"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// BackgroundSave checks that a save which runs while play goes on holds the game as it was when the save began.
func BackgroundSave(ctx context.Context, g *Game, c Case) (Verdict, error) {
	s, err := g.scriptOf(c)
	if err != nil || !g.Target.Abilities().Can(target.OpBeginSave) {
		return Verdict{}, ErrNotApplicable
	}
	reference := s.do(target.OpSave)
	s.do(target.OpBeginSave)
	for _, m := range c.Moves {
		if m.Op == target.OpAct {
			m.Amount++
			s.move(m)
		}
	}
	verdict, torn, err := compareLoads(ctx, g, finding.RoundTrip, c, s, reference, s.do(target.OpFinishSave))
	if torn == nil {
		return verdict.endedBy(err)
	}
	f := playFailure(c, finding.RoundTripTorn, "", "A save in the background does not hold the game as it was when the save began, so it can mix two moments.",
		"take a whole copy of the state on the game's thread, and give only that to the background")
	f.Steps = append(f.Steps, "begin a save, do those actions again, finish the save")
	return verdict.with(f.showing(torn)), nil
}

// InterruptedSave checks that a slot still loads, as the old game or the new one, when the disk fills during a save.
func InterruptedSave(ctx context.Context, g *Game, c Case) (Verdict, error) {
	if !g.Target.Abilities().Can(target.OpSaveToDisk, target.OpLoadFromDisk) {
		return Verdict{}, ErrNotApplicable
	}
	verdict, size, err := overwriteSlot(ctx, g, c, 0)
	for _, room := range []int{size / 2, 1, size - 1} {
		if room > 0 && err == nil && verdict.Failures == nil {
			verdict, _, err = overwriteSlot(ctx, g, c, room)
		}
	}
	return verdict.endedBy(err)
}

// overwriteSlot saves a slot, plays, and saves it again with room for so many bytes a file, or with 0 for any number.
// It returns the size of the largest file that an unhindered save left.
func overwriteSlot(ctx context.Context, g *Game, c Case, room int) (Verdict, int, error) {
	s, err := g.newScript(c)
	if err != nil {
		return Verdict{}, 0, err
	}
	old, first := s.do(target.OpSave), s.do(target.OpSaveToDisk)
	s.moveAll(c.Moves)
	played := s.do(target.OpSave)
	// A player tries again, and the second try must not put a broken file in the backup's place.
	s.add(target.Step{Op: target.OpSaveToDisk, Amount: room})
	last := s.add(target.Step{Op: target.OpSaveToDisk, Amount: room})
	s.do(target.OpStart)
	load, loaded := s.do(target.OpLoadFromDisk), s.do(target.OpLook)
	loadOld, asOld := s.reload(old)
	loadNew, asNew := s.reload(played)
	results, err := g.play(ctx, finding.RoundTrip, c, s)
	if err != nil || firstRefusal(results, old, played, loadOld, loadNew) != nil {
		return Verdict{}, 0, err
	}
	wrong := g.mismatchOf(results[asNew], results[loaded])
	mayBeOld := room > 0 && results[last].Refused
	if mayBeOld && wrong != nil {
		wrong = g.mismatchOf(results[asOld], results[loaded])
	}
	if refusal := firstRefusal(results, first, load); refusal != nil {
		wrong = refusalOf("a slot", refusal)
	}
	verdict := Verdict{Save: results[played].Saved}
	if wrong == nil {
		size, _ := strconv.Atoi(results[last].Text)
		return verdict, size, nil
	}
	return verdict.with(slotLoss(c, room, mayBeOld).showing(wrong)), 0, nil
}

func slotLoss(c Case, room int, admitted bool) Failure {
	if room == 0 {
		return playFailure(c, finding.RoundTripSlot, "", "A slot that was saved to disk does not load as the game that was saved.", "write the whole save in place of the old one, and read the newest back")
	}
	message, fix := "the slot holds neither the old game nor the new one", "write to a new file, flush it, and only then rename it over the old one"
	if !admitted {
		message, fix = "the game says that it saved, and the slot does not hold the new game", "return the errors of writing, flushing and closing; "+fix
	}
	f := playFailure(c, finding.RoundTripInterrupted, "", fmt.Sprintf("When the disk fills after %d bytes of a save, %s.", room, message), fix)
	f.Severity = Warning
	return f
}
