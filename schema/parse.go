package schema

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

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
		if _, finite := t.zero(nil); !finite {
			p.failAt(d.node, "type %s always contains itself, so no save can hold one; make the inner one optional or a list", name)
		}
	})
}

func (p *parser) typeNames() []string {
	return append(slices.Sorted(maps.Keys(p.named)), builtInNames...)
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
	n = n.Get(key)
	if n == nil {
		return ""
	}
	word, err := n.Word(key)
	p.fail(err)
	return word
}

// words reads a list of distinct names, or one name.
func (p *parser) words(n *yamlfile.Node, key string) []string {
	n = n.Get(key)
	if n == nil {
		return nil
	}
	if n.Kind == yamlfile.Scalar {
		return []string{n.Text}
	}
	words, err := n.Words(key)
	p.fail(err)
	for i, word := range words {
		if slices.Contains(words[:i], word) {
			p.failAt(n.Items[i], "%q is in %s twice", word, key)
		}
	}
	return words
}

func (p *parser) flag(n *yamlfile.Node, key string) bool {
	n = n.Get(key)
	if n == nil {
		return false
	}
	flag, err := n.Bool(key)
	p.fail(err)
	return flag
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
