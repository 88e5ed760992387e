package ags

import (
	"bytes"
	"encoding/binary"
)

// payload is the content of a component at its version. Damage is an error where
// the engine compares counts with the game; elsewhere what does not fit stays raw.
func (w *walk) payload(name string, version int) {
	switch name {
	case "Characters", "Inventory Items", "Mouse Cursors", "Move Lists":
		w.count("count")
		w.rest("state")
	case "Audio":
		w.audio(version)
	case "Dialogs":
		w.dialogs(version)
	case "GUI":
		w.gui(version)
	case "Views":
		w.views()
	case "Script Modules":
		w.scripts(version)
	case "Loaded Room State":
		w.int32("room")
		w.rest("state")
	case "Room States":
		w.orRaw(func() { w.rooms(version) })
	case "Dynamic Sprites":
		w.orRaw(w.dynamicSprites)
	case "Game Info":
		w.orRaw(func() { w.pairs("entries") })
	case "Plugin Data":
		w.plugins(version)
	default:
		w.rest("state")
	}
	if !w.writing && w.left() > 0 {
		w.failAt(w.pos, "%d bytes are left over: the data is damaged, or from a later engine than 3.6.3", w.left())
	}
}

func (w *walk) pairs(key string) {
	w.list(key, func() {
		w.text("key")
		w.text("value")
	})
}

func (w *walk) audio(version int) {
	const typeSize, crossfadeSize, ambientSize = 12, 20, 24
	types, channels, ambient := w.count("types"), 9, 8
	if version < 2 {
		w.int32("clips")
	} else {
		channels, ambient = w.uint8("total_channels"), w.uint8("game_channels")
		w.fixed("spare", 2)
	}
	w.orRaw(func() {
		w.fixed("type_state", types*typeSize)
		w.repeat("channels", channels, func() { w.channel(version) })
		w.fixed("state", crossfadeSize+ambient*ambientSize)
	})
}

func (w *walk) channel(version int) {
	playing := w.int32("clip") >= 0
	if version >= 3060215 {
		playing = w.text("file") != "" || playing
		w.uint8("bundling")
	}
	if !playing {
		return
	}
	size := 32
	if version >= 1 {
		size += 12
	}
	if version >= 3060130 {
		size += 16
	}
	w.fixed("state", size)
}

func (w *walk) dialogs(version int) {
	w.list("dialogs", func() {
		if version < 3060304 {
			w.fixed("option_flags", 120)
			return
		}
		w.list("options", func() {
			w.text("text")
			w.int32("flags")
		})
	})
}

func (w *walk) views() {
	w.list("views", func() {
		w.list("loops", func() { w.list("frames", w.viewFrame) })
	})
}

func (w *walk) viewFrame() {
	w.int32("sound")
	w.int32("sprite")
}

func (w *walk) scripts(version int) {
	w.sized("global")
	w.list("modules", func() {
		if version >= 3060200 {
			w.text("name")
		}
		w.sized("variables")
	})
}

func (w *walk) dynamicSprites() {
	n := w.word("the number of sprites", len(w.object.Get("sprites").Items()))
	if n < 0 {
		w.failAt(w.pos, "the number of sprites is negative")
	}
	w.int32("highest")
	w.repeat("sprites", n, func() {
		w.int32("number")
		w.int32("flags")
		w.bitmap()
	})
}

func (w *walk) plugins(version int) {
	if version == 0 {
		w.rest("state")
		return
	}
	w.orRaw(func() {
		w.list("plugins", func() {
			w.text("name")
			w.sized("state")
		})
	})
}

// controlLists follow the GUIs, each with a count for the whole game.
var controlLists = []struct{ key, tag string }{
	{"buttons", "<GUIButtons>"},
	{"labels", "<GUILabels>"},
	{"inventory_windows", "<GUIInvWindows>"},
	{"sliders", "<GUISliders>"},
	{"text_boxes", "<GUITextBoxes>"},
	{"list_boxes", "<GUIListBoxes>"},
	{"animated_buttons", "<AnimatedButtons>"},
}

func (w *walk) gui(version int) {
	w.literal("<GUIs>")
	w.list("guis", func() { w.oneGUI(version) })
	for i, controls := range controlLists {
		w.literal(controls.tag)
		w.record(controls.key, func() {
			w.count("count")
			if i+1 < len(controlLists) {
				w.upTo("state", controlLists[i+1].tag)
			} else {
				w.rest("state")
			}
		})
	}
}

func (w *walk) oneGUI(version int) {
	if version == 0 {
		w.fixed("state", 60)
		return
	}
	w.fixed("state", 72)
	if version >= 3060200 {
		w.list("controls", func() { w.int32("type_and_index") })
	}
	if version >= 3060304 {
		w.fixed("later_state", 16)
	}
}

// upTo is a span that ends at a tag. The records of controls have no length, so the tag is searched for.
func (w *walk) upTo(key, tag string) {
	if w.writing {
		w.span(key, 0)
		return
	}
	n := findTag(w.data[w.pos:], tag)
	if n < 0 {
		w.failAt(w.pos, "no %s follows: the data is damaged", tag)
	}
	w.span(key, n)
}

// findTag passes over a tag that is part of a control's text, unless there is no other.
func findTag(data []byte, tag string) int {
	found := -1
	for from := 0; ; {
		i := bytes.Index(data[from:], []byte(tag))
		if i < 0 {
			return found
		}
		found = from + i
		end := textEnd(data, found)
		if end < found+len(tag) {
			return found
		}
		from = end
	}
}

// textEnd returns where the text around an offset ends, or 0 if there is none.
// A text has no NUL, and the length before it ends in one.
func textEnd(data []byte, offset int) int {
	start := bytes.LastIndexByte(data[:offset], 0) + 1
	if start < 4 {
		return 0
	}
	end := start + int(binary.LittleEndian.Uint32(data[start-4:]))
	if end > len(data) || bytes.IndexByte(data[start:end], 0) >= 0 {
		return 0
	}
	return end
}

// rooms has a slot for each room below 300, which holds -1 until the player has been there.
func (w *walk) rooms(version int) {
	w.list("rooms", func() {
		if w.int32("number") != -1 {
			w.literal("<RoomState>")
			w.room(version)
			w.literal("</RoomState>")
		}
	})
}

func (w *walk) room(version int) {
	const hotspots = 50
	w.uint8("visited")
	w.list("objects", func() { w.roomObject(version) })
	w.repeat("hotspots", hotspots, func() {
		w.uint8("enabled")
		if version >= 2 {
			w.text("name")
		}
		w.properties()
	})
	w.fixed("regions", 80)
	w.properties()
	w.sized("variables")
	if version >= 4 {
		w.fixed("state", 16)
	}
}

func (w *walk) roomObject(version int) {
	w.fixed("state", 50)
	if version >= 2 {
		w.text("name")
	}
	later := 0
	if version >= 3 {
		later += 4
	}
	if version >= 3060304 {
		later += 4
	}
	if version >= 3060310 {
		later += 16
	}
	w.fixed("later_state", later)
	w.properties()
}

func (w *walk) properties() {
	w.int32("properties_version")
	w.pairs("properties")
}
