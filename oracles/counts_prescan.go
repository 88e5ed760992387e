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

// A saveKind is one way to make a save for a prescan from a valid one.
type saveKind struct{ name, words string }

var saveKinds = []saveKind{
	{"valid", "that is valid"}, {"short", "with a slot too few"}, {"long", "with a slot too many"}, {"newer", "with a later stamp"},
	{"mistyped", "with a value of the wrong type"}, {"flipped", "with one byte changed"}, {"cut", "that is cut off"}, {"empty", "that is empty"},
}

// variant returns nil if the case's save cannot be made into one of that kind.
func (g *Game) variant(c Case, kind string) formats.Save {
	c.Detail = schema.Value{}
	switch lists := g.listsToTry(c); {
	case (kind == "short" || kind == "long") && len(lists) == 0:
		return nil
	case kind == "short":
		last := lists[len(lists)-1]
		c = g.withSlots(c, last, last.Value.Items()[:len(last.Value.Items())-1])
	case kind == "long":
		c = g.withExtraSlot(c, lists[len(lists)-1])
	case kind == "newer":
		stamps := c.Value.Find(strings.Join(g.Stamps[:min(1, len(g.Stamps))], ""))
		if len(g.Stamps) == 0 || len(stamps) == 0 || c.Version != g.Current.Label {
			return nil
		}
		c.Value = c.Value.WithAt(stamps[0], laterThan(c.Value.At(stamps[0])))
	case kind == "mistyped":
		c.Value = c.Value.WithAt(lastLeaf(c.Value, ""), schema.List(schema.List()))
	}
	save, err := g.Encode(c)
	if err != nil || save.IsFolder() {
		return nil
	}
	switch data := slices.Clone(save.Data()); {
	case kind == "flipped" && len(data) > 0:
		data[len(data)*2/3] ^= 1
		return formats.SingleFile(data)
	case kind == "cut":
		return formats.SingleFile(data[:len(data)*2/3])
	case kind == "empty":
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
	for _, kind := range saveKinds {
		save := g.variant(c, kind.name)
		if save == nil {
			continue
		}
		verdict, err := g.prescan(ctx, c, kind, save)
		err = unlessInapplicable(err)
		if err != nil || verdict.Failures != nil {
			verdict.Save = save
			return verdict, err
		}
	}
	return Verdict{}, nil
}

func (g *Game) prescan(ctx context.Context, c Case, kind saveKind, save formats.Save) (Verdict, error) {
	s, isToday := &script{}, c.Version == g.Current.Label
	var looks []int
	if isToday || kind.name == "valid" {
		looks = []int{s.do(target.OpLook), s.do(target.OpLook)}
	}
	scans := []int{s.add(target.Step{Op: target.OpPrescan, Save: save, WatchDisk: isToday && kind.name == "valid"})}
	if looks != nil {
		looks = append(looks, s.do(target.OpLook))
	}
	loads := []int{s.add(target.Step{Op: target.OpLoad, Save: save})}
	if g.Target.Abilities().Can(target.OpValidator) && ((kind.name == "valid" && !isToday) || (kind.name == "short" && isToday)) {
		for _, validator := range []string{target.ValidatorCancels, target.ValidatorAccepts} {
			s.add(target.Step{Op: target.OpValidator, Name: validator})
			scans, loads = append(scans, s.add(target.Step{Op: target.OpPrescan, Save: save})), append(loads, s.add(target.Step{Op: target.OpLoad, Save: save}))
		}
	}
	results, failure, err := g.playAside(ctx, c, s)
	if err != nil {
		return Verdict{}, err
	}
	what := fmt.Sprintf("a version %s save %s", c.Version, kind.words)
	if failure != nil {
		return g.unlessLoadBreaksToo(ctx, c, save, *failure)
	}
	if f, changed := g.changedByPrescan(c, what, results, scans[0], looks); changed {
		return Verdict{}.with(f), nil
	}
	for i, with := range []string{"", " when the validator cancels", " when the validator accepts"}[:len(scans)] {
		const fix = "have the prescan run the loader's own checks, the validator among them, on a game that it then throws away"
		switch scan, load := results[scans[i]], results[loads[i]]; {
		case load.Refused && !scan.Refused:
			return Verdict{}.with(inPlay(c, finding.CountsPrescan, "/prescan/accepts", fmt.Sprintf("The prescan accepts %s%s, and the load then refuses it%s", what, with, because(load.Reason)), fix)), nil
		case scan.Refused && !load.Refused:
			return Verdict{}.with(inPlay(c, finding.CountsPrescan, "/prescan/refuses", fmt.Sprintf("The prescan refuses %s%s, though it loads%s", what, with, because(scan.Reason)), fix)), nil
		}
	}
	return Verdict{}, nil
}

// unlessLoadBreaksToo leaves a crash that the loader shares to the checks of the loader.
func (g *Game) unlessLoadBreaksToo(ctx context.Context, c Case, save formats.Save, f Failure) (Verdict, error) {
	_, _, err := g.playAside(ctx, c, &script{steps: []target.Step{{Op: target.OpLoad, Save: save}}})
	if err != nil {
		return Verdict{}, err
	}
	return Verdict{}.with(f), nil
}

func (g *Game) changedByPrescan(c Case, what string, results []target.Result, scan int, looks []int) (Failure, bool) {
	failure := func(effect string) Failure {
		return inPlay(c, finding.CountsPrescan, "/prescan/changes", fmt.Sprintf("The prescan of %s %s.", what, effect), "read the save into objects of the prescan's own, and raise no event")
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
