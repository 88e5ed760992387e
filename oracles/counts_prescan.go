package oracles

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A saveKind is one way to make a save from a valid one. It completes "a save ...".
type saveKind string

const (
	validSave    saveKind = "that is valid"
	shortSave    saveKind = "with a slot too few"
	longSave     saveKind = "with a slot too many"
	newerSave    saveKind = "with a later stamp"
	mistypedSave saveKind = "with a value of the wrong type"
	flippedSave  saveKind = "with one byte changed"
	cutSave      saveKind = "that is cut off"
	emptySave    saveKind = "that is empty"
)

// variant returns nil if the case's save cannot be made into one of that kind.
func variant(g *Game, c Case, kind saveKind) formats.Save {
	c.Detail = schema.Value{}
	switch lists := g.listsToResize(c); {
	case (kind == shortSave || kind == longSave) && len(lists) == 0:
		return nil
	case kind == shortSave:
		last := lists[len(lists)-1]
		c = g.withSlots(c, last, last.Value.Items()[:len(last.Value.Items())-1])
	case kind == longSave:
		c = g.withExtraSlot(c, lists[len(lists)-1])
	case kind == newerSave:
		stamps := c.Value.Find(cmp.Or(g.Stamps...))
		if len(g.Stamps) == 0 || len(stamps) == 0 || c.Version != g.Current.Label {
			return nil
		}
		c.Value = c.Value.WithAt(stamps[0], laterThan(c.Value.At(stamps[0])))
	case kind == mistypedSave:
		c.Value = c.Value.WithAt(lastLeaf(c.Value, ""), schema.List(schema.List()))
	}
	save, err := g.Encode(c)
	if err != nil || save.IsFolder() {
		return nil
	}
	switch data := slices.Clone(save.Data()); {
	case kind == flippedSave && len(data) > 0:
		data[len(data)*2/3] ^= 1
		return formats.SingleFile(data)
	case kind == cutSave:
		return formats.SingleFile(data[:len(data)*2/3])
	case kind == emptySave:
		return formats.SingleFile([]byte{})
	}
	return save
}

// lastLeaf points at a value that a prescan of the header alone would not reach.
func lastLeaf(v schema.Value, pointer string) string {
	if members := v.Members(); len(members) > 0 {
		return lastLeaf(members[len(members)-1].Value, schema.Join(pointer, members[len(members)-1].Key))
	}
	if items := v.Items(); len(items) > 0 {
		return lastLeaf(items[len(items)-1], fmt.Sprint(pointer, "/", len(items)-1))
	}
	return pointer
}

// Prescan checks that a prescan says what a load then does, and changes nothing, for the case's save and some that are made from it.
func Prescan(ctx context.Context, g *Game, c Case) (Verdict, error) {
	if !g.Target.Abilities().Can(target.OpPrescan) {
		return Verdict{}, ErrNotApplicable
	}
	for _, kind := range []saveKind{validSave, shortSave, longSave, newerSave, mistypedSave, flippedSave, cutSave, emptySave} {
		save := variant(g, c, kind)
		if save == nil {
			continue
		}
		verdict, err := prescanOf(ctx, g, c, kind, save)
		err = unlessInapplicable(err)
		if err != nil || verdict.Failures != nil {
			verdict.Save = save
			return verdict, err
		}
	}
	return Verdict{}, nil
}

func prescanOf(ctx context.Context, g *Game, c Case, kind saveKind, save formats.Save) (Verdict, error) {
	s, isToday := &script{}, c.Version == g.Current.Label
	var looks []int
	if isToday || kind == validSave {
		looks = []int{s.do(target.OpLook), s.do(target.OpLook)}
	}
	scans := []int{s.add(target.Step{Op: target.OpPrescan, Save: save, WatchDisk: isToday && kind == validSave})}
	if looks != nil {
		looks = append(looks, s.do(target.OpLook))
	}
	loads := []int{s.load(save)}
	mayBeShort := (kind == validSave && !isToday) || (kind == shortSave && isToday)
	if mayBeShort && g.Target.Abilities().Can(target.OpValidator) {
		for _, validator := range []string{target.ValidatorCancels, target.ValidatorAccepts} {
			setValidator(g, s, validator)
			scans = append(scans, s.add(target.Step{Op: target.OpPrescan, Save: save}))
			loads = append(loads, s.load(save))
		}
	}
	results, err := g.playCounts(ctx, c, s)
	if broken, isBroken := errors.AsType[*scriptError](err); isBroken {
		// A crash that the loader shares is left to the checks of the loader.
		_, err = g.playCounts(ctx, c, &script{steps: []target.Step{{Op: target.OpLoad, Save: save}}})
		if err == nil {
			return Verdict{}.with(broken.Failure), nil
		}
	}
	if err != nil {
		return Verdict{}, err
	}
	what := fmt.Sprintf("a version %s save %s", c.Version, kind)
	if f, changed := changedByPrescan(g, c, what, results, scans[0], looks); changed {
		return Verdict{}.with(f), nil
	}
	for i, with := range []string{"", " when the validator cancels", " when the validator accepts"}[:len(scans)] {
		const fix = "have the prescan run the loader's own checks, the validator among them, on a game that it then throws away"
		switch scan, load := results[scans[i]], results[loads[i]]; {
		case load.Refused && !scan.Refused:
			return Verdict{}.with(playFailure(c, finding.CountsPrescan, "/prescan/accepts", fmt.Sprintf("The prescan accepts %s%s, and the load then refuses it%s", what, with, because(load.Reason)), fix)), nil
		case scan.Refused && !load.Refused:
			return Verdict{}.with(playFailure(c, finding.CountsPrescan, "/prescan/refuses", fmt.Sprintf("The prescan refuses %s%s, though it loads%s", what, with, because(scan.Reason)), fix)), nil
		}
	}
	return Verdict{}, nil
}

func changedByPrescan(g *Game, c Case, what string, results []target.Result, scan int, looks []int) (Failure, bool) {
	failure := func(effect string) Failure {
		return playFailure(c, finding.CountsPrescan, "/prescan/changes", fmt.Sprintf("The prescan of %s %s.", what, effect), "read the save into objects of the prescan's own, and raise no event")
	}
	if looks != nil && g.mismatchOf(results[looks[0]], results[looks[1]]) == nil {
		if m := g.mismatchOf(results[looks[1]], results[looks[2]]); m != nil {
			return failure("changes the running game").showing(m), true
		}
	}
	if touched := results[scan].Touched; len(touched) > 0 {
		return failure("writes to " + touched[0]), true
	}
	return failure("raises the restore event"), len(results[scan].Restored) > 0
}
