package game

import (
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/savekit"
)

// An Actor is what all objects have: a name, and hooks that report to the session.
type Actor struct {
	ID      string
	session *Session `apply:"shared"`
}

// Join learns the object's GUID.
func (a *Actor) Join(guid string) { a.ID = guid }

// PreLoad is reported.
func (a *Actor) PreLoad() { a.report(target.PhasePreLoad) }

// PostLoad is reported.
func (a *Actor) PostLoad(*savekit.Scene) { a.report(target.PhasePostLoad) }

// BeginPlay is reported.
func (a *Actor) BeginPlay(*savekit.Scene) { a.report(target.PhaseBeginPlay) }

// PreSave is reported.
func (a *Actor) PreSave() { a.report(target.PhasePreSave) }

// PostSave is reported.
func (a *Actor) PostSave() { a.report(target.PhasePostSave) }

// Serialize is reported, and leaves the flagged fields to savekit.
func (a *Actor) Serialize(archive *savekit.Archive) {
	if archive.Loading() {
		a.report(target.PhaseRestore)
	} else {
		a.report(target.PhaseWalk)
	}
}

func (a *Actor) report(phase target.Phase) { a.session.Report(phase, a.ID) }

// A Spawnling is an actor that is not on the base map.
type Spawnling struct{ Actor }

// Join is reported.
func (s *Spawnling) Join(guid string) {
	s.ID = guid
	s.report(target.PhaseSpawn)
}

// The Hero is the player. Its revision counter is not saved.
type Hero struct {
	Actor
	HeroState
	// Winded is lost on purpose, and Burden is worked out again after a load.
	Winded, Burden int
	Changes        int64
}

// Revision is the counter.
func (h *Hero) Revision() int64 { return h.Changes }

// Serialize runs the build's steps.
func (h *Hero) Serialize(a *savekit.Archive) {
	h.Actor.Serialize(a)
	h.session.Build.Hero.run(h, a)
}

// PostLoad weighs the bag.
func (h *Hero) PostLoad(scene *savekit.Scene) {
	h.Actor.PostLoad(scene)
	h.weigh()
}

func (h *Hero) weigh() {
	h.Burden = 0
	for _, item := range h.Bag {
		h.Burden += item.Weight()
	}
}

// SetDefaults is for a pet from before loyalty.
func (p *Pet) SetDefaults() { p.Loyalty = 5 }

// The Dungeon has no revision counter, so every save walks it.
type Dungeon struct {
	Actor
	DungeonState
}

// Serialize runs the build's steps.
func (d *Dungeon) Serialize(a *savekit.Archive) {
	d.Actor.Serialize(a)
	d.session.Build.Dungeon.run(d, a)
}

// A Script is a script module.
type Script struct {
	Actor
	ScriptState
}

// Detection is Always, as scripts change their variables without a word.
func (s *Script) Detection() savekit.Detection { return s.session.Build.Detection["Script"] }

// A Chest is put down by the hero. Its revision counter is saved.
type Chest struct {
	Spawnling
	ChestState
	Trap Trap `save:"trap,component"`
}

// Revision is the counter.
func (c *Chest) Revision() int64 { return int64(c.Changes) }

// Detection is by the counter.
func (c *Chest) Detection() savekit.Detection { return c.session.Build.Detection["Chest"] }

// Serialize runs the build's steps.
func (c *Chest) Serialize(a *savekit.Archive) {
	c.Actor.Serialize(a)
	c.session.Build.Chest.run(c, a)
}

// SetDefaults is for loot from before ingots came in stacks.
func (i *Ingot) SetDefaults() { i.Count = 1 }

// A Trap is a component of a chest.
type Trap struct {
	Actor
	TrapState
}

// Join is given the chest's GUID.
func (t *Trap) Join(chest string) {
	t.ID = chest + "/trap"
	t.report(target.PhaseSpawn)
}

// ShouldSave leaves out a trap that is not wound far enough to be armed.
func (t *Trap) ShouldSave() bool { return t.Charge >= 3 }

// A Tree is on the base map.
type Tree struct {
	Actor
	TreeState
}

// Detection is by marks.
func (*Tree) Detection() savekit.Detection { return savekit.Manual }

// A Vein is spawned by the mod.
type Vein struct {
	Spawnling
	VeinState
}

// ShouldSave leaves out a vein that is worked out.
func (v *Vein) ShouldSave() bool { return v.Ore > 0 }

// Detection asks for a counter that the mod's author never wrote, which earns a warning.
func (v *Vein) Detection() savekit.Detection { return v.session.Build.Detection["Vein"] }

// PostSave runs the build's hook.
func (v *Vein) PostSave() { v.session.Build.VeinSaved(v) }

// The Foreman is the mod's global.
type Foreman struct {
	Actor
	ForemanState
}

// Detection is Automatic, and there is no counter.
func (f *Foreman) Detection() savekit.Detection { return f.session.Build.Detection["Foreman"] }
