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

// offered tells, for each step, whether the game has what it takes.
func (l Live) offered() map[target.Op]bool {
	onDisk := l.SaveTo != nil && l.LoadFrom != nil
	return map[target.Op]bool{
		target.OpStart: true, target.OpLook: true, target.OpLoad: true, target.OpSave: true,
		target.OpAct: len(l.Actions) > 0, target.OpSaveChanges: l.SaveChanges != nil, target.OpMark: l.Mark != nil,
		target.OpBeginSave: l.BeginSave != nil, target.OpFinishSave: l.BeginSave != nil,
		target.OpSaveToDisk: onDisk && canFillDisk, target.OpLoadFromDisk: onDisk,
		target.OpPrescan: l.Prescan != nil, target.OpValidator: l.SetValidator != nil,
		target.OpDisableMod: l.DisableMod != nil, target.OpRegisterMod: l.RegisterMod != nil, target.OpFindItem: l.FindItem != nil,
		target.OpCapture: l.Capture != nil, target.OpCaptureByGUID: l.CaptureByGUID != nil,
		target.OpApply: l.Apply != nil, target.OpApplyByGUID: l.ApplyByGUID != nil, target.OpSelfCheck: l.SelfCheck != nil,
	}
}

// perform does a step that the game offers. An error is the game's refusal.
func (p *player) perform(s target.Step, r *target.Result) error {
	switch s.Op {
	case target.OpStart:
		p.start()
	case target.OpLook:
		p.look(r)
	case target.OpAct:
		p.live.Actions[s.Name](s.Which, s.Amount)
	case target.OpLoad:
		err := p.live.read(s.Save)
		if err == nil && p.live.Losses != nil {
			r.Losses = p.live.Losses()
		}
		return err
	case target.OpSave:
		save, err := p.live.write()
		if err == nil {
			r.Saved = save
		}
		return err
	case target.OpSaveChanges:
		return keepSave(p.live.SaveChanges, r)
	case target.OpMark:
		p.live.Mark(s.Name)
	case target.OpBeginSave:
		_, _ = p.finishSave()
		p.pendingSave = p.live.BeginSave()
	case target.OpFinishSave:
		return keepSave(p.finishSave, r)
	case target.OpSaveToDisk:
		return p.saveToDisk(s.Amount, r)
	case target.OpLoadFromDisk:
		return p.loadFromDisk()
	case target.OpPrescan:
		return p.live.Prescan(s.Save.Data())
	case target.OpValidator:
		p.setValidator(s.Name)
	case target.OpDisableMod:
		p.live.DisableMod(s.Name)
	case target.OpRegisterMod:
		return p.live.RegisterMod(s.Name)
	case target.OpFindItem:
		return unless(p.live.FindItem(s.Name))
	case target.OpCapture:
		r.Text = p.live.Capture(s.Name)
		return unless(r.Text != "")
	case target.OpCaptureByGUID:
		r.Text = p.live.CaptureByGUID(s.Name)
		return unless(r.Text != "")
	case target.OpApply:
		return unless(p.live.Apply(s.Name, s.Text))
	case target.OpApplyByGUID:
		return unless(p.live.ApplyByGUID(s.Name, s.Text, s.Allowed))
	case target.OpSelfCheck:
		return p.live.SelfCheck()
	}
	return nil
}

// declareAbilities starts a game to see what it can do.
func (s *server) declareAbilities() (*protocol.Message, error) {
	a := target.Abilities{State: true, ShowsHidden: true, LongLived: true, Canary: s.game.Canary.Names}
	if canary := s.game.Canary; (canary.Built == nil) != (len(canary.Names) == 0) {
		return nil, errors.New("the Game's Canary needs both Names and Built")
	}
	if s.game.Start != nil {
		if err := addLiveAbilities(&a, s.game); err != nil {
			return nil, err
		}
	}
	return done(json.Marshal(a))
}

func addLiveAbilities(a *target.Abilities, game Game) error {
	live := game.Start()
	switch {
	case game.SaveFiles != nil && (live.SaveFiles == nil || live.LoadFiles == nil):
		return errors.New("the Game has SaveFiles, so what Game.Start returns needs a SaveFiles and a LoadFiles function")
	case game.SaveFiles != nil && (live.SaveChanges != nil || live.BeginSave != nil || live.Prescan != nil):
		return errors.New("SaveChanges, BeginSave and Prescan are for a save of one file, and the Game has SaveFiles")
	case game.SaveFiles == nil && (live.Save == nil || live.Load == nil || live.SaveFiles != nil || live.LoadFiles != nil):
		return errors.New("what Game.Start returns needs a Save and a Load function, as the Game has")
	case (live.SaveTo == nil) != (live.LoadFrom == nil):
		return errors.New("what Game.Start returns needs both a SaveTo and a LoadFrom function, or neither")
	}
	for op, isOffered := range live.offered() {
		if isOffered {
			a.Ops = append(a.Ops, op)
		}
	}
	slices.Sort(a.Ops)
	a.Actions = slices.Sorted(maps.Keys(live.Actions))
	a.Objects, a.Events, a.RestoreEvent, a.Losses = live.Objects != nil, live.Observe != nil, live.OnRestored != nil, live.Losses != nil
	a.EntryLength, a.EntryDepth, a.Items = live.EntryLength, live.EntryDepth, live.Items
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
