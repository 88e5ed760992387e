package schema

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// fileFormat is the newest version of the schema language. A file with no "format" key is in the first.
const fileFormat = "1"

// Parse reads a schema file. The name is for messages, which give the line and the cause.
func Parse(name string, data []byte) (*Schema, error) {
	file, err := yamlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	if format := file.Get("format"); format != nil && format.Text != fileFormat {
		return nil, format.Errorf("this schema is in format %q, and this compatcheck reads format %s; upgrade compatcheck", format.Text, fileFormat)
	}
	if err := file.Only("a schema", "root", "types", "inferred", "format", "concerns", "saveSlots", "ids"); err != nil {
		return nil, err
	}
	p := &parser{named: map[string]*declaration{}, declaredAt: map[string]Position{}}
	s := p.schema(file)
	// Values and references can be judged only once every type is whole.
	for _, checks := range [][]func(){p.shapeChecks, p.finiteChecks, p.valueChecks} {
		for i := 0; i < len(checks) && p.err == nil; i++ {
			checks[i]()
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	if err := cmp.Or(s.checkFiles(), s.checkDependencies()); err != nil {
		return nil, err
	}
	return s, nil
}

// A parser keeps the first error and goes on with harmless values, so that its steps need no error returns.
type parser struct {
	named                                  map[string]*declaration
	declaredAt                             map[string]Position
	shapeChecks, finiteChecks, valueChecks []func()
	err                                    error
}

type declaration struct {
	typ     *Type
	node    *yamlfile.Node
	started bool
}

func (p *parser) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *parser) failAt(n *yamlfile.Node, format string, args ...any) {
	p.fail(n.Errorf(format, args...))
}

func (p *parser) schema(file *yamlfile.Node) *Schema {
	declared := p.entries(file.Get("types"), "types")
	for _, entry := range declared {
		name := entry.Key.Text
		if slices.Contains(builtInNames, name) || strings.ContainsAny(name, "<>, ") || name == "" {
			p.failAt(entry.Key, "%q cannot name a type: it is built in, or has a space, a comma or an angle bracket", name)
		}
		p.named[name] = &declaration{typ: &Type{Name: name, Pos: positionOf(entry.Key)}, node: entry.Value}
	}
	for _, entry := range declared {
		p.resolve(p.named[entry.Key.Text].typ)
	}
	root := file.Get("root")
	if root == nil {
		p.failAt(file, `no "root": name the type of a whole save, as in "root: Save"`)
		return nil
	}
	s := &Schema{Root: p.typeOf(root, "root"), Inferred: p.flag(file, "inferred"), declaredAt: p.declaredAt}
	s.Identities = Identities{p.concerns(file.Get("concerns")), p.saveSlots(file.Get("saveSlots")), p.ids(file.Get("ids"))}
	return s
}

// resolve fills in a named type, which until then is only a name.
func (p *parser) resolve(t *Type) {
	d := p.named[t.Name]
	if d == nil || t.Kind != "" {
		return
	}
	if d.started {
		p.failAt(d.node, "type %s is defined as itself", t.Name)
		return
	}
	d.started = true
	defined := p.typeOf(d.node, "type "+t.Name)
	p.resolve(defined)
	name, pos := t.Name, t.Pos
	*t = *defined
	t.Name, t.Pos = name, pos
	p.valueChecks = append(p.valueChecks, func() { copyValues(t, defined) })
	p.finiteChecks = append(p.finiteChecks, func() {
		switch simplest := t.measured(); {
		case !simplest.value.Exists():
			p.failAt(d.node, "type %s always contains itself, so no save can hold one; make the inner one optional or a list", name)
		case simplest.size > math.MaxInt32:
			p.failAt(d.node, "even the simplest %s has more values than a save can hold; make some of its parts optional, or its lists shorter", name)
		}
	})
}

func positionOf(n *yamlfile.Node) Position { return Position{File: n.File, Line: n.Line} }

func (p *parser) entries(n *yamlfile.Node, what string) []yamlfile.Entry {
	if n == nil {
		return nil
	}
	if n.Kind != yamlfile.Mapping && n.Kind != yamlfile.Null {
		p.failAt(n, "%s must be a mapping of names to values", what)
	}
	return rejoin(n).Entries
}

func (p *parser) word(n *yamlfile.Node, key string) string {
	return optional(p, n, key, (*yamlfile.Node).Word)
}

func (p *parser) flag(n *yamlfile.Node, key string) bool {
	return optional(p, n, key, (*yamlfile.Node).Bool)
}

// optional reads what a mapping has under a key, which may be left out.
func optional[T any](p *parser, n *yamlfile.Node, key string, read func(*yamlfile.Node, string) (T, error)) (value T) {
	if given := n.Get(key); given != nil {
		var err error
		value, err = read(given, key)
		p.fail(err)
	}
	return value
}

// words reads a list of distinct names, or one name.
func (p *parser) words(n *yamlfile.Node, key string) []string {
	given := n.Get(key)
	if given != nil && given.Kind == yamlfile.Scalar {
		return []string{given.Text}
	}
	words := optional(p, n, key, (*yamlfile.Node).Words)
	for i, word := range words {
		if slices.Contains(words[:i], word) {
			p.failAt(given.Items[i], "%q is in %s twice", word, key)
		}
	}
	return words
}

// rejoin mends {type: map<string,int32>} and {from: max(a, b)}, which YAML splits at the comma.
func rejoin(n *yamlfile.Node) *yamlfile.Node {
	mended := *n
	mended.Entries = nil
	for _, entry := range n.Entries {
		last := len(mended.Entries) - 1
		if last < 0 || entry.Value.Kind != yamlfile.Null || !isUnclosed(mended.Entries[last].Value) {
			mended.Entries = append(mended.Entries, entry)
			continue
		}
		joined := *mended.Entries[last].Value
		joined.Text += ", " + entry.Key.Text
		mended.Entries[last].Value = &joined
	}
	return &mended
}

func isUnclosed(n *yamlfile.Node) bool {
	excess := func(opening, closing string) bool {
		return strings.Count(n.Text, opening) > strings.Count(n.Text, closing)
	}
	return !n.Quoted && (excess("<", ">") || excess("(", ")"))
}

var (
	scalarNames = []string{
		"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
		"float32", "float64", "string", "bytes", "time", "any",
	}
	genericNames = []string{"list", "set", "map", "optional", "ref"}
	builtInNames = slices.Concat(scalarNames, genericNames)
)

// spelledType reads a type such as map<string,list<Chest>>.
func (p *parser) spelledType(n *yamlfile.Node, text string) *Type {
	name, rest, generic := strings.Cut(text, "<")
	name = strings.TrimSpace(name)
	t := &Type{Kind: Kind(name), Pos: positionOf(n)}
	switch {
	case slices.Contains(genericNames, name):
		return p.withArguments(n, t, strings.TrimSpace(rest))
	case p.named[name] == nil && !slices.Contains(scalarNames, name):
		p.failAt(n, "unknown type %q%s", name, suggest.Hint(name, append(slices.Sorted(maps.Keys(p.named)), builtInNames...)))
	case generic:
		p.failAt(n, "type %s takes no arguments", name)
	case p.named[name] != nil:
		return p.named[name].typ
	default:
		return t
	}
	return &Type{Kind: KindAny}
}

func (p *parser) withArguments(n *yamlfile.Node, t *Type, rest string) *Type {
	inner, closed := strings.CutSuffix(rest, ">")
	switch arguments := splitArguments(inner); {
	case t.Kind == KindMap && closed && len(arguments) == 2:
		t.Key, t.Elem = p.spelledType(n, arguments[0]), p.spelledType(n, arguments[1])
	case t.Kind == KindMap:
		p.failAt(n, "a map needs a key type and a value type, as in map<string,int32>")
		return &Type{Kind: KindAny}
	case closed && len(arguments) == 1:
		t.Elem = p.spelledType(n, arguments[0])
	default:
		p.failAt(n, "%s needs one type in angle brackets, as in %s<Chest>", t.Kind, t.Kind)
		return &Type{Kind: KindAny}
	}
	p.shapeChecks = append(p.shapeChecks, func() { p.checkArguments(n, t) })
	return t
}

func (p *parser) checkArguments(n *yamlfile.Node, t *Type) {
	switch {
	case t.Kind == KindRef && t.Elem.IDField() == nil:
		p.failAt(n, "ref<%s> has nothing to hold: mark one field of %s with id: true", t.Elem, t.Elem)
	case t.Kind == KindMap && !canBeKey(t.Key):
		p.failAt(n, "%s cannot be a map's key: use text, a number, an enum or a ref", t.Key)
	case t.Kind == KindOptional && t.Elem.Kind == KindOptional:
		p.failAt(n, "an optional of an optional cannot be told from null; keep one")
	}
}

func canBeKey(t *Type) bool {
	return t.Kind.isNumber() || slices.Contains([]Kind{KindString, KindBool, KindBytes, KindTime, KindEnum, KindRef}, t.Kind)
}

func splitArguments(text string) []string {
	var arguments []string
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '<':
			depth++
		case c == '>':
			depth--
		case c == ',' && depth == 0:
			arguments, start = append(arguments, text[start:i]), i+1
		}
	}
	return append(arguments, text[start:])
}
