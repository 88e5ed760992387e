package godot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

type printer struct {
	manner
	resources *resourceList // nil outside a resource's file
	out       []byte
	err       error
}

func (p *printer) note(err error) { p.err = cmp.Or(p.err, err) }

func (p *printer) put(texts ...string) {
	for _, text := range texts {
		p.out = append(p.out, text...)
	}
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", `\r`)

func (p *printer) quoted(text string) string {
	if strings.Contains(text, "\x00") {
		p.note(errNUL)
	}
	return `"` + escaper.Replace(text) + `"`
}

func (p *printer) each(values []schema.Value, item func(schema.Value)) {
	for i, v := range values {
		if i > 0 {
			p.put(", ")
		}
		item(v)
	}
}

func (p *printer) value(v schema.Value) {
	switch t := typeOf(v); t {
	case nilType:
		p.put("null")
	case boolType:
		p.put(strconv.FormatBool(v.Bool()))
	case intType:
		p.component(layout{isInteger: true, isWide: format.WireOf(v) != wires.Int32}, v)
	case floatType:
		text := floatText(v)
		if strings.Trim(text, "-0123456789") == "" {
			text += ".0"
		}
		p.put(text)
	case stringType:
		p.put(p.quoted(v.Text()))
	case stringName:
		p.put("&", p.quoted(v.Text()))
	case objectType:
		p.object(v)
	case dictionary, array:
		p.container(t, v)
	default:
		name := layouts[t].name
		if !p.hasNewNames {
			name = cmp.Or(layouts[t].oldName, name)
		}
		p.put(name, "(")
		p.arguments(t, v)
		p.put(")")
	}
}

func (p *printer) integer(v schema.Value, bits int) {
	n, err := wires.AsSigned(v, bits)
	p.note(err)
	p.out = strconv.AppendInt(p.out, n, 10)
}

func floatText(v schema.Value) string {
	switch f, _ := v.Float(); {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "inf_neg" // more versions read this than -inf
	case f == 0 && math.Signbit(f):
		return "-0.0"
	default:
		return strconv.FormatFloat(f, 'g', -1, 64)
	}
}

func (p *printer) arguments(t variant, v schema.Value) {
	switch t {
	case nodePath:
		p.note(checkPath(v.Text()))
		p.put(p.quoted(v.Text()))
	case rid:
		if id, fits := v.Uint(); !fits {
			p.note(fmt.Errorf("%s is not an id", v.Brief()))
		} else if id != 0 {
			p.put(strconv.FormatUint(id, 10))
		}
	case signal:
		if !v.Equal(signalOf("", 0)) {
			p.note(errors.New("text does not store what a Signal is"))
		}
	case packedBytes:
		data, _ := v.Bytes()
		for i, b := range data {
			if i > 0 {
				p.put(", ")
			}
			p.out = strconv.AppendUint(p.out, uint64(b), 10)
		}
	case packedStrings:
		p.each(v.Items(), func(item schema.Value) { p.put(p.quoted(item.Text())) })
	default:
		p.each(t.numbers(v), func(n schema.Value) { p.component(layouts[t], n) })
	}
}

func (p *printer) component(l layout, v schema.Value) {
	switch {
	case !l.isInteger:
		p.put(floatText(v))
	case l.isWide:
		p.integer(v, 64)
	default:
		p.integer(v, 32)
	}
}

func (p *printer) container(t variant, v schema.Value) {
	if resourcePath(v) != "" {
		p.external(v)
		return
	}
	if id := v.Get(unity.RefKey); id.Exists() && p.resources != nil && format.WireOf(v) != wireOf[dictionary] {
		p.sharedResource(id.Text())
		return
	}
	held, content := untyped(v)
	if held != nil {
		p.declare(t, held)
		defer p.put(")")
	}
	if t == array {
		p.put("[")
		p.each(content.Items(), p.value)
		p.put("]")
		return
	}
	p.put("{")
	for i, e := range entriesOf(content) {
		p.put(","[:min(i, 1)], "\n")
		p.value(e.Key)
		p.put(": ")
		p.value(e.Value)
	}
	p.put("\n"[:min(content.Len(), 1)], "}")
}

func (p *printer) declare(t variant, held []string) {
	p.put(layouts[t].name, "[")
	for i, name := range held {
		if i > 0 {
			p.put(", ")
		}
		if isPath(name) {
			p.external(scriptAt(name))
		} else {
			p.put(name)
		}
	}
	p.put("](")
}

func scriptAt(path string) schema.Value {
	return schema.Object(member(resourceKey, path), member(baseKey, "Script"))
}

func (p *printer) object(v schema.Value) {
	if p.resources != nil && format.WireOf(v) != wireOf[objectType] {
		p.subResource(v)
		return
	}
	class, properties := propertiesOf(v, scriptAt)
	if !identifier.MatchString(class) {
		p.note(fmt.Errorf("%.40q is not the name of a class", class))
	}
	p.put("Object(", class, ",")
	for i, m := range properties {
		p.put(","[:min(i, 1)], p.quoted(m.Key), ":")
		p.value(m.Value)
	}
	p.put(")")
}
