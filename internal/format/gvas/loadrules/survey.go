package loadrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A shape is what some saves show of one struct, or of the class.
type shape struct {
	name       string
	properties []*property // in the order met
	byFold     map[string][]*property
	// The engine has no default to compare a container's items with, so as a rule it writes all their members.
	listed     int  // instances inside containers
	listedZero bool // one of those holds a zero, which shows that it does

	instances int
	// mayMixClasses marks the objects in a byte array, whose tags name no class.
	mayMixClasses bool
}

// A property is one name with one type.
type property struct {
	key, fold string
	tag       unreal.Tag
	parts     []*part
	values    []schema.Value
	listed    int
	// irregular means that some values are raw, or differ in layout.
	irregular bool
	// content is set for a byte array that some save has opened.
	content *content
}

// A part is a property's value, or a container's items, keys or values.
type part struct {
	unreal.Part
	shape  *shape
	values []schema.Value
}

// A survey gathers the shapes of one version's saves.
type survey struct {
	root    *shape
	tail    *content
	shapes  map[shapeKey]*shape
	order   []*shape
	doubles bool

	*source // of what is being read
}

type shapeKey struct {
	fold     string
	isNested bool
}

func surveyOf(saves []schema.Value) *survey {
	s := &survey{root: &shape{byFold: map[string][]*property{}}, shapes: map[shapeKey]*shape{}}
	for _, save := range saves {
		s.source = sourceOf(save, false)
		s.root.name, s.doubles = bareName(classOf(save)), s.doubles || s.dialect.Doubles
		s.add(s.root, classOf(save), save.Get("properties"), false)
		s.addContent(&s.tail, "Tail", unreal.TailScope(classOf(save)), save.Get("tail"))
	}
	return s
}

func (s *survey) add(to *shape, scope string, v schema.Value, listed bool) {
	to.instances++
	if listed {
		to.listed++
	}
	for _, m := range v.Members() {
		p := s.propertyOf(to, scope, m.Key)
		if p == nil {
			continue
		}
		p.values = append(p.values, m.Value)
		if listed {
			p.listed++
			to.listedZero = to.listedZero || isZero(m.Value)
		}
		if p.isByteArray() && unreal.IsOpened(m.Value) {
			s.addContent(&p.content, p.tag.Name, unreal.BytesScope(scope, p.tag), m.Value)
		} else {
			s.addParts(p, m.Value, listed || p.tag.Type.IsContainer())
		}
	}
}

func (p *property) isByteArray() bool {
	return p.tag.Type.Name == "Array" && p.parts[0].Layout == unreal.LayoutNumber
}

func isZero(v schema.Value) bool {
	n, isNumber := v.Float()
	return (isNumber && n == 0) || v.Equal(schema.Bool(false)) || unreal.IsEmpty(v)
}

// propertyOf returns nil for a member that has no tag, which no decoded save holds.
func (s *survey) propertyOf(owner *shape, scope, key string) *property {
	if p := s.met[metKey{owner, scope, key}]; p != nil {
		return p
	}
	tag, err := unreal.ParseTag(key, s.types[scope].Get(key).Text())
	if err != nil {
		return nil
	}
	fold := fmt.Sprintf("%s[%d]", strings.ToLower(tag.Name), tag.Index)
	p := &property{key: key, fold: fold, tag: tag}
	isSame := func(other *property) bool { return other.key == key && typeName(other.tag.Type) == typeName(tag.Type) }
	if i := slices.IndexFunc(owner.byFold[fold], isSame); i >= 0 {
		p = owner.byFold[fold][i]
	} else {
		owner.byFold[fold], owner.properties = append(owner.byFold[fold], p), append(owner.properties, p)
	}
	s.useLayouts(p, s.dialect.Parts(scope, tag))
	s.met[metKey{owner, scope, key}] = p
	return p
}

// useLayouts gives a property the layouts that it has in the save being read. Those of an empty container say nothing.
func (s *survey) useLayouts(p *property, layouts []unreal.Part) {
	for i, layout := range layouts {
		if i == len(p.parts) {
			p.parts = append(p.parts, &part{})
		}
		current := p.parts[i]
		if len(current.values) == 0 {
			current.Part, current.shape = layout, s.shapeOf(layout.Scope)
		}
		current.Scope = layout.Scope
	}
}

func (s *survey) shapeOf(scope string) *shape {
	key := shapeKey{strings.ToLower(scope), s.isNested}
	if scope != "" && s.shapes[key] == nil {
		s.shapes[key] = s.newShape(scope)
	}
	return s.shapes[key]
}

func (s *survey) newShape(name string) *shape {
	made := &shape{name: name, byFold: map[string][]*property{}}
	s.order = append(s.order, made)
	return made
}

func (s *survey) addParts(p *property, v schema.Value, listed bool) {
	entries := unreal.Entries(v)
	if _, isRaw := unreal.RawBytes(v); isRaw {
		p.irregular = true
		return
	}
	p.irregular = p.irregular || len(entries.Members()) != len(v.Members()) || entries.Kind() != v.Kind()
	switch kind := p.tag.Type.Name; {
	case kind == "Map":
		for _, m := range entries.Members() {
			s.addPart(p, 0, schema.String(m.Key), listed)
			s.addPart(p, 1, m.Value, listed)
		}
		for _, pair := range entries.Items() {
			s.addPart(p, 0, pair.Get("key"), listed)
			s.addPart(p, 1, pair.Get("value"), listed)
		}
	case kind == "Array" || kind == "Set":
		for _, item := range entries.Items() {
			s.addPart(p, 0, item, listed)
		}
	case kind != "Optional" || v.Kind() != schema.NullValue:
		s.addPart(p, 0, v, listed)
	}
}

func (s *survey) addPart(p *property, i int, v schema.Value, listed bool) {
	to := p.parts[i]
	to.values = append(to.values, v)
	if (to.shape != nil) != (to.Scope != "") {
		p.irregular = true
	} else if to.shape != nil {
		s.add(to.shape, to.Scope, v, listed)
	}
}

// isWrittenInFull reports whether the samples show that the engine leaves no member out of the struct, where it is in a container.
func (s *shape) isWrittenInFull() bool {
	return s.listedZero && !slices.ContainsFunc(s.properties, func(p *property) bool { return p.listed != s.listed })
}

// typeName spells a type for people, with no packages or GUIDs: Array<Vector>, Map<Name,Int>.
func typeName(t unreal.Type) string {
	switch {
	case t.IsContainer():
		names := make([]string, len(t.Args))
		for i, arg := range t.Args {
			names[i] = typeName(arg)
		}
		return t.Name + "<" + strings.Join(names, ",") + ">"
	case len(t.Args) > 0:
		return bareName(t.Arg(0).Name)
	}
	return t.Name
}
