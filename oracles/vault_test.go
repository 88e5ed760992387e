package oracles_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

const entryLengthLimit, entryDepthLimit = 500, 8

// A vault is a game of chests that can be captured and applied one by one.
type vault struct {
	chests map[string]*chest // by ID
	mods   []string
	logged bool
}

type chest struct {
	// GUID is empty for a chest that cannot be captured.
	GUID string
	Data *treasure
	// isRegistered means that a load or an Apply has made it known by its GUID. isDented is not saved.
	isRegistered, isDented bool
}

type treasure struct{ Gold, Gems int }

func vaultGame(mistakes ...mistake[*vault]) *oracles.Game {
	abilities := target.Abilities{
		Objects: true, Events: true, Actions: []string{"loot", "drop"}, Items: []string{"Sword"}, Canary: []string{"Canary"},
		EntryLength: entryLengthLimit, EntryDepth: entryDepthLimit,
		Ops: []target.Op{
			target.OpCapture, target.OpApply, target.OpCaptureByGUID, target.OpApplyByGUID, target.OpRegisterMod, target.OpFindItem, target.OpSelfCheck,
		},
	}
	return described(scripted(func() *vault { return &vault{} }, abilities, mistakes))
}

func vaultIn(oracle oracles.Oracle, thorough bool) scenario[*vault] {
	return scenario[*vault]{vaultGame, oracle, oracles.Case{Version: "1", Moves: []oracles.Move{act("loot", 30), act("drop", 4)}, Thorough: thorough}}
}

func (v *vault) do(s target.Step) (r target.Result) {
	switch s.Op {
	case target.OpStart:
		*v = vault{chests: map[string]*chest{"safe": {GUID: "guid-1", Data: &treasure{1, 2}}, "crate": {Data: &treasure{}}}}
	case target.OpLook:
		return v.look()
	case target.OpAct:
		if s.Name == "loot" {
			v.chests["safe"].Data.Gold += s.Amount
		} else {
			v.chests["purse"] = &chest{GUID: "guid-2", Data: &treasure{Gold: s.Amount}}
		}
	case target.OpSave, target.OpLoad:
		return v.saveOrLoad(s)
	case target.OpCapture:
		return v.capture(s.Name)
	case target.OpApply:
		return v.apply(s.Name, s.Text)
	case target.OpCaptureByGUID:
		return v.capture(v.registered(s.Name))
	case target.OpApplyByGUID:
		if !slices.Contains(s.Allowed, s.Name) {
			return refusal
		}
		return v.apply(v.registered(s.Name), s.Text)
	case target.OpRegisterMod:
		r.Refused = slices.Contains(v.mods, strings.ToLower(s.Name))
		v.mods = append(v.mods, strings.ToLower(s.Name))
	case target.OpFindItem:
		r.Refused = s.Name != "Sword"
	}
	return r
}

func (v *vault) look() (r target.Result) {
	for _, id := range slices.Sorted(maps.Keys(v.chests)) {
		c := v.chests[id]
		state := schema.Object().With("Gold", schema.Int(int64(c.Data.Gold))).With("Gems", schema.Int(int64(c.Data.Gems)))
		r.Objects = append(r.Objects, target.Object{ID: id, GUID: c.GUID, State: state, Transient: schema.Bool(c.isDented)})
	}
	return r
}

func (v *vault) saveOrLoad(s target.Step) (r target.Result) {
	if s.Meanwhile != nil {
		r.Meanwhile = new(refusal)
	}
	if s.Op == target.OpSave {
		r.Saved, r.Events = formats.SingleFile(must(json.Marshal(v.chests))), events("safe", target.PhasePreSave)
		return r
	}
	var chests map[string]*chest
	if json.Unmarshal(s.Save.Data(), &chests) != nil {
		return refusal
	}
	for _, c := range chests {
		c.isRegistered = true
	}
	v.chests, r.Events = chests, events("safe", target.PhasePostLoad)
	return r
}

// registered returns the ID that a GUID is known to stand for, or "".
func (v *vault) registered(guid string) string {
	for id, c := range v.chests {
		if c.isRegistered && c.GUID == guid {
			return id
		}
	}
	return ""
}

func (v *vault) capture(id string) target.Result {
	c := v.chests[id]
	if c == nil || c.GUID == "" {
		return refusal
	}
	return target.Result{Text: string(must(json.Marshal(c))), Events: events(id, target.PhasePreSave)}
}

func (v *vault) apply(id, text string) target.Result {
	c := v.chests[id]
	entry, isValid := readEntry(text)
	if !isValid || c == nil || c.GUID == "" || entry.GUID != c.GUID {
		r := refusal
		if !v.logged {
			v.logged, r.Events = true, events("an entry was refused", target.PhaseLog)
		}
		return r
	}
	c.Data, c.isRegistered = entry.Data, true
	return target.Result{Events: events(id, target.PhasePostLoad)}
}

func readEntry(text string) (entry chest, isValid bool) {
	const mostBytesInAUnit = 3
	isTooLong := len(text) > mostBytesInAUnit*entryLengthLimit || len(utf16.Encode([]rune(text))) > entryLengthLimit
	if isTooLong || depthOf([]byte(text)) > entryDepthLimit {
		return entry, false
	}
	err := json.Unmarshal([]byte(text), &entry)
	return entry, err == nil && entry.Data != nil
}
