package oracles

import (
	"slices"
	"strings"
	"unicode"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// registration looks at what each action spawns after a load. A new game is no
// test, since starting one may fairly count as a load.
func (k *callCheck) registration() {
	if !k.Can(target.OpCaptureByGUID) && !k.Can(target.OpApplyByGUID) {
		return
	}
	// Objects that the case's moves have spawned are known by now, so the load goes before those moves.
	objects := slices.DeleteFunc(k.at.captured(), func(o target.Object) bool { return o.GUID == "" })
	k.script, _ = k.game.opening(k.at.Case)
	_, loaded := k.reload(k.do(target.OpSave))
	for _, m := range k.at.Moves {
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
		k.add(target.Step{Op: target.OpApply, Name: o.ID, Text: "]"})
		asked[i] = k.byGUID(o, captures[i])
	}
	for i, o := range objects {
		entry, before := captures[i], asked[i]
		apply := k.applyCaptured(o.ID, entry)
		after := k.byGUID(o, entry)
		k.then(func() {
			const fix = "register an object's GUID when a load restores it or an Apply succeeds, and at no other time"
			then, wasLoaded := census(k.results[loaded].Objects).find(o.ID)
			switch refused := func(step int) bool { return !k.did(step) }; {
			case !k.did(loaded-1) || !k.did(entry) || !census(k.results[now].Objects).has(o.ID):
			case !wasLoaded && slices.ContainsFunc(before, k.did):
				k.fail(finding.ApplyRegistration, "/spawned", fix, "A call by GUID finds %q, which no load or Apply has registered.", o.ID)
			case k.did(apply) && slices.ContainsFunc(after, refused):
				k.fail(finding.ApplyRegistration, "/applied", fix, "A call by GUID does not find %q after it has taken an entry.", o.ID)
			case k.did(apply) && wasLoaded && !then.Placed && !then.Unsaved && slices.ContainsFunc(before, refused):
				k.fail(finding.ApplyRegistration, "/loaded", fix, "A call by GUID does not find %q, which a load has restored.", o.ID)
			}
		})
	}
}

func (k *callCheck) byGUID(o target.Object, entry int) (steps []int) {
	for _, call := range []target.Step{{Op: target.OpCaptureByGUID, Name: o.GUID}, {Op: target.OpApplyByGUID, Name: o.GUID, From: entry + 1, Allowed: []string{"compatcheck-other", o.GUID}}} {
		if k.Can(call.Op) {
			steps = append(steps, k.add(call))
		}
	}
	return steps
}

func (k *callCheck) allowList() {
	objects := slices.DeleteFunc(k.at.captured(), func(o target.Object) bool { return o.GUID == "" })
	if !k.Can(target.OpApplyByGUID) || len(objects) == 0 {
		return
	}
	o, other := objects[0], objects[len(objects)-1]
	entry := k.capture(o.ID)
	k.applyCaptured(o.ID, entry)
	k.applyCaptured(other.ID, k.capture(other.ID))
	try := func(path, what, guid string, allowed []string) {
		step := k.add(target.Step{Op: target.OpApplyByGUID, Name: guid, From: entry + 1, Allowed: allowed})
		k.then(func() {
			if k.did(step) {
				k.fail(finding.ApplyAllowList, path, "refuse unless the list holds exactly the GUID, and the entry has that GUID too",
					"ApplyByGUID takes an entry for %q %s, so a sender can replace any object.", o.GUID, what)
			}
		})
	}
	try("/allowed/other", "though the allow-list lacks it", o.GUID, []string{"compatcheck-other"})
	try("/allowed/nil", "with a nil allow-list", o.GUID, nil)
	try("/allowed/empty", "with an empty allow-list", o.GUID, []string{})
	try("/allowed/similar", "when the allow-list has only a part of it, or more", o.GUID, []string{o.GUID[:len(o.GUID)-1], o.GUID + "0"})
	if other.GUID != o.GUID && k.at.entries[o.ID].HasEnvelope() {
		step := k.add(target.Step{Op: target.OpApplyByGUID, Name: other.GUID, From: entry + 1, Allowed: []string{other.GUID}})
		// If Apply takes it too, the fault is that GUIDs are not compared, which has a rule of its own.
		direct := k.applyCaptured(other.ID, entry)
		k.then(func() {
			if k.did(step) && !k.did(direct) {
				k.fail(finding.ApplyAllowList, "/allowed/entry", "find the object by the GUID that was checked, not by the entry's",
					"ApplyByGUID takes an entry for %q under the allowed GUID %q.", o.GUID, other.GUID)
			}
		})
	}
}

func (k *callCheck) modIDs() {
	if !k.Can(target.OpRegisterMod) {
		return
	}
	const id, fix = "compatcheck", "fold a mod's id to one case, and refuse one that is already there"
	register := func(id string) int { return k.add(target.Step{Op: target.OpRegisterMod, Name: id}) }
	register(id) // refused only if the game keeps its mods from one new game to the next
	twice, otherCase := register(id), register("CompatCheck")
	k.then(func() {
		if k.did(twice) {
			k.fail(finding.ApplyIDCase, "/mods", fix, "A mod can be registered twice, so one's saved data replaces the other's.")
		} else if k.did(otherCase) {
			k.fail(finding.ApplyIDCase, "/mods", fix, "Two mods can have ids that differ only in case, so their saved data can collide.")
		}
	})
}

func (k *callCheck) itemIDs() {
	const most = 8
	for _, id := range k.Items[:min(len(k.Items), most)] {
		swapped := strings.Map(swapCase, id)
		if !k.Can(target.OpFindItem) || slices.Contains(k.Items, swapped) {
			continue
		}
		exact, other := k.add(target.Step{Op: target.OpFindItem, Name: id}), k.add(target.Step{Op: target.OpFindItem, Name: swapped})
		k.then(func() {
			const fix = "compare item ids exactly"
			if !k.did(exact) {
				k.fail(finding.ApplyIDCase, "/items", fix, "The item %q is not found by its own id.", id)
			} else if k.did(other) {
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
	if !k.Can(target.OpSelfCheck) {
		return
	}
	before, check, after := k.do(target.OpLook), k.do(target.OpSelfCheck), k.do(target.OpLook)
	k.then(func() {
		if !k.did(check) {
			k.fail(finding.ApplySelfCheck, "/self-check", "mend what it names", "The save system's own test fails%s", because(k.results[check].Reason))
		} else if m := k.game.mismatchOf(k.results[before], k.results[after]); m != nil {
			k.fail(finding.ApplySelfCheck, "/self-check", "run it on objects of its own", "The save system's own test changes the running game: %s becomes %s.", m.expected, m.actual)
		}
	})
}
