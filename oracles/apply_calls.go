package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// EntryCalls checks how Capture and Apply behave, whatever the entry: their hooks, the disk,
// the log, calls during a save or a load, calls by GUID, ids, and the self-check.
func EntryCalls(ctx context.Context, g *Game, c Case) (Verdict, error) {
	m, err := g.snapshotOf(ctx, c)
	if err != nil {
		return Verdict{}.endedBy(err)
	}
	var v Verdict
	hasEntry := len(m.captured()) > 0
	if !hasEntry {
		v = v.with(playFailure(c, finding.ApplyRefused, "/capture", "Capture gives nothing for any object, so Apply cannot be tested.",
			"have Capture take the IDs that Live.Objects gives, and give a GUID to each object that can be captured"))
	}
	a := g.Target.Abilities()
	for _, check := range []struct {
		applies bool
		write   func(*callCheck)
	}{
		{a.Can(target.OpRegisterMod), (*callCheck).modIDs},
		{a.Can(target.OpFindItem), (*callCheck).itemIDs},
		{a.Can(target.OpSelfCheck), (*callCheck).selfCheck},
		{hasEntry && a.Events, (*callCheck).hooks},
		{hasEntry, (*callCheck).disk},
		{hasEntry && a.Events, (*callCheck).log},
		{hasEntry && a.Events, (*callCheck).busy},
		{hasEntry && m.entries[m.captured()[0].ID].HasEnvelope(), (*callCheck).withoutGUID},
		{hasEntry && (a.Can(target.OpCaptureByGUID) || a.Can(target.OpApplyByGUID)), (*callCheck).registration},
		{len(m.withGUIDs()) > 0 && a.Can(target.OpApplyByGUID), (*callCheck).allowList},
	} {
		k := &callCheck{script: &script{steps: m.steps}, Abilities: a, game: g, snapshot: m}
		if check.applies {
			check.write(k)
		}
		if len(k.assertions) == 0 {
			continue
		}
		k.results, err = g.playEntries(ctx, c, k.script)
		if err == nil {
			for _, assertion := range k.assertions {
				assertion()
			}
		}
		if v, err = v.with(k.failures...).endedBy(err); err != nil {
			return v, err
		}
	}
	return v, nil
}

// A callCheck writes a script, and with each part of it the assertions to make once the script has run.
type callCheck struct {
	*script
	target.Abilities
	game       *Game
	snapshot   snapshot
	assertions []func()
	results    []target.Result
	failures   []Failure
}

func (k *callCheck) then(assertion func()) { k.assertions = append(k.assertions, assertion) }

func (k *callCheck) fail(rule finding.Rule, path, fix, format string, args ...any) {
	k.failures = append(k.failures, ruleFailure(k.snapshot.Case, rule, path, fmt.Sprintf(format, args...), fix))
}

func (k *callCheck) succeeded(step int) bool { return !k.results[step].Refused }

// skips reports whether a call that succeeded leaves out a phase that a save or a load has for the object.
func (k *callCheck) skips(call, saveOrLoad int, phase target.Phase, id string) bool {
	return k.succeeded(call) && reported(k.results[saveOrLoad].Events, phase, id) && !reported(k.results[call].Events, phase, id)
}

// hooks checks that Capture and Apply run the steps that a save and a load do, in a game that reports any of their phases.
func (k *callCheck) hooks() {
	// Each goes twice, as a game may take a short cut the second time.
	first, objects := len(k.steps), slices.Repeat(k.snapshot.captured(), 2)
	for _, o := range objects {
		k.applyCaptured(o.ID, k.capture(o.ID))
	}
	save := k.do(target.OpSave)
	load, _ := k.reload(save)
	k.then(func() {
		reportsPhase := func(r target.Result) bool {
			return slices.ContainsFunc(r.Events, func(e target.Event) bool { return e.Phase != target.PhaseLog })
		}
		if !slices.ContainsFunc(k.results[first:save], reportsPhase) {
			return
		}
		for i, o := range objects {
			capture, apply := first+2*i, first+2*i+1
			if k.skips(capture, save, target.PhasePreSave, o.ID) {
				k.fail(finding.ApplyStepSkipped, "/capture", "have Capture run the same save step as a save", "Capture does not run the save step of %q, so its entry may be stale.", o.ID)
			}
			if k.skips(apply, load, target.PhasePostLoad, o.ID) {
				k.fail(finding.ApplyStepSkipped, "/apply", "have Apply run the same after-load step as a load", "Apply does not run the after-load step of %q, so what that rebuilds is stale.", o.ID)
			}
		}
	})
}

func (k *callCheck) disk() {
	id := k.snapshot.captured()[0].ID
	capture := k.add(target.Step{Op: target.OpCapture, Name: id, WatchDisk: true})
	apply := k.add(target.Step{Op: target.OpApply, Name: id, From: capture + 1, WatchDisk: true})
	// A file counts only if it is touched both times, since other programs write to the working folder too.
	again := k.add(k.steps[capture])
	k.add(k.steps[apply])
	k.then(func() {
		for i, call := range []string{"Capture", "Apply"} {
			if touched := k.results[capture+i].Touched; len(touched) > 0 && len(k.results[again+i].Touched) > 0 {
				k.fail(finding.ApplyDisk, "/"+strings.ToLower(call), "keep the entry in memory", "%s writes to the disk: %s.", call, touched[0])
			}
		}
	})
}

// log checks that a refusal is not logged each time. It asks nothing of the first, which an earlier game in this process may have logged.
func (k *callCheck) log() {
	entry := k.snapshot.entries[k.snapshot.captured()[0].ID]
	texts := []string{entry.Text + "]"}
	for _, a := range entry.Smuggling(k.Canary, entries.Habits{}) {
		if a.Path == "/type/unknown" && len(texts) == 1 {
			texts = append(texts, a.Text)
		}
	}
	isLoggedRefusal := func(step int) bool { return !k.succeeded(step) && logsAnything(k.results[step]) }
	for _, text := range texts {
		k.apply(entry.Object, text)
		second, third := k.apply(entry.Object, text), k.apply(entry.Object, text)
		k.then(func() {
			if isLoggedRefusal(second) && isLoggedRefusal(third) {
				k.fail(finding.ApplyLogFlood, "/apply", "remember which refusals have been logged", "Apply logs the same refusal on every try, so a sender can fill the log.")
			}
		})
	}
}

func (k *callCheck) busy() {
	id := k.snapshot.captured()[0].ID
	entry, saved := k.capture(id), k.do(target.OpSave)
	for _, call := range []target.Step{{Op: target.OpCapture, Name: id}, {Op: target.OpApply, Name: id, From: entry + 1}} {
		for _, running := range []target.Step{{Op: target.OpSave, Meanwhile: &call}, {Op: target.OpLoad, From: saved + 1, Meanwhile: &call}} {
			step := k.add(running)
			k.then(func() {
				if inner := k.results[step].Meanwhile; inner != nil && !inner.Refused {
					k.fail(finding.ApplyBusy, fmt.Sprintf("/%s/%s", call.Op, running.Op), "refuse both calls from the start of a save or a load to its end",
						"A call to %s %q goes ahead in the middle of a %s, when objects are half done.", call.Op, id, running.Op)
				}
			})
		}
	}
}

func (k *callCheck) withoutGUID() {
	for _, o := range k.snapshot.tried {
		_, gaveEntry := k.snapshot.entries[o.ID]
		needsGUID := o.GUID == "" && !o.Unsaved && !k.snapshot.savable(o)
		if needsGUID && !gaveEntry {
			step := k.apply(o.ID, `{"GUID":"","Data":{}}`)
			k.then(func() {
				if k.succeeded(step) {
					k.fail(finding.ApplyNotSavable, "/apply", "refuse an object without a GUID", "Apply takes an entry for %q, which has no GUID.", o.ID)
				}
			})
		}
	}
}

// registration checks that calls by GUID find just the objects that a load or an Apply has registered.
// It plays the moves after a load, since starting a new game may fairly count as one.
func (k *callCheck) registration() {
	objects := k.snapshot.withGUIDs()
	// The load goes before the moves, so that it registers nothing that they spawn.
	k.script, _ = k.game.newScript(k.snapshot.Case)
	load, loaded := k.reload(k.do(target.OpSave))
	for _, m := range k.snapshot.Moves {
		if m.Op != target.OpAct {
			return
		}
		k.move(m)
	}
	now := k.do(target.OpLook)
	// All are asked for before any is applied, as one entry may register several objects.
	captures, asked := make([]int, len(objects)), make([][]int, len(objects))
	for i, o := range objects {
		captures[i] = k.capture(o.ID)
		k.apply(o.ID, "]")
		asked[i] = k.byGUID(o, captures[i])
	}
	for i, o := range objects {
		entry, before := captures[i], asked[i]
		apply := k.applyCaptured(o.ID, entry)
		after := k.byGUID(o, entry)
		k.then(func() {
			const fix = "register an object's GUID when a load restores it or an Apply succeeds, and at no other time"
			then, wasLoaded := objectList(k.results[loaded].Objects).find(o.ID)
			wasRestored := wasLoaded && !then.Placed && !then.Unsaved
			switch {
			case !k.succeeded(load) || !k.succeeded(entry) || !objectList(k.results[now].Objects).has(o.ID):
			case !wasLoaded && slices.ContainsFunc(before, k.succeeded):
				k.fail(finding.ApplyRegistration, "/spawned", fix, "A call by GUID finds %q, which no load or Apply has registered.", o.ID)
			case k.succeeded(apply) && firstRefusal(k.results, after...) != nil:
				k.fail(finding.ApplyRegistration, "/applied", fix, "A call by GUID does not find %q after it has taken an entry.", o.ID)
			case k.succeeded(apply) && wasRestored && firstRefusal(k.results, before...) != nil:
				k.fail(finding.ApplyRegistration, "/loaded", fix, "A call by GUID does not find %q, which a load has restored.", o.ID)
			}
		})
	}
}

func (m snapshot) withGUIDs() objectList {
	return slices.DeleteFunc(m.captured(), func(o target.Object) bool { return !hasGUID(o) })
}

// byGUID adds each call by GUID that the game has, and returns their steps.
func (k *callCheck) byGUID(o target.Object, entry int) (steps []int) {
	for _, call := range []target.Step{{Op: target.OpCaptureByGUID, Name: o.GUID}, {Op: target.OpApplyByGUID, Name: o.GUID, From: entry + 1, Allowed: []string{"compatcheck-other", o.GUID}}} {
		if k.Can(call.Op) {
			steps = append(steps, k.add(call))
		}
	}
	return steps
}

func (k *callCheck) allowList() {
	objects := k.snapshot.withGUIDs()
	o, other := objects[0], objects[len(objects)-1]
	entry := k.capture(o.ID)
	k.applyCaptured(o.ID, entry)
	k.applyCaptured(other.ID, k.capture(other.ID))
	try := func(path, what, guid string, allowed []string) {
		step := k.add(target.Step{Op: target.OpApplyByGUID, Name: guid, From: entry + 1, Allowed: allowed})
		k.then(func() {
			if k.succeeded(step) {
				k.fail(finding.ApplyAllowList, path, "refuse unless the list holds exactly the GUID, and the entry has that GUID too",
					"ApplyByGUID takes an entry for %q %s, so a sender can replace any object.", o.GUID, what)
			}
		})
	}
	try("/allowed/other", "though the allow-list lacks it", o.GUID, []string{"compatcheck-other"})
	try("/allowed/nil", "with a nil allow-list", o.GUID, nil)
	try("/allowed/empty", "with an empty allow-list", o.GUID, []string{})
	try("/allowed/similar", "when the allow-list has only a part of it, or more", o.GUID, []string{o.GUID[:len(o.GUID)-1], o.GUID + "0"})
	if other.GUID != o.GUID && k.snapshot.entries[o.ID].HasEnvelope() {
		step := k.add(target.Step{Op: target.OpApplyByGUID, Name: other.GUID, From: entry + 1, Allowed: []string{other.GUID}})
		// If Apply takes it too, the fault is that GUIDs are not compared, which has a rule of its own.
		direct := k.applyCaptured(other.ID, entry)
		k.then(func() {
			if k.succeeded(step) && !k.succeeded(direct) {
				k.fail(finding.ApplyAllowList, "/allowed/entry", "find the object by the GUID that was checked, not by the entry's",
					"ApplyByGUID takes an entry for %q under the allowed GUID %q.", o.GUID, other.GUID)
			}
		})
	}
}

func (k *callCheck) modIDs() {
	const id, fix = "compatcheck", "fold a mod's id to one case, and refuse one that is already there"
	register := func(id string) int { return k.doTo(target.OpRegisterMod, id) }
	register(id) // refused only if the game keeps its mods from one new game to the next
	twice, otherCase := register(id), register("CompatCheck")
	k.then(func() {
		if k.succeeded(twice) {
			k.fail(finding.ApplyIDCase, "/mods", fix, "A mod can be registered twice, so one's saved data replaces the other's.")
		} else if k.succeeded(otherCase) {
			k.fail(finding.ApplyIDCase, "/mods", fix, "Two mods can have ids that differ only in case, so their saved data can collide.")
		}
	})
}

func (k *callCheck) itemIDs() {
	const most = 8
	for _, id := range k.Items[:min(len(k.Items), most)] {
		swapped := strings.Map(swapCase, id)
		if slices.Contains(k.Items, swapped) {
			continue
		}
		exact, other := k.doTo(target.OpFindItem, id), k.doTo(target.OpFindItem, swapped)
		k.then(func() {
			const fix = "compare item ids exactly"
			if !k.succeeded(exact) {
				k.fail(finding.ApplyIDCase, "/items", fix, "The item %q is not found by its own id.", id)
			} else if k.succeeded(other) {
				k.fail(finding.ApplyIDCase, "/items", fix, "The id %q finds the item %q, so two items whose ids differ only in case are taken for one.", swapped, id)
			}
		})
	}
}

func swapCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

func (k *callCheck) selfCheck() {
	before, check, after := k.do(target.OpLook), k.do(target.OpSelfCheck), k.do(target.OpLook)
	k.then(func() {
		if !k.succeeded(check) {
			k.fail(finding.ApplySelfCheck, "/self-check", "mend what it names", "The save system's own test fails%s", because(k.results[check].Reason))
		} else if m := k.game.mismatchOf(k.results[before], k.results[after]); m != nil {
			k.fail(finding.ApplySelfCheck, "/self-check", "run it on objects of its own", "The save system's own test changes the running game: %s becomes %s.", m.expected, m.actual)
		}
	})
}
