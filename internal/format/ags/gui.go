package ags

import (
	"bytes"
	"encoding/binary"
)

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
