package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/guid"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// Identities are the names and numbers that saves are found and matched by, and that
// must keep their meaning for ever. A nil list says nothing; an empty one says there are none.
type Identities struct {
	Concerns  []Concern
	SaveSlots []SaveSlot
	IDs       []ID
}

// A Concern is a part of the game with a version number of its own, which a save keeps under a GUID.
type Concern struct {
	Name, GUID string
	// Was lists its earlier names, and earlier GUIDs that the loader still looks under.
	Was []string
}

// A SaveSlot is where a platform keeps a save.
type SaveSlot struct {
	Name string
	User int
	// Was lists the earlier slots that the game still looks in.
	Was []SaveSlot
	// Gone means that its saves are given up on purpose.
	Gone bool
}

// An ID is a name or a number that stands for one thing.
type ID struct {
	// Kind is any word, such as "modules" or "rooms". Reuse is only a warning for "sprites".
	Kind, ID string
	// Is says what it stands for, and Was lists earlier words for the same thing.
	Is  string
	Was []string
	// Gone means that it is no longer in use, and must not be used again.
	Gone bool
}

func (c Concern) path() string { return Join("/concerns", c.Name) }

func (s SaveSlot) path() string { return Join(Join("/saveSlots", s.Name), strconv.Itoa(s.User)) }

func (id ID) path() string {
	if n, err := strconv.ParseInt(id.ID, 10, 64); err == nil {
		id.ID = strconv.FormatInt(n, 10) // room 007 is room 7
	}
	return Join(Join("/ids", id.Kind), id.ID)
}

func (id ID) isSprite() bool { return strings.TrimSuffix(strings.ToLower(id.Kind), "s") == "sprite" }

// Joined returns all that a version has declared, once a later build of it has had its say.
func (d Identities) Joined(later Identities) Identities {
	stillNamed := slices.DeleteFunc(slices.Clone(d.Concerns), func(c Concern) bool {
		return slices.ContainsFunc(later.Concerns, func(heir Concern) bool { return slices.Contains(heir.Was, c.Name) })
	})
	return Identities{
		Concerns:  joinDeclared(stillNamed, later.Concerns, Concern.followedBy),
		SaveSlots: joinDeclared(d.SaveSlots, later.SaveSlots, SaveSlot.followedBy),
		IDs:       joinDeclared(d.IDs, later.IDs, ID.followedBy),
	}
}

func (c Concern) followedBy(next *Concern) Concern {
	if next != nil {
		c.GUID, c.Was = next.GUID, union(c.Was, next.Was, strings.Clone)
	}
	return c
}

func (s SaveSlot) followedBy(next *SaveSlot) SaveSlot {
	if next != nil {
		s.Gone, s.Was = next.Gone, union(s.Was, next.Was, SaveSlot.path)
	}
	return s
}

func (id ID) followedBy(next *ID) ID {
	id.Gone = next == nil || next.Gone
	if next != nil {
		id.Is, id.Was = cmp.Or(next.Is, id.Is), union(id.Was, next.Was, strings.Clone)
	}
	return id
}

// joinDeclared updates each earlier entry by its successor, or by nil if it has none, and adds the new ones.
func joinDeclared[T interface{ path() string }](earlier, later []T, update func(T, *T) T) []T {
	if later == nil {
		return earlier
	}
	successors := map[string]*T{}
	for i, entry := range later {
		successors[entry.path()] = &later[i]
	}
	return union(mapped(earlier, func(entry T) T { return update(entry, successors[entry.path()]) }), later, T.path)
}

// union returns a, and then what is new in b.
func union[T any](a, b []T, key func(T) string) []T {
	a = slices.Clip(a)
	has := map[string]bool{}
	for _, item := range a {
		has[key(item)] = true
	}
	for _, item := range b {
		if !has[key(item)] {
			a, has[key(item)] = append(a, item), true
		}
	}
	return a
}

func (p *parser) declare(path string, n *yamlfile.Node, what, name string) {
	if earlier, twice := p.declaredAt[path]; twice {
		p.failAt(n, "%s %q is already declared on line %d", what, name, earlier.Line)
	}
	if strings.TrimSpace(name) == "" {
		p.failAt(n, "%s needs a name", what)
	}
	p.declaredAt[path] = positionOf(n)
}

func (p *parser) concerns(n *yamlfile.Node) []Concern {
	if n == nil {
		return nil
	}
	concerns := []Concern{}
	for _, entry := range p.entries(n, "concerns") {
		c, value := Concern{Name: entry.Key.Text}, entry.Value
		if value.Get("guid") != nil || value.Get("was") != nil {
			p.fail(value.Only("a concern", "guid", "was"))
			c.Was, value = p.words(value, "was"), value.Get("guid")
		}
		c.GUID = guidText(value)
		if !guid.Same(c.GUID, c.GUID) {
			p.failAt(entry.Key, "the concern %q needs a GUID of 32 hexadecimal digits, not %q", c.Name, c.GUID)
		}
		p.declare(c.path(), entry.Key, "the concern", c.Name)
		concerns = append(concerns, c)
	}
	return concerns
}

// guidText puts together again a GUID whose braces or brackets YAML took for its own.
func guidText(n *yamlfile.Node) string {
	if n == nil {
		return ""
	}
	parts := mapped(n.Items, guidText)
	for _, entry := range n.Entries {
		parts = append(parts, entry.Key.Text+guidText(entry.Value))
	}
	return n.Text + strings.Join(parts, ", ")
}

// itemsOf takes a lone item for a list of one.
func itemsOf(n *yamlfile.Node) []*yamlfile.Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == yamlfile.Sequence || n.Kind == yamlfile.Null:
		return n.Items
	}
	return []*yamlfile.Node{n}
}

func (p *parser) saveSlots(n *yamlfile.Node) []SaveSlot {
	if n == nil {
		return nil
	}
	slots := []SaveSlot{}
	for _, item := range itemsOf(n) {
		slot := p.saveSlot(item, SaveSlot{}, "was", "gone")
		for _, earlier := range itemsOf(item.Get("was")) {
			slot.Was = append(slot.Was, p.saveSlot(earlier, SaveSlot{Name: slot.Name, User: slot.User}))
		}
		p.declare(slot.path(), item, "the save slot", slot.Name)
		slots = append(slots, slot)
	}
	return slots
}

// saveSlot takes what the node leaves out from the slot that it is given.
func (p *parser) saveSlot(n *yamlfile.Node, slot SaveSlot, otherKeys ...string) SaveSlot {
	if n.Kind == yamlfile.Scalar {
		slot.Name = n.Text
		return slot
	}
	p.fail(n.Only("a save slot", append(otherKeys, "name", "user")...))
	if n.Get("name") != nil {
		slot.Name = p.word(n, "name")
	}
	if user := n.Get("user"); user != nil {
		var err error
		if slot.User, err = strconv.Atoi(user.Text); err != nil {
			p.failAt(user, "user must be a whole number, not %q", user.Text)
		}
	}
	slot.Gone = p.flag(n, "gone")
	return slot
}

func (p *parser) ids(n *yamlfile.Node) []ID {
	if n == nil {
		return nil
	}
	ids := []ID{}
	for _, kind := range p.entries(n, "ids") {
		entries := kind.Value.Entries
		if kind.Value.Kind != yamlfile.Mapping {
			for _, item := range itemsOf(kind.Value) {
				entries = append(entries, yamlfile.Entry{Key: item, Value: &yamlfile.Node{}})
			}
		}
		for _, entry := range entries {
			ids = append(ids, p.id(kind.Key.Text, entry))
		}
	}
	return ids
}

func (p *parser) id(kind string, entry yamlfile.Entry) ID {
	id, n := ID{Kind: kind, ID: entry.Key.Text}, entry.Value
	switch {
	case entry.Key.Kind != yamlfile.Scalar || n.Kind == yamlfile.Sequence:
		p.failAt(entry.Key, "%s must list ids, or say what each stands for, as in {1: harbour, 2: {is: crypt, was: cellar}}", kind)
	case n.Kind == yamlfile.Scalar:
		id.Is = n.Text
	case n.Kind == yamlfile.Mapping:
		p.fail(n.Only("an id", "is", "was", "gone"))
		id.Is, id.Was, id.Gone = p.word(n, "is"), p.words(n, "was"), p.flag(n, "gone")
	}
	p.declare(id.path(), entry.Key, "the id", id.ID)
	return id
}

func (w *writer) identities(d Identities) {
	w.section("concerns", d.Concerns != nil, len(d.Concerns), "{}")
	for _, c := range d.Concerns {
		var more pairs
		more.words("was", c.Was)
		fmt.Fprintf(w, "  %s: %s\n", quote(c.Name), wordOrMapping("guid", c.GUID, more))
	}
	w.section("saveSlots", d.SaveSlots != nil, len(d.SaveSlots), "[]")
	for _, slot := range d.SaveSlots {
		fmt.Fprintf(w, "  - %s\n", slot.text(0))
	}
	w.section("ids", d.IDs != nil, len(d.IDs), "{}")
	ids := slices.SortedStableFunc(slices.Values(d.IDs), func(a, b ID) int { return strings.Compare(a.Kind, b.Kind) })
	for i, id := range ids {
		if i == 0 || id.Kind != ids[i-1].Kind {
			fmt.Fprintf(w, "  %s:\n", quote(id.Kind))
		}
		var more pairs
		more.words("was", id.Was)
		more.flag("gone", id.Gone)
		fmt.Fprintf(w, "    %s: %s\n", quote(id.ID), wordOrMapping("is", id.Is, more))
	}
}

func (w *writer) section(key string, declared bool, entries int, empty string) {
	switch {
	case entries > 0:
		fmt.Fprintf(w, "%s:\n", key)
	case declared:
		fmt.Fprintf(w, "%s: %s\n", key, empty)
	}
}

func (s SaveSlot) text(impliedUser int) string {
	var more pairs
	was := mapped(s.Was, func(earlier SaveSlot) string { return SaveSlot{Name: earlier.Name, User: earlier.User}.text(s.User) })
	more.addIf(s.User != impliedUser, "user", strconv.Itoa(s.User))
	more.addIf(len(was) > 0, "was", flowList(was))
	more.flag("gone", s.Gone)
	return wordOrMapping("name", s.Name, more)
}

func wordOrMapping(key, word string, more pairs) string {
	if more == nil {
		return quote(word)
	}
	var all pairs
	all.word(key, word)
	return append(all, more...).mapping()
}
