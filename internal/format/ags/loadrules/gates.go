package loadrules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/schema"
)

// The newest save format of each release, which is also the newest that it loads.
const (
	formatLegacy = 8
	format350    = 12
	format351    = 13
	format360    = 3060041
	format361    = 3060130
	format362    = 3060200
	format363    = 3060300
)

var releases = []struct {
	name   string
	format int
}{{"3.6.3", format363}, {"3.6.2", format362}, {"3.6.1", format361}, {"3.6", format360}, {"3.5.1", format351}, {"3.5", format350}}

func formatOf(release string) int {
	for _, r := range releases {
		if slices.Compare(agsproject.ParseRelease(release), agsproject.ParseRelease(r.name)) >= 0 {
			return r.format
		}
	}
	return formatLegacy
}

// A loader is the release of the engine that restores the save.
type loader struct {
	release string
	format  int
}

// loaderFor prefers the release that the user names, then the one that wrote today's save. A project
// names only its editor, and its game runs on any later engine, so it is judged by the newest.
func loaderFor(now *game, named string) (loader, error) {
	switch {
	case named != "" && (formatOf(named) == formatLegacy || slices.Compare(agsproject.ParseRelease(named), agsproject.Release{3, 7}) >= 0):
		return loader{}, fmt.Errorf("--engine %s: give a release of AGS from 3.5.0 to 3.6.3", named)
	case named != "":
		return loader{named, formatOf(named)}, nil
	case now.project == nil:
		return loader{now.release, now.format}, nil
	}
	return loader{releases[0].name, releases[0].format}, nil
}

var componentNames = []string{
	"Game Info", "Game State", "Audio", "Characters", "Dialogs", "GUI", "Inventory Items", "Mouse Cursors", "Views", "Dynamic Sprites",
	"Overlays", "Dynamic Surfaces", "Script Modules", "Room States", "Loaded Room State", "Move Lists", "Managed Pool", "Plugin Data",
}

func (t *comparison) checkFormat() {
	const path, keepOldBuild = "/format_version", "keep the old build available for these saves"
	switch old, now := t.old, t.now; {
	case old.isLegacySave():
		t.refuse(ruleSaveFormat, path, keepOldBuild,
			"The save is from before AGS 3.5 (engine %s, format %d). AGS 3.6.2 and later refuse it, and its counts cannot be read.", old.release, old.format)
	case now.isLegacySave():
		t.refuse(ruleSaveFormat, path, "give the older version first; for a game from before 3.5, compare its Game.agf",
			"The new side is a save from before AGS 3.5 (engine %s). That engine loads no later format, and its counts cannot be read.", now.release)
	case old.format == formatLegacy && now.format >= format362:
		t.refuse(ruleSaveFormat, path, keepOldBuild, "The old project is from before AGS 3.5, whose saves AGS %s refuses.", now.release)
	case old.format > t.loader.format:
		t.refuse(ruleSaveFormat, path, "ship an engine that is no older than the one that wrote the saves",
			"The save has format %d, from AGS %s. AGS %s loads none after %d.", old.format, old.release, t.loader.release, t.loader.format)
	case old.format > now.format && now.project != nil && t.loader.format > now.format:
		t.report(schema.Harmless, ruleSaveFormat, path, "",
			"The save is from AGS %s and the project from the older editor %s, whose own engine would refuse it. The verdict is that of AGS %s.",
			old.release, cmp.Or(now.release, "of before 3.3"), t.loader.release)
	}
}

// checkComponents takes today's save, if its engine is the loader, to show the newest version of each component.
func (t *comparison) checkComponents() {
	if t.verdict == refused {
		return // the format already says as much
	}
	for _, m := range t.old.save.Get("components").Members() {
		name, _, _ := strings.Cut(m.Key, "#")
		path, version := schema.Join("/components", m.Key), number(m.Value.Get("version"))
		newest := t.now.save.Get("components").Get(name).Get("version")
		switch {
		case !slices.Contains(componentNames, name):
			t.refuse(ruleSaveFormat, path, "load it with the engine that wrote it", "The save has a component %q, which no release of AGS up to 3.6.3 knows.", name)
		case newest.Exists() && t.loader.release == t.now.release && version > number(newest):
			t.refuse(ruleSaveFormat, path, "ship an engine that is no older than the one that wrote the saves",
				"The save's %s component has version %d. AGS %s loads none after %d.", name, version, t.now.release, number(newest))
		}
	}
}

func (t *comparison) checkIdentity() {
	old, now := t.old, t.now
	sameID := old.id != "" && old.id == now.id
	switch {
	case t.loader.format <= format350:
		if old.dataFile != "" && now.dataFile != "" && !strings.EqualFold(stem(old.dataFile), stem(now.dataFile)) {
			t.refuse(ruleOtherGame, "/data_file", "restore the game's file name", "The save is of %s and the game is %s. AGS 3.5.0 knows a game by that name.", old.dataFile, now.dataFile)
		}
	case old.guid != "" && now.guid != "" && !strings.EqualFold(old.guid, now.guid) && !sameID:
		t.refuse(ruleOtherGame, "/game_guid", "if it is the same game, restore GUIDAsString or UniqueID in Game.agf",
			"The save is of another game: its GUID is %s, not %s, and the numeric IDs do not match either.", old.guid, now.guid)
	}
	if old.depth != now.depth && old.depth != 0 && now.depth != 0 {
		t.refuse(ruleColourDepth, "/colour_depth", "restore the game's colour depth", "The save has %d-bit colour and the game %d-bit. The engine refuses it.", old.depth, now.depth)
	}
}

func stem(file string) string {
	if dot := strings.LastIndexByte(file, '.'); dot >= 0 {
		return file[:dot]
	}
	return file
}

// checkRooms covers what the engine meets only when a room is entered. For the current room, that is at once.
func (t *comparison) checkRooms() {
	rooms, current := maps.Clone(t.old.roomSizes), t.old.currentRoom()
	if _, visited := rooms[current]; current >= 0 && !visited {
		rooms[current] = unknown
	}
	for _, room := range slices.Sorted(maps.Keys(rooms)) {
		path := "/rooms/" + strconv.Itoa(room)
		today, exists := t.now.roomSizes[room]
		switch gone := !exists && t.now.project != nil; {
		case gone && room == current:
			t.refuse(ruleContentMissing, path, "keep the room, and have it send the player on", "The save was made in room %d, which the game does not have. The engine quits.", room)
		case gone && t.old.project != nil:
			t.report(schema.Breaking, ruleContentMissing, path, "keep the room, and have it send the player on", "Room %d is gone. The engine quits on a save that was made in it.", room)
		case exists && today != unknown && rooms[room] != unknown:
			t.compareRoom(path, room, rooms[room], today)
		}
	}
}

func (t *comparison) compareRoom(path string, room, saved, today int) {
	rule := ruleRoomData
	fact := numbers("bytes of variables in room "+strconv.Itoa(room), saved, today)
	switch quits := saved > today || (saved != today && saved != 0 && t.loader.format < format362); {
	case quits && room == t.old.currentRoom():
		t.refuse(rule, path, "restore the room script's variables", "%s. The save was made there, so the engine quits.", fact)
	case quits:
		t.report(schema.Breaking, rule, path, "restore the room script's variables", "%s. The engine quits when the player is next there.", fact)
	case saved != today:
		t.report(schema.Harmless, rule, path, "", "%s. The new ones keep their initial values.", fact)
	}
}

// checkSavedContent looks in today's project for what a save refers to by number.
func (t *comparison) checkSavedContent() {
	project := t.now.project
	if project == nil {
		return
	}
	for _, channel := range t.old.component("Audio").Get("channels").Items() {
		if clip := number(channel.Get("clip")); clip >= len(project.AudioClips) {
			t.refuse(ruleContentMissing, "/audio_clips/"+strconv.Itoa(clip), "keep the clip, if only as silence",
				"The save was playing audio clip %d, and the game has only %d. The restore fails.", clip, len(project.AudioClips))
		}
	}
	var taken []string
	sprites := byID(project.Sprites)
	for _, sprite := range t.old.component("Dynamic Sprites").Get("sprites").Items() {
		if _, exists := sprites[number(sprite.Get("number"))]; exists {
			taken = append(taken, sprite.Get("number").String())
		}
	}
	t.reportAny(taken, schema.Risky, finding.SchemaIDReused, "/sprites", "give the new sprites higher numbers",
		"The save has dynamic sprites at numbers that the game now uses, and puts them in place of the game's: %s.")
}

func byID(items []agsproject.Item) map[int]agsproject.Item {
	index := make(map[int]agsproject.Item, len(items))
	for _, item := range items {
		index[item.ID] = item
	}
	return index
}
