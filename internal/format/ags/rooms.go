package ags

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
