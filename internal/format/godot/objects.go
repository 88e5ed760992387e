package godot

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

// The keys that are not the game's.
const (
	typeKey     = "$type"     // an object's script if that is a file, and else its class
	baseKey     = "$base"     // the class under that script, or that of a resource in another file
	valuesKey   = "$values"   // the content of a typed container
	resourceKey = "$resource" // the path of a resource in another file
)

const (
	usualBase      = "Resource"
	scriptProperty = "script"
)

// graph keeps the trace from making up classes and paths.
var graph = func() format.Graph {
	g := unity.Graph
	g.IsReserved = func(key string) bool { return key == baseKey || key == resourceKey || unity.Graph.IsReserved(key) }
	return g
}()

var dialects = func() format.Dialects {
	d := wires.Dialects
	d.IsRecord = func(v schema.Value) bool { return layouts[typeOf(v)].parts != nil || format.WireOf(v) == several }
	return d
}()

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	errNUL     = errors.New("a Godot string cannot hold a NUL")
)

func isPath(name string) bool { return strings.Contains(name, "://") }

func isOurs(key string) bool { return strings.HasPrefix(key, "$") }

func containerType(v schema.Value) variant {
	if t, _, isTyped := typedContainer(v); isTyped {
		return t
	}
	if v.Get(typeKey).Text() != "" {
		return objectType
	}
	if _, isMap := format.Entries(v); isMap {
		return dictionary
	}
	return array
}

// dictionaryOf takes a StringName key for a String, as Godot does when it looks one up.
func dictionaryOf(entries []format.Entry) schema.Value {
	if slices.ContainsFunc(entries, func(e format.Entry) bool { return !isText(e.Key) }) {
		return format.Map(entries)
	}
	members, wire := make([]schema.Member, len(entries)), format.Wire(0)
	for i, e := range entries {
		members[i] = schema.Member{Key: e.Key.Text(), Value: e.Value}
		if format.WireOf(e.Key) != 0 {
			members[i].Value = wires.Marked(e.Value, underStringName)
		}
		if isOurs(members[i].Key) {
			wire = wireOf[dictionary] // or it could pass for an object
		}
	}
	return wire.On(schema.Object(members...))
}

func isText(v schema.Value) bool {
	wire := format.WireOf(v)
	return v.Kind() == schema.StringValue && (wire == 0 || wire == wireOf[stringName])
}

// entriesOf is the reverse of [dictionaryOf].
func entriesOf(v schema.Value) []format.Entry {
	entries, _ := format.Entries(v)
	for i, e := range entries {
		if v.Kind() == schema.ObjectValue && isText(e.Key) && e.Value.Style()&underStringName != 0 {
			entries[i].Key = wireOf[stringName].On(e.Key)
		}
	}
	return entries
}

// typed returns an array or a dictionary with the types that it is declared to hold, each a name or a script's path.
func typed(t variant, held []string, content schema.Value) schema.Value {
	if !slices.ContainsFunc(held, func(name string) bool { return name != layouts[nilType].name }) {
		return content
	}
	if wire := arrayOf[typeByName[held[0]]]; t == array && wire != 0 {
		if !typeByName[held[0]].isOfEach(content) {
			return content
		}
		return wire.On(content)
	}
	name := layouts[t].name + "[" + strings.Join(held, ", ") + "]"
	return schema.Object(member(typeKey, name), schema.Member{Key: valuesKey, Value: content})
}

// untyped is the reverse of [typed]. It gives no types for a container that declares none.
func untyped(v schema.Value) (held []string, content schema.Value) {
	if item, isTyped := itemByWire[format.WireOf(v)]; isTyped && item.isOfEach(v) {
		return []string{layouts[item].name}, v
	}
	if _, held, isTyped := typedContainer(v); isTyped {
		return held, v.Get(valuesKey)
	}
	return nil, v
}

// isOfEach reports whether an array that is typed so would keep all of a list's items.
func (t variant) isOfEach(list schema.Value) bool {
	isOther := func(item schema.Value) bool { return !t.suits(item) && typeOf(item) != t }
	return list.Kind() == schema.ListValue && !slices.ContainsFunc(list.Items(), isOther)
}

func typedContainer(v schema.Value) (t variant, held []string, isTyped bool) {
	content := v.Get(valuesKey)
	if !content.Exists() || format.WireOf(v) == wireOf[dictionary] {
		return nilType, nil, false
	}
	name, inside, _ := strings.Cut(v.Get(typeKey).Text(), "[")
	t, held = typeByName[name], strings.Split(strings.TrimSuffix(inside, "]"), ", ")
	_, isMap := format.Entries(content)
	isWhole := (t == array && len(held) == 1 && content.Kind() == schema.ListValue) || (t == dictionary && len(held) == 2 && isMap)
	return t, held, isWhole && !slices.ContainsFunc(held, func(name string) bool { return !canBeHeld(name) })
}

func canBeHeld(name string) bool {
	return identifier.MatchString(name) || (isPath(name) && !strings.Contains(name, ", "))
}

// objectOf names an object by its script, if pathOf finds that to be a file.
func objectOf(class string, properties []schema.Member, pathOf func(script schema.Value) string) (schema.Value, error) {
	if !identifier.MatchString(class) {
		return schema.Value{}, fmt.Errorf("%.40q is not the name of a class", class)
	}
	head := []schema.Member{member(typeKey, class)}
	var rest []schema.Member
	for _, p := range properties {
		switch {
		case isOurs(p.Key):
			return schema.Value{}, fmt.Errorf("%.40q is not the name of a property", p.Key)
		case p.Key != scriptProperty || !isPath(pathOf(p.Value)):
			rest = append(rest, p)
		case class == usualBase:
			head = []schema.Member{member(typeKey, pathOf(p.Value))}
		default:
			head = []schema.Member{member(typeKey, pathOf(p.Value)), member(baseKey, class)}
		}
	}
	if len(rest) == len(properties) {
		rest = narrowed(rest)
	}
	return schema.Object(append(head, rest...)...), nil
}

// narrowed gives 32 bits to the integers of an engine's class, which come before any script's.
// C++ keeps no more of them, and that is no fault of a game's.
func narrowed(properties []schema.Member) []schema.Member {
	for i, p := range properties {
		if p.Key == scriptProperty {
			break
		}
		if _, err := wires.AsSigned(p.Value, 32); err == nil && format.WireOf(p.Value) == 0 {
			properties[i].Value = wires.Int32.On(p.Value)
		}
	}
	return properties
}

// propertiesOf is the reverse of [objectOf].
func propertiesOf(v schema.Value, scriptAt func(path string) schema.Value) (class string, properties []schema.Member) {
	class = v.Get(typeKey).Text()
	if isPath(class) {
		properties = append(properties, schema.Member{Key: scriptProperty, Value: scriptAt(class)})
		class = cmp.Or(v.Get(baseKey).Text(), usualBase)
	}
	for _, m := range v.Members() {
		if !isOurs(m.Key) {
			properties = append(properties, m)
		}
	}
	return class, properties
}

// A path is a NodePath in the parts that the binary form has.
type path struct {
	isAbsolute      bool
	names, subnames []string
}

func splitPath(text string) path {
	nodes, properties, _ := strings.Cut(text, ":")
	return path{
		isAbsolute: strings.HasPrefix(text, "/"),
		names:      strings.FieldsFunc(nodes, func(r rune) bool { return r == '/' }),
		subnames:   strings.FieldsFunc(properties, func(r rune) bool { return r == ':' }),
	}
}

func (p path) String() string {
	text := strings.Join(append([]string{strings.Join(p.names, "/")}, p.subnames...), ":")
	if p.isAbsolute {
		return "/" + text
	}
	return text
}

// nodePathOf leaves out empty names, as Godot does.
func nodePathOf(text string) schema.Value {
	return wireOf[nodePath].On(schema.String(splitPath(text).String()))
}

func checkPath(text string) error {
	if splitPath(text).String() != text {
		return fmt.Errorf("the NodePath %.40q has an empty name", text)
	}
	return nil
}
