package loadrules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

// unknown is a size that a file does not show.
const unknown = -1

// A game is what the engine compares, as one save or one project shows it.
type game struct {
	path string
	// release is the engine that wrote a save, or the editor of a project. Format is that of its saves.
	release            string
	format             int
	guid, id, dataFile string
	depth              int
	counts             []count

	hasScripts bool
	globalSize int
	modules    []module
	// roomSizes has the bytes of script data in each room of a project, or each that a save has visited.
	roomSizes map[int]int

	save    schema.Value // or
	project *agsproject.Project
	scripts agsproject.Scripts
}

// A count is the length of one list, such as the loops of a view.
type count struct {
	path, what string
	n          int
}

type module struct {
	name string // "" in a save from before 3.6.2
	size int
}

func (g *game) add(path, what string, n int) {
	if n != unknown {
		g.counts = append(g.counts, count{path, what, n})
	}
}

func (g *game) isLegacySave() bool { return g.save.Get("legacy").Exists() }

func isSave(file engine.Save) bool { return !file.Value.Get("project").Exists() }

func read(file engine.Save) (*game, error) {
	if isSave(file) {
		return fromSave(file), nil
	}
	source, _ := file.Value.Get("source").Bytes()
	p, err := agsproject.Parse(source, file.Limits)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	g := &game{
		path: file.Path, project: p, scripts: p.ReadScripts(scriptFolder(file.Path), file.Limits), hasScripts: true,
		release: p.EditorVersion, format: formatOf(p.EditorVersion), guid: p.GUID, id: p.ID, depth: p.ColourDepth,
	}
	if p.DataFile != "" {
		g.dataFile = p.DataFile + ".ags"
	}
	g.addProjectCounts()
	return g.measuredAgainst(&game{}), nil
}

// scriptFolder is a project's own, but for one that is stored in a history.
func scriptFolder(path string) string {
	dir := filepath.Dir(path)
	if filepath.Base(dir) == "saves" {
		return filepath.Join(filepath.Dir(dir), "scripts")
	}
	return dir
}

// measuredAgainst returns a project with the sizes of those scripts that can be compared with another game's.
func (g *game) measuredAgainst(other *game) *game {
	if g.project == nil {
		return g
	}
	size := func(file string) int {
		if script, ok := g.scripts.ByFile[file]; ok && script.Unknown == "" && lackTheSame(script, other.scripts.ByFile[file]) {
			return script.Size
		}
		return unknown
	}
	measured := *g
	measured.globalSize, measured.modules, measured.roomSizes = size(agsproject.GlobalScript), nil, map[int]int{}
	for _, m := range g.project.Modules {
		measured.modules = append(measured.modules, module{m.File, size(m.File)})
	}
	for _, room := range g.project.Rooms {
		measured.roomSizes[room.ID] = size(agsproject.RoomScript(room.ID))
	}
	return &measured
}

// lackTheSame reports whether two layouts can be compared: a header that both lack is taken to be unchanged.
func lackTheSame(a, b agsproject.Script) bool { return slices.Equal(a.Lacks, b.Lacks) }

// addProjectCounts counts as the compiled game does, which has an unused audio type 0 and inventory item 0.
func (g *game) addProjectCounts() {
	p := g.project
	if len(p.AudioTypes) > 0 {
		g.add("/audio_types", "audio types (with the unused type 0)", len(p.AudioTypes)+1)
	}
	g.add("/audio_clips", "audio clips", len(p.AudioClips))
	g.add("/characters", "characters", len(p.Characters))
	g.add("/dialogs", "dialogs", len(p.Dialogs))
	for _, dialog := range p.Dialogs {
		g.addOptions(dialog.ID, len(dialog.Parts))
	}
	g.add("/guis", "GUIs", len(p.GUIs))
	for _, kind := range agsproject.ControlKinds {
		g.addControls(kind, len(controlsOf(kind, p.GUIs...)))
	}
	for _, gui := range p.GUIs {
		g.addControlsOfGUI(gui.ID, len(gui.Parts))
	}
	g.add("/inventory_items", "inventory items (with the unused item 0)", len(p.Inventory)+1)
	g.add("/cursors", "mouse cursors", len(p.Cursors))
	g.addViews(viewsOf(p))
}

// viewsOf returns the frames of each loop of each view. A deleted view leaves a gap with no loops.
func viewsOf(p *agsproject.Project) (views [][]int) {
	for _, view := range p.Views {
		for len(views) < view.ID {
			views = append(views, nil)
		}
		if view.ID > 0 {
			views[view.ID-1] = view.Frames
		}
	}
	return views
}

func controlsOf(kind string, guis ...agsproject.Item) []agsproject.Item {
	var controls []agsproject.Item
	for _, gui := range guis {
		for _, control := range gui.Parts {
			if control.Kind == kind {
				controls = append(controls, control)
			}
		}
	}
	return controls
}

func (g *game) addOptions(dialog, n int) {
	g.add(fmt.Sprintf("/dialogs/%d/options", dialog), "options in dialog "+strconv.Itoa(dialog), n)
}

func (g *game) addControls(kind string, n int) { g.add("/controls/"+kind, "GUI "+spaced(kind), n) }

func (g *game) addControlsOfGUI(gui, n int) {
	g.add(fmt.Sprintf("/guis/%d/controls", gui), "controls on GUI "+strconv.Itoa(gui), n)
}

// addViews takes the number of frames in each loop of each view. Views are numbered from 1, as in the editor.
func (g *game) addViews(views [][]int) {
	g.add("/views", "views", len(views))
	for i, loops := range views {
		g.add(fmt.Sprintf("/views/%d/loops", i+1), fmt.Sprintf("loops in view %d", i+1), len(loops))
		for loop, frames := range loops {
			g.add(fmt.Sprintf("/views/%d/loops/%d/frames", i+1, loop), fmt.Sprintf("frames in loop %d of view %d", loop, i+1), frames)
		}
	}
}

// number is unknown for a value that the save lacks.
func number(v schema.Value) int {
	if !v.Exists() {
		return unknown
	}
	n, _ := v.Int()
	return int(n)
}

// length is unknown for a list that the save lacks.
func length(list schema.Value) int {
	if !list.Exists() {
		return unknown
	}
	return len(list.Items())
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

	g.add("/audio_types", "audio types (with the unused type 0)", number(g.component("Audio").Get("types")))
	g.add("/audio_clips", "audio clips", number(g.component("Audio").Get("clips")))
	g.add("/characters", "characters", number(g.component("Characters").Get("count")))
	dialogs := g.component("Dialogs").Get("dialogs")
	g.add("/dialogs", "dialogs", length(dialogs))
	for i, dialog := range dialogs.Items() {
		g.addOptions(i, length(dialog.Get("options")))
	}
	gui := g.component("GUI")
	g.add("/guis", "GUIs", length(gui.Get("guis")))
	for _, kind := range agsproject.ControlKinds {
		g.addControls(kind, number(gui.Get(kind).Get("count")))
	}
	for i, one := range gui.Get("guis").Items() {
		g.addControlsOfGUI(i, length(one.Get("controls")))
	}
	g.add("/inventory_items", "inventory items (with the unused item 0)", number(g.component("Inventory Items").Get("count")))
	g.add("/cursors", "mouse cursors", number(g.component("Mouse Cursors").Get("count")))
	g.addSavedViews(g.component("Views").Get("views"))
	// There is a move list for each character, so only the others are a count of their own.
	if lists, characters := g.component("Move Lists").Get("count"), g.component("Characters").Get("count"); lists.Exists() && characters.Exists() {
		g.add("/move_lists", "move lists for room objects", number(lists)-number(characters))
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
func (g *game) currentRoom() int { return number(g.component("Loaded Room State").Get("room")) }
