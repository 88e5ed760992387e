package xml

import (
	"bytes"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/schema"
)

type parser struct {
	scanner
	scope scope

	// These say how far a damaged file was sound.
	rootName     string
	elements     int
	hasRootEnded bool
}

func newParser(text []byte, limits limit.Limits) *parser {
	return &parser{scanner: scanner{cursor.Cursor{Data: text, Limits: limits, IsText: true}}, scope: scope{}}
}

func (p *parser) document() schema.Value {
	p.skipRemarks()
	if p.accept("<!DOCTYPE") {
		p.skipDoctype()
		p.skipRemarks()
	}
	root := p.element()
	p.hasRootEnded = p.Err == nil
	p.skipRemarks()
	// MemoryStream.GetBuffer leaves zeros at the end.
	if len(bytes.TrimLeft(p.Rest(), "\x00"+spaces)) > 0 {
		p.Failf("there is more after the end of the root element <%s>", root.Key)
	}
	return tagged(root.Key, root.Value)
}

func (p *parser) element() schema.Member {
	p.CountValue()
	defer p.Leave()
	if !p.Enter() {
		return schema.Member{}
	}
	p.expect("<")
	name := p.name()
	if p.rootName == "" {
		p.rootName = name
	}
	attributes := p.attributes()
	p.scope.enter(attributes)
	defer p.scope.leave(attributes)
	members := p.scope.members(attributes)
	if repeated := repeatedKey(members); repeated != "" {
		p.Failf("<%s> has %q twice", name, repeated)
	}
	isEmpty := p.accept("/")
	p.expect(">")
	if p.Err == nil {
		p.elements++
	}
	if !isEmpty {
		members = append(members, p.content(name)...)
	}
	return schema.Member{Key: name, Value: simplest(members)}
}

type attribute struct{ name, text string }

func (p *parser) attributes() (all []attribute) {
	for p.skipSpace(); p.Left() > 0 && !p.isAt(">") && !p.isAt("/"); p.skipSpace() {
		p.CountValue()
		name := p.name()
		p.skipSpace()
		p.expect("=")
		p.skipSpace()
		all = append(all, attribute{name, p.quoted()})
	}
	return all
}

func repeatedKey(members []schema.Member) string {
	isMet := map[string]bool{}
	for _, m := range members {
		if isMet[m.Key] {
			return m.Key
		}
		isMet[m.Key] = true
	}
	return ""
}

// content reads up to the end of an element's end tag.
func (p *parser) content(name string) []schema.Member {
	var parts []schema.Member
	hasText := false
	for {
		text, isMeant := p.characters()
		hasText = hasText || isMeant
		if text != "" {
			parts = append(parts, schema.Member{Key: textKey, Value: schema.String(text)})
		}
		if p.Left() == 0 || p.isAt("</") {
			break
		}
		parts = append(parts, p.element())
	}
	p.endTag(name)
	isText := func(m schema.Member) bool { return m.Key == textKey }
	switch {
	case len(parts) == 1 && isText(parts[0]) && (hasText || !strings.Contains(parts[0].Value.Text(), "\n")):
		return []schema.Member{{Key: textKey, Value: scalar(parts[0].Value.Text())}}
	case hasText:
		return []schema.Member{inOrder(parts)}
	}
	return grouped(name, slices.DeleteFunc(parts, isText))
}

func (p *parser) endTag(name string) {
	start := p.Offset
	if !p.accept("</") {
		p.failExpecting("</" + name + ">")
	}
	if closed := p.name(); closed != name && p.Left() > 0 {
		p.Offset = start
		p.Failf("<%s> is closed by </%s>", name, closed)
	}
	p.skipSpace()
	p.expect(">")
}

// grouped makes a list of each run of elements with one name, unless a name comes again after another.
func grouped(parent string, children []schema.Member) (members []schema.Member) {
	for rest := children; len(rest) > 0; {
		first := rest[0]
		var run []schema.Value
		for ; len(rest) > 0 && rest[0].Key == first.Key; rest = rest[1:] {
			run = append(run, rest[0].Value)
		}
		if len(run) > 1 || (len(children) == 1 && isListOf(parent, first.Key)) {
			first.Value = schema.List(run...)
		}
		members = append(members, first)
	}
	if repeatedKey(members) != "" {
		return []schema.Member{inOrder(children)}
	}
	return members
}

// simplest returns an element's text alone, or null, where nothing else is said of it.
func simplest(members []schema.Member) schema.Value {
	v := schema.Object(members...)
	isNil := v.Get(nilKey).Bool() || v.Get(nilKey).Equal(schema.Int(1))
	switch {
	case len(members) == 1 && members[0].Key == textKey:
		return members[0].Value
	case isNil && isLink(v):
		return v.With(nilKey, schema.Value{})
	case isNil && !slices.ContainsFunc(members, func(m schema.Member) bool { return m.Key != nilKey && !isDeclaration(m.Key) }):
		return schema.Null()
	}
	return v
}
