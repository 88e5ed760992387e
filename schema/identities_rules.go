package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/base/guid"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// IdentityChanges applies the rules about [Identities]. Unlike a step's, they look at the whole history.
func (u *Upgrader) IdentityChanges() []Change {
	a := &identityCheck{notation: u.history.notation()}
	declaring := func(declares func(Identities) bool) History {
		return slices.DeleteFunc(u.history.withHotfixesInPlace(), func(v Version) bool { return v.Schema == nil || !declares(v.Schema.Identities) })
	}
	a.concerns(declaring(func(d Identities) bool { return d.Concerns != nil }))
	a.saveSlots(declaring(func(d Identities) bool { return d.SaveSlots != nil }))
	a.ids(declaring(func(d Identities) bool { return d.IDs != nil }))
	return a.changes
}

// withHotfixesInPlace puts each hotfix straight after its parent, wherever it is listed.
func (h History) withHotfixesInPlace() History {
	var ordered History
	for _, v := range h {
		at := len(ordered)
		if v.Parent != "" {
			at = 1 + slices.IndexFunc(ordered, func(parent Version) bool { return parent.Label == v.Parent })
		}
		ordered = slices.Insert(ordered, at, v)
	}
	return ordered
}

// An identityCheck collects what the rules about identities find.
type identityCheck struct {
	notation Notation
	changes  []Change
}

// report says that the saves of one version suffer from what another declares. A rule is reported once for a path and version.
func (a *identityCheck) report(level Level, rule finding.Rule, saves, blamed Version, path, fix, format string, args ...any) {
	change := Change{
		Rule: rule, Level: level, Version: saves.Label, Path: path, Message: fmt.Sprintf(format, args...), Fix: fix,
		Pos: a.notation.IdentityPosition(blamed.Schema.declaredAt[path]),
	}
	if level != Breaking || !slices.ContainsFunc(a.changes, func(c Change) bool { return c.Rule == change.Rule && c.Path == path && c.Version == saves.Label }) {
		a.changes = append(a.changes, change)
	}
}

// later names a version from the side of an earlier one, which may be an earlier build of it.
func (v Version) later(than Version) string {
	if v.Label == than.Label {
		return "today's build"
	}
	return "version " + v.Label
}

func (a *identityCheck) concerns(h History) {
	if len(h) == 0 {
		return
	}
	newest := h[len(h)-1]
	today := slices.Clone(newest.Schema.Identities.Concerns)
	for i, c := range today {
		if guid.IsPlaceholder(c.GUID) {
			a.report(Breaking, finding.SchemaGUIDTutorial, newest, newest, c.path(), "generate a GUID of your own; if saves have shipped with this one, keep reading it and list it under "+a.notation.IdentityWas(""),
				"The concern %q has the placeholder GUID %s, so any plugin that copied the same one would read its version.", c.Name, c.GUID)
		}
		if first := slices.IndexFunc(today, func(o Concern) bool { return guid.Same(o.GUID, c.GUID) }); first >= 0 && first < i && !guid.IsPlaceholder(c.GUID) {
			a.report(Breaking, finding.SchemaGUIDShared, newest, newest, c.path(), "generate a GUID for each concern",
				"The concerns %q and %q share the GUID %s, so a save holds one version number for both.", today[first].Name, c.Name, c.GUID)
		}
	}
	for _, v := range slices.Backward(h[:len(h)-1]) {
		for _, old := range v.Schema.Identities.Concerns {
			a.followConcern(old, v, today, newest)
		}
	}
}

// followConcern checks that today's build finds an old concern's number, and gives it to no other. It adds the old one's past to its successor's.
func (a *identityCheck) followConcern(old Concern, v Version, today []Concern, newest Version) {
	isOld := func(spelling string) bool { return guid.Same(spelling, old.GUID) }
	successor := slices.IndexFunc(today, func(c Concern) bool { return slices.Contains(c.Was, old.Name) })
	if named := slices.IndexFunc(today, func(c Concern) bool { return c.Name == old.Name }); named >= 0 && (successor < 0 || isOld(today[named].GUID)) {
		successor = named
	}
	holder := slices.IndexFunc(today, func(c Concern) bool { return isOld(c.GUID) })
	switch {
	case successor < 0 && holder >= 0:
		successor = holder
		a.report(Breaking, finding.SchemaGUIDShared, v, newest, today[successor].path(), "generate a new GUID; if it is the same concern, give it "+a.notation.IdentityWas(quote(old.Name)),
			"A version %s save keeps the number of %q under %s, and %s reads it as that of %q.", v.Label, old.Name, old.GUID, newest.later(v), today[successor].Name)
	case successor < 0:
		return
	case isOld(today[successor].GUID) || slices.ContainsFunc(today[successor].Was, isOld):
	case slices.ContainsFunc(a.changes, func(c Change) bool { return c.Path == today[successor].path() }): // a copied GUID is one mistake
	default:
		a.report(Breaking, finding.SchemaGUIDChanged, v, newest, today[successor].path(), "put the old GUID back, or have the loader look under it too and list it under "+a.notation.IdentityWas(""),
			"A version %s save keeps the number of %q under %s, and %s looks under %s, so it finds none.", v.Label, old.Name, old.GUID, newest.later(v), today[successor].GUID)
	}
	today[successor].Was = slices.Concat(today[successor].Was, old.Was, []string{old.Name, old.GUID})
}

func (s SaveSlot) brief() string { return fmt.Sprintf("%q of user %d", s.Name, s.User) }

func (a *identityCheck) saveSlots(h History) {
	if len(h) == 0 {
		return
	}
	newest := h[len(h)-1]
	reached, successors := map[string]bool{}, map[string]SaveSlot{}
	for i, v := range slices.Backward(h) {
		for _, slot := range v.Schema.Identities.SaveSlots {
			for _, earlier := range slot.Was {
				successors[earlier.path()] = slot
			}
		}
		for _, slot := range v.Schema.Identities.SaveSlots {
			switch successor, renamed := successors[slot.path()]; {
			case reached[slot.path()] || slot.Gone || i == len(h)-1:
			case renamed:
				a.report(Harmless, finding.SchemaSaveSlotRenamed, v, v, slot.path(), "", "The save slot %s is now %s, so the game must look in both.", slot.brief(), successor.brief())
			default:
				a.report(Breaking, finding.SchemaSaveSlotLost, v, v, slot.path(),
					fmt.Sprintf("keep the slot; or have the game look in it too, and give the new slot %s; or give its saves up with %s",
						a.notation.IdentityWas(SaveSlot{Name: slot.Name, User: slot.User}.text(-1)), a.notation.IdentityGone()),
					"Version %s saves to the slot %s, where %s never looks, so those saves are lost.", v.Label, slot.brief(), newest.later(v))
			}
			reached[slot.path()] = true
		}
	}
}

// An idUse is the latest use of an id.
type idUse struct {
	ID
	by Version
}

func (a *identityCheck) ids(h History) {
	held := map[string]*idUse{}
	for _, v := range h {
		declared := map[string]bool{}
		for _, id := range v.Schema.Identities.IDs {
			path := id.path()
			if before := held[path]; before != nil {
				a.followID(*before, id, v)
				id.Is = cmp.Or(id.Is, before.Is)
			}
			declared[path] = true
			if held[path] == nil || !id.Gone {
				held[path] = &idUse{id, v}
			}
			held[path].Gone = id.Gone
		}
		for path, t := range held {
			// What only a hotfix has is not gone, as the main line may yet take it up.
			t.Gone = t.Gone || (!declared[path] && v.Parent == "" && t.by.Parent == "")
		}
	}
}

func (a *identityCheck) followID(before idUse, id ID, v Version) {
	level, reused := Breaking, finding.SchemaIDReused
	if id.isSprite() {
		level, reused = Risky, finding.SchemaSpriteReused
	}
	name := fmt.Sprintf("The id %q of %s", id.ID, id.Kind)
	switch {
	case id.Gone:
	case before.Gone:
		a.report(level, reused, before.by, v, id.path(), "choose an id that no version has had",
			"%s stood for %s in version %s and was then gone. Old saves still hold it, and %s uses it again, for %s.", name, before.meaning(), before.by.Label, v.later(before.by), id.meaning())
	case id.Is == before.Is || id.Is == "" || before.Is == "":
	case slices.Contains(id.Was, before.Is):
		a.report(Harmless, finding.SchemaIDRenamed, before.by, v, id.path(), "", "%s stands for the same thing, once called %q and now %q.", name, before.Is, id.Is)
	default:
		a.report(level, reused, before.by, v, id.path(), "choose an id that no version has had; if it is the same thing, give it "+a.notation.IdentityWas(quote(before.Is)),
			"%s stands for %q in a version %s save, and for %q in %s.", name, before.Is, before.by.Label, id.Is, v.later(before.by))
	}
}

func (id ID) meaning() string {
	if id.Is == "" {
		return "something"
	}
	return strconv.Quote(id.Is)
}
