package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A checkpoint is a save of a running game, and what a new game made of it.
type checkpoint struct {
	before, after   objectList
	saving, loading target.Result
}

// World checks that a world of objects comes back from a save as its objects say that it should.
func World(ctx context.Context, g *Game, c Case) (Verdict, error) {
	s, err := g.newScript(c)
	if err != nil || !g.Target.Abilities().Objects {
		return Verdict{}, ErrNotApplicable
	}
	// What differs between a save before the last move and one after it shows what a save carries.
	var looks, saves, loads, reloaded [2]int
	cut := max(0, len(c.Moves)-1)
	for i, moves := range [][]Move{c.Moves[:cut], c.Moves[cut:]} {
		s.moveAll(moves)
		saves[i], looks[i] = s.do(target.OpSave), s.do(target.OpLook)
	}
	s.do(target.OpStart)
	newGame := s.do(target.OpLook)
	for i := range saves {
		loads[i], reloaded[i] = s.reload(saves[i])
	}
	results, err := g.play(ctx, finding.World, c, s)
	if err != nil {
		return Verdict{}.endedBy(err)
	}
	verdict := Verdict{Save: results[saves[1]].Saved}
	if refusal := firstRefusal(results, saves[0], loads[0], saves[1], loads[1]); refusal != nil {
		return verdict.with(playFailure(c, finding.WorldRefused, "", "After play, the game cannot save, or refuses its own save"+because(refusal.Reason),
			"make the writer and the loader accept every state that play can reach")), nil
	}
	at := func(i int) checkpoint {
		return checkpoint{results[looks[i]].Objects, results[reloaded[i]].Objects, results[saves[i]], results[loads[i]]}
	}
	w := worldRun{Game: g, c: c, base: results[newGame].Objects, earlier: at(0), checkpoint: at(1)}
	verdict = verdict.with(slices.Concat(w.keptObjects(), w.droppedObjects(), w.extraObjects(), w.transients(), w.phases())...)
	return w.withoutEachMod(ctx, verdict)
}

// A worldRun is what one case of [World] saw.
type worldRun struct {
	*Game
	checkpoint
	c       Case
	base    objectList
	earlier checkpoint
}

// failure names a sort of object in its path, and the object itself in At, as that depends on the seed.
func (w worldRun) failure(rule finding.Rule, o target.Object, message, fix string) Failure {
	sort := "spawned"
	switch {
	case o.Owner != "":
		sort = "component"
	case o.Placed:
		sort = "placed"
	case w.base.has(o.ID):
		sort = "global"
	}
	f := ruleFailure(w.c, rule, "/objects/"+sort, message, fix)
	f.At = schema.Join("/objects", o.ID)
	return f
}

// keptObjects judges those that say that they should be saved.
func (w worldRun) keptObjects() (failures []Failure) {
	isGone := func(owner target.Object) bool { return !w.after.has(owner.ID) }
	for _, o := range w.before.saved() {
		loaded, found := w.after.find(o.ID)
		if !found && !w.before.hasOwnerThat(o, isGone) {
			failures = append(failures, w.failure(finding.WorldNotSaved, o,
				fmt.Sprintf("%q says that it should be saved, and is gone after a load.", o.ID),
				"ask each object and each component at the time of the save, and spawn again all that was saved"))
		}
		if fields := differingFields(o.State, loaded.State); found && fields != nil {
			f := w.failure(finding.WorldLost, o, fmt.Sprintf("%q does not come back from a save as it was.", o.ID),
				"save every object that differs from the base map, and restore its values and its links; leave out of Object.State what a load is meant to change")
			f.Saved, f.Loaded = showField(o.ID, o.State, fields[0]), showField(o.ID, loaded.State, fields[0])
			failures = append(failures, f)
		}
	}
	return failures
}

// droppedObjects judges those that say that they should not be saved.
func (w worldRun) droppedObjects() (failures []Failure) {
	for _, o := range w.before {
		loaded, found := w.after.find(o.ID)
		if !o.Unsaved || !found {
			continue
		}
		initial, isInBase := w.base.find(o.ID)
		carried := loaded.State.Equal(o.State)
		switch {
		case isInBase:
			carried = carried && !initial.State.Equal(o.State)
		case o.Owner != "":
			// Its owner makes a new one, whose state is not known. Two saves must not give two states.
			was, _ := w.earlier.before.find(o.ID)
			then, _ := w.earlier.after.find(o.ID)
			carried = carried && was.Unsaved && then.State.Equal(was.State) && !was.State.Equal(o.State)
		default:
			// Beginning play may make such an object anew, and the same, so it has to be the save that did.
			carried = reported(w.loading.Events, target.PhaseRestore, o.ID) || (carried && !w.Target.Abilities().Events)
		}
		if carried {
			failures = append(failures, w.failure(finding.WorldWronglySaved, o,
				fmt.Sprintf("%q says that it should not be saved, and a load brings it back as it was.", o.ID),
				"ask each object and each component at the time of the save, and leave out those that say no"))
		}
	}
	return failures
}

func (w worldRun) extraObjects() (failures []Failure) {
	for i, o := range w.after {
		switch {
		case w.after[:i].has(o.ID):
			failures = append(failures, w.failure(finding.WorldDuplicated, o, fmt.Sprintf("After a load there are two of %q.", o.ID),
				"restore a placed object where it stands, and spawn only what the base map lacks"))
		case w.before.has(o.ID):
		case o.Owner != "" && (o.Unsaved || !w.before.has(o.Owner)): // its owner made it anew, or is the one to report
		case w.base.has(o.ID):
			failures = append(failures, w.failure(finding.WorldRemovedReturns, o, fmt.Sprintf("%q was removed, and is back after a load.", o.ID),
				"save the list of removed objects, apply it to the base map, and keep it for the next save"))
		case !o.Unsaved:
			failures = append(failures, w.failure(finding.WorldDuplicated, o, fmt.Sprintf("A load adds %q, which was not there at the save and which the next save keeps.", o.ID),
				"do not make again on a load what a new game makes, or have the object say that it should not be saved"))
		}
	}
	return failures
}

// transients finds fields that follow the save. One that a load works out from the saved state does so too, and is no fault.
func (w worldRun) transients() (failures []Failure) {
	for _, o := range w.before.saved() {
		was, existed := w.earlier.before.find(o.ID)
		then, _ := w.earlier.after.find(o.ID)
		now, _ := w.after.find(o.ID)
		for _, name := range differingFields(was.Transient, o.Transient) {
			follows := fieldOf(then.Transient, name).Equal(fieldOf(was.Transient, name)) && fieldOf(now.Transient, name).Equal(fieldOf(o.Transient, name))
			if existed && follows && (was.State.Equal(o.State) || w.saveHolds(name, fieldOf(o.Transient, name))) {
				f := w.failure(finding.WorldTransient, o, fmt.Sprintf("A field of %q that should come back at its default comes back as it was saved.", o.ID),
					"write only the fields that are flagged to be saved, and none that is flagged to be skipped")
				f.Loaded = showField(o.ID, now.Transient, name)
				failures = append(failures, f)
			}
		}
	}
	return failures
}

func (w worldRun) saveHolds(name string, value schema.Value) bool {
	_, format := w.Describe(w.Current.Label)
	if !formats.SelfDescribing(format) {
		return false
	}
	decoded, err := format.Decode(w.saving.Saved.Data(), nil)
	return err == nil && hasMember(decoded, name, value)
}

func hasMember(within schema.Value, name string, value schema.Value) bool {
	return slices.ContainsFunc(within.Items(), func(item schema.Value) bool { return hasMember(item, name, value) }) ||
		slices.ContainsFunc(within.Members(), func(m schema.Member) bool {
			return (strings.EqualFold(m.Key, name) && m.Value.Equal(value)) || hasMember(m.Value, name, value)
		})
}
