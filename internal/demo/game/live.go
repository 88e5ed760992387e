package game

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/savekit"
)

// Live gives the running game to compatcheck, with the fields that a user sets in a harness.Live.
func (s *Session) Live() gotarget.Live {
	live := gotarget.Live{
		State:   func() any { return s.View() },
		Save:    func() ([]byte, error) { return s.Build.Write(s, savekit.Full) },
		Load:    func(data []byte) error { return s.Build.Read(s, data) },
		Actions: map[string]func(which, amount int){},
		Objects: s.objects,
		Observe: func(report func(target.Phase, string)) { s.Report = report },

		SaveChanges: func() ([]byte, error) { return s.Build.Write(s, savekit.Changes) },
		Mark:        func(id string) { s.Mark(id) },
		BeginSave:   s.beginSave, SaveTo: s.saveTo, LoadFrom: s.loadFrom,

		Prescan: s.prescan, SetValidator: s.setValidator, OnRestored: s.OnRestored,

		DisableMod:  func(id string) { _ = s.RemoveMod(id) }, // it fails only during a save
		Losses:      s.Losses,
		RegisterMod: func(id string) error { return s.RegisterMod(savekit.Mod{ID: id}) },
		FindItem:    func(id string) bool { return slices.Contains(Recipes, id) }, Items: Recipes,
	}
	s.shareObjects(&live)
	for name, action := range s.Build.Actions {
		live.Actions[name] = func(which, amount int) { action(s, which, amount) }
	}
	return live
}

// Slot returns where the game saves in a folder.
func Slot(dir string) savekit.Slot {
	return savekit.Slot{Dir: dir, Name: "quest", Was: []string{"save"}}
}

func (s *Session) saveTo(dir string) error {
	data, err := s.Build.Write(s, savekit.Full)
	if err != nil {
		return err
	}
	return Slot(dir).Write(data)
}

func (s *Session) loadFrom(dir string) error {
	data, err := Slot(dir).Read()
	if err != nil {
		return err
	}
	return s.Build.Read(s, data)
}

func (s *Session) beginSave() func() ([]byte, error) {
	var saved []byte
	task, err := s.SaveAsync(savekit.Full, func(data []byte) error {
		saved = data
		return nil
	})
	return func() ([]byte, error) {
		if err == nil {
			err = task.Wait()
		}
		return saved, err
	}
}

// prescan reports nothing, as the objects that it makes are not the game's.
func (s *Session) prescan(data []byte) error {
	report := s.Report
	defer func() { s.Report = report }()
	s.Report = Unheard
	text, err := s.Build.Open(data)
	if err != nil {
		return err
	}
	return s.Prescan(text)
}

func (s *Session) setValidator(judge func(*target.Validation)) {
	s.Validator = nil
	if judge == nil {
		return
	}
	s.Validator = func(v *savekit.Validation) {
		shown := target.Validation{Description: v.Description, EngineVersion: v.Engine, Counts: v.Counts, Cancel: v.Cancel}
		judge(&shown)
		v.Cancel = shown.Cancel
	}
}

func (s *Session) objects() (objects []gotarget.Object) {
	for guid, object := range savekit.All[any](s.Scene) {
		o := gotarget.Object{ID: guid, GUID: guid, Detection: target.DetectAutomatic}
		var components []gotarget.Object
		switch x := object.(type) {
		case *Hero:
			o.State, o.Transient, o.Revision = x.HeroState, x.Winded, new(x.Revision())
		case *Dungeon:
			o.State = x.DungeonState
		case *Script:
			o.State, o.Detection = x.ScriptState, target.DetectAlways
		case *Tree:
			o.State, o.Placed, o.Detection = x.TreeState, true, target.DetectManual
		case *Chest:
			o.State, o.Detection, o.Revision = x.ChestState, target.DetectRevision, new(x.Revision())
			components = []gotarget.Object{{ID: x.Trap.ID, Owner: guid, State: x.Trap.TrapState, Unsaved: !x.Trap.ShouldSave()}}
		case *Foreman:
			o.State, o.Mod = x.ForemanState, ModID
		case *Vein:
			o.State, o.Mod, o.Unsaved, o.Detection = x.VeinState, ModID, !x.ShouldSave(), target.DetectRevision
		}
		objects = append(append(objects, o), components...)
	}
	return objects
}
