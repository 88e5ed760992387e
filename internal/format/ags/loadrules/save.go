package loadrules

import (
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

func number(v schema.Value) int {
	n, _ := v.Int()
	return int(n)
}

func sizeOf(v schema.Value) int {
	data, _ := v.Bytes()
	return len(data)
}

func (g *game) component(name string) schema.Value {
	return g.save.Get("components").Get(name).Get("data")
}

func fromSave(file engine.Save) *game {
	g := &game{path: file.Path, save: file.Value, roomSizes: map[int]int{}}
	if legacy := g.save.Get("legacy"); legacy.Exists() {
		g.release, g.format = legacy.Get("engine_version").Text(), number(legacy.Get("format_version"))
		return g
	}
	environment := g.save.Get("environment")
	g.release, g.format = environment.Get("engine_version").Text(), number(g.save.Get("format_version"))
	g.guid, g.dataFile, g.depth = environment.Get("game_guid").Text(), environment.Get("data_file").Text(), number(environment.Get("colour_depth"))
	if id := environment.Get("game_id"); id.Exists() {
		g.id = strconv.Itoa(number(id))
	}
	g.addSaveCounts()
	scripts := g.component("Script Modules")
	g.hasScripts, g.globalSize = scripts.Exists(), sizeOf(scripts.Get("global"))
	for _, m := range scripts.Get("modules").Items() {
		g.modules = append(g.modules, module{m.Get("name").Text(), sizeOf(m.Get("variables"))})
	}
	for _, room := range g.component("Room States").Get("rooms").Items() {
		if n := number(room.Get("number")); n >= 0 {
			g.roomSizes[n] = sizeOf(room.Get("variables"))
		}
	}
	return g
}

// addSaveCounts leaves out the counts of a component that the game chose not to save.
func (g *game) addSaveCounts() {
	stated := func(path, what string, n schema.Value) {
		if n.Exists() {
			g.add(path, what, number(n))
		}
	}
	stated("/audio_types", "audio types (with the unused type 0)", g.component("Audio").Get("types"))
	stated("/audio_clips", "audio clips", g.component("Audio").Get("clips"))
	stated("/characters", "characters", g.component("Characters").Get("count"))
	g.addSavedDialogs(g.component("Dialogs").Get("dialogs"))
	g.addSavedGUIs(g.component("GUI"))
	stated("/inventory_items", "inventory items (with the unused item 0)", g.component("Inventory Items").Get("count"))
	stated("/cursors", "mouse cursors", g.component("Mouse Cursors").Get("count"))
	g.addSavedViews(g.component("Views").Get("views"))
	// There is a move list for each character, so only the others are a count of their own.
	if lists, characters := g.component("Move Lists").Get("count"), g.component("Characters").Get("count"); lists.Exists() && characters.Exists() {
		g.add("/move_lists", "move lists for room objects", number(lists)-number(characters))
	}
}

func (g *game) addSavedDialogs(dialogs schema.Value) {
	if dialogs.Exists() {
		g.add("/dialogs", "dialogs", len(dialogs.Items()))
	}
	for i, dialog := range dialogs.Items() {
		if options := dialog.Get("options"); options.Exists() {
			g.addOptions(i, len(options.Items()))
		}
	}
}

func (g *game) addSavedGUIs(component schema.Value) {
	if !component.Exists() {
		return
	}
	guis := component.Get("guis").Items()
	g.add("/guis", "GUIs", len(guis))
	for _, kind := range agsproject.ControlKinds {
		g.addControls(kind, number(component.Get(kind).Get("count")))
	}
	for i, gui := range guis {
		if controls := gui.Get("controls"); controls.Exists() {
			g.addControlsOfGUI(i, len(controls.Items()))
		}
	}
}

func (g *game) addSavedViews(saved schema.Value) {
	views := make([][]int, len(saved.Items()))
	for i, view := range saved.Items() {
		for _, loop := range view.Get("loops").Items() {
			views[i] = append(views[i], len(loop.Get("frames").Items()))
		}
	}
	if saved.Exists() {
		g.addViews(views)
	}
}

// currentRoom is negative for a project, and for a save made outside any room.
func (g *game) currentRoom() int {
	if room := g.component("Loaded Room State").Get("room"); room.Exists() {
		return number(room)
	}
	return -1
}
