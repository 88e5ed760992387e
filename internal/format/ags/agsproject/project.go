// Package agsproject reads what an Adventure Game Studio project says about its
// saves: the numbered items of Game.agf, and the variables of the scripts.
package agsproject

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

// A Project is the outline of a Game.agf. Each list is in order of ID.
type Project struct {
	EditorVersion string `json:"editor_version"`
	FormatVersion string `json:"format_version"`
	Title         string `json:"game_title"`
	GUID          string `json:"game_guid"`
	ID            string `json:"game_id"`
	DataFile      string `json:"data_file"`
	ColourDepth   int    `json:"colour_depth"`

	Characters []Item `json:"characters"`
	Dialogs    []Item `json:"dialogs"` // whose parts are options
	GUIs       []Item `json:"guis"`    // whose parts are controls
	Inventory  []Item `json:"inventory_items"`
	Cursors    []Item `json:"cursors"`
	Views      []Item `json:"views"`
	AudioTypes []Item `json:"audio_types"`
	AudioClips []Item `json:"audio_clips"`
	Fonts      []Item `json:"fonts"`
	Rooms      []Item `json:"rooms"`   // named by their description
	Sprites    []Item `json:"sprites"` // named by the file that they came from

	// Modules are in the order of a save, without the global script.
	Modules []Module `json:"modules"`
	Globals []Global `json:"global_variables"`

	scriptFiles []string // headers too, in the order that they are compiled
	settings    *element
}

// An Item is something that a save refers to by number.
type Item struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	// Kind is the type of a control, which is one of [ControlKinds].
	Kind  string `json:"kind,omitempty"`
	Parts []Item `json:"parts,omitempty"`
	// Frames counts those of each loop of a view.
	Frames []int `json:"frames,omitempty"`
	// Looks stands for an item's content, to follow one that has no name. It is a sprite's size.
	Looks string `json:"-"`
}

// ControlKinds are the types of control, in the engine's order.
var ControlKinds = []string{"buttons", "labels", "inventory_windows", "sliders", "text_boxes", "list_boxes"}

// A Module is a script other than the global one or a room's.
type Module struct {
	File string `json:"file"`
	// Key is the editor's own identity for it.
	Key string `json:"key,omitempty"`
}

// A Global is a line of the editor's Global Variables pane.
type Global struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Array is "[]", "[8]" or the like, if it is one.
	Array string `json:"array,omitempty"`
}

// The scripts with fixed names. The editor generates the first, if there are any globals.
const (
	GlobalsModule = "_GlobalVariables.asc"
	GlobalScript  = "GlobalScript.asc"
)

// JSON returns the outline as JSON.
func (p *Project) JSON() []byte {
	data, _ := json.Marshal(p) //nolint:errchkjson // only text, integers and lists of them
	return data
}

// A Release is the parts of a version of AGS, such as 3.6.2.21. Releases sort by [slices.Compare].
type Release []int

// ParseRelease reads as many parts as are numbers.
func ParseRelease(text string) Release {
	var release Release
	for part := range strings.SplitSeq(strings.TrimSpace(text), ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		release = append(release, n)
	}
	return release
}

// A Script is the layout of one script's variables, which a save holds as bare bytes.
type Script struct {
	// Unknown says why there is no layout, if there is none.
	Unknown string
	// Lacks lists the headers that were not there. Any variables of theirs would come first, and are left out.
	Lacks     []string
	Size      int
	Variables []Variable
}

// Scripts is what the source files beside a project show.
type Scripts struct {
	// ByFile has each module, the global script, and each room by its [RoomScript].
	ByFile map[string]Script
	// Validator says that a script has a validate_restored_save that can let a mismatch through.
	Validator bool
	// Paths lists the files that were read.
	Paths []string
}

// RoomScript returns the name of a room's script.
func RoomScript(number int) string { return fmt.Sprintf("room%d.asc", number) }

// ReadScripts lays out the project's scripts from those of its files that are in a folder.
func (p *Project) ReadScripts(dir string, limits limit.Limits) Scripts {
	files := &folder{paths: map[string]string{}, limits: limits}
	entries, _ := os.ReadDir(dir) // each script then says that it is missing
	for _, entry := range entries {
		files.paths[strings.ToLower(entry.Name())] = filepath.Join(dir, entry.Name())
	}
	scripts := Scripts{ByFile: map[string]Script{GlobalsModule: p.globalsScript()}}
	headers := newUnit(p) // what every header so far declares
	for _, name := range p.scriptFiles {
		if isHeader(name) {
			headers.compile(name, files)
			continue
		}
		u := headers.clone()
		u.compile(name, files)
		if strings.EqualFold(name, GlobalScript) {
			name = GlobalScript
		}
		scripts.ByFile[name], scripts.Validator = u.script(), scripts.Validator || u.validates()
	}
	for _, room := range p.Rooms {
		u := headers.clone()
		u.compile(RoomScript(room.ID), files)
		scripts.ByFile[RoomScript(room.ID)] = u.script()
	}
	scripts.Paths = slices.Compact(slices.Sorted(slices.Values(files.opened)))
	return scripts
}

func (p *Project) globalsScript() Script {
	var source strings.Builder
	for _, g := range p.Globals {
		fmt.Fprintf(&source, "%s %s%s;\n", g.Type, g.Name, g.Array)
	}
	u := newUnit(p)
	u.compileText(GlobalsModule, source.String())
	return u.script()
}

// A folder finds files whatever their case, as the editor does on Windows.
type folder struct {
	paths  map[string]string
	opened []string
	limits limit.Limits
}

func (f *folder) read(name string) (string, error) {
	path, ok := f.paths[strings.ToLower(name)]
	if !ok {
		return "", fmt.Errorf("%s is not beside the project", name)
	}
	data, err := f.limits.ReadFile(path)
	if err == nil {
		data, err = textfile.UTF8(data)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	f.opened = append(f.opened, path)
	return string(data), nil
}
