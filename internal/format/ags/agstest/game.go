// Package agstest writes AGS saves and projects of made-up games for tests.
// It shares no code with the readers.
package agstest

import (
	"fmt"
	"strings"
)

// A Game is as much of a game as its saves and its project show.
type Game struct {
	Editor     string
	GUID       string
	ID, Depth  int
	Characters []string
	Inventory  []string
	Dialogs    [][]string // the options of each
	GUIs       []GUI
	Views      [][]int // the frames of each loop
	Clips      []string
	Modules    []Module
	GlobalSize int
	Rooms      []Room // the player is in the first
	Sprites    map[int]string
	Playing    int // a clip, or -1
}

// A GUI has buttons and labels by name. A label's name is also its text.
type GUI struct {
	Name            string
	Buttons, Labels []string
}

// A Module is a script, with the size of its variables.
type Module struct {
	Name      string
	Key, Size int
}

// A Room has the size of its script's variables.
type Room struct {
	Number      int
	Description string
	Size        int
}

// New returns a small game.
func New() *Game {
	return &Game{
		Editor: "3.6.3.1", GUID: "{one}", ID: 7, Depth: 32,
		Characters: []string{"cAnn", "cBob"}, Inventory: []string{"iKey", "iCup"}, Dialogs: [][]string{{"Hello", "Bye"}},
		GUIs:  []GUI{{"gBar", []string{"btnLook", "btnUse"}, []string{"lblScore"}}, {"gMenu", []string{"btnQuit"}, nil}},
		Views: [][]int{{2, 3}, {1}}, Clips: []string{"aTheme", "aDoor"}, Playing: 1,
		Modules: []Module{{"Doors", 1, 8}, {"Rain", 2, 4}}, GlobalSize: 4,
		Rooms: []Room{{1, "Hall", 4}, {2, "Cellar", 8}}, Sprites: map[int]string{1: "ann.png"},
	}
}

func each[T any](items []T, text func(int, T) string) string {
	var all strings.Builder
	for i, item := range items {
		all.WriteString(text(i, item))
	}
	return all.String()
}

func numbered(element, nameField string, first int, names []string) string {
	return each(names, func(i int, name string) string {
		return fmt.Sprintf("<%s><ID>%d</ID><%s>%s</%[3]s></%[1]s>\n", element, first+i, nameField, name)
	})
}

// Project returns the game's Game.agf.
func (g *Game) Project() []byte {
	var sprites strings.Builder
	for slot, file := range g.Sprites {
		fmt.Fprintf(&sprites, `<Sprite Slot="%d" Width="%d" Height="8"><Source><FileName>%s</FileName></Source></Sprite>`, slot, len(file), file)
	}
	sections := [][2]string{
		{"Settings", fmt.Sprintf("<GUIDAsString>%s</GUIDAsString><UniqueID>%d</UniqueID><ColorDepth>%s</ColorDepth><ScriptAPIVersion>Highest</ScriptAPIVersion>",
			g.GUID, g.ID, map[int]string{16: "HighColor", 32: "TrueColor"}[g.Depth])},
		{"Characters", numbered("Character", "ScriptName", 0, g.Characters)},
		{"InventoryItems", numbered("InventoryItem", "Name", 1, g.Inventory)},
		{"AudioClips", numbered("AudioClip", "ScriptName", 0, g.Clips)},
		{"AudioClipTypes", "<AudioClipType><TypeID>1</TypeID><Name>Music</Name></AudioClipType>"},
		{"Cursors", numbered("MouseCursor", "Name", 0, []string{"Walk"})},
		{"Sprites", sprites.String()},
		{"Dialogs", each(g.Dialogs, func(i int, options []string) string {
			return fmt.Sprintf("<Dialog><ID>%d</ID><Name>d%[1]d</Name>%s</Dialog>", i, numbered("DialogOption", "Text", 1, options))
		})},
		{"GUIs", each(g.GUIs, func(i int, gui GUI) string {
			return "<GUIMain>" + numbered("NormalGUI", "Name", i, []string{gui.Name}) + "<Controls>" +
				numbered("GUIButton", "Name", 0, gui.Buttons) + numbered("GUILabel", "Name", len(gui.Buttons), gui.Labels) + "</Controls></GUIMain>"
		})},
		{"Views", each(g.Views, func(i int, loops []int) string {
			return fmt.Sprintf("<View><ID>%d</ID><Name>V%[1]d</Name>%s</View>", i+1, each(loops, func(loop, frames int) string {
				return fmt.Sprintf("<Loop><ID>%d</ID>%s</Loop>", loop, strings.Repeat("<ViewFrame/>", frames))
			}))
		})},
		{"Rooms", each(g.Rooms, func(_ int, r Room) string {
			return fmt.Sprintf("<UnloadedRoom><Number>%d</Number><Description>%s</Description></UnloadedRoom>", r.Number, r.Description)
		})},
		{"Scripts", each(g.scripts(), func(_ int, m Module) string {
			return fmt.Sprintf("<Script><FileName>%s.ash</FileName></Script><Script><FileName>%[1]s.asc</FileName><Key>%d</Key></Script>", m.Name, m.Key)
		})},
	}
	return fmt.Appendf(nil, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<AGSEditorDocument EditorVersion=%q><Game>\n%s</Game></AGSEditorDocument>\n",
		g.Editor, each(sections, func(_ int, s [2]string) string { return fmt.Sprintf("<%s>%s</%[1]s>\n", s[0], s[1]) }))
}

func (g *Game) scripts() []Module {
	return append(g.Modules[:len(g.Modules):len(g.Modules)], Module{Name: "GlobalScript", Size: g.GlobalSize})
}

// Sources returns the game's scripts by file name.
func (g *Game) Sources() map[string]string {
	variables := func(size int) string {
		return each(make([]int, size/4), func(i, _ int) string { return fmt.Sprintf("int v%d;\n", i) })
	}
	sources := map[string]string{}
	for _, m := range g.scripts() {
		sources[m.Name+".ash"], sources[m.Name+".asc"] = "", variables(m.Size)
	}
	for _, room := range g.Rooms {
		sources[fmt.Sprintf("room%d.asc", room.Number)] = variables(room.Size)
	}
	return sources
}
