package generators

import (
	"math"
	"slices"
	"strings"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/schema"
)

// A site is a place in a schema where a value is chosen. Each field has its
// own, so that coverage is by field; a struct or union has one wherever it is used.
type site struct {
	shape  shape
	typ    *schema.Type
	field  *schema.Field // of an omittable site
	path   string        // the first pattern that leads here
	number int

	parts []*site // a struct's fields, a union's arms, or the one thing that a container holds
	key   *site

	classes []class // the simplest first
	core    int     // how many of the classes are tried in pairs with other sites'
	cheap   int     // how many are not huge
	custom  gopter.Gen
	listed  []schema.Value // all the values of a leaf that has only a few
	derived bool           // its value follows from other fields, so there is nothing to choose

	linked      bool          // its values can hold an id or a reference
	linkedParts []int         // the indexes of those parts that can
	id          *schema.Field // of a struct that has one

	height   int // the least nesting of a value
	simplest schema.Value
	size     int // of simplest, in bytes of JSON

	simplestFellShort bool
}

type shape int

const (
	leaf shape = iota
	reference
	record
	union
	nullable
	omittable
	sequence
	dictionary
)

// A class is a kind of value that a site should get on purpose at least once.
type class struct {
	name string
	// value is a leaf's value, or draw makes one.
	value schema.Value
	draw  func(*builder) schema.Value
	// count is a container's length, a union's arm, a kind of link, or 1 for a value that is there.
	count int
	// role says under which heading the class is counted.
	role role
	huge bool
}

type role int

const (
	filler role = iota
	edge
	choice
)

type siteMapper struct {
	*Generator
	shared map[*schema.Type]*site
}

func (g *Generator) mapSites() {
	m := siteMapper{g, map[*schema.Type]*site{}}
	g.root = m.siteOf(g.schema.Root, "", nil)
	g.measureHeights()
	for _, s := range g.sites {
		if s.shape == union {
			slices.SortStableFunc(s.classes, func(a, b class) int { return s.parts[a.count].height - s.parts[b.count].height })
		}
	}
	g.markLinks()
	for _, s := range g.sites {
		b := newPlainBuilder(simplest{}, 0, 0)
		s.simplest = b.build(s)
		s.size, s.simplestFellShort = s.simplest.Size(), b.fellShort
	}
}

func (g *Generator) markLinks() {
	targets := map[*schema.Field]bool{}
	for _, s := range g.sites {
		if s.shape == reference {
			targets[s.typ.Elem.IDField()] = true
		}
	}
	g.aboveTargets = g.sitesAbove(func(s *site) bool { return s.shape == record && targets[s.id] })
	isLink := func(s *site) bool { return s.shape == reference || s.id != nil }
	aboveLinks := g.sitesAbove(isLink)
	for _, s := range g.sites {
		g.aboveTargets[s] = g.aboveTargets[s] || (s.shape == record && targets[s.id])
		s.linked = aboveLinks[s] || isLink(s)
		for i, part := range s.parts {
			if aboveLinks[part] || isLink(part) {
				s.linkedParts = append(s.linkedParts, i)
			}
		}
	}
}

func (m siteMapper) add(s *site) *site {
	s.number, m.sites = len(m.sites), append(m.sites, s)
	return s
}

func (m siteMapper) withTextLimit(t *schema.Type) *schema.Type {
	allowed, limit := allowedLengths(t), m.options.MaxText
	if t.Kind != schema.KindString || limit == 0 || allowed.Max <= limit {
		return t
	}
	limited := *t
	limited.SeenLength = &schema.Range{Min: allowed.Min, Max: max(allowed.Min, limit)}
	return &limited
}

func (m siteMapper) siteOf(t *schema.Type, path string, custom gopter.Gen) *site {
	if s := m.shared[t]; s != nil && custom == nil {
		return s
	}
	s := m.add(&site{typ: m.withTextLimit(t), path: path, custom: custom})
	if custom == nil && t.Name != "" {
		s.custom = m.options.Custom[t.Name]
	}
	if s.custom != nil || t.Const.Exists() || len(t.Values)+len(t.Usual()) > 0 || (len(t.ContentIDs) > 0 && t.Kind != schema.KindStruct) ||
		(t.Elem == nil && t.Kind != schema.KindStruct && t.Kind != schema.KindUnion) {
		s.listed, s.id = listedValues(t), t.IDField()
		s.setClasses(leafClasses(s))
		return s
	}
	if t.Name != "" || t.Elem == nil {
		m.shared[t] = s
	}
	m.fill(s)
	return s
}

func (m siteMapper) fill(s *site) {
	switch t := s.typ; t.Kind {
	case schema.KindStruct:
		s.shape, s.id = record, t.IDField()
		s.setClasses(recordClasses(t), nil)
		for _, f := range t.Fields {
			s.parts = append(s.parts, m.siteOfField(t, f, schema.Join(s.path, f.Name)))
		}
	case schema.KindUnion:
		s.shape = union
		var arms []class
		for i, arm := range t.Choices {
			s.parts = append(s.parts, m.siteOf(arm.Type, s.path, nil))
			arms = append(arms, class{name: arm.Name, count: i, role: choice})
		}
		s.setClasses(arms, nil)
	case schema.KindOptional:
		s.shape, s.parts = nullable, []*site{m.siteOf(t.Elem, s.path, nil)}
		s.setClasses(presenceClasses("null"), nil)
	case schema.KindRef:
		s.shape = reference
		s.setClasses(linkClasses(t), nil)
	case schema.KindMap:
		s.shape, s.key = dictionary, m.siteOf(t.Key, s.path+"/(key)", nil)
		s.parts = []*site{m.siteOf(t.Elem, s.path+"/*", nil)}
		s.setClasses(lengthClasses(t, s.key.variety()))
	default:
		s.shape, s.parts = sequence, []*site{m.siteOf(t.Elem, s.path+"/*", nil)}
		s.setClasses(lengthClasses(t, s.mostItems()))
	}
}

func (m siteMapper) siteOfField(owner *schema.Type, f *schema.Field, path string) *site {
	custom := m.options.Custom[owner.Name+"."+f.Name]
	if f.Is != "" {
		return m.add(&site{typ: f.Type, path: path, derived: true, listed: []schema.Value{f.Type.Zero()}, classes: []class{{value: f.Type.Zero()}}, core: 1, cheap: 1})
	}
	content := m.siteOf(typeToGenerate(f), path, custom)
	isSet := f.AtLeast+f.AtMost != "" || (len(owner.ContentIDs) > 0 && owner.ContentIDs[0].Get(f.Name).Exists())
	if (f.ID && len(f.Type.Usual()) > 0) || (isSet && content.shape == leaf) {
		// One id from the samples is as good as another, and a field that others decide cannot reach every edge.
		for i := range content.classes {
			content.classes[i].role = filler
		}
	}
	if !f.Omittable {
		return content
	}
	s := m.add(&site{shape: omittable, typ: f.Type, field: f, path: path, parts: []*site{content}})
	s.setClasses(presenceClasses("left out"), nil)
	if f.Absent.Exists() && (&schema.Schema{Root: f.Type}).Validate(f.Absent) != nil {
		// What leaving it out means is a value that the game never holds.
		s.setClasses([]class{{count: 1}}, nil)
	}
	return s
}

// recordClasses has one class for each content id that gives some of a struct's fields.
func recordClasses(t *schema.Type) []class {
	if len(t.ContentIDs) == 0 {
		return []class{{}}
	}
	classes := make([]class, len(t.ContentIDs))
	for i, id := range t.ContentIDs {
		classes[i] = fixed(id, choice)
	}
	return classes
}

// typeToGenerate keeps a map of files to a few, with keys that any file system takes.
func typeToGenerate(f *schema.Field) *schema.Type {
	if !strings.Contains(f.File, "*") {
		return f.Type
	}
	files, key := *f.Type, *f.Type.Key
	if key.Kind == schema.KindString && len(key.Seen)+len(key.Values)+len(key.ContentIDs) == 0 && !key.Const.Exists() {
		for _, name := range []string{"a", "bo", "cy", "Player 2", "zo-e_9", "76561198000000001", "v1.2", "007"} {
			if padded := text(&key, name); padded.Text() == name || (key.Length != nil && key.Length.Min > len(name)) {
				key.Seen = append(key.Seen, padded)
			}
		}
	}
	if allowed := allowedLengths(&files); allowed.Max > allowed.Min+mostFiles {
		files.SeenLength = &schema.Range{Min: allowed.Min, Max: allowed.Min + mostFiles}
	}
	files.Key = &key
	return &files
}

const mostFiles = 8

func presenceClasses(without string) []class {
	return []class{{name: without, role: edge}, {count: 1}, {count: 1}}
}

func (s *site) setClasses(core, others []class) {
	s.classes, s.core = slices.Concat(core, others), len(core)
	slices.SortStableFunc(s.classes[s.core:], func(a, b class) int { return boolToInt(a.huge) - boolToInt(b.huge) })
	s.cheap = slices.IndexFunc(s.classes, func(c class) bool { return c.huge })
	if s.cheap < 0 {
		s.cheap = len(s.classes)
	}
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// measureHeights finds, for recursive types, the way out that ends soonest.
func (g *Generator) measureHeights() {
	const unbounded = math.MaxInt32
	for _, s := range g.sites {
		s.height = unbounded
	}
	for changed := true; changed; {
		changed = false
		for _, s := range g.sites {
			if height := s.leastHeight(); height < s.height {
				s.height, changed = height, true
			}
		}
	}
}

func (s *site) leastHeight() int {
	byHeight := func(a, b *site) int { return a.height - b.height }
	switch {
	case len(s.parts) == 0:
		return 0
	case s.shape == union:
		return slices.MinFunc(s.parts, byHeight).height + 1
	case s.shape == record || s.classes[0].count > 0 || len(s.typ.Always) > 0:
		return slices.MaxFunc(s.parts, byHeight).height + 1
	}
	return 0
}
