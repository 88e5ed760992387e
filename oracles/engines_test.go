package oracles_test

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// AGS: each row has an edit of a game that fires the rule, and then one that does not.
var _ = register(
	ags("counts/save-has-more", "/characters", func(g *agsGame) { g.Characters = g.Characters[:1] }, unchanged),
	ags("counts/save-has-fewer", "/characters", func(g *agsGame) { g.Characters = append(g.Characters, "cCy") }, func(g *agsGame) { g.Clips = append(g.Clips, "aNew") }),
	ags("counts/other-game", "/game_guid", func(g *agsGame) { g.GUID, g.ID = "{two}", 8 }, func(g *agsGame) { g.GUID = "{two}" }),
	ags("counts/colour-depth", "/colour_depth", func(g *agsGame) { g.Depth = 16 }, unchanged),
	ags("counts/content-missing", "/rooms/2", func(g *agsGame) { g.Rooms = g.Rooms[:1] }, unchanged),
	ags("counts/room-data", "/rooms/2", func(g *agsGame) { g.Rooms[1].Size = 4 }, unchanged),
	ags("counts/controls-differ", "/guis/0/controls", func(g *agsGame) { g.GUIs[0].Labels, g.GUIs[1].Labels = nil, g.GUIs[0].Labels }, unchanged),
	ags("schema/slot-renamed", "/characters", func(g *agsGame) { g.Characters[0] = "cEve" }, unchanged),

	pair{"counts/save-format", "/format_version", agsSince("3.4.1", unchanged).diff, agsSince("3.6.1", unchanged).diff},
	pair{"counts/controls-shifted", "/controls/buttons", withNewButton(0), withNewButton(1)},
	pair{"counts/not-compared", "/scripts", withoutScripts(agsSince("3.6.3", unchanged)).diff, agsSince("3.6.3", unchanged).diff},
)

func unchanged[T any](*T) {}

func ags(rule finding.Rule, path string, fires, quiet func(*agsGame)) pair {
	return pair{rule, path, agsSince("3.6.3", fires).diff, agsSince("3.6.3", quiet).diff}
}

// agsSince returns a game as an editor released it, and as it is after an edit.
func agsSince(editor string, edit func(*agsGame)) files {
	both := agsProject("old", func(g *agsGame) { g.Editor = editor })
	maps.Copy(both, agsProject("new", edit))
	return both
}

func withNewButton(gui int) check {
	project := agsSince("3.6.1", func(g *agsGame) { g.GUIs[gui].Buttons = append(g.GUIs[gui].Buttons, "btnNew") })
	return check(project.diff).ignoring("counts/save-has-fewer", "counts/controls-differ")
}

func withoutScripts(project files) files {
	maps.DeleteFunc(project, func(path, _ string) bool { return filepath.Ext(path) != ".agf" })
	return project
}

var (
	plainUnreal = unreal("{Level: 1, Hp: 7}", "{Level: Int, Hp: Int}")
	unrealBag   = unreal("{Bag: [{Count: 0, Worn: true}]}", "{Bag: Array(Struct(Item))}")
	unrealBytes = unreal("{Blob: "+blobOf("one")+"}", "{Blob: Array(Byte)}")
)

// Unreal: each row has an old save, then a new one that fires the rule, and then one that does not.
var _ = register(
	saves("schema/property-renamed", "/properties/Hp", plainUnreal, unreal("{Level: 2, Health: 9}", "{Level: Int, Health: Int}"), unreal("{Level: 2, Hp: 9}", "{Level: Int, Hp: Int}")),
	saves("schema/case-changed", "/properties", plainUnreal, unreal("{Level: 1, HP: 7}", "{Level: Int, HP: Int}"), plainUnreal),
	saves("schema/property-removed", "/properties/Bag/*/Worn", unrealBag,
		unreal("{Bag: [{Count: 0}]}", "{Bag: Array(Struct(Item))}"), unreal("{Bag: [{Count: 0, Worn: false}]}", "{Bag: Array(Struct(Item))}")),
	saves("schema/not-compared", "/properties/Blob", unrealBytes, unreal("{Blob: "+blobOf("two")+"}", "{Blob: Array(Byte)}"), unrealBytes),
	saves("schema/class-changed", "/header/class", plainUnreal, unrealWith("Progress", "Profile"), unrealWith("Progress", "progress")),
	saves("schema/engine-changed", "/header/engine", plainUnreal, unrealWith("patch: 0", "patch: 2"), plainUnreal),
	saves("schema/engine-older", "/header/engine", plainUnreal, unrealWith("ue4: 522", "ue4: 518"), unrealWith("patch: 0", "patch: 2")),
)

func saves(rule finding.Rule, path, old, fires, quiet string) pair {
	return pair{rule, path, files{"old": old, "new": fires}.diff, files{"old": old, "new": quiet}.diff}
}

func unreal(properties, types string) string { return unrealSave(properties, types, replacing("", "")) }

// unrealWith returns the plain save with a change to its header.
func unrealWith(old, successor string) string {
	return unrealSave("{Level: 1, Hp: 7}", "{Level: Int, Hp: Int}", replacing(old, successor))
}

func blobOf(text string) string { return schema.Bytes(bytes.Repeat([]byte(text), 40)).String() }

// Satisfactory: each row has an edit of a world that fires the rule, and then one that does not.
var _ = register(
	satisfactory("schema/save-too-new", "/header/saveVersion", inSaveVersion(42), inSaveVersion(52)),
	satisfactory("schema/game-updated", "/header/saveVersion", inSaveVersion(52), unchanged),
	satisfactory("schema/mod-missing", "/mods/Lamps", func(w *factory) { w.Metadata, w.Persistent.Objects = modList("Hud"), boxes(10, charge) }, withObjects(boxes(10, charge))),
	satisfactory("schema/mods-changed", "/mods/added", func(w *factory) { w.Metadata = modList("Hud", "Lamps", "Maps") }, unchanged),
	satisfactory("schema/property-gone", "/properties", withObjects(boxes(10), lamp), withObjects(boxes(3), lamp)),
	satisfactory("schema/property-retyped", "/properties",
		withObjects(boxes(10, factoryProperty{Name: "mCharge", Value: "full"}), lamp), withObjects(boxes(10, factoryProperty{Name: "mCharge", Value: 2}), lamp)),
	satisfactory(finding.SchemaClassUnseen, "/classes", withObjects(nil, lamp), withObjects(boxes(1, charge), lamp)),
	satisfactory("schema/class-added", "/classes", withObjects(boxes(10, charge), lamp, train), withObjects(boxes(10, charge), lamp, lamp)),
)

var (
	charge = factoryProperty{Name: "mCharge", Value: 1}
	lamp   = factoryObject{Class: "/Lamps/Lamp.Lamp_C", Path: "lamp"}
	train  = factoryObject{Class: "/Game/FactoryGame/Train.Train_C", Path: "train"}
)

func satisfactory(rule finding.Rule, path string, fires, quiet func(*factory)) pair {
	edited := func(edit func(*factory)) string {
		w := factory{Version: 46, Build: 400000, Modded: true, Metadata: modList("Hud", "Lamps")}
		w.Persistent.Objects = append(boxes(10, charge), lamp)
		edit(&w)
		return string(w.File())
	}
	return saves(rule, path, edited(unchanged), edited(fires), edited(quiet))
}

func inSaveVersion(version int) func(*factory) { return func(w *factory) { w.Version = version } }

func withObjects(objects []factoryObject, more ...factoryObject) func(*factory) {
	return func(w *factory) { w.Persistent.Objects = slices.Concat(objects, more) }
}

func boxes(count int, properties ...factoryProperty) []factoryObject {
	return slices.Repeat([]factoryObject{{Class: "/Game/FactoryGame/Box.Box_C", Path: "box", Properties: properties}}, count)
}

func modList(mods ...string) string {
	var entries []string
	for _, mod := range mods {
		entries = append(entries, fmt.Sprintf(`{"Version": "1.0", "Reference": %q}`, mod))
	}
	return `{"Mods": [` + strings.Join(entries, ", ") + `]}`
}
