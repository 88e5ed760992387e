package oracles

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A moment is a game as a case leaves it, with what some of its objects capture as.
type moment struct {
	Case
	objects census
	// tried holds the objects that were captured, and entries those that gave something.
	tried   census
	entries map[string]entries.Entry
}

// reach adds the steps that take a new game to where a case leaves it.
func (g *Game) reach(s *script, c Case) error {
	played, err := g.played(c)
	if err != nil {
		return err
	}
	if len(s.steps) > 0 {
		s.do(target.OpStart)
	}
	offset := len(s.steps)
	for _, step := range played.steps {
		if step.From > 0 {
			step.From += offset
		}
		s.add(step)
	}
	return nil
}

func (s *script) capture(id string) int { return s.add(target.Step{Op: target.OpCapture, Name: id}) }

// applyCaptured applies what an earlier step captured.
func (s *script) applyCaptured(id string, capture int) int {
	return s.add(target.Step{Op: target.OpApply, Name: id, From: capture + 1})
}

// A brokenScript is a failure that ended a script early, with the game's words as its CauseName. It is an error so that it ends the check too.
type brokenScript struct{ Failure }

func (b *brokenScript) Error() string { return b.Message }

// playEntries returns the results so far with a [brokenScript].
// It leaves a game that fails in play, or in a save or a load, to the families that are about that.
func (g *Game) playEntries(ctx context.Context, c Case, s *script) ([]target.Result, error) {
	results, failure, err := g.play(ctx, finding.Apply, c, s)
	if failure == nil || err != nil {
		return results, err
	}
	if len(results) < len(s.steps) {
		at := s.steps[len(results)]
		lookAfterApply := at.Op == target.OpLook && len(results) > 0 && s.steps[len(results)-1].Op == target.OpApply
		if lookAfterApply || at.Meanwhile != nil || !slices.Contains([]target.Op{target.OpStart, target.OpLoad, target.OpSave, target.OpSaveChanges, target.OpAct, target.OpLook}, at.Op) {
			failure.CauseName = because(failure.Reason)
			return results, &brokenScript{*failure}
		}
	}
	return nil, ErrNotApplicable
}

// entryVerdict ends an oracle of this family.
func entryVerdict(v Verdict, err error) (Verdict, error) {
	if broken, is := errors.AsType[*brokenScript](err); is {
		return v.with(broken.Failure), nil
	}
	return v, err
}

// survey plays a case twice: to learn what objects it leaves, and then to capture them.
func (g *Game) survey(ctx context.Context, c Case) (moment, error) {
	m := moment{Case: c, entries: map[string]entries.Entry{}}
	s, err := g.played(c)
	if a := g.Target.Abilities(); err != nil || !a.Objects || !a.Can(target.OpCapture, target.OpApply) {
		return m, ErrNotApplicable
	}
	look := s.do(target.OpLook)
	results, err := g.playEntries(ctx, c, s)
	if err != nil {
		return m, err
	}
	m.objects = results[look].Objects
	m.tried, s.steps = m.objects.toCapture(), s.steps[:look]
	for _, o := range m.tried {
		s.capture(o.ID)
	}
	if results, err = g.playEntries(ctx, c, s); err != nil {
		return m, err
	}
	for i, o := range m.tried {
		if r := results[look+i]; !r.Refused {
			m.entries[o.ID] = entries.Read(o.ID, r.Text)
		}
	}
	return m, nil
}

// toCapture takes the first few objects of each sort, and the latest ones, so that a large world costs no more than a small one.
func (c census) toCapture() (chosen census) {
	const ofEachSort, latest, most = 3, 4, 48
	counts := map[string]int{}
	for i, o := range c {
		sort := schema.List(schema.Bool(o.GUID == ""), schema.Bool(o.Unsaved), schema.Bool(o.Placed)).String()
		for _, m := range o.State.Members() {
			sort += m.Key
		}
		counts[sort]++
		if (counts[sort] <= ofEachSort || i >= len(c)-latest) && len(chosen) < most {
			chosen = append(chosen, o)
		}
	}
	return chosen
}

// savable reports whether an object is one that Capture is for. If none has a GUID, the game does without them.
func (m moment) savable(o target.Object) bool {
	return !o.Unsaved && !m.objects.anyOwner(o, isUnsaved) && (o.GUID != "" || !slices.ContainsFunc(m.objects, func(o target.Object) bool { return o.GUID != "" }))
}

// captured returns the savable objects that gave an entry.
func (m moment) captured() census {
	return slices.DeleteFunc(slices.Clone(m.tried), func(o target.Object) bool { return m.entries[o.ID].Text == "" || !m.savable(o) })
}

// takes reports whether an object here could be given the entry that another moment has for it.
func (m moment) takes(donor moment, o target.Object) bool {
	here, found := m.objects.find(o.ID)
	if !found || here.GUID != o.GUID || !m.savable(here) {
		return false
	}
	// A game may refuse or clear a link to what is not there, and may give an id to an object of another type.
	own, entry := m.entries[o.ID], donor.entries[o.ID]
	if own.Text != "" && !own.Data().Get("$type").Equal(entry.Data().Get("$type")) {
		return false
	}
	held := entry.Text + o.State.String()
	return !slices.ContainsFunc(donor.objects, func(other target.Object) bool {
		return (strings.Contains(held, other.ID) || (other.GUID != "" && strings.Contains(held, other.GUID))) && !m.objects.has(other.ID)
	})
}

func (g *Game) entryLimits() entries.Limits {
	a := g.Target.Abilities()
	return entries.Limits{Length: a.EntryLength, Depth: a.EntryDepth}
}

// steadyDifferences returns the fields in which two states of an object differ, but for those that
// may: any that the noisy pairs differ in too, its revision counter, and what the schema calls volatile.
func (g *Game) steadyDifferences(before, after schema.Value, revision *int64, noisy ...[2]schema.Value) []string {
	return slices.DeleteFunc(differingFields(before, after), func(name string) bool {
		return isRevision(fieldOf(after, name), revision) || g.isVolatile(name) || slices.ContainsFunc(noisy, func(pair [2]schema.Value) bool {
			return slices.Contains(differingFields(pair[0], pair[1]), name)
		})
	})
}

// isRevision is true by chance of a field that holds the same number, and other cases then show its fault.
func isRevision(v schema.Value, revision *int64) bool {
	return revision != nil && v.Equal(schema.Int(*revision))
}

func (g *Game) isVolatile(name string) bool {
	return g.Current.Schema != nil && slices.ContainsFunc(g.Current.Schema.Types(), func(t *schema.Type) bool {
		return slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return f.Volatile && strings.EqualFold(f.Name, name) })
	})
}

// objectIn returns an object as a look shows it. If the game shows no state for it, the entry's data stands in.
func objectIn(look target.Result, id, entry string) target.Object {
	o, _ := census(look.Objects).find(id)
	if !o.State.Exists() && entry != "" {
		o.State = entries.Read(id, entry).Data()
		if !o.State.Exists() {
			o.State = schema.String(entry)
		}
	}
	return o
}
