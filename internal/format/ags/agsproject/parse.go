package agsproject

import (
	"cmp"
	"hash/fnv"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
)

// highestID is above any that the editor gives, and keeps lists by ID small.
const highestID = 1 << 20

var (
	colourDepths = map[string]int{"Palette": 8, "HighColor": 16, "TrueColor": 32}
	controlKinds = map[string]int{
		"GUIButton": 0, "GUITextWindowEdge": 0, "GUILabel": 1, "GUIInventory": 2, "GUISlider": 3, "GUITextBox": 4, "GUIListBox": 5,
	}
)

// Parse reads a Game.agf.
func Parse(data []byte, limits limit.Limits) (*Project, error) {
	document, err := parseXML(data, limits)
	if err != nil {
		return nil, err
	}
	root := document.child(rootName)
	game := root.child("Game")
	settings := game.child("Settings")
	if settings == nil {
		return nil, limit.Errorf(0, "not an AGS project: it has no %s/Game/Settings", rootName)
	}
	p := &Project{
		EditorVersion: root.field("EditorVersion"), FormatVersion: root.field("VersionIndex"),
		Title: settings.field("GameName"), GUID: settings.field("GUIDAsString"), ID: settings.field("UniqueID"),
		DataFile: settings.field("GameFileName"), ColourDepth: colourDepths[settings.field("ColorDepth")], settings: settings,
	}
	if slices.Compare(ParseRelease(p.EditorVersion), Release{3, 99}) >= 0 {
		return nil, limit.Errorf(root.offset, "this is a project of AGS 4 (editor %s); those of AGS 3 can be read", p.EditorVersion)
	}
	r := &reader{}
	r.items(p, game)
	p.readScripts(game)
	return p, r.err
}

// A reader keeps the first error.
type reader struct{ err error }

func (r *reader) items(p *Project, game *element) {
	named := func(field string) func(*element) Item {
		return func(e *element) Item { return r.item(e, "ID", field) }
	}
	p.Characters = r.list(game.child("Characters").all("Character"), named("ScriptName"))
	p.Inventory = r.list(game.child("InventoryItems").all("InventoryItem"), named("Name"))
	p.Cursors = r.list(game.child("Cursors").all("MouseCursor"), named("Name"))
	p.Fonts = r.list(game.child("Fonts").all("Font"), named("Name"))
	p.GUIs = r.list(game.child("GUIs").all("GUIMain"), r.gui)
	p.Views = r.list(game.child("Views").all("View"), r.view)
	p.Sprites = r.list(game.child("Sprites").all("Sprite"), r.sprite)
	p.Dialogs = r.list(game.child("Dialogs").all("Dialog"), func(e *element) Item {
		dialog := r.item(e, "ID", "Name")
		dialog.Parts = r.list(e.all("DialogOption"), named("Text"))
		return dialog
	})
	p.AudioTypes = r.list(game.child("AudioClipTypes").all("AudioClipType"), func(e *element) Item { return r.item(e, "TypeID", "Name") })
	p.Rooms = r.list(game.child("Rooms").all("UnloadedRoom"), func(e *element) Item { return r.item(e, "Number", "Description") })
	clips := 0
	p.AudioClips = r.list(game.child("AudioClips").all("AudioClip"), func(e *element) Item {
		clips++
		if e.child("ID") == nil { // older editors number them as they come
			return Item{ID: clips - 1, Name: e.field("ScriptName")}
		}
		return r.item(e, "ID", "ScriptName")
	})
}

func (r *reader) list(elements []*element, read func(*element) Item) []Item {
	items := make([]Item, len(elements))
	for i, e := range elements {
		items[i] = read(e)
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.ID - b.ID })
	return items
}

func (r *reader) item(e *element, idField, nameField string) Item {
	id, err := strconv.Atoi(e.field(idField))
	if err != nil || id < 0 || id > highestID {
		r.err = cmp.Or(r.err, limit.Errorf(e.offset, "the %s of this %s is %q, not a number from 0 to %d", idField, e.name, e.field(idField), highestID))
	}
	item := Item{ID: id, Name: e.field(nameField)}
	if item.Name == "" {
		content := fnv.New64a()
		e.writeContent(content)
		item.Looks = strconv.FormatUint(content.Sum64(), 16)
	}
	return item
}

func (r *reader) gui(e *element) Item {
	gui := r.item(cmp.Or(e.child("NormalGUI", "TextWindowGUI"), e), "ID", "Name")
	controls := slices.DeleteFunc(slices.Clone(e.child("Controls").parts()), func(c *element) bool {
		_, known := controlKinds[c.name]
		return !known
	})
	gui.Parts = r.list(controls, func(c *element) Item {
		control := r.item(c, "ID", "Name")
		control.Kind = ControlKinds[controlKinds[c.name]]
		return control
	})
	return gui
}

func (r *reader) view(e *element) Item {
	view := r.item(e, "ID", "Name")
	loops := r.list(e.all("Loop"), func(loop *element) Item {
		item := r.item(loop, "ID", "ID")
		item.Frames = []int{len(loop.all("ViewFrame"))}
		return item
	})
	for _, loop := range loops {
		view.Frames = append(view.Frames, loop.Frames...)
	}
	return view
}

func (r *reader) sprite(e *element) Item {
	sprite := Item{ID: r.item(e, "Slot", "Slot").ID, Looks: e.field("Width") + "x" + e.field("Height")}
	if source := e.child("Source").field("FileName"); source != "" {
		sprite.Name = path.Base(strings.ReplaceAll(source, `\`, "/"))
	}
	return sprite
}

func (p *Project) readScripts(game *element) {
	p.Modules, p.Globals = []Module{}, []Global{}
	for _, e := range game.child("GlobalVariables").all("GlobalVariable") {
		array := map[string]string{"Array": "[" + e.field("ArraySize") + "]", "DynamicArray": "[]"}[e.field("ArrayType")]
		p.Globals = append(p.Globals, Global{Name: e.field("Name"), Type: e.field("Type"), Array: array})
	}
	if len(p.Globals) > 0 {
		p.Modules = append(p.Modules, Module{File: GlobalsModule})
	}
	for _, e := range game.child("Scripts").all("Script") {
		file := e.field("FileName")
		p.scriptFiles = append(p.scriptFiles, file)
		if !isHeader(file) && !strings.EqualFold(file, GlobalScript) {
			p.Modules = append(p.Modules, Module{File: file, Key: e.field("Key")})
		}
	}
}

func isHeader(file string) bool { return !strings.EqualFold(path.Ext(file), ".asc") }
