package conformance

import (
	"errors"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

const running = "start load save "

var checks = []check{
	{"every verb is known", "", knownVerbs},
	{"saves come back byte for byte", "", resaves},
	{"refusals, backups and crashes are told apart", "", endings},
	{"a canary is counted", "", canary},
	{"resave", "resave", resaves},
	{"write", "write", writes},
	{"decode and encode", "decode encode", converts},
	{"a new game, load and save", running, loadsAndSaves},
	{"look", running + "look", looks},
	{"events, losses and the validator", running + "look validator capture", reportsOfALoad},
	{"act", running + "look act", acts},
	{"mark and save-changes", running + "look mark save-changes", savesChanges},
	{"begin-save and finish-save", running + "begin-save finish-save", savesInTheBackground},
	{"prescan", running + "prescan", prescans},
	{"mods and items", running + "look disable-mod register-mod find-item", mods},
	{"capture and apply", running + "capture apply self-check", applies},
	{"capture and apply by GUID", running + "look capture-by-guid apply-by-guid", appliesByGUID},
	{"coverage points", "coverage", points},
	{"coverage lines", "coverage", lines},
}

func knownVerbs(e *echo) {
	for _, doubt := range e.game.Doubts() {
		e.failf("%s", doubt)
	}
}

func awkwardSaves() []formats.Save {
	return []formats.Save{
		file(""),
		file("{}\r\n\x00\x1a\xff"),
		file(strings.Repeat("@ large\n", 300_000)),
		formats.Folder(formats.File{Name: "a/b c.json", Data: []byte("1")}, formats.File{Name: "d", Data: []byte("2")}),
	}
}

func resaves(e *echo) {
	for _, save := range awkwardSaves() {
		e.expect("the save that was written", save, e.run(target.Request{Save: save}).Saved)
	}
}

func endings(e *echo) {
	for _, want := range []struct {
		save, reason string
		status       target.Status
	}{{"refuse", "no", target.Refused}, {"recover", "backup", target.Recovered}, {"crash", "boom", target.Crashed}, {"fine", "", target.Loaded}} {
		outcome := e.resave(want.save)
		e.expect("the save "+want.save, want.status, outcome.Status)
		e.expect("whether the save "+want.save+" ends the process", false, outcome.CostsRestart)
		if !strings.Contains(outcome.Reason, want.reason) {
			e.failf("the reason for the save %s: expected %q in %q", want.save, want.reason, outcome.Reason)
		}
	}
}

func canary(e *echo) {
	built := min(1, len(e.game.Abilities().Canary))
	e.expect("the canaries built by the save bait", built, e.resave("bait").Canaries)
	e.expect("the canaries built by the next save", 0, e.resave("fine").Canaries)
}

func writes(e *echo) {
	e.expect("the save of the state 7", file("7"), e.run(target.Request{State: schema.Int(7)}).Saved)
}

func converts(e *echo) {
	decoded, errDecode := e.game.ToJSON(e.ctx, []byte("é"))
	encoded, errEncode := e.game.FromJSON(e.ctx, decoded)
	if err := errors.Join(errDecode, errEncode); err != nil {
		e.failf("%v", err)
	}
	e.expect("é, decoded and then encoded", "edé", string(encoded))
}

func loadsAndSaves(e *echo) {
	e.expect("a new game's save", file("new"), e.last(step{Op: target.OpSave}).Saved)
	for _, save := range awkwardSaves() {
		e.expect("the save after a load", save, e.last(step{Op: target.OpLoad, Save: save}, step{Op: target.OpSave}).Saved)
	}
	e.refuses(step{Op: target.OpLoad, Save: file("x")}, step{Op: target.OpLoad, Save: file("refuse")})
}

// refuses expects the game to take the first step, and not the second.
func (e *echo) refuses(taken, refused step) {
	e.expect("whether the right "+string(taken.Op)+" is refused", false, e.last(taken).Refused)
	e.expect("whether the wrong "+string(refused.Op)+" is refused", true, e.last(refused).Refused)
}

// notes expects the game's state to show the step's arguments.
func (e *echo) notes(want string, s step) {
	e.expect("last, after "+string(s.Op), want, e.last(s, step{Op: target.OpLook}).State.Get("last").Text())
}

func looks(e *echo) {
	seen := e.last(step{Op: target.OpLook})
	small, _ := seen.State.Get("small").Float()
	e.expect("small, in the state", 1.25e-9, small)
	if !e.game.Abilities().Objects {
		return
	}
	var objects []string
	for _, o := range seen.Objects {
		objects = append(objects, strings.Join([]string{o.ID, o.Owner, o.GUID, o.Mod, string(o.Detection), o.State.Brief(), o.Transient.Brief()}, " "))
		e.expect("placed and unsaved", true, o.Placed && o.Unsaved)
		e.expect("the revision is 3", true, o.Revision != nil && *o.Revision == 3)
	}
	e.expect("the objects", []string{"a o g m manual 1 2"}, objects)
}

func reportsOfALoad(e *echo) {
	a := e.game.Abilities()
	e.expect("whether the hello reports objects, events, restored and losses", true, a.Objects && a.Events && a.RestoreEvent && a.Losses)
	loaded := e.last(
		step{Op: target.OpValidator, Name: target.ValidatorCancels},
		step{Op: target.OpLoad, Save: file("x"), Meanwhile: &step{Op: target.OpCapture, Name: "a"}},
	)
	e.expect("the events", []target.Event{{Phase: target.PhaseRestore, Subject: "a"}}, loaded.Events)
	e.expect("what the validator saw", []target.Validation{{Description: "d\n\"", Counts: map[string]int{"/doors": 2}}}, loaded.Validations)
	e.expect("the losses", []string{"hat"}, loaded.Losses)
	e.expect("the restore events", 1, len(loaded.Restored))
	e.expect("a capture during the load", &target.Result{Text: "entry"}, loaded.Meanwhile)
	unwatched := e.last(step{Op: target.OpValidator, Name: target.ValidatorNone}, step{Op: target.OpLoad, Save: file("x")})
	e.expect("the calls of no validator", 0, len(unwatched.Validations))
}

func acts(e *echo) {
	e.expect("the actions", []string{"add"}, e.game.Abilities().Actions)
	e.notes("add 2 3", step{Op: target.OpAct, Name: "add", Which: 2, Amount: 3})
}

func savesChanges(e *echo) {
	e.notes("mark a", step{Op: target.OpMark, Name: "a"})
	e.expect("the save of the changes", file("changes"), e.last(step{Op: target.OpSaveChanges}).Saved)
}

func savesInTheBackground(e *echo) {
	e.expect("the finished save", file("background"), e.last(step{Op: target.OpBeginSave}, step{Op: target.OpFinishSave}).Saved)
}

func prescans(e *echo) {
	e.refuses(step{Op: target.OpPrescan, Save: file("x")}, step{Op: target.OpPrescan, Save: file("refuse")})
}

func mods(e *echo) {
	e.expect("the items", []string{"axe"}, e.game.Abilities().Items)
	e.notes("disable m", step{Op: target.OpDisableMod, Name: "m"})
	e.notes("register m", step{Op: target.OpRegisterMod, Name: "m"})
	e.refuses(step{Op: target.OpFindItem, Name: "axe"}, step{Op: target.OpFindItem, Name: "Axe"})
}

func applies(e *echo) {
	a := e.game.Abilities()
	e.expect("entry-length and entry-depth", []int{100, 5}, []int{a.EntryLength, a.EntryDepth})
	e.expect("the entry", "entry", e.last(step{Op: target.OpCapture, Name: "a"}).Text)
	e.refuses(step{Op: target.OpCapture, Name: "a"}, step{Op: target.OpCapture, Name: "b"})
	e.refuses(step{Op: target.OpApply, Name: "a", Text: "é"}, step{Op: target.OpApply, Name: "a"})
	e.expect("whether the self-check fails", true, e.last(step{Op: target.OpSelfCheck}).Refused)
}

func appliesByGUID(e *echo) {
	e.refuses(step{Op: target.OpCaptureByGUID, Name: "a"}, step{Op: target.OpCaptureByGUID, Name: "b"})
	e.notes("no list", step{Op: target.OpApplyByGUID, Name: "g"})
	e.notes("list 0", step{Op: target.OpApplyByGUID, Name: "g", Allowed: []string{}})
	e.notes("list 2", step{Op: target.OpApplyByGUID, Name: "g", Allowed: []string{"g", "h"}})
}

func points(e *echo) {
	of := func(save string, fresh bool) []uint64 {
		all := e.run(target.Request{Save: file(save), Cover: true, Fresh: fresh}).Points
		return slices.Compact(slices.Sorted(slices.Values(all)))
	}
	of("fine", false) // what runs only once is over
	fine, recovered := of("fine", false), of("recover", false)
	e.expect("whether a load has points", true, len(fine) > 0)
	e.expect("whether another branch has a new point", true, hasMore(recovered, fine))
	e.expect("whether the same load has the same points again", true, slices.Equal(fine, of("fine", false)))
	e.expect("whether another process has those points too", false, hasMore(fine, of("fine", true)))
}

func hasMore[T comparable](some, than []T) bool {
	return slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(than, item) })
}
