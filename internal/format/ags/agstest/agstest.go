// Package agstest writes AGS saves and projects of made-up games for tests.
// It shares no code with the readers.
package agstest

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"slices"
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

// An Engine is a release, with the versions of the components that it writes.
type Engine struct {
	Release                             string
	Format                              int
	Audio, Dialogs, GUI, Scripts, Rooms int
	Compressed                          bool
}

// Engines has one release for each framing, oldest first.
var Engines = []Engine{
	{Release: "3.5.0.3", Format: 9},
	{Release: "3.5.0.32", Format: 12, Audio: 1, GUI: 1},
	{Release: "3.5.1.27", Format: 13, Audio: 1, GUI: 1},
	{Release: "3.6.0.60", Format: 3060041, Audio: 2, GUI: 4, Rooms: 4},
	{Release: "3.6.1.35", Format: 3060130, Audio: 3060130, GUI: 4, Rooms: 5},
	{Release: "3.6.2.21", Format: 3060200, Audio: 3060215, GUI: 3060202, Scripts: 3060200, Rooms: 3060214},
	{Release: "3.6.3.12", Format: 3060300, Audio: 3060303, Dialogs: 3060304, GUI: 3060308, Scripts: 3060200, Rooms: 3060310},
	{Release: "3.6.3.13", Format: 3060300, Audio: 3060303, Dialogs: 3060304, GUI: 3060308, Scripts: 3060200, Rooms: 3060310, Compressed: true},
}

type bare string

// pack writes an int as 32 bits, a string after its length, and the rest as they are.
func pack(parts ...any) (data []byte) {
	for _, part := range parts {
		switch part := part.(type) {
		case int:
			data = binary.LittleEndian.AppendUint32(data, uint32(part))
		case string:
			data = append(append(data, pack(len(part))...), part...)
		case bare:
			data = append(data, part...)
		case []byte:
			data = append(data, part...)
		}
	}
	return data
}

func filler(n int) []byte { return make([]byte, n) }

func when(condition bool, parts ...any) []byte {
	if !condition {
		return nil
	}
	return pack(parts...)
}

func counted[T any](items []T, item func(T) []byte) []byte {
	data := pack(len(items))
	for _, it := range items {
		data = append(data, item(it)...)
	}
	return data
}

// LegacySave returns a save from before 3.5.
func LegacySave() []byte {
	return pack(bare("RGMH"), filler(8228), bare("Adventure Game Studio saved gameIn the hall\x00"), 8, 0, bare("3.4.1.15\x00"), filler(100))
}

// Save returns a save of the game, with a screenshot, as an engine writes it.
func (g *Game) Save(e Engine) []byte {
	start := pack(when(e.Format < 3060023, bare("RGMH"), filler(8228)), bare("Adventure Game Studio saved game v2"), e.Format)
	environment := pack("An engine", e.Release, g.GUID, "A game", "game.ags", when(e.Format >= 10, 50), g.Depth, when(e.Format >= 13, g.ID))
	environment = pack(when(e.Format >= 13, len(environment)+4), environment)
	description := pack("In the hall", 1, 3, 2, 16, filler(12))
	at := len(start) + 20
	index := when(e.Format >= 3060300, 20, 0, at, at+len(environment), at+len(environment)+len(description))
	return pack(start, index, environment, description, bare("<Components>"),
		e.component("Game State", 0, filler(40)),
		e.component("Audio", e.Audio, g.audio(e.Audio)),
		e.component("Characters", 0, counted(g.Characters, func(string) []byte { return filler(9) })),
		e.component("Dialogs", e.Dialogs, counted(g.Dialogs, func(options []string) []byte {
			return pack(when(e.Dialogs == 0, filler(120)), when(e.Dialogs > 0, counted(options, func(text string) []byte { return pack(text, 1) })))
		})),
		e.component("GUI", e.GUI, g.guis(e.GUI)),
		e.component("Inventory Items", 0, pack(len(g.Inventory)+1, filler(9*len(g.Inventory)+9))),
		e.component("Mouse Cursors", 0, pack(1, filler(20))),
		e.component("Views", 0, counted(g.Views, func(loops []int) []byte {
			return counted(loops, func(frames int) []byte { return pack(frames, filler(8*frames)) })
		})),
		e.component("Dynamic Sprites", 0, pack(1, 50, 50, 0, 2, 2, 32, filler(16))),
		e.component("Script Modules", e.Scripts, pack(g.GlobalSize, filler(g.GlobalSize), counted(g.Modules, func(m Module) []byte {
			return pack(when(e.Scripts > 0, m.Name+".asc"), m.Size, filler(m.Size))
		}))),
		e.component("Room States", e.Rooms, counted(g.Rooms, func(r Room) []byte { return r.state(e.Rooms) })),
		e.component("Loaded Room State", e.Rooms, pack(g.Rooms[0].Number, filler(30))),
		e.component("Plugin Data", 1, pack(1, "snow", 2, filler(2))),
		bare("</Components>"))
}

func (e Engine) component(name string, version int, payload []byte) []byte {
	header := pack(version, len(payload), when(e.Format >= 10, 0))
	if e.Compressed {
		var stream bytes.Buffer
		z, _ := zlib.NewWriterLevel(&stream, zlib.NoCompression)
		_, _ = z.Write(payload)
		_ = z.Close()
		header, payload = pack(24, 1, version, stream.Len(), len(payload), 0), stream.Bytes()
	} else if e.Format >= 3060300 {
		header = pack(24, 0, version, len(payload), len(payload), 0)
	}
	return pack(bare("<"+name+">"), header, payload, bare("</"+name+">"))
}

func (g *Game) audio(version int) []byte {
	file := when(version >= 3060215, "", filler(1))
	return pack(2, when(version < 2, len(g.Clips)), when(version >= 2, []byte{9, 8, 0, 0}), filler(24),
		g.Playing, file, when(g.Playing >= 0, filler(32), when(version >= 1, filler(12)), when(version >= 3060130, filler(16))),
		bytes.Repeat(pack(-1, file), 8), filler(20+8*24))
}

func (g *Game) guis(version int) []byte {
	var buttons, labels []string
	guis := counted(g.GUIs, func(gui GUI) []byte {
		buttons, labels = append(buttons, gui.Buttons...), append(labels, gui.Labels...)
		controls := counted(slices.Concat(gui.Buttons, gui.Labels), func(string) []byte { return pack(1 << 16) })
		return pack(filler(60), when(version > 0, filler(12)), when(version >= 3060200, controls), when(version >= 3060304, filler(16)))
	})
	control := func(text string) []byte { return pack(filler(28), text) }
	return pack(bare("<GUIs>"), guis, bare("<GUIButtons>"), counted(buttons, control), bare("<GUILabels>"), counted(labels, control),
		bare("<GUIInvWindows>"), 0, bare("<GUISliders>"), 0, bare("<GUITextBoxes>"), 0, bare("<GUIListBoxes>"), 0, bare("<AnimatedButtons>"), 0)
}

func (r Room) state(version int) []byte {
	name, properties := when(version >= 2, "thing"), pack(2, 1, "lit", "yes")
	object := pack(filler(50), name, when(version >= 3, 0), when(version >= 3060304, 0), when(version >= 3060310, filler(16)), properties)
	return pack(r.Number, bare("<RoomState>"), []byte{1}, 1, object, bytes.Repeat(pack([]byte{1}, name, 2, 0), 50),
		filler(80), properties, r.Size, filler(r.Size), when(version >= 4, filler(16)), bare("</RoomState>"))
}
