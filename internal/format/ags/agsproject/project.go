// Package agsproject reads what an Adventure Game Studio project says about its
// saves: the numbered items of Game.agf, and the variables of the scripts.
package agsproject

import (
	"encoding/json"
	"strconv"
	"strings"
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
