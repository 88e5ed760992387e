package oracles_test

import (
	"encoding/json"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

var (
	captures       = vaultIn(oracles.Capture, false)
	calls          = vaultIn(oracles.EntryCalls, false)
	damagedEntries = vaultIn(oracles.Apply, false)
	everyEntry     = vaultIn(oracles.Apply, true)
)

// Entries that the game captures.
var _ = register(
	captures.catches(finding.ApplyEntryForm, "/compact", after(target.OpCapture, func(_ *vault, r *target.Result) { r.Text = strings.ReplaceAll(r.Text, ",", ", ") })),
	captures.catches(finding.ApplyNotSavable, "/capture", after(target.OpCapture, func(_ *vault, r *target.Result) {
		if r.Refused {
			*r = target.Result{Text: `{"GUID":"","Data":{}}`}
		}
	})),
	captures.catches(finding.ApplyLost, "/entry", ignores[*vault](target.OpApply)),
	captures.catches(finding.ApplyRefused, "/entry", refuses[*vault](target.OpApply)),
)

// The calls, whatever the entry.
var _ = register(
	calls.catches(finding.ApplyRefused, "/capture", refuses[*vault](target.OpCapture)),
	calls.catches(finding.ApplyStepSkipped, "/capture", silences[*vault](target.OpCapture, target.PhasePreSave)),
	calls.catches(finding.ApplyStepSkipped, "/apply", silences[*vault](target.OpApply, target.PhasePostLoad)),
	calls.catches(finding.ApplyDisk, "/capture", after(target.OpCapture, func(_ *vault, r *target.Result) { r.Touched = []string{"entry.tmp"} })),
	calls.catches(finding.ApplyLogFlood, "/apply", before(target.OpApply, func(v *vault, _ *target.Step) { v.logged = false })),
	calls.catches(finding.ApplyBusy, "/capture/save", instead(target.OpSave, func(v *vault, s target.Step) target.Result {
		r := v.do(s)
		if s.Meanwhile != nil {
			r.Meanwhile = new(v.do(*s.Meanwhile))
		}
		return r
	})),
	calls.catches(finding.ApplyRegistration, "/spawned", after(target.OpAct, func(v *vault, _ *target.Result) { registerAll(v, true) })),
	calls.catches(finding.ApplyRegistration, "/loaded", after(target.OpLoad, func(v *vault, _ *target.Result) { registerAll(v, false) })),
	calls.catches(finding.ApplyRegistration, "/applied", after(target.OpApply, func(v *vault, _ *target.Result) { registerAll(v, false) })),
	calls.catches(finding.ApplyAllowList, "/allowed/nil", before(target.OpApplyByGUID, func(_ *vault, s *target.Step) {
		if s.Allowed == nil {
			s.Allowed = []string{s.Name}
		}
	})),
	calls.catches(finding.ApplyIDCase, "/mods", ignores[*vault](target.OpRegisterMod)),
	calls.catches(finding.ApplyIDCase, "/items", ignores[*vault](target.OpFindItem)),
	calls.catches(finding.ApplySelfCheck, "/self-check", refuses[*vault](target.OpSelfCheck)),
	calls.catches(finding.ApplySelfCheck, "/self-check", after(target.OpSelfCheck, func(v *vault, _ *target.Result) { v.chests["safe"].Data.Gold++ })),
)

// Hostile entries.
var _ = register(
	everyEntry.catches(finding.ApplyLimit, "/limit/length", mends(strings.TrimSpace)),
	everyEntry.catches(finding.ApplyMalformed, "/malformed/slash", mends(replacing("// note\n", ""))),
	everyEntry.catches(finding.ApplyRefused, "/string", mends(replacing("a/b // c", `"`))),
	damagedEntries.catches(finding.ApplyWrongGUID, "/guid", mends(replacing("guid-10", "guid-1"))),
	damagedEntries.catches(finding.ApplyWrongType, "/data", mends(replacing(`"Data":[]`, `"Data":{}`))),
	damagedEntries.catches(finding.ApplySmuggled, "/type/root", onEntryWith(`"$type":"Canary"`, func(_ *chest, r *target.Result) { r.Canaries++ })),

	damagedEntries.catches(finding.ApplyTouched, "/guid", onEntryWith("guid-10", func(c *chest, _ *target.Result) { c.Data.Gold = 0 })),
	damagedEntries.catches(finding.ApplyResidue, "/guid", onEntryWith("guid-10", func(c *chest, _ *target.Result) { c.isDented = true })),
	damagedEntries.catches(finding.ApplyHalfApplied, "/damage", before(target.OpApply, func(v *vault, s *target.Step) {
		if c := v.chests[s.Name]; strings.HasPrefix(s.Text, `{"GUID":"`+c.GUID+`","Data":{`) {
			_ = json.Unmarshal([]byte(s.Text), c) // straight into the live chest
		}
	})),
	damagedEntries.catches(finding.ApplyUnstable, "/damage", instead(target.OpCapture, func(v *vault, s target.Step) target.Result {
		if v.chests[s.Name].Data.Gold < 0 {
			return refusal
		}
		return v.do(s)
	})),

	damagedEntries.catches(finding.Apply.Rule(finding.Crash), "/data", onEntryWith(`"Data":null`, func(*chest, *target.Result) { panic(crash) })),
	damagedEntries.catches(finding.Apply.Rule(finding.Hang), "/data", onEntryWith(`"Data":null`, func(*chest, *target.Result) { panic(hang) })),
)

func registerAll(v *vault, isRegistered bool) {
	for _, c := range v.chests {
		c.isRegistered = isRegistered
	}
}

// mends has Apply change an entry's text before it checks it.
func mends(change func(string) string) mistake[*vault] {
	return before(target.OpApply, func(_ *vault, s *target.Step) { s.Text = change(s.Text) })
}

// onEntryWith has Apply go on to do something whenever its entry holds a text.
func onEntryWith(text string, do func(*chest, *target.Result)) mistake[*vault] {
	return instead(target.OpApply, func(v *vault, s target.Step) target.Result {
		r := v.do(s)
		if strings.Contains(s.Text, text) {
			do(v.chests[s.Name], &r)
		}
		return r
	})
}
