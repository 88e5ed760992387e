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

// A snapshot is a game as a case leaves it, with what some of its objects capture as.
type snapshot struct {
	Case
	// steps take a new game there.
	steps   []target.Step
	objects objectList
	// tried holds the objects that were captured, and entries those that gave something.
	tried   objectList
	entries map[string]entries.Entry
}

// replay adds the steps of another script, in a new game.
func (s *script) replay(steps []target.Step) {
	if len(s.steps) > 0 {
		s.do(target.OpStart)
	}
	offset := len(s.steps)
	for _, step := range steps {
		if step.From > 0 {
			step.From += offset
		}
		s.add(step)
	}
}

func (s *script) capture(id string) int { return s.doTo(target.OpCapture, id) }

func (s *script) apply(id, entry string) int {
	return s.add(target.Step{Op: target.OpApply, Name: id, Text: entry})
}

// applyCaptured applies what an earlier step captured.
func (s *script) applyCaptured(id string, capture int) int {
	return s.add(target.Step{Op: target.OpApply, Name: id, From: capture + 1})
}

// playEntries runs a script of the apply family. It returns a [scriptError], with the game's words as its CauseName, only if
// one of the family's own calls is to blame. A failure in play, a save or a load is left to the families that are about those.
func (g *Game) playEntries(ctx context.Context, c Case, s *script) ([]target.Result, error) {
	results, err := g.play(ctx, finding.Apply, c, s)
	broken, isBroken := errors.AsType[*scriptError](err)
	if !isBroken {
		return results, err
	}
	at := broken.step
	isOrdinary := slices.Contains([]target.Op{target.OpStart, target.OpLoad, target.OpSave, target.OpSaveChanges, target.OpAct, target.OpLook}, at.Op)
	looksAfterApply := at.Op == target.OpLook && len(results) > 0 && s.steps[len(results)-1].Op == target.OpApply
	if isOrdinary && !looksAfterApply && at.Meanwhile == nil {
		return nil, ErrNotApplicable
	}
	broken.CauseName = because(broken.Reason)
	return results, broken
}

func (g *Game) hasEntries() bool {
	a := g.Target.Abilities()
	return a.Objects && a.Can(target.OpCapture, target.OpApply)
}

// snapshotOf plays a case twice: to learn what objects it leaves, and then to capture them.
func (g *Game) snapshotOf(ctx context.Context, c Case) (snapshot, error) {
	m := snapshot{Case: c, entries: map[string]entries.Entry{}}
	s, err := g.scriptOf(c)
	if err != nil || !g.hasEntries() {
		return m, ErrNotApplicable
	}
	look := s.do(target.OpLook)
	results, err := g.playEntries(ctx, c, s)
	if err != nil {
		return m, err
	}
	m.steps, m.objects = slices.Clip(s.steps[:look]), results[look].Objects
	m.tried, s.steps = m.objects.sample(), m.steps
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

// sample takes the first few objects of each sort, and the latest ones, so that a large world costs no more than a small one.
func (c objectList) sample() (chosen objectList) {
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
func (m snapshot) savable(o target.Object) bool {
	isIdentified := hasGUID(o) || !slices.ContainsFunc(m.objects, hasGUID)
	return isIdentified && !o.Unsaved && !m.objects.hasOwnerThat(o, isUnsaved)
}

func hasGUID(o target.Object) bool { return o.GUID != "" }

// captured returns the savable objects that gave an entry.
func (m snapshot) captured() objectList {
	return slices.DeleteFunc(slices.Clone(m.tried), func(o target.Object) bool { return m.entries[o.ID].Text == "" || !m.savable(o) })
}

// canTake reports whether an object here could be given the entry that another snapshot has for it.
func (m snapshot) canTake(source snapshot, o target.Object) bool {
	here, found := m.objects.find(o.ID)
	if !found || here.GUID != o.GUID || !m.savable(here) {
		return false
	}
	// A game may refuse or clear a link to what is not there, and may give an id to an object of another type.
	own, entry := m.entries[o.ID], source.entries[o.ID]
	if own.Text != "" && !own.Data().Get("$type").Equal(entry.Data().Get("$type")) {
		return false
	}
	held := entry.Text + o.State.String()
	return !slices.ContainsFunc(source.objects, func(other target.Object) bool { return mentions(held, other) && !m.objects.has(other.ID) })
}

func (g *Game) entryLimits() entries.Limits {
	a := g.Target.Abilities()
	return entries.Limits{Length: a.EntryLength, Depth: a.EntryDepth}
}

// steadyDifferences returns the fields in which two states of an object differ, but for those that
// may: any that the noisy pairs differ in too, its revision counter, and what the schema calls volatile.
func (g *Game) steadyDifferences(before, after schema.Value, revision *int64, noisy ...[2]schema.Value) []string {
	return slices.DeleteFunc(differingFields(before, after), func(name string) bool {
		isNoise := slices.ContainsFunc(noisy, func(pair [2]schema.Value) bool { return slices.Contains(differingFields(pair[0], pair[1]), name) })
		return isNoise || isRevision(fieldOf(after, name), revision) || isVolatile(g, name)
	})
}

// isRevision reports whether a value is the object's revision counter. A field that happens to hold
// the same number is passed over too, and other cases then show its fault.
func isRevision(v schema.Value, revision *int64) bool {
	return revision != nil && v.Equal(schema.Int(*revision))
}

// isVolatile reports whether any type of today's schema has a volatile field of this name.
func isVolatile(g *Game, name string) bool {
	isMatch := func(f *schema.Field) bool { return f.Volatile && strings.EqualFold(f.Name, name) }
	return g.Current.Schema != nil && slices.ContainsFunc(g.Current.Schema.Types(), func(t *schema.Type) bool { return slices.ContainsFunc(t.Fields, isMatch) })
}

// objectIn returns an object as a look shows it. If the game shows no state for it, the entry's data stands in.
func objectIn(look target.Result, id, entry string) target.Object {
	o, _ := objectList(look.Objects).find(id)
	if !o.State.Exists() && entry != "" {
		o.State = entries.Read(id, entry).Data()
		if !o.State.Exists() {
			o.State = schema.String(entry)
		}
	}
	return o
}
