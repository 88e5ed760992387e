package oracles_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// Version 2 of the hero's game renames hp, and adds mana, a count of the quests and a door.
const (
	heroV1 = `
root:
  fields:
    version: {type: int32, const: 1}
    hp: int32
    doors: {slots: {fields: {lock: {type: int32, default: 7}}}, names: [onDisk, cellar]}
    quests: map<string,int32>
`
	heroV2 = `
root:
  fields:
    version: {type: int32, const: 2}
    health: {type: int32, was: hp}
    mana: {type: int32, default: 10}
    doors: {slots: {fields: {lock: {type: int32, default: 7}}}, names: [onDisk, cellar, attic]}
    quests: map<string,int32>
    questCount: {type: int32, is: len(self.quests)}
`
	heroSizeLimit, heroDepthLimit = 400, 6
)

var (
	oldHero     = value(`{version: 1, hp: 40, doors: [{lock: 11}, {lock: 12}], quests: {cave: 3, tower: 4}}`)
	todaysHero  = value(`{version: 2, health: 40, mana: 5, doors: [{lock: 11}, {lock: 12}, {lock: 13}], quests: {cave: 3, tower: 4}, questCount: 2}`)
	anotherHero = value(`{version: 2, health: 9, mana: 6, doors: [{lock: 21}, {lock: 22}, {lock: 23}], quests: {swamp: 5}, questCount: 1}`)
	newHero     = value(`{version: 2, health: 100, mana: 10, doors: [{lock: 7}, {lock: 7}, {lock: 7}], quests: {}, questCount: 0}`)
	heroHistory = historyOf(heroV1, heroV2)
)

// A hero is a game whose state is one value. It has a validator, a prescan, a background save and a slot on disk.
type hero struct {
	state      schema.Value
	oldest     int64
	validator  string
	background formats.Save
	disk       []byte
}

func heroGame(mistakes ...mistake[*hero]) *oracles.Game {
	abilities := target.Abilities{Actions: []string{"hurt"}, RestoreEvent: true, Ops: []target.Op{
		target.OpPrescan, target.OpValidator, target.OpBeginSave, target.OpFinishSave, target.OpSaveToDisk, target.OpLoadFromDisk,
	}}
	g := described(scripted(func() *hero { return &hero{} }, abilities, mistakes), heroV1, heroV2)
	g.Stamps, g.MaxSize, g.MaxDepth = []string{"/version"}, heroSizeLimit, heroDepthLimit
	return g
}

func heroIn(oracle oracles.Oracle, c oracles.Case) scenario[*hero] {
	return scenario[*hero]{heroGame, oracle, c}
}

func (h *hero) do(s target.Step) target.Result {
	switch s.Op {
	case target.OpStart:
		*h = hero{state: newHero, validator: target.ValidatorAccepts, disk: h.disk}
	case target.OpLook:
		return target.Result{State: h.state}
	case target.OpAct:
		h.add("/health", -s.Amount)
	case target.OpValidator:
		h.validator = s.Name
	case target.OpPrescan:
		_, r := h.read(s.Save)
		return r
	case target.OpLoad:
		return h.load(s.Save)
	case target.OpSave:
		return target.Result{Saved: h.save()}
	case target.OpBeginSave:
		h.background = h.save()
	case target.OpFinishSave:
		return target.Result{Saved: h.background}
	case target.OpSaveToDisk:
		data := h.save().Data()
		if s.Amount > 0 && len(data) > s.Amount {
			return refusal
		}
		h.disk = data
		return target.Result{Text: strconv.Itoa(len(data))}
	case target.OpLoadFromDisk:
		return h.load(formats.SingleFile(h.disk))
	}
	return target.Result{}
}

func (h *hero) set(pointer string, n int) { h.state = h.state.WithAt(pointer, schema.Int(int64(n))) }

func (h *hero) add(pointer string, amount int) {
	n, _ := h.state.At(pointer).Int()
	h.set(pointer, int(n)+amount)
}

func (h *hero) save() formats.Save { return file(h.state.String()) }

func (h *hero) load(save formats.Save) target.Result {
	state, r := h.read(save)
	if !r.Refused {
		h.state, r.Restored = state, []schema.Value{state}
	}
	return r
}

// read checks and upgrades a save, and leaves the game as it is.
func (h *hero) read(save formats.Save) (state schema.Value, r target.Result) {
	data := save.Data()
	if len(data) > heroSizeLimit || depthOf(data) > heroDepthLimit || !json.Valid(data) {
		return state, refusal
	}
	state = value(string(data))
	version, _ := state.Get("version").Int()
	doors := state.Get("doors").Items()
	if version < h.oldest || version > 2 || len(doors) > int(version)+1 {
		return state, refusal
	}
	if version == 1 {
		state = state.With("version", schema.Int(2)).With("mana", schema.Int(10))
		state = state.With("health", state.Get("hp")).With("hp", schema.Value{})
	}
	if allDoors := newHero.Get("doors").Items(); len(doors) < len(allDoors) {
		r.Refused = h.validator != target.ValidatorAccepts
		if h.validator != target.ValidatorNone {
			r.Validations = []target.Validation{{Counts: map[string]int{"/doors": len(doors)}, Cancel: true}}
		}
		state = state.With("doors", schema.List(slices.Concat(doors, allDoors[len(doors):])...))
	}
	state = state.With("questCount", schema.Int(int64(len(state.Get("quests").Members()))))
	if heroHistory[1].Schema.Validate(state) != nil {
		return state, refusal
	}
	return state, r
}

// loadsAs has every load leave a number at a pointer.
func loadsAs(pointer string, n int) mistake[*hero] {
	return after(target.OpLoad, func(h *hero, _ *target.Result) { h.set(pointer, n) })
}

// rewrites has the loader change a save's text before it checks it.
func rewrites(change func(string) string) mistake[*hero] {
	return before(target.OpLoad, func(_ *hero, s *target.Step) { s.Save = file(change(string(s.Save.Data()))) })
}

func replacing(old, successor string) func(string) string {
	return func(text string) string { return strings.Replace(text, old, successor, 1) }
}

// onRefusal has the game go on to do something whenever it refuses a save.
func onRefusal(do func(*hero, *target.Result)) mistake[*hero] {
	return after(target.OpLoad, func(h *hero, r *target.Result) {
		if r.Refused {
			do(h, r)
		}
	})
}
