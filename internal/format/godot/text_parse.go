package godot

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

// values reads what var_to_str gave, once or on several lines.
func (p *parser) values() schema.Value {
	p.opensContainer = p.peek() == '{' || p.peek() == '['
	all := []schema.Value{p.value()}
	for !p.atEnd() {
		all = append(all, p.value())
	}
	return rootOf(all)
}

// enter is the cursor's, and notes the place of a failure.
func (p *parser) enter() bool {
	if p.Err == nil {
		p.failedAt = p.Offset
	}
	return p.Enter()
}

func (p *parser) value() schema.Value {
	p.CountValue()
	switch next := p.peek(); {
	case next == '"':
		return schema.String(p.text())
	case next == '{':
		return p.dictionary()
	case next == '[':
		return p.array()
	case p.startsWith(`&"`) || p.startsWith(`@"`):
		p.Offset++
		name := p.text()
		p.hasOwnSyntax = p.hasOwnSyntax || (p.Err == nil && next == '&')
		return wireOf[stringName].On(schema.String(name))
	case !isLetter(next) || p.startsWith("inf") || p.startsWith("nan"):
		return p.number()
	}
	start := p.Offset
	switch name := p.name(); name {
	case "true", "false":
		return schema.Bool(name == "true")
	case "null", "nil":
		return schema.Null()
	default:
		v := p.constructor(name)
		if !v.Exists() && p.Err == nil {
			p.Offset = start
			p.failf("%.40q is not a value; text goes in double quotes", name)
		}
		p.hasOwnSyntax = p.hasOwnSyntax || p.Err == nil
		return v
	}
}

func (p *parser) array() schema.Value {
	defer p.Leave()
	p.enter()
	p.expect('[')
	var items []schema.Value
	p.each(']', func() { items = append(items, p.value()) })
	return schema.List(items...)
}

func (p *parser) dictionary() schema.Value {
	defer p.Leave()
	p.enter()
	p.expect('{')
	isTall := p.startsWith("\n") || p.startsWith("\r\n")
	var entries []format.Entry
	p.each('}', func() {
		key := p.value()
		p.expect(':')
		p.isNotJSON = p.isNotJSON || key.Kind() != schema.StringValue
		entries = append(entries, format.Entry{Key: key, Value: p.value()})
	})
	p.hasTallDictionary = p.hasTallDictionary || (isTall && p.Err == nil)
	return dictionaryOf(entries)
}

// constructor returns the zero Value for a name that is none.
func (p *parser) constructor(name string) schema.Value {
	if name == "Resource" || name == "ExtResource" || name == "SubResource" {
		return p.link(name)
	}
	t := typeByName[name]
	switch {
	case t <= stringType || t == stringName:
		return schema.Value{}
	case t == array || t == dictionary:
		return p.typedContainer(t)
	}
	p.hasNewNames = p.hasNewNames || (name == layouts[t].name && layouts[t].oldName != "") || !slices.Contains(inGodot3, t)
	p.expect('(')
	switch {
	case t == objectType:
		return p.object()
	case t == packedStrings:
		var items []schema.Value
		p.each(')', func() { items = append(items, schema.String(p.text())) })
		return wireOf[t].On(schema.List(items...))
	case layouts[t].parts != nil || layouts[t].item != nilType:
		return p.numbers(t)
	case t == packedBytes:
		return wires.Bytes.On(schema.Bytes(p.bytes()))
	}
	defer p.expect(')')
	switch t {
	case nodePath:
		return nodePathOf(p.text())
	case rid:
		p.peek()
		id, _ := strconv.ParseUint(p.while(isDigit), 10, 64) // none is 0
		return wireOf[t].On(schema.Uint(id))
	case signal:
		return signalOf("", 0)
	}
	return wireOf[callable].On(schema.Object())
}

func (p *parser) numbers(t variant) schema.Value {
	var numbers []schema.Value
	p.each(')', func() { numbers = append(numbers, p.component(layouts[t])) })
	next := func() (n schema.Value) {
		n, numbers = numbers[0], numbers[1:]
		return n
	}
	item := layouts[t].item
	switch size := len(layouts[t].parts) + len(layouts[item].parts); {
	case size == 0:
		return wireOf[t].On(schema.List(numbers...))
	case len(numbers)%size != 0 || (item == nilType && len(numbers) != size):
		p.failf("a %s cannot have %d numbers", layouts[t].name, len(numbers))
		return schema.Null()
	case item == nilType:
		return t.built(next)
	}
	var items []schema.Value
	for len(numbers) > 0 {
		items = append(items, item.built(next))
	}
	return wireOf[t].On(schema.List(items...))
}

// component keeps all the digits of a float, since a text does not say whether its build had double precision.
func (p *parser) component(l layout) schema.Value {
	p.CountValue()
	v := p.number()
	f, _ := v.Float()
	switch {
	case !l.isInteger && l.isWide:
		return wires.Double(f)
	case !l.isInteger:
		return wires.Float32.On(schema.Float(f))
	}
	wire, bits := wires.Int32, 32
	if l.isWide {
		wire, bits = wires.Int64, 64
	}
	n, err := wires.AsSigned(v, bits)
	if err != nil {
		p.failf("%w", err)
	}
	return wire.On(schema.Int(n))
}

func (p *parser) bytes() (data []byte) {
	if p.peek() == '"' {
		data, err := base64.StdEncoding.DecodeString(p.text())
		if err != nil {
			p.failf("the text of a PackedByteArray is not base64")
		}
		p.expect(')')
		return data
	}
	p.each(')', func() {
		n, fits := p.number().Uint()
		if !fits || n > math.MaxUint8 {
			p.failf("a byte is from 0 to 255")
		}
		data = append(data, byte(n))
	})
	return data
}

func (p *parser) typedContainer(t variant) schema.Value {
	p.expect('[')
	held := []string{p.heldType()}
	read := p.array
	if t == dictionary {
		p.expect(',')
		held, read = append(held, p.heldType()), p.dictionary
	}
	p.expect(']')
	p.expect('(')
	content := read()
	p.expect(')')
	p.hasNewNames = true
	return typed(t, held, content)
}

func (p *parser) heldType() string {
	name := p.name()
	if p.peek() != '(' {
		return name
	}
	script := resourcePath(p.link(name))
	if !isPath(script) || !canBeHeld(script) {
		p.failf("a container is declared to hold a script that is not in a file of its own")
	}
	return script
}

func (p *parser) object() schema.Value {
	defer p.Leave()
	p.enter()
	class := p.name()
	p.expect(',')
	var properties []schema.Member
	p.each(')', func() {
		name := p.text()
		p.expect(':')
		properties = append(properties, schema.Member{Key: name, Value: p.value()})
	})
	v := p.objectOf(class, properties)
	if p.resources != nil {
		return wireOf[objectType].On(v) // any other object there is a resource
	}
	return v
}

func (p *parser) objectOf(class string, properties []schema.Member) schema.Value {
	v, err := objectOf(class, properties, resourcePath)
	if err != nil {
		p.failf("%w", err)
	}
	return v
}

// resourcePath returns the path of a resource in another file, and "" for any other value.
func resourcePath(v schema.Value) string {
	if format.WireOf(v) == wireOf[dictionary] || v.Get(typeKey).Exists() {
		return ""
	}
	return v.Get(resourceKey).Text()
}
