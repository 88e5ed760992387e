package infer

import (
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// A form is what the objects at a place stand for.
type form uint8

const (
	unknownForm form = iota // there are none, or only empty ones
	structForm
	mapForm
	unionForm
)

// A place is one position in the saves of every version, such as /chests/*/loot.
type place struct {
	name   string // the key that leads here, or the collection's key for its contents
	path   string
	parent *place
	role   role
	depth  int
	format *format.Definition // once [series.formatAt] has been asked
	seen   observations
	// all is set if seen is only a sample.
	all stream

	inCollection bool // a list or map lies above it, wherever it is used

	shapeless bool // no one type fits the values
	form      form
	tag       string
	numbered  bool      // the tag is a number
	members   []*member // a struct's fields or a union's arms
	byName    map[string]*member
	item      *place // of the lists
	entry     *place // of the maps

	renamed map[renameStep]bool // see [place.renamedAway]

	// metIn stands for the last walk of [place.reachable] to come here, which spares it a map of all places.
	metIn *byte

	mergedInto *place
	shared     bool // others were merged into it
	pinned     bool // what is said of this place would be wrong for another of the same shape

	isStamp    bool
	isSaveTime bool
	isFloat    bool // though every sample is whole
	isKey      bool // tells list items or structs apart, so needs many values to draw from
	isID       bool
	idField    string
	referred   bool
	refersTo   *place
	itemKey    []string
	always     []string
	typeName   string
}

// A role is how a place hangs from its parent.
type role uint8

const (
	fieldRole role = iota
	armRole
	contentRole
)

// A member is a struct's field or a union's arm.
type member struct {
	name  string
	place *place      // shared with the member's other names
	count map[int]int // the objects that have it, by version
	// was is the likely name in the version before, by the version that renamed it.
	was map[int]string

	mayBeAbsent bool
	absentFrom  int // the first version in which it may be
}

// resolved returns the place that stands for p after merges.
func (p *place) resolved() *place {
	for p != nil && p.mergedInto != nil {
		p = p.mergedInto
	}
	return p
}

func (p *place) member(name string) *member { return p.byName[name] }

func (p *place) addMember(m *member) {
	if p.byName == nil {
		p.byName = map[string]*member{}
	}
	p.members, p.byName[m.name] = append(p.members, m), m
}

func (p *place) memberNames() []string {
	return mapped(p.members, func(m *member) string { return m.name })
}

// reachable returns p and every place below it, each once, outermost first.
func (p *place) reachable() []*place {
	var all []*place
	walk := new(byte)
	add := func(next *place) {
		next = next.resolved()
		if next != nil && next.metIn != walk {
			next.metIn = walk
			all = append(all, next)
		}
	}
	add(p)
	for i := 0; i < len(all); i++ {
		add(all[i].item)
		add(all[i].entry)
		for _, m := range all[i].members {
			add(m.place)
		}
	}
	return all
}

func (p *place) pin() {
	for ; p != nil; p = p.parent {
		p.pinned = true
	}
}

func (p *place) child(name string, r role, seen observations) *place {
	path := schema.Join(p.path, name)
	switch r {
	case contentRole:
		path = p.path + "/*"
	case armRole:
		path = armPath(p.path, p.tag, name)
	}
	return &place{name: name, path: path, parent: p, role: r, depth: p.depth + 1, seen: seen, inCollection: p.inCollection || r == contentRole}
}

// content returns the place of what the lists here hold, or the maps.
func (p *place) content(c class) *place {
	containers := p.seen.only(c)
	inner := p.child(p.name, contentRole, containers.contents())
	if p.all != nil || len(inner.seen) < containers.length() {
		inner.all = partsOf(p.whole(), c)
	}
	return inner
}

// armPath spells an item of a collection by its arm, as findings do.
func armPath(union, tag, arm string) string {
	if collection, isItem := strings.CutSuffix(union, "/*"); isItem && arm != "" {
		return schema.Join(collection, tag+"="+arm)
	}
	return union
}

// survey judges a place, and then every place below it.
func (s *series) survey(p *place) *place {
	const deepest = 200 // places are compared with those above them, in time that grows with the square of this
	p.seen = s.inOneShape(p.seen)
	p.shapeless = p.depth > deepest || fitsNoType(p.seen) || s.areMapsWithIDs(p.seen)
	if p.shapeless {
		return p
	}
	if p.seen.class()&list != 0 {
		p.item = s.survey(p.content(list))
	}
	objects := p.seen.only(object)
	if p.role != armRole && objects.every(isEmptyContainer) {
		return p
	}
	p.form, p.tag = s.formOf(p, objects)
	switch p.form {
	case mapForm:
		p.entry = s.survey(p.content(object))
	case unionForm:
		p.numbered = p.tag != linkKey && areNumbered(objects.byMember().byName[p.tag])
		s.surveyMembers(p, armsOf(objects, p.tag), armRole)
	default:
		s.surveyMembers(p, objects.byMember(), fieldRole)
	}
	return p
}

func (s *series) formOf(p *place, objects observations) (form, string) {
	if p.role == armRole {
		return structForm, ""
	}
	if fixed := s.folderForm(p); fixed != unknownForm {
		return fixed, ""
	}
	if isRecord := s.formatAt(p).Dialects.IsRecord; isRecord != nil && objects.every(isRecord) {
		return structForm, ""
	}
	isMap := objects.hasMoreKeys(mostFields) && !areWideRecords(p, objects)
	if !isMap {
		members := objects.byMember()
		if tag := findTag(p, objects, members); tag != "" {
			return unionForm, tag
		}
		isMap = !s.formatAt(p).KeysAreNames && !s.leadsToStamp(p) && looksLikeMap(p, objects, members.names)
	}
	if isMap && !s.leadsToStamp(p) {
		return mapForm, ""
	}
	return structForm, ""
}

func (s *series) leadsToStamp(p *place) bool { return strings.HasPrefix(s.stamp, p.path+"/") }

// surveyMembers gives the old and new name of a likely rename one place, so
// that their types still agree once the user confirms it.
func (s *series) surveyMembers(p *place, g groups, r role) {
	renames := s.findRenames(g, p.seen.only(object).versions(), r)
	var children []*place
	alike := map[string][]*member{} // by their plain names
	for _, name := range g.names {
		m := &member{name: name, count: map[int]int{}, was: map[int]string{}}
		for _, seen := range g.byName[name] {
			m.count[seen.version]++
		}
		if step, renamed := renames[name]; renamed {
			m.was[step.version] = step.from
		}
		m.place = p.placeOfFormerName(m, renames[name].from, alike[plain(name)])
		if m.place == nil {
			m.place = p.child(name, r, nil)
			children = append(children, m.place)
		}
		m.place.name = name
		if p.all != nil {
			m.place.all = joined(m.place.whole(), membersOf(p.all, r, p.tag, name))
		}
		m.place.seen = append(m.place.seen, g.byName[name]...)
		p.addMember(m)
		alike[plain(name)] = append(alike[plain(name)], m)
	}
	for _, child := range children {
		s.survey(child)
	}
}

// placeOfFormerName also finds a respelling across a version whose samples have neither name.
func (p *place) placeOfFormerName(m *member, from string, alike []*member) *place {
	if len(m.was) > 0 && p.member(from) != nil {
		return p.member(from).place
	}
	first := slices.Min(slices.Collect(maps.Keys(m.count)))
	for _, other := range alike {
		endsBefore := slices.Max(slices.Collect(maps.Keys(other.count))) < first
		if endsBefore && respelling(other.name, m.name) > 0 && slices.Max(append(other.place.seen.versions(), -1)) < first {
			return other.place
		}
	}
	return nil
}

// fitsNoType reports whether the values can only be described as "any".
func fitsNoType(seen observations) bool {
	for _, c := range seen.classByVersion() {
		if c.mixed() {
			return true
		}
	}
	return hasAmbiguousEmpty(seen) || areTuples(seen.only(list)) || (seen.some(isNegative) && seen.some(isAboveInt64))
}

// hasAmbiguousEmpty finds writers that spell an empty list {} or an empty map [].
func hasAmbiguousEmpty(seen observations) bool {
	lists, objects := seen.only(list), seen.only(object)
	return len(lists) > 0 && len(objects) > 0 && (lists.every(isEmptyContainer) || objects.every(isEmptyContainer))
}

const longestTuple = 16

// areTuples reports whether the lists are short rows such as ["sword", 3],
// which must be generated whole.
func areTuples(lists observations) bool {
	return lists.every(func(v schema.Value) bool { return v.Len() <= longestTuple }) &&
		lists.some(func(v schema.Value) bool { return observations{{value: v}}.contents().class().mixed() })
}

func isNegative(v schema.Value) bool {
	n, ok := v.Int()
	return ok && n < 0
}

func isAboveInt64(v schema.Value) bool {
	_, fits := v.Int()
	return v.Kind() == schema.IntValue && !fits
}
