package ags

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
	frame := func() {
		w.int32("sound")
		w.int32("sprite")
	}
	w.list("views", func() {
		w.list("loops", func() { w.list("frames", frame) })
	})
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
