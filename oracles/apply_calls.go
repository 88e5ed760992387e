package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// EntryCalls checks how Capture and Apply behave, whatever the entry: their hooks, the disk,
// the log, calls during a save or a load, calls by GUID, ids, and the self-check.
func EntryCalls(ctx context.Context, g *Game, c Case) (Verdict, error) {
	m, err := g.survey(ctx, c)
	if err != nil {
		return entryVerdict(Verdict{}, err)
	}
	checks := []func(*callCheck){(*callCheck).modIDs, (*callCheck).itemIDs, (*callCheck).selfCheck}
	var v Verdict
	if len(m.captured()) > 0 {
		checks = append(checks, (*callCheck).hooks, (*callCheck).disk, (*callCheck).log, (*callCheck).busy,
			(*callCheck).withoutGUID, (*callCheck).registration, (*callCheck).allowList)
	} else {
		v = v.with(inPlay(c, finding.ApplyRefused, "/capture", "Capture gives nothing for any object, so Apply cannot be tested.",
			"have Capture take the IDs that Live.Objects gives, and give a GUID to each object that can be captured"))
	}
	for _, check := range checks {
		k := &callCheck{Abilities: g.Target.Abilities(), game: g, at: m}
		k.script, _ = g.played(c)
		check(k)
		if len(k.judges) == 0 {
			continue
		}
		k.results, err = g.playEntries(ctx, c, k.script)
		if err == nil {
			for _, judge := range k.judges {
				judge()
			}
		}
		if v, err = entryVerdict(v.with(k.failures...), err); err != nil {
			return v, err
		}
	}
	return v, nil
}

// A callCheck writes a script, and says as it goes what to make of the results.
type callCheck struct {
	*script
	target.Abilities
	game     *Game
	at       moment
	judges   []func()
	results  []target.Result
	failures []Failure
}

func (k *callCheck) then(judge func()) { k.judges = append(k.judges, judge) }

func (k *callCheck) fail(rule finding.Rule, path, fix, format string, args ...any) {
	f := inPlay(k.at.Case, rule, path, fmt.Sprintf(format, args...), fix)
	f.CauseName = string(rule)
	k.failures = append(k.failures, f)
}

func (k *callCheck) did(step int) bool { return !k.results[step].Refused }

func (k *callCheck) heard(step int, phase target.Phase, subject string) bool {
	return slices.Contains(k.results[step].Events, target.Event{phase, subject})
}

// hooks holds a game to what its own save and load report, if it reports anything of Capture or Apply.
func (k *callCheck) hooks() {
	if !k.Events {
		return
	}
	// Each goes twice, as a game may take a short cut the second time.
	first, objects := len(k.steps), slices.Repeat(k.at.captured(), 2)
	for _, o := range objects {
		k.applyCaptured(o.ID, k.capture(o.ID))
	}
	save := k.do(target.OpSave)
	load, _ := k.reload(save)
	k.then(func() {
		if !slices.ContainsFunc(k.results[first:save], func(r target.Result) bool {
			return slices.ContainsFunc(r.Events, func(e target.Event) bool { return e.Phase != target.PhaseLog })
		}) {
			return
		}
		for i, o := range objects {
			capture, apply := first+2*i, first+2*i+1
			if k.did(capture) && k.heard(save, target.PhasePreSave, o.ID) && !k.heard(capture, target.PhasePreSave, o.ID) {
				k.fail(finding.ApplyStepSkipped, "/capture", "have Capture run the same save step as a save", "Capture does not run the save step of %q, so its entry may be stale.", o.ID)
			}
			if k.did(apply) && k.heard(load, target.PhasePostLoad, o.ID) && !k.heard(apply, target.PhasePostLoad, o.ID) {
				k.fail(finding.ApplyStepSkipped, "/apply", "have Apply run the same after-load step as a load", "Apply does not run the after-load step of %q, so what that rebuilds is stale.", o.ID)
			}
		}
	})
}

func (k *callCheck) disk() {
	id := k.at.captured()[0].ID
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

// log asks nothing of the first refusal, which an earlier game in this process may have logged.
func (k *callCheck) log() {
	if !k.Events {
		return
	}
	entry := k.at.entries[k.at.captured()[0].ID]
	texts := []string{entry.Text + "]"}
	for _, a := range entry.Smuggling(k.Canary, entries.Habits{}) {
		if a.Path == "/type/unknown" && len(texts) == 1 {
			texts = append(texts, a.Text)
		}
	}
	for _, text := range texts {
		bad := target.Step{Op: target.OpApply, Name: entry.Object, Text: text}
		k.add(bad)
		repeats := []int{k.add(bad), k.add(bad)}
		k.then(func() {
			if !slices.ContainsFunc(repeats, func(step int) bool {
				return k.did(step) || !slices.ContainsFunc(k.results[step].Events, func(e target.Event) bool { return e.Phase == target.PhaseLog })
			}) {
				k.fail(finding.ApplyLogFlood, "/apply", "remember which refusals have been logged", "Apply logs the same refusal on every try, so a sender can fill the log.")
			}
		})
	}
}

func (k *callCheck) busy() {
	if !k.Events {
		return
	}
	id := k.at.captured()[0].ID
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
	if !k.at.entries[k.at.captured()[0].ID].HasEnvelope() {
		return
	}
	for _, o := range k.at.tried {
		if _, gave := k.at.entries[o.ID]; o.GUID == "" && !gave && !k.at.savable(o) && !o.Unsaved {
			step := k.add(target.Step{Op: target.OpApply, Name: o.ID, Text: `{"GUID":"","Data":{}}`})
			k.then(func() {
				if k.did(step) {
					k.fail(finding.ApplyNotSavable, "/apply", "refuse an object without a GUID", "Apply takes an entry for %q, which has no GUID.", o.ID)
				}
			})
		}
	}
}
