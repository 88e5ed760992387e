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

const (
	fixMoved = "restore the old order, and add new ones only at the end"
)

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
	if len(moved) > 0 {
		t.report(schema.Breaking, finding.SchemaSlotsMoved, path, fixMoved,
			"Some %s have moved, so a save that loads puts their state in the wrong place: %s.", what, listed(describeMoves(moved, now)))
	}
	var renamed []string
	for _, p := range kept {
		if p.old.Name != p.now.Name {
			renamed = append(renamed, called(p.old)+" to "+called(p.now))
		}
	}
	if len(renamed) > 0 {
		t.report(schema.Harmless, ruleSlotRenamed, path, "", "Some %s are renamed in place, and keep their saved state: %s.", what, listed(renamed))
	}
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
	if len(shifted) > 0 {
		t.report(schema.Breaking, ruleControlsShifted, "/controls/"+kind, "add controls only to the last GUI, or to a new one",
			"An earlier GUI has gained or lost %s. A save from before AGS 3.6.2 that loads restores the wrong ones on %s.", spaced(kind), listed(shifted))
	}
}

// firstControls returns for each GUI how many controls of a type come before its own.
func firstControls(kind string, guis items) map[int]int {
	first, total := map[int]int{}, 0
	for _, gui := range guis {
		first[gui.ID], total = total, total+len(controlsOf(kind, gui))
	}
	return first
}

func ranked(list items) items {
	list = slices.Clone(list)
	for i := range list {
		list[i].ID = i
	}
	return list
}
