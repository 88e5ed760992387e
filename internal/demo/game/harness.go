package game

import (
	"math"
	"reflect"
	"slices"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/internal/target/gotypes/constants"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/savekit/guard"
	"github.com/compatcheck/compatcheck/schema"
)

// Generators gives floats by hand, as a type that writes itself is known only by example.
var Generators = map[reflect.Type]gopter.Gen{
	reflect.TypeFor[Float](): gen.OneConstOf(Float(0), Float(61.5), Float(3600), Float(math.Inf(1)), Float(math.NaN())),
}

// Describe gives the build to compatcheck, with the fields that a user sets in a harness.Game.
// Each running game is made by start.
func (b *Build) Describe(start func() worker.Live) (worker.Game, error) {
	s, err := b.Start()
	return worker.Game{
		Type: reflect.TypeFor[View](), Version: Version,
		Types: map[string]any{"Sword": Sword{}, "Flask": Flask{}}, Generators: Generators,
		Save: func(state any) ([]byte, error) {
			if err := s.Become(state.(View)); err != nil {
				return nil, err
			}
			return b.Write(s, savekit.Full)
		},
		Load: func(data []byte) (any, error) {
			if err := b.Read(s, data); err != nil {
				return nil, err
			}
			return s.View(), nil
		},
		Start: start, Identities: Identities(Version), Constants: BoltsAre("Open", "Latched", "Bolted", "Barred"),
		Canary: worker.Canary{Names: canaryNames, Built: func() int { return int(Canaries.Load()) }},
	}, err
}

// BoltsAre stands in for the source, which a built command does not have: it declares these constants in this order.
func BoltsAre(names ...string) func(reflect.Type) (constants.Set, bool) {
	var set constants.Set
	for i, name := range names {
		set.Constants = append(set.Constants, schema.Constant{Name: name, Value: schema.Int(int64(i))})
	}
	return func(t reflect.Type) (constants.Set, bool) {
		if t != reflect.TypeFor[Bolts]() {
			return constants.Set{}, true
		}
		return set, true
	}
}

// Identities returns the names and numbers that a version of the game declared.
func Identities(version int) schema.Identities {
	declared := schema.Identities{
		Concerns:  []schema.Concern{{Name: "main", GUID: Main.GUID}, {Name: "loot", GUID: Loot.GUID}},
		SaveSlots: []schema.SaveSlot{{Name: "save"}, {Name: "auto"}},
		IDs: []schema.ID{
			{Kind: "modules", ID: "story", Is: "the main quest"},
			{Kind: "modules", ID: "tutorial", Is: "the first steps", Gone: version >= 3},
			{Kind: "rooms", ID: "1", Is: "gatehouse"},
			{Kind: "rooms", ID: "2", Is: "marsh", Gone: version >= 5},
			{Kind: "sprites", ID: "10", Is: "chest"},
		},
	}
	if version >= 4 {
		declared.SaveSlots[0] = schema.SaveSlot{Name: "quest", Was: []schema.SaveSlot{{Name: "save"}}}
	}
	if version >= 5 {
		declared.IDs = append(declared.IDs, schema.ID{Kind: "modules", ID: "shop", Is: "the pedlar"}, schema.ID{Kind: "rooms", ID: "3", Is: "tower"})
	}
	if version >= 6 {
		declared.Concerns = append(declared.Concerns, schema.Concern{Name: "mines", GUID: Mines.GUID})
	}
	return declared
}

// Live gives the running game to compatcheck, with the fields that a user sets in a harness.Live.
func (s *Session) Live() worker.Live {
	orNothing := func(entry string, _ error) string { return entry }
	live := worker.Live{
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

		Capture:       func(id string) string { return orNothing(s.Capture(s.Object(id))) },
		Apply:         func(id, entry string) bool { return s.Apply(s.Object(id), entry) == nil },
		CaptureByGUID: func(guid string) string { return orNothing(s.CaptureByGUID(guid)) },
		ApplyByGUID:   func(guid, entry string, allowed []string) bool { return s.ApplyByGUID(guid, entry, allowed) == nil },
		EntryLength:   guard.MaxLength, EntryDepth: guard.MaxDepth, SelfCheck: savekit.SelfCheck,
	}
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

func (s *Session) objects() (objects []worker.Object) {
	for guid, object := range savekit.All[any](s.Scene) {
		o := worker.Object{ID: guid, GUID: guid, Detection: target.DetectAutomatic}
		var components []worker.Object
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
			components = []worker.Object{{ID: x.Trap.ID, Owner: guid, State: x.Trap.TrapState, Unsaved: !x.Trap.ShouldSave()}}
		case *Foreman:
			o.State, o.Mod = x.ForemanState, ModID
		case *Vein:
			o.State, o.Mod, o.Unsaved, o.Detection = x.VeinState, ModID, !x.ShouldSave(), target.DetectRevision
		}
		objects = append(append(objects, o), components...)
	}
	return objects
}

// canaryNames are the canary, a type derived from it, and a collection of it.
var canaryNames = []string{"Canary", "Chick", "Flock"}

// engineTypes are those that exist beside the game's own, and that no entry may reach.
var engineTypes = guard.Types{
	"Canary": {Forbidden: true},
	"Chick":  {Base: "Canary"},
	"Flock":  {Collects: []string{"Canary"}},
}

// Object returns the object with this GUID, or nil. A component has none.
func (s *Session) Object(guid string) any { return savekit.Find[any](s.Scene, guid) }
