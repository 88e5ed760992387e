package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
)

// An operation is how a Go game does a step. An error from do is the game's refusal.
type operation struct {
	offered func(Live) bool
	do      func(*player, target.Step, *target.Result) error
}

func always(Live) bool { return true }

func onDisk(l Live) bool { return l.SaveTo != nil && l.LoadFrom != nil }

// certain is for a step that the game has no way to refuse.
func certain(do func(*player, target.Step)) func(*player, target.Step, *target.Result) error {
	return func(p *player, s target.Step, _ *target.Result) error {
		do(p, s)
		return nil
	}
}

func keepText(text string, r *target.Result) error {
	r.Text = text
	return unless(text != "")
}

var operations map[target.Op]operation

// The table is filled in here since starting a game leads back to it.
func init() {
	operations = map[target.Op]operation{
		target.OpStart: {always, certain(func(p *player, _ target.Step) { p.start() })},
		target.OpLook:  {always, (*player).look},
		target.OpLoad:  {always, (*player).load},
		target.OpSave:  {always, func(p *player, _ target.Step, r *target.Result) error { return keepSave(p.live.Save, r) }},

		target.OpAct: {
			func(l Live) bool { return len(l.Actions) > 0 },
			certain(func(p *player, s target.Step) { p.live.Actions[s.Name](s.Which, s.Amount) }),
		},
		target.OpSaveChanges: {
			func(l Live) bool { return l.SaveChanges != nil },
			func(p *player, _ target.Step, r *target.Result) error { return keepSave(p.live.SaveChanges, r) },
		},
		target.OpMark: {func(l Live) bool { return l.Mark != nil }, certain(func(p *player, s target.Step) { p.live.Mark(s.Name) })},
		target.OpBeginSave: {func(l Live) bool { return l.BeginSave != nil }, certain(func(p *player, _ target.Step) {
			p.awaitSave()
			p.finishSave = p.live.BeginSave()
		})},
		target.OpFinishSave:   {func(l Live) bool { return l.BeginSave != nil }, (*player).endSave},
		target.OpSaveToDisk:   {func(l Live) bool { return onDisk(l) && canFillDisk }, (*player).saveToDisk},
		target.OpLoadFromDisk: {onDisk, (*player).loadFromDisk},

		target.OpPrescan: {
			func(l Live) bool { return l.Prescan != nil },
			func(p *player, s target.Step, _ *target.Result) error { return p.live.Prescan(s.Save.Data()) },
		},
		target.OpValidator: {func(l Live) bool { return l.SetValidator != nil }, (*player).setValidator},

		target.OpDisableMod: {func(l Live) bool { return l.DisableMod != nil }, certain(func(p *player, s target.Step) { p.live.DisableMod(s.Name) })},
		target.OpRegisterMod: {
			func(l Live) bool { return l.RegisterMod != nil },
			func(p *player, s target.Step, _ *target.Result) error { return p.live.RegisterMod(s.Name) },
		},
		target.OpFindItem: {
			func(l Live) bool { return l.FindItem != nil },
			func(p *player, s target.Step, _ *target.Result) error { return unless(p.live.FindItem(s.Name)) },
		},

		target.OpCapture: {
			func(l Live) bool { return l.Capture != nil },
			func(p *player, s target.Step, r *target.Result) error { return keepText(p.live.Capture(s.Name), r) },
		},
		target.OpApply: {
			func(l Live) bool { return l.Apply != nil },
			func(p *player, s target.Step, _ *target.Result) error { return unless(p.live.Apply(s.Name, s.Text)) },
		},
		target.OpCaptureByGUID: {
			func(l Live) bool { return l.CaptureByGUID != nil },
			func(p *player, s target.Step, r *target.Result) error {
				return keepText(p.live.CaptureByGUID(s.Name), r)
			},
		},
		target.OpApplyByGUID: {
			func(l Live) bool { return l.ApplyByGUID != nil },
			func(p *player, s target.Step, _ *target.Result) error {
				return unless(p.live.ApplyByGUID(s.Name, s.Text, s.Allowed))
			},
		},
		target.OpSelfCheck: {
			func(l Live) bool { return l.SelfCheck != nil },
			func(p *player, _ target.Step, _ *target.Result) error { return p.live.SelfCheck() },
		},
	}
}

// declareAbilities starts a game to see what it can do.
func (s *server) declareAbilities() (*protocol.Message, error) {
	a := target.Abilities{State: true, LongLived: true}
	if canary := s.game.Canary; (canary.Built == nil) != (len(canary.Names) == 0) {
		return nil, errors.New("the Game's Canary needs both Names and Built")
	}
	a.Canary = s.game.Canary.Names
	if s.game.Start != nil {
		if err := addLiveAbilities(&a, s.game); err != nil {
			return nil, err
		}
	}
	data, err := json.Marshal(a)
	return &protocol.Message{Kind: protocol.Done, Data: data}, err
}

func addLiveAbilities(a *target.Abilities, game Game) error {
	live := game.Start()
	switch {
	case game.SaveFiles != nil:
		return errors.New("the Game cannot have both Start and SaveFiles: a running game saves to one file")
	case live.State == nil || live.Save == nil || live.Load == nil:
		return errors.New("what Game.Start returns needs a State, a Save and a Load function")
	case (live.SaveTo == nil) != (live.LoadFrom == nil):
		return errors.New("what Game.Start returns needs both a SaveTo and a LoadFrom function, or neither")
	}
	for _, op := range slices.Sorted(maps.Keys(operations)) {
		if operations[op].offered(live) {
			a.Ops = append(a.Ops, op)
		}
	}
	a.Actions = slices.Sorted(maps.Keys(live.Actions))
	a.Objects, a.Events, a.RestoreEvent, a.Losses = live.Objects != nil, live.Observe != nil, live.OnRestored != nil, live.Losses != nil
	a.EntryLength, a.EntryDepth, a.Items = live.EntryLength, live.EntryDepth, live.Items
	return checkObjects(live)
}

func checkObjects(live Live) error {
	if live.Objects == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, o := range live.Objects() {
		if o.ID == "" || seen[o.ID] {
			return fmt.Errorf(`each of Live.Objects needs an ID of its own, and a new game has two with the ID "%s" or one with none`, o.ID)
		}
		seen[o.ID] = true
	}
	return nil
}
