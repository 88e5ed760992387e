package bugs

import (
	"reflect"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/schema"
)

func init() {
	add("each concern has a GUID of its own", Bug{
		Name: "guid-copied", Rule: finding.SchemaGUIDShared, Path: "/concerns/weather",
		Mistake: "The new concern's declaration was copied from the loot's, GUID and all.",
		declare: addConcern(schema.Concern{Name: "weather", GUID: "{" + strings.ToUpper(game.Loot.GUID) + "}"}),
	}, Bug{
		Name: "guid-from-tutorial", Rule: finding.SchemaGUIDTutorial, Path: "/concerns/weather",
		Mistake: "The new concern keeps the GUID of the tutorial that it came from.",
		declare: addConcern(schema.Concern{Name: "weather", GUID: "FGuid(0x11111111, 0x22222222, 0x33333333, 0x44444444)"}),
	})
	add("save slots stay reachable", Bug{
		Name: "save-slot-renamed", Rule: finding.SchemaSaveSlotLost, Path: "/saveSlots/auto/0",
		Mistake: `The slot "auto" is now "autosave", and nothing looks in the old one.`,
		declare: replaceSlot("auto", schema.SaveSlot{Name: "autosave"}),
	}, Bug{
		Name: "user-index-changed", Rule: finding.SchemaSaveSlotLost, Path: "/saveSlots/auto/0",
		Mistake: "Users are now counted from 1, so the first player's autosave is never found.",
		declare: replaceSlot("auto", schema.SaveSlot{Name: "auto", User: 1}),
	})
	add("an id is never reused", Bug{
		Name: "room-number-reused", Rule: finding.SchemaIDReused, Path: "/ids/rooms/2",
		Mistake: "The new crypt takes the number of the marsh, which was deleted.",
		declare: reuseID(schema.ID{Kind: "rooms", ID: "2", Is: "crypt"}),
	}, Bug{
		Name: "module-name-reused", Rule: finding.SchemaIDReused, Path: "/ids/modules/tutorial",
		Mistake: "A new script module has the name of one that version 3 removed.",
		declare: reuseID(schema.ID{Kind: "modules", ID: "tutorial", Is: "combat hints"}),
	}, Bug{
		Name: "sprite-number-reused", Rule: finding.SchemaSpriteReused, Path: "/ids/sprites/10",
		Mistake: "A barrel's sprite is imported over the chest's.",
		declare: reuseID(schema.ID{Kind: "sprites", ID: "10", Is: "barrel"}),
	})
	add("slots are only appended", Bug{
		Name: "slots-sorted", Rule: finding.SchemaSlotsMoved, Path: doors,
		Mistake: "The doors are sorted by name, so saved gates become cellars.",
		declare: retag("gate|cellar|tower", "cellar|gate|tower"),
	}, Bug{
		Name: "nested-slot-moved", Rule: finding.SchemaSlotsMoved, Path: controls,
		Mistake: "The pin button is moved to the front of each panel.",
		declare: retag("close|scroll|pin", "pin|close|scroll"),
	})
}

func addConcern(c schema.Concern) func(*worker.Game) {
	return func(g *worker.Game) { g.Identities.Concerns = append(g.Identities.Concerns, c) }
}

func replaceSlot(name string, slot schema.SaveSlot) func(*worker.Game) {
	return func(g *worker.Game) {
		slots := g.Identities.SaveSlots
		slots[slices.IndexFunc(slots, func(s schema.SaveSlot) bool { return s.Name == name })] = slot
	}
}

func reuseID(id schema.ID) func(*worker.Game) {
	return func(g *worker.Game) {
		ids := g.Identities.IDs
		ids[slices.IndexFunc(ids, func(old schema.ID) bool { return old.Kind == id.Kind && old.ID == id.ID })] = id
	}
}

// retag gives the game the types that it would have after an edit of one struct tag.
func retag(old, edited string) func(*worker.Game) {
	return func(g *worker.Game) {
		view, retagged := g.Type, withTag(g.Type, old, edited)
		retype(g, retagged, func(state any) any { return seenAs(retagged, state) }, func(state any) any { return seenAs(view, state) })
	}
}

// retype gives the game another saved type, with the conversions to it and back.
func retype(g *worker.Game, t reflect.Type, to, back func(any) any) {
	save, load, start := g.Save, g.Load, g.Start
	g.Type = t
	g.Save = func(state any) ([]byte, error) { return save(back(state)) }
	g.Load = func(data []byte) (any, error) {
		state, err := load(data)
		if err != nil {
			return nil, err
		}
		return to(state), nil
	}
	g.Start = func() worker.Live {
		live := start()
		state := live.State
		live.State = func() any { return to(state()) }
		return live
	}
}

// withTag returns t itself if no tag in it changes.
func withTag(t reflect.Type, old, edited string) reflect.Type {
	if t.Kind() == reflect.Slice {
		if item := withTag(t.Elem(), old, edited); item != t.Elem() {
			return reflect.SliceOf(item)
		}
	}
	if t.Kind() != reflect.Struct {
		return t
	}
	fields, changed := slices.Collect(t.Fields()), false
	for i, f := range fields {
		fields[i].Type, fields[i].Tag = withTag(f.Type, old, edited), reflect.StructTag(strings.Replace(string(f.Tag), old, edited, 1))
		changed = changed || fields[i].Type != f.Type || fields[i].Tag != f.Tag
	}
	if changed {
		return reflect.StructOf(fields)
	}
	return t
}

// seenAs reads a value as a type that differs from its own only in tags.
func seenAs(t reflect.Type, value any) any {
	held := reflect.New(reflect.TypeOf(value))
	held.Elem().Set(reflect.ValueOf(value))
	return reflect.NewAt(t, held.UnsafePointer()).Elem().Interface()
}
