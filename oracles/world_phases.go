package oracles

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

func reported(events []target.Event, phase target.Phase, subject string) bool {
	return slices.Contains(events, target.Event{Phase: phase, Subject: subject})
}

func reportsAny(events []target.Event, phases ...target.Phase) bool {
	return slices.ContainsFunc(events, func(e target.Event) bool { return slices.Contains(phases, e.Phase) })
}

// phases judges what the game reported of its save and its load.
func (w worldRun) phases() (failures []Failure) {
	failures = w.loadOrder()
	isNewGame := len(w.c.Moves) == 0 && w.c.Save == nil && !w.c.Value.Exists()
	for _, o := range w.after {
		restored := reported(w.loading.Events, target.PhaseRestore, o.ID)
		if restored && isNewGame && o.Placed {
			failures = append(failures, w.failure(finding.WorldUntouchedSaved, o,
				fmt.Sprintf("A new game's save holds %q, which is as the base map has it. Saves grow with the map, and a patch to the map never reaches them.", o.ID),
				"save a placed object only where it differs from the base map"))
		}
		if restored {
			failures = append(failures, w.hooks(o, "save", w.saving.Events, target.PhasePreSave, target.PhaseWalk, target.PhasePostSave)...)
			failures = append(failures, w.hooks(o, "load", w.loading.Events, target.PhasePreLoad, target.PhaseRestore, target.PhasePostLoad)...)
		}
		if (restored || o.Placed) && o.Owner == "" {
			failures = append(failures, w.beginsPlayOnce(o)...)
		}
	}
	return failures
}

var loadPhases = []target.Phase{target.PhaseBaseMap, target.PhaseSpawn, target.PhaseRestore, target.PhaseBeginPlay}

func eventInWords(e target.Event) string {
	if e.Subject == "" {
		return string(e.Phase)
	}
	return fmt.Sprintf("%s of %q", e.Phase, e.Subject)
}

func (w worldRun) loadOrder() []Failure {
	latest := target.Event{Phase: target.PhaseBaseMap}
	for _, e := range w.loading.Events {
		rank := slices.Index(loadPhases, e.Phase)
		// An object that begins play may spawn others, which are no part of the save.
		if rank < 0 || (e.Phase == target.PhaseSpawn && !reported(w.loading.Events, target.PhaseRestore, e.Subject)) {
			continue
		}
		if rank < slices.Index(loadPhases, latest.Phase) {
			return w.outOfOrder(latest, e)
		}
		latest = e
	}
	for i, e := range w.loading.Events {
		if e.Phase == target.PhasePostLoad && reported(w.loading.Events[:i], target.PhaseBeginPlay, e.Subject) {
			return w.outOfOrder(target.Event{Phase: target.PhaseBeginPlay, Subject: e.Subject}, e)
		}
	}
	return nil
}

func (w worldRun) outOfOrder(first, second target.Event) []Failure {
	return []Failure{ruleFailure(w.c, finding.WorldLoadOrder, "/phases/"+string(first.Phase),
		fmt.Sprintf("In a load, %s comes before %s, so it meets a world that is not whole yet.", eventInWords(first), eventInWords(second)),
		"finish each phase for all objects before the next: base map, spawn, restore values and links, begin play")}
}

// hooks checks that one hook comes before the work and one after it, in a game that reports either.
func (w worldRun) hooks(o target.Object, of string, events []target.Event, pre, work, post target.Phase) []Failure {
	if !reportsAny(events, pre, post) {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(events), func(e target.Event) bool {
		return e.Subject != o.ID || (e.Phase != pre && e.Phase != work && e.Phase != post)
	})
	hook, when := pre, "before"
	if len(own) > 0 && own[0].Phase == pre {
		hook, when = post, "after"
		if own[len(own)-1].Phase == post {
			return nil
		}
	}
	f := w.failure(finding.WorldHooks, o, fmt.Sprintf("The %s hook of %q does not run %s its %s.", hook, o.ID, when, of),
		"call both hooks of every saved object and component, one on each side of the work")
	f.Path = "/phases/" + string(hook)
	return []Failure{f}
}

func (w worldRun) beginsPlayOnce(o target.Object) []Failure {
	times := 0
	for _, e := range w.loading.Events {
		if e.Phase == target.PhaseBeginPlay && e.Subject == o.ID {
			times++
		}
	}
	if times == 1 || !reportsAny(w.loading.Events, target.PhaseBeginPlay) {
		return nil
	}
	f := w.failure(finding.WorldLoadOrder, o, fmt.Sprintf("In a load, %q begins play %d times.", o.ID, times), "begin play once for every object, when all is restored")
	f.Path = "/phases/" + string(target.PhaseBeginPlay)
	return []Failure{f}
}
