package loadrules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/schema"
)

const fixMoved = "restore the old order, and add new ones only at the end"

type items = []agsproject.Item

// comparePlaces finds what the engine cannot see: an item that a save restores into another.
func (t *comparison) comparePlaces() {
	old, now := t.old.project, t.now.project
	t.compareList("/characters", "characters", old.Characters, now.Characters)
	t.compareList("/inventory_items", "inventory items", old.Inventory, now.Inventory)
	t.compareList("/dialogs", "dialogs", old.Dialogs, now.Dialogs)
	t.compareList("/guis", "GUIs", old.GUIs, now.GUIs)
	t.compareList("/cursors", "mouse cursors", old.Cursors, now.Cursors)
	t.compareList("/views", "views", old.Views, now.Views)
	t.compareList("/audio_types", "audio types", old.AudioTypes, now.AudioTypes)
	t.compareList("/audio_clips", "audio clips", old.AudioClips, now.AudioClips)
	t.compareList("/fonts", "fonts", old.Fonts, now.Fonts)
	for _, pair := range stayed(old.Dialogs, now.Dialogs) {
		t.compareList(fmt.Sprintf("/dialogs/%d/options", pair.old.ID), "options of dialog "+called(pair.old), pair.old.Parts, pair.now.Parts)
	}
	for _, kind := range agsproject.ControlKinds {
		t.compareControls(kind)
	}
	if !t.modulesByName() {
		t.compareList("/modules", "script modules, which a save from before AGS 3.6.2 does not name,", moduleItems(old), moduleItems(now))
	}
}

func moduleItems(p *agsproject.Project) items {
	var modules items
	for i, m := range p.Modules {
		modules = append(modules, agsproject.Item{ID: i, Name: m.File})
	}
	return modules
}

// identity is what follows an item from one project to the next: its name, or failing that its content.
func identity(item agsproject.Item) string { return cmp.Or(item.Name, "\x00"+item.Looks) }

func called(item agsproject.Item) string {
	if item.Name == "" {
		return "unnamed " + strconv.Itoa(item.ID)
	}
	return strconv.Quote(item.Name)
}

// placesOf returns the ID of each item that can be told from the others.
func placesOf(list items) map[string]int {
	places, seen := map[string]int{}, map[string]bool{}
	for _, item := range list {
		if key := identity(item); seen[key] {
			delete(places, key)
		} else {
			places[key], seen[key] = item.ID, true
		}
	}
	return places
}

type pair struct{ old, now agsproject.Item }

// follow sorts the old items into those that have another ID now, and those that keep theirs, perhaps under a new name.
func follow(old, now items) (moved, kept []pair) {
	was, is, today := placesOf(old), placesOf(now), byID(now)
	for _, item := range old {
		_, distinct := was[identity(item)]
		id, found := is[identity(item)]
		successor, occupied := today[item.ID]
		if distinct && found && id != item.ID {
			moved = append(moved, pair{item, today[id]})
		} else if occupied {
			if from, known := was[identity(successor)]; !known || from == item.ID {
				kept = append(kept, pair{item, successor})
			}
		}
	}
	return moved, kept
}

func stayed(old, now items) []pair {
	_, kept := follow(old, now)
	return kept
}

func (t *comparison) compareList(path, what string, old, now items) {
	moved, kept := follow(old, now)
	t.reportAny(describeMoves(moved, now), schema.Breaking, finding.SchemaSlotsMoved, path, fixMoved,
		"Some %s have moved, so a save that loads puts their state in the wrong place: %s.", what)
	var renamed []string
	for _, p := range kept {
		if p.old.Name != p.now.Name {
			renamed = append(renamed, called(p.old)+" to "+called(p.now))
		}
	}
	t.reportAny(renamed, schema.Harmless, ruleSlotRenamed, path, "", "Some %s are renamed in place, and keep their saved state: %s.", what)
}

func describeMoves(moved []pair, now items) []string {
	today := byID(now)
	phrases := make([]string, len(moved))
	for i, p := range moved {
		phrases[i] = fmt.Sprintf("%s from %d to %d", called(p.old), p.old.ID, p.now.ID)
		if successor, ok := today[p.old.ID]; ok {
			phrases[i] += fmt.Sprintf(" (%d is now %s)", p.old.ID, cmp.Or(successor.Name, "unnamed"))
		}
	}
	return phrases
}

// compareControls follows the engine, which matches a control by its rank among those of its type on its GUI.
// A save from before 3.6.2 has only the rank in the whole game, so a change to one GUI shifts every later one.
func (t *comparison) compareControls(kind string) {
	oldFirst, nowFirst := firstControls(kind, t.old.project.GUIs), firstControls(kind, t.now.project.GUIs)
	var shifted []string
	for _, gui := range stayed(t.old.project.GUIs, t.now.project.GUIs) {
		old, now := ranked(controlsOf(kind, gui.old)), ranked(controlsOf(kind, gui.now))
		t.compareList(fmt.Sprintf("/guis/%d/%s", gui.old.ID, kind), spaced(kind)+" of GUI "+called(gui.old), old, now)
		if t.old.format < format362 && min(len(old), len(now)) > 0 && oldFirst[gui.old.ID] != nowFirst[gui.old.ID] {
			shifted = append(shifted, called(gui.old))
		}
	}
	t.reportAny(shifted, schema.Breaking, ruleControlsShifted, "/controls/"+kind, "add controls only to the last GUI, or to a new one",
		"An earlier GUI has gained or lost %s. A save from before AGS 3.6.2 that loads restores the wrong ones on %s.", spaced(kind))
}

// firstControls returns for each GUI how many controls of a type come before its own.
func firstControls(kind string, guis items) map[int]int {
	first, total := map[int]int{}, 0
	for _, gui := range guis {
		first[gui.ID], total = total, total+len(controlsOf(kind, gui))
	}
	return first
}

// ranked numbers the items from 0, in place.
func ranked(list items) items {
	for i := range list {
		list[i].ID = i
	}
	return list
}

// compareIdentities looks for a room number, module name or sprite number that now stands for something else.
// Two projects can only suggest it, since a new description or picture may be an edit of the same thing.
func (t *comparison) compareIdentities() {
	old, now := t.old.project, t.now.project
	described := slices.DeleteFunc(slices.Clone(old.Rooms), func(room agsproject.Item) bool { return room.Name == "" })
	moved, kept := follow(described, now.Rooms) // nothing but its number identifies any other room
	t.reportAny(describeMoves(moved, now.Rooms), schema.Breaking, finding.SchemaSlotsMoved, "/rooms", "give each room its old number back",
		"Some rooms have another number, so a save that loads puts their state, and the player, in the wrong room: %s.")
	for _, room := range kept {
		if room.old.Name != room.now.Name {
			t.report(schema.Harmless, ruleSlotRenamed, "/rooms/"+strconv.Itoa(room.old.ID), "",
				"Room %d was described as %q and is now %q. If it is another room, it gets the saved state of the old one.", room.old.ID, room.old.Name, room.now.Name)
		}
	}
	keys := moduleKeys(now)
	for _, m := range old.Modules {
		if m.Key != "" && keys[m.File] != "" && m.Key != keys[m.File] {
			t.report(schema.Risky, finding.SchemaIDReused, scriptPath(m.File), "if it is another module, give it a name that was never used",
				"The editor has a new key for %s, so it was deleted and made or imported again. It gets the saved variables of the old module.", m.File)
		}
	}
	t.reportSprites(func(was, is agsproject.Item) bool {
		return was.Name != "" && is.Name != "" && was.Name != is.Name && was.Looks != is.Looks
	})
}

// moduleKeys returns the editor's key of the first module with each file name.
func moduleKeys(p *agsproject.Project) map[string]string {
	keys := map[string]string{}
	for _, m := range slices.Backward(p.Modules) {
		keys[m.File] = m.Key
	}
	return keys
}

func (t *comparison) reportSprites(reused func(was, is agsproject.Item) bool) {
	var phrases []string
	today := byID(t.now.project.Sprites)
	for _, was := range t.old.project.Sprites {
		if is, exists := today[was.ID]; exists && reused(was, is) {
			phrases = append(phrases, fmt.Sprintf("%d (%s, now %s)", was.ID, picture(was), picture(is)))
		}
	}
	t.reportAny(phrases, schema.Risky, finding.SchemaIDReused, "/sprites", "give a new picture a number that was never used",
		"Some sprite numbers have another picture. Unless it is the same thing redrawn, an old save shows the wrong one: %s.")
}

func picture(sprite agsproject.Item) string {
	if sprite.Name == "" {
		return sprite.Looks
	}
	return sprite.Name + " at " + sprite.Looks
}

// findReuse takes a version between the two. What was gone there, and is back as something else, is certainly reused.
func (t *comparison) findReuse(between *agsproject.Project, label string) {
	old, now := t.old.project, t.now.project
	roomsBetween, roomsNow := byID(between.Rooms), byID(now.Rooms)
	for _, was := range old.Rooms {
		_, stayed := roomsBetween[was.ID]
		if is, back := roomsNow[was.ID]; back && !stayed && (was.Name == "" || was.Name != is.Name) {
			t.report(schema.Breaking, finding.SchemaIDReused, "/rooms/"+strconv.Itoa(was.ID), "give the new room a number that was never used",
				"Room %d was gone in version %s, and its number is in use again. The new room gets the saved state of the old one.", was.ID, label)
		}
	}
	keysBetween, keysNow := moduleKeys(between), moduleKeys(now)
	for _, was := range old.Modules {
		_, stayed := keysBetween[was.File]
		if key, back := keysNow[was.File]; back && !stayed && was.File != agsproject.GlobalsModule && (was.Key == "" || was.Key != key) {
			t.report(schema.Breaking, finding.SchemaIDReused, scriptPath(was.File), "give the new module a name that was never used",
				"%s was gone in version %s, and its name is in use again. The new module gets the saved variables of the old one.", was.File, label)
		}
	}
	spritesBetween := byID(between.Sprites)
	t.reportSprites(func(was, is agsproject.Item) bool {
		_, stayed := spritesBetween[was.ID]
		return !stayed && picture(was) != picture(is)
	})
}
