package loadrules

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/schema"
)

// compareIdentities looks for a room number, module name or sprite number that now stands for something else.
// Two projects can only suggest it, since a new description or picture may be an edit of the same thing.
func (t *comparison) compareIdentities() {
	old, now := t.old.project, t.now.project
	moved, kept := follow(described(old.Rooms), now.Rooms)
	if len(moved) > 0 {
		t.report(schema.Breaking, finding.SchemaSlotsMoved, "/rooms", "give each room its old number back",
			"Some rooms have another number, so a save that loads puts their state, and the player, in the wrong room: %s.", listed(describeMoves(moved, now.Rooms)))
	}
	for _, room := range kept {
		if room.old.Name != room.now.Name {
			t.report(schema.Harmless, ruleSlotRenamed, "/rooms/"+strconv.Itoa(room.old.ID), "",
				"Room %d was described as %q and is now %q. If it is another room, it gets the saved state of the old one.", room.old.ID, room.old.Name, room.now.Name)
		}
	}
	for _, m := range old.Modules {
		if today, exists := moduleNamed(now, m.File); exists && m.Key != "" && today.Key != "" && m.Key != today.Key {
			t.report(schema.Risky, finding.SchemaIDReused, scriptPath(m.File), "if it is another module, give it a name that was never used",
				"The editor has a new key for %s, so it was deleted and made or imported again. It gets the saved variables of the old module.", m.File)
		}
	}
	t.reportSprites(func(was, is agsproject.Item) bool {
		return was.Name != "" && is.Name != "" && was.Name != is.Name && was.Looks != is.Looks
	})
}

// described leaves out the rooms that nothing but their number identifies.
func described(rooms items) items {
	return slices.DeleteFunc(slices.Clone(rooms), func(room agsproject.Item) bool { return room.Name == "" })
}

func moduleNamed(p *agsproject.Project, file string) (agsproject.Module, bool) {
	i := slices.IndexFunc(p.Modules, func(m agsproject.Module) bool { return m.File == file })
	if i < 0 {
		return agsproject.Module{}, false
	}
	return p.Modules[i], true
}

func (t *comparison) reportSprites(reused func(was, is agsproject.Item) bool) {
	var phrases []string
	today := byID(t.now.project.Sprites)
	for _, was := range t.old.project.Sprites {
		if is, exists := today[was.ID]; exists && reused(was, is) {
			phrases = append(phrases, fmt.Sprintf("%d (%s, now %s)", was.ID, picture(was), picture(is)))
		}
	}
	if len(phrases) > 0 {
		t.report(schema.Risky, finding.SchemaIDReused, "/sprites", "give a new picture a number that was never used",
			"Some sprite numbers have another picture. Unless it is the same thing redrawn, an old save shows the wrong one: %s.", listed(phrases))
	}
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
	for _, was := range old.Modules {
		_, stayed := moduleNamed(between, was.File)
		if is, back := moduleNamed(now, was.File); back && !stayed && was.File != agsproject.GlobalsModule && (was.Key == "" || was.Key != is.Key) {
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
