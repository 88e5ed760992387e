package oracles_test

import (
	"encoding/json"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// An actor is one object of a [world].
type actor struct {
	ID, Mod         string
	Placed, Unsaved bool
	Detection       target.Detection
	// Value is saved, and Glow must not be. A Revision of 0 means that the actor has no counter.
	Value, Glow, Revision int
}

var baseMap = []actor{
	{ID: "door", Placed: true, Detection: target.DetectRevision, Revision: 1},
	{ID: "rock", Placed: true},
	{ID: "player", Detection: target.DetectAlways},
	{ID: "clock", Detection: target.DetectRevision},
}

// spawns holds what some actions add to the world.
var spawns = map[string]actor{
	"drop":  {ID: "chest", Detection: target.DetectManual},
	"light": {ID: "lamp", Mod: "lamps"},
	"shoot": {ID: "spark", Unsaved: true},
}

// A world is a game of actors, with mods and incremental saves.
type world struct {
	actors      []actor
	removed     []string
	disabledMod string
	// kept holds each actor as the last incremental save walked it.
	kept   map[string]actor
	warned bool
}

type worldSave struct {
	Actors  []actor
	Removed []string
}

func worldGame(mistakes ...mistake[*world]) *oracles.Game {
	abilities := target.Abilities{
		Objects: true, Events: true, Losses: true,
		Actions: []string{"open", "hover", "mine", "drop", "light", "shoot"},
		Ops:     []target.Op{target.OpSaveChanges, target.OpMark, target.OpDisableMod},
	}
	return described(scripted(func() *world { return &world{} }, abilities, mistakes))
}

func worldIn(oracle oracles.Oracle, moves ...oracles.Move) scenario[*world] {
	return scenario[*world]{worldGame, oracle, oracles.Case{Version: "1", Moves: moves, Fresh: true}}
}

func (w *world) do(s target.Step) target.Result {
	switch s.Op {
	case target.OpStart:
		*w = world{actors: slices.Clone(baseMap), kept: map[string]actor{}}
	case target.OpLook:
		return w.look()
	case target.OpAct:
		w.act(s.Name, s.Amount)
	case target.OpSave:
		return w.write(w.toSave())
	case target.OpSaveChanges:
		return w.saveChanges()
	case target.OpLoad:
		return w.load(s.Save)
	case target.OpMark:
		delete(w.kept, s.Name)
	case target.OpDisableMod:
		w.disabledMod = s.Name
	}
	return target.Result{}
}

// find returns a spare actor if there is none with the id.
func (w *world) find(id string) *actor {
	i := slices.IndexFunc(w.actors, func(a actor) bool { return a.ID == id })
	if i < 0 {
		return &actor{}
	}
	return &w.actors[i]
}

func (w *world) remove(id string) {
	w.actors = slices.DeleteFunc(w.actors, func(a actor) bool { return a.ID == id })
}

func (w *world) act(name string, amount int) {
	switch name {
	case "open":
		w.find("door").Value += amount
		w.find("door").Revision++
	case "hover":
		w.find("door").Glow += amount
	case "mine":
		w.remove("rock")
		w.removed = []string{"rock"}
	default:
		spawned := spawns[name]
		spawned.Value = amount
		w.actors = append(w.actors, spawned)
	}
}

func (w *world) look() (r target.Result) {
	for _, a := range w.actors {
		o := target.Object{
			ID: a.ID, Mod: a.Mod, Placed: a.Placed, Unsaved: a.Unsaved, Detection: a.Detection,
			State: schema.Object().With("value", schema.Int(int64(a.Value))), Transient: schema.Object().With("glow", schema.Int(int64(a.Glow))),
		}
		if a.Revision > 0 {
			o.Revision = new(int64(a.Revision))
		}
		r.Objects = append(r.Objects, o)
	}
	return r
}

// toSave returns the actors that a save holds, as it holds them.
func (w *world) toSave() []actor {
	var actors []actor
	for _, a := range w.actors {
		a.Glow = 0
		isUntouched := a.Placed && slices.Contains(baseMap, a)
		if !a.Unsaved && !isUntouched {
			actors = append(actors, a)
		}
	}
	return actors
}

func (w *world) write(actors []actor) (r target.Result) {
	for _, a := range actors {
		r.Events = append(r.Events, events(a.ID, target.PhasePreSave, target.PhaseWalk, target.PhasePostSave)...)
	}
	r.Saved = formats.SingleFile(must(json.Marshal(worldSave{actors, w.removed})))
	return r
}

func (w *world) saveChanges() target.Result {
	var reported []target.Event
	if !w.warned {
		w.warned, reported = true, events("the clock has no counter", target.PhaseLog)
	}
	actors := w.toSave()
	for i, a := range actors {
		kept, isKept := w.kept[a.ID]
		signals := a.Detection == target.DetectManual || a.Revision > 0
		if isKept && signals && kept.Revision == a.Revision {
			actors[i] = kept
			continue
		}
		w.kept[a.ID] = a
		reported = append(reported, events(a.ID, target.PhaseWalk)...)
	}
	return target.Result{Saved: w.write(actors).Saved, Events: reported}
}

func (w *world) load(save formats.Save) (r target.Result) {
	var saved worldSave
	if json.Unmarshal(save.Data(), &saved) != nil {
		return refusal
	}
	w.actors, w.removed, w.kept = slices.Clone(baseMap), saved.Removed, map[string]actor{}
	for _, id := range saved.Removed {
		w.remove(id)
	}
	var spawned, restored, begun []target.Event
	for _, a := range saved.Actors {
		if a.Mod != "" && a.Mod == w.disabledMod {
			r.Losses = append(r.Losses, a.ID+" needs "+a.Mod)
			continue
		}
		if w.find(a.ID).ID == "" {
			w.actors = append(w.actors, a)
			spawned = append(spawned, events(a.ID, target.PhaseSpawn)...)
		}
		*w.find(a.ID) = a
		restored = append(restored, events(a.ID, target.PhasePreLoad, target.PhaseRestore, target.PhasePostLoad)...)
	}
	for _, a := range w.actors {
		begun = append(begun, events(a.ID, target.PhaseBeginPlay)...)
	}
	r.Events = slices.Concat(events("", target.PhaseBaseMap), spawned, restored, begun)
	return r
}
