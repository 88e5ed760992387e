package agsproject

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

// highestID is above any that the editor gives, and keeps lists by ID small.
const highestID = 1 << 20

var (
	colourDepths = map[string]int{"Palette": 8, "HighColor": 16, "TrueColor": 32}
	controlKinds = map[string]string{
		"GUIButton": "buttons", "GUITextWindowEdge": "buttons", "GUILabel": "labels", "GUIInventory": "inventory_windows",
		"GUISlider": "sliders", "GUITextBox": "text_boxes", "GUIListBox": "list_boxes",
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
	p.Characters = list(game.child("Characters").all("Character"), named("ScriptName"))
	p.Inventory = list(game.child("InventoryItems").all("InventoryItem"), named("Name"))
	p.Cursors = list(game.child("Cursors").all("MouseCursor"), named("Name"))
	p.Fonts = list(game.child("Fonts").all("Font"), named("Name"))
	p.GUIs = list(game.child("GUIs").all("GUIMain"), r.gui)
	p.Views = list(game.child("Views").all("View"), r.view)
	p.Sprites = list(game.child("Sprites").all("Sprite"), r.sprite)
	p.Dialogs = list(game.child("Dialogs").all("Dialog"), func(e *element) Item {
		dialog := r.item(e, "ID", "Name")
		dialog.Parts = list(e.all("DialogOption"), named("Text"))
		return dialog
	})
	p.AudioTypes = list(game.child("AudioClipTypes").all("AudioClipType"), func(e *element) Item { return r.item(e, "TypeID", "Name") })
	p.Rooms = list(game.child("Rooms").all("UnloadedRoom"), func(e *element) Item { return r.item(e, "Number", "Description") })
	clips := 0
	p.AudioClips = list(game.child("AudioClips").all("AudioClip"), func(e *element) Item {
		clips++
		if e.child("ID") == nil { // older editors number them as they come
			return Item{ID: clips - 1, Name: e.field("ScriptName")}
		}
		return r.item(e, "ID", "ScriptName")
	})
}

// list reads the elements, and sorts them by ID.
func list(elements []*element, read func(*element) Item) []Item {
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
	controls := slices.DeleteFunc(slices.Clone(e.child("Controls").parts()), func(c *element) bool { return controlKinds[c.name] == "" })
	gui.Parts = list(controls, func(c *element) Item {
		control := r.item(c, "ID", "Name")
		control.Kind = controlKinds[c.name]
		return control
	})
	return gui
}

func (r *reader) view(e *element) Item {
	view := r.item(e, "ID", "Name")
	loops := list(e.all("Loop"), func(loop *element) Item {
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

const rootName = "AGSEditorDocument"

// Sniff reports whether data starts as a Game.agf.
func Sniff(data []byte) bool {
	const enough = 4096
	start, _ := textfile.UTF8(data[:min(len(data), enough)])
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) && bytes.Contains(start, []byte("<"+rootName))
}

// An element is part of an XML document. The methods take nil for one that is not there.
type element struct {
	name       string
	text       []byte
	attributes []xml.Attr
	children   []*element
	offset     int
}

var (
	declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)
	// .NET writes control characters in a way that XML 1.0 forbids.
	controlReference = regexp.MustCompile(`&#x(?:1?[0-9A-Fa-f]);`)
)

// asUTF8 obeys a byte-order mark, or else the declaration.
func asUTF8(data []byte) ([]byte, error) {
	text, err := textfile.UTF8(data)
	declared := declaredEncoding.FindSubmatchIndex(text)
	if err != nil || declared == nil || !bytes.Equal(text, data) {
		return text, err
	}
	name := string(text[declared[2]:declared[3]])
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, limit.Errorf(declared[2], "the encoding %q is unknown", name)
	}
	if strings.HasPrefix(strings.ToLower(name), "utf") {
		return text, nil // UTF-16 would not have matched, so the file was converted
	}
	return encoding.NewDecoder().Bytes(text)
}

func parseXML(data []byte, limits limit.Limits) (*element, error) {
	text, err := asUTF8(data)
	if err != nil {
		return nil, err
	}
	text = controlReference.ReplaceAllFunc(text, func(ref []byte) []byte { return bytes.Repeat([]byte(" "), len(ref)) })
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, converted io.Reader) (io.Reader, error) { return converted, nil }
	open, values := []*element{{}}, 0
	for {
		offset, parent := int(decoder.InputOffset()), open[len(open)-1]
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return parent, nil
		}
		if err != nil {
			if bytes.Contains(text, []byte("\n<<<<<<< ")) {
				err = fmt.Errorf("%w; the file has an unresolved merge conflict", err)
			}
			return nil, limit.Errorf(int(decoder.InputOffset()), "%w", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			values += 1 + len(token.Attr)
			if err := cmp.Or(limits.CheckNesting(offset, len(open)), limits.CheckValues(offset, values)); err != nil {
				return nil, err
			}
			child := &element{name: token.Name.Local, attributes: token.Attr, offset: offset}
			parent.children, open = append(parent.children, child), append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(parent.children) == 0 {
				parent.text = append(parent.text, token...)
			}
		}
	}
}

func (e *element) parts() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

// child returns the first with any of the names.
func (e *element) child(names ...string) *element {
	for _, name := range names {
		for _, c := range e.parts() {
			if c.name == name {
				return c
			}
		}
	}
	return nil
}

// field returns the text of a child, or of an attribute.
func (e *element) field(name string) string {
	if c := e.child(name); c != nil {
		return strings.TrimSpace(string(c.text))
	}
	for i := 0; e != nil && i < len(e.attributes); i++ {
		if e.attributes[i].Name.Local == name {
			return strings.TrimSpace(e.attributes[i].Value)
		}
	}
	return ""
}

// all returns the outermost descendants of that name. Those of subfolders come before a folder's own.
func (e *element) all(name string) []*element {
	var first, then []*element
	for _, c := range e.parts() {
		switch c.name {
		case name:
			then = append(then, c)
		case "SubFolders":
			first = append(first, c.all(name)...)
		default:
			then = append(then, c.all(name)...)
		}
	}
	return append(first, then...)
}

// writeContent writes all that an element says but its place among its kind.
func (e *element) writeContent(w io.Writer) {
	if e.name == "ID" || e.name == "ZOrder" {
		return
	}
	_, _ = fmt.Fprintf(w, "<%s>%s", e.name, bytes.TrimSpace(e.text))
	for _, c := range e.children {
		c.writeContent(w)
	}
}
